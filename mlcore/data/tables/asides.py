"""Tells a table's columns from the calculations that people keep beside it."""

import re
from itertools import groupby, takewhile

import numpy as np

from mlcore.arrays import Mask
from mlcore.data.tables.grid import TOP
from mlcore.data.tables.numerals import FILLED, NUMBER, WORD, Numerals
from mlcore.limits import MAX_CLASSES

TOTAL = re.compile(r"(?i)((grand )?totals?|totale|sum|summe|gesamt|suma|razem|合計|合计|итого)\b:?")
AVERAGE = re.compile(r"(?i)(mean|average|median|mittelwert|平均|sd|std|stdev|min|max|count)\b:?")

Block = dict[int, Numerals]  # neighbouring columns, by their places


def side_columns(columns: list[Numerals]) -> list[int]:
    """The places of the columns that are beside the table, and do not share its rows."""
    runs = groupby(enumerate(columns), lambda each: each[1].kinds.any())
    blocks = [dict(run) for used, run in runs if used]  # Empty columns part them.
    if len(blocks) < 2:
        return _adjoining(blocks[0]) if blocks else []
    least = max(_filled(block).sum() for block in blocks) / 5
    large = (block for block in blocks if _filled(block).sum() >= least)
    table = max(large, key=lambda block: (len(block) > 1, _has_classes(block), len(block)))
    ours, found = _filled(table).any(axis=0), _adjoining(table)
    for block in blocks:
        theirs = _filled(block).any(axis=0)
        more, fewer, rows = (theirs & ~ours).sum(), (ours & ~theirs).sum(), ours.sum()
        if more > 1 + rows / 20 or fewer > min(rows / 2, 3 + rows / (len(block) + 1)):
            found += block
    return sorted(found)


def _adjoining(table: Block) -> list[int]:
    """Those at its edges could be its own columns, with gaps, so it takes more to tell them."""
    counts = _filled(table).sum(axis=0, dtype=np.uint16)
    rows, top = np.flatnonzero(2 * counts >= len(table)), int((2 * counts > len(table)).argmax())
    if not len(rows):
        return []
    below, many, found = slice(rows[-1] + 1, None), 3 + len(rows) / 4, list[int]()
    for edge in (list(table), list(table)[::-1]):
        long = list(takewhile(lambda at: table[at].are(FILLED)[below].sum() > many, edge))
        short = list(takewhile(lambda at: table[at].are(FILLED)[rows].mean() < 2 / 3, edge))
        side = {at: table[at] for at in long or short}
        rest = {at: table[at] for at in edge[len(side) :]}
        if not side or len(rest) < 2 or _has_classes(side):
            continue
        if long:  # such as the points of a curve
            has_words = any(column.are(WORD)[below].any() for column in side.values())
            found += side if len(side) > 1 and not has_words and _has_classes(rest) else []
        elif any(each.are(WORD)[top] and each.are(NUMBER).any() for each in rest.values()):
            found += side if _is_summary(side, top) else []  # Only where columns have names.
    return found


def _is_summary(side: Block, top: int) -> bool:
    """It has numbers with no name above them, or with words such as Mean beside them."""
    numeric = [column for column in side.values() if column.are(NUMBER).any()]
    if any(not column.are(WORD)[: top + 2].any() for column in numeric):
        return True
    words = [
        column.cells[row].as_py()
        for column in side.values()
        for row in np.flatnonzero(column.are(WORD)[top + 1 :])[:TOP] + top + 1
    ]
    sums = [word for word in words if TOTAL.match(word) or AVERAGE.match(word)]
    return bool(numeric and sums) and 3 * len(sums) >= len(words)


def _filled(block: Block) -> Mask:
    return np.array([column.are(FILLED) for column in block.values()])


def _has_classes(block: Block) -> bool:
    """Whether a column has a few values that recur."""
    for column in block.values():
        filled = column.are(FILLED)
        values = len(column.cells.unique()) - (not filled.all()) - 1  # less the blank and the name
        if 1 < values <= min(MAX_CLASSES, filled.sum() / 2):
            return True
    return False
