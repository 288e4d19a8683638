"""Shares a search's queries out among the threads that numpy's matrix products would have had.

A product with few features gains nothing from threads of its own, and the rest of a search would
use one core. Where those products are limited to one thread, as in the app, so is the search.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from mlcore.arrays import Matrix
from mlcore.models.fast.rounded_order import Nearest

STEPS_A_THREAD = 15_000_000  # Less is done before another thread has started.
_one_search = threading.Lock()  # The number of threads is set for the whole process.


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _allowed() -> int:
    """It is 1 while another search is shared out."""
    return min((int(each.num_threads) for each in _libraries().lib_controllers), default=1)


def shared_out(search: Callable[[Matrix], Nearest], queries: Matrix, steps_each: int) -> Nearest:
    """`search(queries)`. The caller's thread takes the first part, and so reports the progress."""
    most = min(len(queries), len(queries) * steps_each // STEPS_A_THREAD)
    if most < 2 or (count := min(most, _allowed())) < 2:
        return search(queries)
    first, *rest = np.array_split(queries, count)
    with _one_search, _libraries().limit(limits=1), ThreadPoolExecutor(count - 1) as threads:
        others = threads.map(search, rest)
        rows, distances = zip(search(first), *others, strict=True)
    return np.concatenate(rows), np.concatenate(distances)
