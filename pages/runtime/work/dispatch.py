"""Gets a result from the cache, or from this thread if that is quick, or else from a worker."""

import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from time import monotonic, thread_time
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from mlcore import progress
from mlcore.errors import InputError
from pages.runtime import work_queue
from pages.runtime.work.cache import Cache
from pages.runtime.work.memory import BUDGET, LARGE, USUAL_MB
from pages.runtime.work.results import PICKLING_ERRORS, Request, Result, size_of
from pages.runtime.work.turns import Job, Visitor

if TYPE_CHECKING:
    from pages.runtime.work.pool import Pool

T = TypeVar("T")

WORTH_SHARING = 0.002  # Seconds of work. Anything quicker is as soon done again.
SLOW = 0.04  # Seconds of work after which it takes turns with other slow work.
TRIAL = 0.1  # Seconds of work after which its progress tells how long it will take.
LIGHT = 0.5  # Seconds. Longer work moves to a worker.
LONGEST = 30.0  # Seconds, for an estimate.
PATIENCE = 0.25  # Seconds that a plot waits for a worker, before a coarse one is drawn.
SHARE_TO_COPY = 1 / 12  # Of the memory budget. Work on more data than this stays in the server.
ROOM_TO_SHARE = 8  # times its data must be free, before a waiting rerun lets the next table in
CACHE_SHARE = 1 / 8  # of the memory budget

cache = Cache(int(CACHE_SHARE * USUAL_MB * 1e6))
pool: "Pool | None" = None  # Without a server, all work is done in the caller's thread.
_locks: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()
_finding = threading.Lock()


class Pending(BaseException):
    """A worker is at it, and the page is drawn again once it has finished."""


class _TooLong(BaseException):
    """Not an `Exception`, so that it passes through a registered model's own handlers."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass
class Run:
    """One rerun's dealings with the pool."""

    visitor: Visitor = field(default_factory=Visitor)
    known: list[Job] = field(default_factory=list)  # So that a failure is not at once retried.
    pending: list[Job] = field(default_factory=list)
    waits: bool = True  # False where the page has something to show meanwhile.
    ahead: int | None = None  # in the queue, of the work that it waits for


_run: ContextVar[Run | None] = ContextVar("run", default=None)
_computing: ContextVar[bool] = ContextVar("computing", default=False)


@contextmanager
def run_for(visitor: Visitor) -> Iterator[Run]:
    run = _run.get() or Run(visitor, visitor.awaited)
    visitor.awaited = []
    token = _run.set(run)
    try:
        yield run
    finally:
        _run.reset(token)


@contextmanager
def without_waiting() -> Iterator[None]:
    """Heavy work inside raises `Pending`, and so does any that follows it in the same rerun."""
    run = _run.get() or Run()
    before, run.waits = run.waits, False
    try:
        yield
    finally:
        run.waits = before and not run.pending


def wait_for_pending() -> bool:
    """Wait until some work that raised `Pending` has ended. False if none did."""
    run = _run.get()
    if run and run.pending:
        _wait(run, run.pending)
        run.visitor.awaited = run.known
    return bool(run and run.pending)


def result(request: Request[T]) -> Result[T]:
    if _computing.get():  # It is part of other work, and goes wherever that goes.
        return here(request)
    run = _run.get() or Run()
    if request.given_bytes > LARGE:  # A very large model takes its turn as a table does.
        work_queue.TABLES.join()
    while True:
        with _alone_with(request):
            found = _found(request, run) or _begun(request, run)
        if isinstance(found, Result):
            return found
        if found not in run.known:
            run.known.append(found)
        if run.waits:
            _wait(run, [found])
        elif not _ends_soon(found, run):
            run.pending.append(found)
            with _kept_wanted(run):
                work_queue.SLOW.join()  # The coarse map and the rest of a heavy page are slow too.
            raise Pending
        if found.result:
            return found.result
        if found.stays_here:
            with _alone_with(request):
                return here(replace(request, memory=max(request.memory, request.given_bytes)))
        run.known.remove(found)  # It was dropped, as if nobody wanted it.


def here(request: Request[T]) -> Result[T]:
    """From the cache, or else from this thread, however long that takes."""
    return cache.get(request) or _computed(request)


def _found(request: Request[T], run: Run) -> Result[T] | Job | None:
    """The pool is asked first, since a job leaves it only once its result is in the cache."""
    ended = (job for job in run.known if job.request.id == request.id and job.ended.is_set())
    return next(ended, None) or (pool and pool.find(request, run.visitor)) or cache.get(request)


@contextmanager
def _kept_wanted(run: Run) -> Iterator[None]:
    """The pending work goes on, however long the wait inside is."""
    outside = copy_context()

    def listen(done: float) -> None:
        if pool:
            for job in run.pending:
                pool.find(job.request, run.visitor)
        outside.run(progress.report, done)

    with progress.watched(listen):
        yield


def _ends_soon(job: Job, run: Run) -> bool:
    left = 0 if run.pending else job.asked + PATIENCE - monotonic()
    if left > 0:
        work_queue.release()
    return job.ended.wait(max(left, 0))


@contextmanager
def _alone_with(request: Request[Any]) -> Iterator[None]:
    """Whoever asks for what another thread is computing waits for it."""
    with _finding:
        lock = _locks.setdefault(request.id, threading.RLock())
    while not lock.acquire(timeout=0.1):
        progress.report(0)
    try:
        yield
    finally:
        lock.release()


def _begun(request: Request[T], run: Run) -> Result[T] | Job:
    if not pool or request.given_bytes > SHARE_TO_COPY * BUDGET.nbytes:
        return _computed(request)
    seconds = request.seconds
    if seconds <= LIGHT:
        try:
            with progress.watched(_stop_when_long()):
                return _computed(request)
        except _TooLong as stop:
            seconds = stop.seconds
        finally:
            if not run.pending:
                work_queue.SLOW.leave()
    return pool.add(request, min(max(seconds, TRIAL), LONGEST), run.visitor)


def _stop_when_long() -> Callable[[float], None]:
    """It counts this thread's processor time, so a busy server does not make light work heavy."""
    outside, began, modules = copy_context(), thread_time(), len(sys.modules)
    due = monotonic() + SLOW

    def listen(done: float) -> None:
        nonlocal began, modules, due
        if monotonic() < due:  # Work may report very often, and the processor's clock is slow.
            return
        due = monotonic() + TRIAL / 10
        if len(sys.modules) > modules + 50:  # Loading a library is no part of the work.
            began, modules = thread_time(), len(sys.modules)
        spent = thread_time() - began
        if spent > TRIAL and (whole := spent / min(max(done, 1e-3), 1)) > LIGHT:
            raise _TooLong(whole)
        if spent > SLOW:
            outside.run(work_queue.SLOW.join)
        outside.run(progress.report, done)

    return listen


def _computed(request: Request[T]) -> Result[T]:
    began, token = monotonic(), _computing.set(True)
    try:
        with BUDGET.reserved(request.memory):
            found = Result(request.compute())
    except InputError as error:
        found = Result(refusal=(InputError, str(error)))
    finally:
        _computing.reset(token)
    if monotonic() - began >= WORTH_SHARING:
        with suppress(*PICKLING_ERRORS):  # Its size is not known.
            found = replace(found, nbytes=size_of(found.value, request.given))
            cache.put(request, found)
    return found


def _wait(run: Run, jobs: list[Job]) -> None:
    """Until one of them ends. Each report lets the page stop this rerun for a newer one."""
    held = max(job.request.given_bytes for job in jobs)
    with work_queue.stepped_aside(keeps_table=not BUDGET.fits(ROOM_TO_SHARE * held)):
        while pool and not any(job.ended.is_set() for job in jobs):
            pool.want_only([*jobs, *run.pending], run.visitor)
            first = min(jobs, key=lambda job: -1 if job.ahead is None else job.ahead)
            run.ahead = first.ahead
            progress.report(first.done)
            first.ended.wait(0.1)
        run.ahead = None
