"""What an exercise can ask about the neighbours of its query."""

import numpy as np

from mlcore.analysis.measures import Measure, Subject
from mlcore.errors import InputError
from mlcore.families.knn.why import explanation
from mlcore.models.knn import Explanation


def _why(it: Subject) -> Explanation:
    return explanation(it.scene, it.fitted)


def _distance(it: Subject, row: int) -> float:
    if row not in it.fitted.train:
        raise InputError(f"Row {row} is not a training sample.")
    return float(_why(it).distances[np.searchsorted(it.fitted.train, row)])


MEASURES = {
    "distance": Measure("number", _distance, ("row",)),
    "votes": Measure("number", lambda it, label: _why(it).votes.get(it.slot(label), 0), ("label",)),
    "vote_tie": Measure("truth", lambda it: bool(_why(it).tied_classes)),
    "distance_tie": Measure("truth", lambda it: len(_why(it).tied_rows) > 0),
}
