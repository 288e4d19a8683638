"""Loads one sheet of a workbook with calamine. `workbook` runs this file as a program.

The workbook comes on standard input. Out go a line of JSON about it, and the sheet as CSV.
"""

import csv
import datetime
import io
import json
import re
import sys
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_MAY_BE_GROUPED = re.compile(r"\d[.,]\d{3}")


def main(name: str | None, most_cells: int, file: io.StringIO) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if name is not None and name not in names:
        return {"sheets": names}
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    sheet = _first_table(book, (visible or names) if name is None else [name])
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    found = {"sheets": names, "sheet": sheet.name, "height": height, "width": width}
    if not 0 < height * width <= most_cells:
        return found | {"texts": []}
    margin = [""] * (width - sheet.width)
    texts = {  # the columns with a text that a true number such as 1.234 could be taken for
        place
        for row in sheet.iter_rows()
        for place, cell in enumerate(row, len(margin))
        if type(cell) is str and _MAY_BE_GROUPED.search(cell)
    }
    csv.writer(file).writerows(
        [_spelled(cell, at in texts) for at, cell in enumerate([*margin, *row])]
        for row in sheet.iter_rows()
    )
    return found | {"texts": list(texts)}


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with rows of numbers, as against a cover or notes; else the largest."""
    seen = []
    for name in names[:20]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        numbers = (not {int, float}.isdisjoint(map(type, row)) for row in sheet.to_python(nrows=30))
        if sheet.width > 1 and sum(numbers) > 3:
            return sheet
        seen.append(sheet)
    return max(seen, key=lambda sheet: sheet.height * sheet.width)


def _spelled(value: object, among_texts: bool) -> str:
    """A cell as it would be typed. Among texts, 1.234 gains a zero, to rule out 1,234."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" if among_texts and _THREE_DECIMALS.fullmatch(text) else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return str(value).upper() if isinstance(value, bool) else str(value)


if __name__ == "__main__":
    cells = io.StringIO()  # Held back, so that its size counts as this process's memory.
    name, most_cells = json.loads(sys.argv[1])
    found = json.dumps(main(name, most_cells, cells))
    sys.stdout.buffer.write(f"{found}\n{cells.getvalue()}".encode(errors="replace"))
