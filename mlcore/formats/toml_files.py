"""Reads the TOML of exercises and lessons, and names the field of whatever is wrong."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from mlcore.errors import InputError

MAX_LINE_DOTS = 500  # tomllib's work grows with the square of a dotted key's length.
_LESSON_MARK = re.compile(rb"classifier-playground-lesson|^\[\[steps\]\]", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)


def is_lesson(path: Path) -> bool:
    """Is this file meant as a lesson, even a faulty one? It may share a folder with exercises."""
    try:
        with path.open("rb") as file:
            return bool(_LESSON_MARK.search(file.read(64 * 1024)))
    except OSError:
        return False  # Reading it as an exercise reports this.


def read_toml(data: bytes) -> dict[str, Any]:
    if max(line.count(b".") for line in data.split(b"\n")) > MAX_LINE_DOTS:
        raise InputError(f"A line has over {MAX_LINE_DOTS} dots. Break it into shorter ones.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not TOML in UTF-8: {error}") from None


def validated(model: type[Model], document: dict[str, Any]) -> Model:
    """Raises an `InputError` with a line for each fault, which starts with its field."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise InputError("\n".join(_described(error))) from None


def _described(error: ValidationError) -> Iterator[str]:
    faults = error.errors()
    plain = {"missing": "This field is missing.", "extra_forbidden": "There is no such field."}
    for fault in faults:
        place = fault["loc"]
        deeper = (other["loc"] for other in faults[:100] if len(other["loc"]) > len(place))
        if any(each[: len(place)] == place for each in deeper):
            continue  # A list is "too short" only because of a fault within it.
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)
        message = plain.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        yield f"{name[1:]}: {message}"
