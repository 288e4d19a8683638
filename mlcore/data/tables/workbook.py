"""Reads one sheet of an xlsx workbook, with calamine."""

import datetime
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mlcore.data.tables.grid import Cells, Grid, NumberedRow, blocks, join
from mlcore.data.tables.workbook_size import DAMAGED, check_size
from mlcore.errors import InputError, quoted
from mlcore.progress import report

SIGNATURE = b"PK\x03\x04"


def read_sheet(data: bytes, name: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid of a sheet, its name, and the names of all sheets."""
    check_size(data)
    with _refusing_damage(), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = tuple(each.name for each in sheets)
        if not names:
            raise InputError(DAMAGED)
        if name is not None and name not in names:
            offered = ", ".join(map(quoted, names[:20]))
            raise InputError(f"There is no sheet called {quoted(name)}. Choose from {offered}.")
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        sheet = _first_table(book, (visible or names) if name is None else [name])
        return join(blocks(_rows(sheet), _as_text)), sheet.name, names


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic arrives as a BaseException whose class cannot be imported.
        panic = type(error).__name__ == "PanicException"
        broken = isinstance(error, CalamineError | OSError | OverflowError | ValueError)
        if panic or (broken and not isinstance(error, InputError)):
            raise InputError(DAMAGED) from error
        raise


def _first_table(book: CalamineWorkbook, names: Sequence[str]) -> CalamineSheet:
    """The first sheet with rows of numbers, as against a cover or notes; else the largest."""
    seen = []
    for name in names[:20]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        top = sheet.to_python(nrows=30)
        if sheet.width > 1 and sum(float in map(type, row) for row in top) > 3:
            return sheet
        seen.append(sheet)
    return max(seen, key=lambda sheet: sheet.height * sheet.width)


def _rows(sheet: CalamineSheet) -> Iterator[NumberedRow]:
    if sheet.end is None:
        return
    last = sheet.end[0] + 1
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number % 2_000 == 0:
            report(number / last)
        yield number, cells


def _as_text(values: Sequence[Any]) -> Cells:
    """Cells as they would be typed. A true number gains a zero if 1.234 could pass for 1,234."""
    numbers = pa.array([value if type(value) is float else None for value in values], pa.float64())
    text = pc.replace_substring_regex(
        numbers.cast(pa.string()), r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\10"
    )
    if not numbers.null_count:
        return text
    others = [None if type(value) is float else _spelled(value) for value in values]
    return pc.coalesce(text, pa.array(others, pa.string()))


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return str(value)
