"""The one writer of CSV downloads, which a spreadsheet opens without running any cell."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from mlcore.data.tables.table import Table

# Leading apostrophes count too, so that `unguarded` can tell the user's from ours.
# Those of '-1' are a pair of quotes, so -1' is left as it is. It has nothing to run.
_FORMULA = re.compile(r"(?!'?[-+][\w. ]*'\Z)'*(\s*[-=+@＝＋－＠]|[\t\r\n])")
# A lone number, such as -1,5 or -$3 or +49 30 1234, has nothing to run.
_NUMBER = re.compile(r"[-+][$€£¥₹]?[.,]?[0-9][0-9., ]*([eE][-+]?[0-9]+|[%€]|°[CF]?)?|-")


def to_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Numbers are in full; None and NaN are empty."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def extended(header: Iterable[str], more: Iterable[str]) -> list[str]:
    """The header with more columns, none of which has the name of another."""
    names = list(header)
    for name in more:
        while name in names:
            name += " (new)"
        names.append(name)
    return names


def text_rows(table: "Table") -> Iterator[list[str]]:
    """A table's rows, few of which are ever Python objects at once."""
    for first in range(0, len(table), 2_000):
        yield from table.text(slice(first, first + 2_000))


def guarded(text: str) -> str:
    """A cell's text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """The text of a cell, without the apostrophe that kept it from being a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return value
    return guarded(str(value))
