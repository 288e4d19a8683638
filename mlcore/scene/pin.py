"""A pinned boundary, and the text that a link holds it as. docs/formats.md gives the layout."""

import base64
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from mlcore.errors import InputError
from mlcore.scene.scene import MAX_PIN_LENGTH, CheckedView, View

VERSION = "1"
MAX_SIZE = 400  # pixels a side
MAX_LABEL = 80
_MAX_BYTES = MAX_SIZE**2 + 2_000
_ADVICE = "Leave pin out of the link, or ask for the link again."


@dataclass(frozen=True, eq=False)
class Pin:
    """A model's prediction all over one view. The boundary runs where it changes."""

    label: str  # the model and its settings
    plane: int  # `markings.plane_number` of the scene that it was taken from
    view: View
    slots: NDArray[np.uint8]  # [y, x]


class _Header(BaseModel):
    label: str = Field(max_length=MAX_LABEL)
    plane: int
    view: CheckedView
    size: int = Field(ge=2, le=MAX_SIZE)


def resized(pixels: NDArray[Any], size: int) -> NDArray[Any]:
    """A square [..., y, x] map at another size. Each new pixel takes the nearest old one."""
    nearest = ((np.arange(size) + 0.5) * pixels.shape[-1] / size).astype(np.intp)
    return np.asarray(pixels.take(nearest, axis=-2).take(nearest, axis=-1))


def pack(pin: Pin) -> str:
    """The pin as text, with as many of its pixels as there is room for."""
    size = min(len(pin.slots), MAX_SIZE)
    while len(text := _packed(pin, size)) > MAX_PIN_LENGTH:
        size = size * 4 // 5
    return text


def _packed(pin: Pin, size: int) -> str:
    header = _Header(label=pin.label, plane=pin.plane, view=pin.view, size=size)
    slots = resized(pin.slots, size)
    changes = np.diff(slots, axis=0, prepend=np.uint8(0))  # From row to row: nearly all are 0.
    data = zlib.compress(header.model_dump_json().encode() + b"\n" + changes.tobytes(), 9)
    return f"{VERSION}.{base64.urlsafe_b64encode(data).decode().rstrip('=')}"


@lru_cache(maxsize=32)  # At most 160 kB each.
def unpack(text: str) -> Pin:
    version, _, body = text.partition(".")
    if version != VERSION and version.isdecimal() and body:
        raise InputError(f"The pin was made by another version of the playground. {_ADVICE}")
    try:
        stream = zlib.decompressobj()
        data = stream.decompress(base64.b64decode(f"{body}==", b"-_"), _MAX_BYTES)
        if version != VERSION or not stream.eof or len(text) > MAX_PIN_LENGTH:
            raise ValueError
        first, _, pixels = data.partition(b"\n")
        header = _Header.model_validate_json(first)
        changes = np.frombuffer(pixels, np.uint8).reshape(header.size, header.size)
    except (ValueError, zlib.error):
        raise InputError(f"The pin is cut off or damaged. {_ADVICE}") from None
    return Pin(header.label, header.plane, header.view, changes.cumsum(axis=0, dtype=np.uint8))
