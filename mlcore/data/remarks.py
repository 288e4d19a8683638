"""Remarks on cells that may not mean what their writer meant."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mlcore.data.samples import Samples
from mlcore.data.table_samples import means_missing
from mlcore.data.tables.columns import stray_note
from mlcore.data.tables.table import Table
from mlcore.errors import quoted

_UNKNOWN = ("unknown", "missing", "-", "--", ".")  # Only a label is asked about these.


def remarks(table: Table, samples: Samples, features: Sequence[int]) -> list[str]:
    """On the label and these columns of the samples."""
    found = [
        *_same_numbers(table, samples),
        *_lookalikes(samples.target, filter(None, samples.classes)),
    ]
    for at in features:
        column = samples.columns[at]
        found += _lookalikes(column.source, column.levels)
        if not column.levels and samples.gaps[:, at].any():
            found += _strays(table, column.source)
    return found


def doubtful_classes(table: Table, label: str) -> list[str]:
    """The texts in a label that may stand for no label, such as NA."""
    codes, texts = table.levels(label)
    if label not in table.formats:
        return [text for text in texts if means_missing(text) or text.lower() in _UNKNOWN]
    numbers = table.numbers(label)
    return [texts[code] for code in np.unique(codes[np.isnan(numbers.values) & ~numbers.strays])]


def folded(text: str) -> str:
    """What is left of a text without its letter case, spaces and final full stop."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold()).removesuffix(".")


def _strays(table: Table, name: str) -> Iterator[str]:
    if len(rows := np.flatnonzero(table.numbers(name).strays)):
        first = int(rows[0])
        yield stray_note(name, table.columns[name][first], table.rows[first], len(rows))


def _same_numbers(table: Table, samples: Samples) -> Iterator[str]:
    """Name two classes such as 1 and 1.0."""
    if samples.target in table.formats:
        slots, rows = np.unique(samples.y, return_index=True)
        values = table.numbers(samples.target).values[samples.origin[rows]]
        names = [samples.classes[slot] for slot in slots]
        how = "are one number but count as two classes"
        yield from _first_pair(samples.target, zip(values.tolist(), names, strict=True), how)


def _lookalikes(name: str, levels: Iterable[str]) -> Iterator[str]:
    """Name two levels that differ only as by a typing error."""
    return _first_pair(name, ((folded(level), level) for level in levels), "count as different")


def _first_pair(name: str, meanings: Iterable[tuple[object, str]], how: str) -> Iterator[str]:
    seen: dict[object, str] = {}
    for meaning, level in meanings:
        if (other := seen.setdefault(meaning, level)) != level:
            yield (
                f"{quoted(name)} has both {quoted(other)} and {quoted(level)}, which {how}. "
                "If they are the same, spell them alike in the file."
            )
            return
