"""Calls a learner's code, and records what came of it."""

import contextlib
import io
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.workshop.checkers.result import shown


@dataclass(frozen=True)
class Outcome:
    value: object = None
    error: str = ""
    changed: tuple[str, ...] = ()  # The inputs that the code wrote to.

    @property
    def blank(self) -> bool:
        """Whether the code is still a placeholder, or has no `return`."""
        return self.error.startswith("NotImplemented") or (not self.error and is_blank(self.value))

    @property
    def numbers(self) -> NDArray[Any]:
        """The value in one row, which is empty if it holds anything but numbers."""
        return self.value.ravel() if isinstance(self.value, np.ndarray) else np.empty(0)

    @property
    def described(self) -> str:
        return f"raises {self.error}" if self.error else f"gives {shown(self.value)}"


def outcome_of(code: Callable[..., object], **inputs: NDArray[Any]) -> Outcome:
    """Call it on copies, in order. It is called hundreds of times, so its printing is muted."""
    copies = {name: array.copy() for name, array in inputs.items()}
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            value = code(*copies.values())
            value = list(value) if isinstance(value, Iterator) else value
    except (Exception, SystemExit) as error:
        return Outcome(error=_with_their_line(error))
    changed = tuple(name for name in inputs if not np.array_equal(inputs[name], copies[name]))
    return Outcome(plain(value), changed=changed)


def plain(value: object) -> object:
    """Numbers as an array, whatever held them. Anything else stays as it is."""
    with contextlib.suppress(TypeError, ValueError):
        array = np.array(np.asarray(value).tolist())
        if array.dtype.kind in "biuf":
            return array
    return value


def is_blank(value: object) -> bool:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return any(map(is_blank, value))
    return value is None or value is ...


def close(value: object, expected: Any) -> bool:
    """Whether it is an array of the same shape, and equal but for rounding."""
    return (
        isinstance(value, np.ndarray)
        and value.shape == np.shape(expected)
        and np.allclose(value, expected, rtol=1e-4, atol=1e-5)
    )


def _with_their_line(error: BaseException) -> str:
    """The error, with the learner's line that led to it rather than a library's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    lines = [frame.line for frame in theirs if frame.filename == theirs[0].filename and frame.line]
    message = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}: {message}" + (f", in `{lines[-1]}`" if lines else "")
