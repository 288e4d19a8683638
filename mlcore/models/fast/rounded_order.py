"""Puts neighbours in order while measuring few of them, for votes that need only the order.

A rounded search gives each candidate a range that holds its distance. One whose range is clear of
the others has its place already, and any number in that range can stand in for its distance. The
rest are measured, and the model ranks their lists as usual.
"""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches

Nearest = tuple[Indices, Matrix]  # Rows and distances, as [query, neighbour].
Measure = Callable[[Matrix, Indices], Matrix]
FirstK = Callable[[Indices, Matrix], Nearest]


def in_order(
    queries: Matrix, rows: Indices, low: Matrix, high: Matrix, measure: Measure, first_k: FirstK
) -> Nearest:
    """The lists, with their first k in order. Overwrites `rows` and `high`.

    `low` has room for any tie, and ends with the floor for all other rows.
    """
    unsure = high >= low[:, 1:]
    unsure[:, 1:] |= unsure[:, :-1]
    query, place = np.divmod(np.flatnonzero(unsure), rows.shape[1])
    if len(query):
        for run in batches(len(query), queries.shape[1], 1 << 15):
            at = query[run], place[run]
            high[at] = measure(queries[query[run]], rows[at][:, None])[:, 0]
        some = np.unique(query)
        by_row = some[:, None], np.argsort(rows[some])
        first, distances = first_k(rows[by_row], high[by_row])
        rows[some, : first.shape[1]], high[some, : first.shape[1]] = first, distances
    return rows, high
