"""The queue of heavy work, and the worker processes that do it."""

import math
import threading
from collections.abc import Callable, Collection, Hashable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from pages.runtime import faults
from pages.runtime.work.in_worker import Answer
from pages.runtime.work.memory import LARGE, SHARE_TO_GO_ON, Budget
from pages.runtime.work.results import PICKLING_ERRORS, Request, Result, loads
from pages.runtime.work.turns import Job, Visitor
from pages.runtime.work.worker import Worker

GRACE = 1.5  # Seconds for which work outlasts its last visitor, whose next rerun may want it too.
TIME_TO_STOP = 0.5  # Seconds. A worker that has not stopped by then is killed.
SHORT = 3.0  # Seconds. One worker more than there are cores takes only work as short as this.
IDLE = 60.0  # Seconds after which all idle workers but one end.
WORKER_BYTES = 160_000_000  # with scikit-learn loaded
_FULL_WORKER = 240_000_000  # Bytes. One that has grown past this is replaced.
STARVED = 2.5  # Seconds for which the queue waits for memory while nothing runs.
DIED = "The process that was doing this work ended. Your work is safe: change anything to retry."


@dataclass
class _Running:
    worker: Worker
    future: "Future[Answer | None]"
    began: float = field(default_factory=monotonic)
    stopped: float = math.inf  # When it was asked to stop.


def _estimate(request: Request[Any]) -> int:
    """A worker's bytes. Some fits need twice their estimate, and work may copy its data."""
    return WORKER_BYTES + 2 * (request.memory + request.given_bytes)


class Pool:
    """One thread runs it. A visitor's thread only adds a job, and says that it is still wanted."""

    def __init__(
        self, cores: int, budget: Budget, keep: Callable[[Request[Any], Result[Any]], None]
    ) -> None:
        self._cores, self._budget, self._keep = cores, budget, keep
        self._lock, self._news = threading.Lock(), threading.Event()
        self._jobs: dict[Hashable, Job] = {}
        self._running: dict[Job, _Running] = {}
        self._idle: list[Worker] = []
        self._moved = monotonic()  # When work last ran, whose end would free memory.
        self._open = True
        self._thread = threading.Thread(target=self._serve, name="worker pool", daemon=True)
        self._thread.start()

    def find(self, request: Request[Any], visitor: Visitor) -> Job | None:
        with self._lock:
            job = self._jobs.get(request.id)
            if job is None or job.ended.is_set():
                return None
            job.wanted[visitor] = monotonic()
            return job

    def add(self, request: Request[Any], seconds: float, visitor: Visitor) -> Job:
        job = Job(request, seconds, wanted={visitor: monotonic()})
        with self._lock:
            self._jobs[request.id] = job
        self._news.set()
        return job

    def want_only(self, jobs: Collection[Job], visitor: Visitor) -> None:
        """The visitor still waits for these, and no longer for any other."""
        with self._lock:
            for job in self._jobs.values():
                if job in jobs:
                    job.wanted[visitor] = monotonic()
                else:
                    job.wanted.pop(visitor, None)

    def warm_up(self) -> None:
        """Start a worker, so that the first heavy work need not wait for one."""
        if self._open and not (self._idle or self._running) and self._budget.fits(WORKER_BYTES):
            self._idle.append(Worker())

    def end_idle_workers(self) -> None:
        while worker := self._take_idle():
            worker.kill()

    def close(self) -> None:
        self._open = False
        self._news.set()
        self._thread.join()
        self.end_idle_workers()
        for job, running in self._running.items():
            running.worker.kill()
            self._fail(job, DIED)

    def _serve(self) -> None:
        last = monotonic()
        while self._open:
            self._news.wait(0.025 if self._jobs or self._running else IDLE / 4)
            self._news.clear()
            elapsed, last = monotonic() - last, monotonic()
            try:
                self._drop_unwanted()
                for job in list(self._running):
                    self._guarded(self._follow, job, elapsed)
                self._keep_within_budget()
                self._start_waiting()
                self._end_spare_workers()
            except Exception as error:  # If this thread ended, visitors would wait for ever.
                message = faults.explained(error)
                for job in list(self._jobs.values()):
                    self._abandon(job, message)

    def _end_spare_workers(self) -> None:
        with self._lock:
            spare = [each for each in self._idle[:-1] if monotonic() > each.idle_since + IDLE]
            self._idle = [each for each in self._idle if each not in spare]
        for worker in spare:
            worker.kill()

    def _guarded(self, step: Callable[..., None], job: Job, *more: float) -> None:
        """A fault costs one job, and the pool goes on."""
        try:
            step(job, *more)
        except BrokenExecutor:
            self._abandon(job, DIED)
        except Exception as error:
            self._abandon(job, faults.explained(error))

    def _drop_unwanted(self) -> None:
        with self._lock:
            since = monotonic() - GRACE
            for key, job in list(self._jobs.items()):
                job.wanted = {visitor: at for visitor, at in job.wanted.items() if at > since}
                if not job.wanted or job.ended.is_set():
                    del self._jobs[key]
                    job.ended.set()

    def _follow(self, job: Job, elapsed: float) -> None:
        running = self._running[job]
        worker = running.worker
        worker.listen()
        job.done = worker.done
        with self._lock:
            for visitor in job.wanted:
                visitor.charge(min(elapsed, monotonic() - running.began) / len(job.wanted))
        if running.future.done():
            self._finish(job, running.future.result())
        elif worker.has_died:
            self._abandon(job, DIED)
        elif job.ended.is_set() and not worker.is_answering:
            running.stopped = min(running.stopped, monotonic())
            worker.ask_to_stop()
            if monotonic() > running.stopped + TIME_TO_STOP:
                self._running.pop(job).worker.kill()
                self.warm_up()

    def _finish(self, job: Job, answer: Answer | None) -> None:
        worker = self._running.pop(job).worker
        if worker.nbytes > _FULL_WORKER:
            worker.kill()
        else:
            worker.rest()
            self._idle.append(worker)
        if answer is None:
            job.stays_here = not job.ended.is_set()
        elif not self._can_hold(job, answer.nbytes):
            self._fail(job, faults.BUSY)
        else:
            result: Result[Any] = loads(answer.pickled, [each.value for each in job.request.given])
            job.result = result
            if not (result.refusal and result.refusal[0] is faults.ServerError):
                self._keep(job.request, job.result)
        job.ended.set()

    def _can_hold(self, job: Job, nbytes: int) -> bool:
        """Unpickling holds a result twice. Once kept, it must leave room for others' work."""
        if nbytes <= LARGE:
            return True
        workers = [*self._idle, *(each.worker for each in self._running.values())]
        others = any(each is not job for each in list(self._jobs.values()))
        spare = _FULL_WORKER - sum(each.nbytes for each in workers) if others else 0
        has_room = self._budget.has_room
        return has_room(nbytes + spare) and has_room(2 * nbytes, SHARE_TO_GO_ON)

    def _keep_within_budget(self) -> None:
        """The latest work gives way. It starts again when there is more room than it had."""
        working = [job for job, each in self._running.items() if not each.worker.is_answering]
        if working and not self._budget.has_room(0, SHARE_TO_GO_ON):
            latest = working[-1]
            worker = self._running.pop(latest).worker
            latest.memory, latest.done = 2 * max(worker.nbytes, WORKER_BYTES), 0
            worker.kill()
            if not self._running:
                self._has_no_room(latest)

    def _start_waiting(self) -> None:
        with self._lock:
            now = monotonic()
            waiting = [*filter(self._waits, self._jobs.values())]
            waiting.sort(key=lambda job: -job.urgency(now))
        if self._running or self._budget.is_lent:
            self._moved = now
        ahead, is_full = 0, False
        for job in waiting:
            if not is_full and self._has_turn(job):
                self._guarded(self._start, job)
                is_full = self._waits(job)  # for memory
            job.ahead = ahead if self._waits(job) else None
            ahead += self._waits(job)

    def _waits(self, job: Job) -> bool:
        return job not in self._running and not job.ended.is_set()

    def _has_turn(self, job: Job) -> bool:
        running, now = self._running.items(), monotonic()
        long = sum(max(each.seconds, now - run.began) > SHORT for each, run in running)
        return len(self._running) <= self._cores and (job.seconds <= SHORT or long < self._cores)

    def _start(self, job: Job) -> None:
        request, worker = job.request, self._take_idle()
        needed = self._bytes_for(job) - (worker.nbytes if worker else 0)
        # Nothing is thrown away for work that can wait for other work's end, or stay in the server.
        is_large = request.given_bytes > LARGE
        if not (self._budget.fits if self._running or is_large else self._budget.has_room)(needed):
            self._idle += [worker] if worker else []
            is_starved = monotonic() > max(self._moved, job.asked) + STARVED
            if not self._running and (is_large or is_starved):
                self._has_no_room(job)
            return
        worker = worker or Worker()
        try:
            future = worker.begin((request.given, request.compute))
        except PICKLING_ERRORS:
            self._idle.append(worker)
            job.stays_here = True
            job.ended.set()
            return
        self._running[job] = _Running(worker, future)
        future.add_done_callback(lambda _: self._news.set())

    def _bytes_for(self, job: Job) -> int:
        """With what the running workers are yet to take."""
        loading = sum(
            max(0, _estimate(other.request) - each.worker.nbytes)
            for other, each in self._running.items()
        )
        own = _estimate(job.request)
        return loading + (max(own, job.memory) if self._running else own)

    def _has_no_room(self, job: Job) -> None:
        """Large data may yet fit in the server, which needs no copy and has its libraries."""
        if job.request.given_bytes > LARGE:
            job.stays_here = True
            job.ended.set()
        else:
            self._fail(job, faults.BUSY)

    def _take_idle(self) -> Worker | None:
        """The one that worked last, of those that are still alive."""
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                worker.listen()
                if not worker.has_died:
                    return worker
                worker.kill()
        return None

    def _abandon(self, job: Job, message: str) -> None:
        if running := self._running.pop(job, None):
            running.worker.kill()
        self._fail(job, message)

    def _fail(self, job: Job, message: str) -> None:
        job.result = Result(refusal=(faults.ServerError, message))
        job.ended.set()
