"""How a column's cells are spelled, in terms that a line of pandas can undo."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.data.samples import MISSING, Column, Samples
from mlcore.data.table_samples import means_missing
from mlcore.data.tables.table import NumberFormat, Table

Swaps = tuple[tuple[str, str], ...]  # Each text to replace, and its replacement, in order.
MOST_GAPS = 20  # different texts, in one column
_SIGNS = (("−", "-"), (" ", ""), ("\xa0", ""), ("\u202f", ""), ("'", ""), ("’", ""))


class Spelling(NamedTuple):
    values: NDArray[Any]  # Numbers or texts, for every row of the table. A gap is NaN.
    gaps: list[str]  # The cells that stand for none.
    texts: list[str]  # The other cells, of a column of text.
    swaps: Swaps | None = ()  # They make the other cells plain numbers. None if no few would.


def spelling_of(samples: Samples, table: Table, column: Column) -> Spelling:
    """Of a feature, or of the label."""
    name = column.name
    if name != samples.target and not column.levels:
        return _of_numbers(table, name)
    codes, texts = table.levels(name)
    if name == samples.target:
        gaps = {text for text in texts if text in samples.no_label}
    else:
        gaps = set(filter(means_missing, texts)) - (set(column.levels) - {MISSING})
    values = np.array([np.nan if text in gaps else text for text in texts], dtype=object)
    return Spelling(values[codes], sorted(gaps), [text for text in texts if text not in gaps])


def _of_numbers(table: Table, name: str) -> Spelling:
    """Try the likely swaps on the cells, and keep those that give the page's own values."""
    values, written = table.numbers(name).values, table.formats.get(name, NumberFormat())
    known = ~np.isnan(values)
    gaps = sorted(table.columns[name].filter(~known).unique().to_pylist())
    signs = ((written.unit, ""), *_SIGNS) if written.unit else _SIGNS
    for marks in (((",", ""),), ((",", "."),), ((".", ""), (",", "."))):
        cells, swaps = table.columns[name].filter(known), []
        for old, new in (*signs, *marks):
            if pc.any(pc.match_substring(cells, old)).as_py():
                cells = pc.replace_substring(cells, old, new)
                swaps.append((old, new))
        with suppress(pa.ArrowInvalid):
            if len(gaps) <= MOST_GAPS and np.array_equal(cells.cast(pa.float64()), values[known]):
                return Spelling(values, gaps, [], tuple(swaps))
    return Spelling(values, gaps, [], None)
