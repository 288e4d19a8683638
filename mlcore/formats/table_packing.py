"""A user's whole table, with the choices that derive its samples, as parts of a packed stream."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, Field

from mlcore.data.samples import Column, Samples
from mlcore.data.table_samples import assembled
from mlcore.data.tables.grid import content, offsets
from mlcore.data.tables.numerals import DECIMALS
from mlcore.data.tables.table import NumberFormat, Source, Table
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS, MAX_ROWS, MAX_TABLE_BYTES


class _Header(BaseModel):
    rows: int = Field(ge=0, le=MAX_ROWS)
    table: list[str] = Field(max_length=MAX_COLUMNS)
    formats: dict[str, NumberFormat]
    source: Source
    target: str
    classes: tuple[str, ...]
    no_label: tuple[str, ...]
    features: dict[str, tuple[str, ...]] = Field(max_length=MAX_COLUMNS)


def written(samples: Samples, table: Table) -> tuple[dict[str, Any], list[bytes]]:
    """The header, and the bytes that follow it."""
    header = {
        "rows": len(table),
        "table": table.names,
        "formats": {name: asdict(each) for name, each in table.formats.items()},
        "source": asdict(table.source),
        "target": samples.target,
        "classes": samples.classes,
        "no_label": samples.no_label,
        "features": {column.source: column.levels for column in samples.columns},
    }
    parts = [_words(np.diff(table.rows, prepend=0))]
    for cells in table.columns.values():
        parts += [_words(np.diff(offsets(cells))), content(cells)]
    return header, parts


def read(fields: dict[str, Any], take: Callable[[int], bytes]) -> Samples:
    """`take` gives the next so many bytes. Raises `ValueError` if the parts do not fit together."""
    header = _Header.model_validate(fields)

    def words() -> Any:
        planes = np.frombuffer(take(4 * header.rows), np.uint8).reshape(4, header.rows)
        return np.ascontiguousarray(planes.T).view("<i4").ravel().astype(np.int64)

    rows, columns, size = words().cumsum(), {}, 0
    for name in header.table:
        lengths = words()
        size += int(lengths.sum())
        if lengths.min(initial=0) < 0:
            raise ValueError
        if size > MAX_TABLE_BYTES:
            raise InputError(f"The table is over the limit of {MAX_TABLE_BYTES // 2**20} MB.")
        ends = pa.py_buffer(np.append(0, lengths.cumsum()).astype(np.int32))
        text = pa.py_buffer(take(int(lengths.sum())))
        columns[name] = pa.StringArray.from_buffers(header.rows, ends, text)
        columns[name].validate(full=True)
    known = {header.target, *header.features, *header.formats} <= columns.keys()
    if not known or any(each.decimal not in DECIMALS for each in header.formats.values()):
        raise ValueError
    table = Table(columns, rows, header.formats, header.source)
    features = [Column(name, levels=levels) for name, levels in header.features.items()]
    return assembled(table, header.target, header.classes, features, header.no_label)


def _words(values: Any) -> bytes:
    """32-bit words: all first bytes, then all second bytes, and so on."""
    return bytes(values.astype("<i4").view(np.uint8).reshape(-1, 4).T.tobytes())
