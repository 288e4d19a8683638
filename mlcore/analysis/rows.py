"""Single rows of a table: finding one, and those that a model gets most wrong."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.analysis.scorecard import scorecard
from mlcore.arrays import Indices, Vector
from mlcore.data.samples import Samples
from mlcore.limits import MAX_NAME_LENGTH
from mlcore.scene.fitted import Fitted

MOST_CHECKED = 5_000  # training rows, where there are no test rows


def find_rows(samples: Samples, text: str) -> list[int]:
    """The rows with this id or name, then the one with this number, then partial matches.

    Of those, "smith" finds Smith before Goldsmith.
    Ids and names are looked for in the columns that are neither the label nor a feature.
    """
    text = text.strip()[:MAX_NAME_LENGTH]
    cited = re.fullmatch(r"(?i)(row\s*)?([0-9]{1,9})", text)
    by_number = np.flatnonzero(samples.row_numbers == int(cited[2]) if cited else [])
    if samples.table is None or not text or (cited and cited[1]):
        return [int(row) for row in by_number]

    import pyarrow.compute as pc

    exact, starting, partial = list[int](), list[int](), list[int]()
    for name in sorted(samples.unused, key=lambda name: name != samples.named_by):
        cells = pc.utf8_lower(samples.table.columns[name].take(samples.origin))
        wanted = pc.utf8_lower(text.encode(errors="replace").decode()).as_py()
        exact += np.flatnonzero(pc.equal(cells, wanted)).tolist()
        if name not in samples.table.formats:
            words = [re.escape(word) for word in wanted.split()[:8]]
            for found, start in ((starting, r"(^|[^\pL\pN])"), (partial, "")):
                parts = [pc.match_substring_regex(cells, start + word) for word in words]
                found.extend(np.flatnonzero(np.logical_and.reduce(parts)).tolist())
    sure = [*exact, *by_number.tolist()]
    return list(dict.fromkeys(sure or [*starting, *partial]))


@dataclass(frozen=True, eq=False)
class Mistakes:
    """The wrong answers among `checked` rows, the most confident first."""

    checked: int
    rows: Indices
    predicted: Indices
    shares: Vector  # that the model gave its wrong answer; NaN if it gives none


def confident_mistakes(fitted: Fitted[Any]) -> Mistakes:
    """On the test rows, or on the training rows if there are none."""
    card = scorecard(fitted, None if len(fitted.test) else fitted.train[:MOST_CHECKED])
    wrong = card.predicted != card.truth
    rows, predicted = card.rows[wrong], card.predicted[wrong]
    shares = np.full(len(rows), np.nan)
    if len(rows) and fitted.spec.gives_shares:
        shares = fitted.probabilities(fitted.samples.X[rows])[np.arange(len(rows)), predicted]
    sureness = fitted.spec.sureness(fitted, fitted.samples.X[rows]) if len(rows) else None
    order = np.lexsort((rows, -(shares if sureness is None else sureness)))
    return Mistakes(len(card.rows), rows[order], predicted[order], shares[order])
