"""Samples and row numbers as short URL-safe text, with every value exact.

A value with few decimals is stored as a whole number and its count of decimals; any other as the
eight bytes of its float. All first bytes are stored together, then all second bytes, and so on,
because the high ones are mostly 0 and compress well. The checksum of zlib also exposes a damaged
link. docs/formats.md gives the layout.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from mlcore import progress
from mlcore.arrays import Vector
from mlcore.data.samples import Column, Samples
from mlcore.errors import InputError
from mlcore.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

_POWERS = np.array([float(10**decimals) for decimals in range(16)])
_RAW = 255
_MAX_HEADER = 2**20
Bytes = NDArray[np.uint8]


class _Header(BaseModel):
    rows: int = Field(ge=0, le=MAX_ROWS)
    classes: tuple[str, ...]
    columns: tuple[tuple[str, str | None], ...] = Field(max_length=MAX_COLUMNS)
    target: str


def pack_samples(samples: Samples) -> str:
    if samples.table is not None:
        from mlcore.formats import table_packing  # Only now: it loads pyarrow.

        return _with_header(*table_packing.written(samples, samples.table))
    header = {
        "rows": len(samples),
        "classes": samples.classes,
        "columns": [(column.source, column.level) for column in samples.columns],
        "target": samples.target,
    }
    decimals, words = _split(samples.X.T.ravel())
    planes = [samples.y.astype(np.uint8), decimals, *words.T]
    return _with_header(header, [plane.tobytes() for plane in planes])


def unpack_samples(text: str) -> Samples:
    stream = _Inflater(text, "samples")
    try:
        length = min(int.from_bytes(stream.read(4), "little"), _MAX_HEADER)
        fields = dict(json.loads(stream.read(length)))
        if "table" in fields:
            from mlcore.formats import table_packing

            samples = table_packing.read(fields, stream.read)
            stream.finish()
            return samples
        header = _Header.model_validate(fields)
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError):
        raise stream.damaged from None
    cells = header.rows * len(header.columns)
    if cells > MAX_CELLS:
        raise InputError(f"The samples hold {cells:,} values, and the limit is {MAX_CELLS:,}.")
    y = np.frombuffer(stream.read(header.rows), np.uint8)
    planes = np.frombuffer(stream.read(9 * cells), np.uint8).reshape(9, cells)
    stream.finish()
    if ((planes[0] >= len(_POWERS)) & (planes[0] != _RAW)).any():
        raise stream.damaged
    X = _join(planes[0], planes[1:].T).reshape(len(header.columns), header.rows).T
    columns = tuple(Column(*column) for column in header.columns)
    return Samples(X, y.astype(np.intp), header.classes, columns, header.target)


def pack_rows(rows: Sequence[int]) -> str:
    """Row numbers, as one bit a row."""
    return _deflate([np.packbits(np.bincount(np.array(rows, dtype=np.intp)) > 0).tobytes()])


def unpack_rows(text: str) -> list[int]:
    stream = _Inflater(text, "test rows")
    bits = np.frombuffer(stream.read(MAX_ROWS // 8, exactly=False), np.uint8)
    stream.finish()
    rows: list[int] = np.flatnonzero(np.unpackbits(bits)).tolist()
    return rows


def to_text(data: bytes) -> str:
    """URL-safe base64, without padding."""
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def from_text(text: str) -> bytes:
    return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)


def _split(values: Vector) -> tuple[Bytes, Bytes]:
    """Each value's count of decimals, and its eight bytes."""
    decimals = np.full(len(values), _RAW, dtype=np.uint8)
    words = values.astype("<f8").view("<i8")
    left = np.flatnonzero(np.abs(values) < 1e15)
    for count, power in enumerate(_POWERS):
        whole = np.rint(values[left] * power)
        exact = (whole / power == values[left]) & (np.abs(whole) < 2**53)
        found, signed = left[exact], whole[exact].astype(np.int64)
        decimals[found] = count
        words[found] = (signed << 1) ^ (signed >> 63)  # Zigzag: 0, −1, 1, −2 become 0, 1, 2, 3.
        left = left[~exact]
    return decimals, words.view(np.uint8).reshape(-1, 8)


def _join(decimals: Bytes, eights: Bytes) -> Vector:
    words = np.ascontiguousarray(eights).view("<i8").ravel()
    raw = decimals == _RAW
    short = ((words >> 1) ^ -(words & 1)) / _POWERS[np.where(raw, 0, decimals)]
    return np.where(raw, words.view("<f8"), short)


def _with_header(header: dict[str, Any], parts: list[bytes]) -> str:
    text = json.dumps(header, separators=(",", ":")).encode()
    return _deflate([len(text).to_bytes(4, "little") + text, *parts])


def _deflate(parts: Sequence[bytes]) -> str:
    longest = max(map(len, parts[1:] or parts))  # The header, if there is one, does not count.
    level = zlib.Z_BEST_COMPRESSION if longest < 10_000 else zlib.Z_BEST_SPEED
    packer, packed = zlib.compressobj(level), []
    for part in progress.tracked(parts):  # A block each, so that each gets its own code table.
        packed += [packer.compress(part), packer.flush(zlib.Z_BLOCK)]
    return to_text(b"".join([*packed, packer.flush()]))


class _Inflater:
    """Unpacks no more than it is asked for."""

    def __init__(self, text: str, what: str) -> None:
        self.damaged = InputError(f"The packed {what} are cut off or damaged. Ask for them again.")
        self._stream = zlib.decompressobj()
        try:
            self._rest = from_text(text)
        except ValueError:
            raise self.damaged from None

    def read(self, size: int, exactly: bool = True) -> bytes:
        if not size:  # To zlib, a limit of 0 means no limit.
            return b""
        try:
            data = self._stream.decompress(self._rest, size)
        except zlib.error:
            raise self.damaged from None
        self._rest = self._stream.unconsumed_tail
        if exactly and len(data) != size:
            raise self.damaged
        return data

    def finish(self) -> None:
        if self.read(1, exactly=False) or not self._stream.eof or self._stream.unused_data:
            raise self.damaged
