"""The memory budget of the server and all its child processes together."""

import ctypes
import gc
import math
import os
import platform
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

import psutil

from pages.runtime.faults import BUSY, ServerError

VARIABLE = "PLAYGROUND_MEMORY_MB"
USUAL_MB, LEAST_MB = 1_000, 700
SHARE_TO_BEGIN = 0.85  # Of the budget, for new work. The rest is for light work, which never asks.
SHARE_TO_GO_ON = 0.92  # for work that has begun
LARGE = 5_000_000  # Bytes of data. Reruns that handle more go one at a time.
_SMALL = 2_000_000  # bytes, for which nobody need ask
_BETWEEN_CLEAN_UPS = 2.0  # seconds
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def budget_bytes() -> int:
    text = os.environ.get(VARIABLE, "").strip() or str(USUAL_MB)
    if not text.isdecimal() or int(text) < LEAST_MB:
        sys.exit(f"{VARIABLE} is “{text}”. Give a whole number of megabytes, from {LEAST_MB} up.")
    return int(text) * 1_000_000


class Budget:
    """It has no limit until a server gives it one."""

    def __init__(self) -> None:
        self.nbytes = math.inf
        self.clean_ups: list[Callable[[], None]] = []  # Each frees what can be made again.
        self._lock = threading.RLock()
        self._reserved = 0
        self._cleaned = self._listed = -math.inf
        self._processes: list[psutil.Process] = []

    def used(self) -> int:
        """Resident bytes. Libraries that the processes share count for each of them."""
        if monotonic() > self._listed + 0.5:  # Listing them takes far longer than measuring.
            server = psutil.Process()
            self._processes, self._listed = [server, *server.children(recursive=True)], monotonic()
        return sum(map(resident, self._processes))

    @property
    def is_lent(self) -> bool:
        """Is some set aside for work in the server, which will free it again?"""
        return self._reserved > 0

    def has_room(self, nbytes: int, share: float = SHARE_TO_BEGIN) -> bool:
        """Is so much free, if need be after a clean-up?"""
        if self.fits(nbytes, share):
            return True
        with self._lock:
            if monotonic() > self._cleaned + _BETWEEN_CLEAN_UPS:
                steps: list[Callable[[], object]] = [trim, *self.clean_ups, gc.collect]
                for clean_up in steps:
                    clean_up()
                    trim()
                    if self.fits(nbytes, share):
                        return True
                self._cleaned = monotonic()
        return self.fits(nbytes, share)

    def fits(self, nbytes: int, share: float = SHARE_TO_BEGIN) -> bool:
        """Is so much free as things are?"""
        limit = share * self.nbytes
        return limit == math.inf or self.used() + self._reserved + nbytes <= limit

    @contextmanager
    def reserved(self, nbytes: int, spare: int = 0) -> Iterator[None]:
        """Set so much aside for the work inside, or say that the server is busy.

        Beside it, `spare` bytes must be free.
        """
        if nbytes + spare < _SMALL:
            yield
            return
        with self._lock:
            if not self.has_room(nbytes + spare):
                raise ServerError(BUSY)
            self._reserved += nbytes
        try:
            yield
        finally:
            with self._lock:
                self._reserved -= nbytes


def resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def give_back() -> None:
    """Return freed memory to the system."""
    gc.collect()
    trim()


def trim() -> None:
    """As `give_back`, for what is already free. It is far quicker."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def tune_allocator() -> None:
    """By itself, glibc keeps a heap for each thread, and holds freed blocks of up to 32 MB there.

    One visitor's copies of a table would then be of no use to the next. See mallopt(3).
    """
    m_trim_threshold, m_mmap_threshold, m_arena_max = -1, -3, -8
    if _GLIBC:
        _GLIBC.mallopt(m_arena_max, 1)
        _GLIBC.mallopt(m_mmap_threshold, 8 * 2**20)
        _GLIBC.mallopt(m_trim_threshold, 32 * 2**20)


BUDGET = Budget()
