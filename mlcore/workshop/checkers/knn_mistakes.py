"""Names a kNN mistake, by making each known one and seeing which gives the learner's answers."""

from collections.abc import Callable, Sequence

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.workshop.checkers.knn_cases import Case, winners
from mlcore.workshop.checkers.outcome import Outcome, close

Trial = tuple[Case, Outcome]


def _nearest_by_norm(case: Case, p: float) -> Indices:
    """The k nearest under another norm, or none if a tie leaves them open."""
    distances: Matrix = np.linalg.norm(case.offsets, p, axis=2)
    ranked = np.sort(distances)[:, case.k - 1 : case.k + 1]
    tied = np.isclose(ranked[:, 0], ranked[:, -1]).any() and case.k < len(case.y)
    return distances.argsort(axis=1)[:, : 0 if tied else case.k]


# The rows that vote for each query. With no voters, the case says nothing of the mistake.
_WRONG_VOTERS: dict[str, Callable[[Case], Indices]] = {
    "The farthest samples vote. Sort the distances smallest first, and take the first k.": (
        lambda case: case.order[:, -case.k :]
    ),
    "k is ignored: only the nearest sample decides. Let the k nearest vote.": (
        lambda case: case.order[:, :1]
    ),
    "k is ignored: 3 neighbours always vote. Use the k given to __init__.": (
        lambda case: case.order[:, :3]
    ),
    "k is ignored: 5 neighbours always vote. Use the k given to __init__.": (
        lambda case: case.order[:, :5]
    ),
    "k is ignored: every sample votes. Keep only the k nearest.": lambda case: case.order,
    "Off by one: k + 1 neighbours vote. The slice [:k] already holds k.": (
        lambda case: case.order[:, : case.k + 1]
    ),
    "Off by one: k − 1 neighbours vote. The slice [:k] holds k, since it counts from 0.": (
        lambda case: case.order[:, : case.k - 1]
    ),
    "Off by one: the nearest sample is skipped. It is at position 0, so slice with [:k].": (
        lambda case: case.order[:, 1 : case.k + 1]
    ),
    "Only the k-th nearest sample decides. All of the k nearest vote: [:k], not [k - 1].": (
        lambda case: case.order[:, case.k - 1 : case.k]
    ),
    "This is Manhattan distance. For Euclidean, square each difference before adding.": (
        lambda case: _nearest_by_norm(case, 1)
    ),
    "This is Chebyshev distance. For Euclidean, add up all the squared differences.": (
        lambda case: _nearest_by_norm(case, np.inf)
    ),
    "The first k rows vote, wherever they are. np.argsort gives the rows in order of distance.": (
        lambda case: np.sort(case.order)[:, : case.k]
    ),
}

_DISTANCES = "These are distances. np.argsort turns them into rows, whose labels then vote."
_AVERAGED = "The labels are averaged. They are names, not amounts: take the most common."

# What is returned in place of the vote: [query, neighbour], or one column of that.
_WRONG_RESULTS: list[tuple[str, Callable[[Case], Matrix | Indices]]] = [
    (
        "These are the neighbours' row numbers. Look up their labels in y, then vote.",
        lambda case: case.nearest,
    ),
    (_DISTANCES, lambda case: np.sort(case.distances)[:, : case.k]),
    (_DISTANCES, lambda case: np.sort(case.distances)[:, : case.k] ** 2),
    (_DISTANCES, lambda case: case.distances),
    (_AVERAGED, lambda case: case.y[case.nearest].mean(axis=1, keepdims=True)),
    (_AVERAGED, lambda case: case.y[case.nearest].mean(axis=1, keepdims=True).round()),
    (_AVERAGED, lambda case: case.y[case.nearest].mean(axis=1, keepdims=True) // 1),
    (
        "The largest label wins. The vote goes to the most common one.",
        lambda case: case.y[case.nearest].max(axis=1, keepdims=True),
    ),
]

# Code that is right on every case of one kind has probably assumed that kind.
_ASSUMPTIONS: dict[str, Callable[[Case], bool]] = {
    "It fails only when k is the number of samples. Positions end at n − 1, so k is one too far.": (
        lambda case: case.k < len(case.y)
    ),
    "It fails only when k is 1. Check that one neighbour still comes as a list of one.": (
        lambda case: case.k > 1
    ),
    "It assumes that the labels are 0, 1, 2, … Return a label from y, not its place in a count.": (
        lambda case: case.y.min() == 0
    ),
    "It assumes two classes. Count the votes for every label that occurs.": (
        lambda case: set(case.y) == {0, 1}
    ),
    "It assumes two features. Add the squared differences over all the columns.": (
        lambda case: case.X.shape[1] == 2
    ),
    "It handles one query only. predict gets a row for each query, and gives a label for each.": (
        lambda case: len(case.queries) == 1
    ),
    "It is right with one feature only. Square each difference first, then add over the columns.": (
        lambda case: case.X.shape[1] == 1
    ),
}


def is_right(case: Case, tried: Outcome) -> bool:
    return close(tried.numbers, case.answer)


def likely_mistake(trials: Sequence[Trial]) -> str:
    """A hint that explains every answer, or nothing."""
    for hint, result in _WRONG_RESULTS:
        if all(_returns(tried, result(case)) for case, tried in trials):
            return hint
    if all(close(tried.value, case.y[case.nearest]) for case, tried in trials):
        return "These are the neighbours' labels. One step is left: return the most common."
    for hint, voters in _WRONG_VOTERS.items():
        if _voted_so(voters, trials):
            return hint
    if all(_fits_weighted_vote(case, tried) for case, tried in trials):
        return "Nearer neighbours count for more. Here each of the k has one vote."
    for hint, assumed in _ASSUMPTIONS.items():
        if all(is_right(case, tried) for case, tried in trials if assumed(case)):
            return hint
    return ""


def _returns(tried: Outcome, result: Matrix | Indices) -> bool:
    return close(tried.numbers, result.ravel()) or close(tried.numbers, result[:, 0])


def _among(tried: Outcome, allowed: list[Matrix]) -> bool:
    return len(tried.numbers) == len(allowed) and all(map(np.isin, tried.numbers, allowed))


def _voted_so(voters: Callable[[Case], Indices], trials: Sequence[Trial]) -> bool:
    """Whether these voters could give every answer, of which at least one is wrong."""
    telling = [(case, tried) for case, tried in trials if voters(case).size]
    return not all(is_right(*trial) for trial in telling) and all(
        _among(tried, list(map(winners, case.y[voters(case)]))) for case, tried in telling
    )


def _fits_weighted_vote(case: Case, tried: Outcome) -> bool:
    weights = 1 / (np.sort(case.distances)[:, : case.k] + 1e-12)
    return _among(tried, list(map(winners, case.y[case.nearest], weights)))
