"""Remembers how a column of few numbers was written, in case it is chosen as the label."""

from typing import TypedDict

import numpy as np

from mlcore.arrays import Indices, Vector
from mlcore.data.tables.grid import Cells
from mlcore.limits import MAX_CLASSES

NO_LABEL = ("", "?")
_MOST = 2 * MAX_CLASSES
_FIRST = ord("0")


class Spellings(TypedDict):
    """Plain values only, as pandas copies, compares and saves a frame's `attrs`."""

    values: dict[str, float | None]  # what each text means; None for one such as NA
    rows: str  # a character for each row's text; empty if its number tells that anyway


def spelled(value: float) -> str:
    """The plainest spelling of a number: 1, not 1.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def spellings_of(cells: Cells, values: Vector) -> Spellings | None:
    """None if the column has too many values for a label, or if all are spelled plainly."""
    if len(cells[:200].unique()) > _MOST:
        return None
    coded = cells.dictionary_encode()
    if len(coded.dictionary) > _MOST:
        return None
    codes, meanings = np.asarray(coded.indices), np.empty(len(coded.dictionary))
    meanings[codes] = values
    pairs = zip(coded.dictionary.to_pylist(), meanings.tolist(), strict=True)
    texts = {text: None if np.isnan(value) else value for text, value in pairs}
    labels = {text: value for text, value in texts.items() if text not in NO_LABEL}
    if None in labels.values() or len(set(labels.values())) < len(labels):
        return Spellings(values=texts, rows=(codes + _FIRST).astype(np.uint8).tobytes().decode())
    plain = all(value is None or text == spelled(value) for text, value in labels.items())
    return None if plain else Spellings(values=labels, rows="")


def rows_as_written(spellings: Spellings, numbers: Vector) -> Indices | None:
    """Each row's place among the texts; None if that was not kept, or the rows have changed."""
    codes = np.frombuffer(spellings["rows"].encode(), np.uint8).astype(np.intp) - _FIRST
    meanings = np.array(list(spellings["values"].values()), dtype=np.float64)
    return codes if np.array_equal(meanings[codes], numbers, equal_nan=True) else None
