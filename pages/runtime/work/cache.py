"""The one cache that all visitors share, bounded in bytes.

A result is found only by a key that holds the fingerprint of its samples. The server takes that
from the samples themselves, never from a link, so nobody can ask about a table that they lack.
"""

import threading
from collections.abc import Container, Hashable
from typing import Any

from cachetools import TTLCache

from pages.runtime.work.results import Request, Result

KEPT_SECONDS = 15 * 60
_ENTRY_BYTES = 2_000  # for its key and its place in the cache


class Cache:
    def __init__(self, nbytes: int) -> None:
        self._lock = threading.Lock()
        self._kept: TTLCache[tuple[str, Hashable], Result[Any]] = TTLCache(
            nbytes, KEPT_SECONDS, getsizeof=lambda result: result.nbytes + _ENTRY_BYTES
        )

    @property
    def nbytes(self) -> int:
        with self._lock:
            return int(self._kept.currsize)

    def get(self, request: Request[Any]) -> Result[Any] | None:
        with self._lock:
            return self._kept.get(request.id)

    def put(self, request: Request[Any], result: Result[Any]) -> None:
        """The least recently used results make room. None may take over half of the cache."""
        if result.nbytes + _ENTRY_BYTES <= self._kept.maxsize / 2:
            with self._lock:
                self._kept[request.id] = result

    def forget_private(self, but: Container[str] = ()) -> None:
        """Drop all that came of visitors' own samples, unless their fingerprint is in `but`."""
        with self._lock:
            self._kept.expire()
            for private, key in list(self._kept):
                if private and private not in but:
                    self._kept.pop((private, key), None)

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
