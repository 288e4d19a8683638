"""One worker process, as the server sees it.

Each has an executor to itself, since loky fails all of an executor's work when one process dies.
"""

import multiprocessing
import os
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic, sleep

import psutil
from loky import ProcessPoolExecutor
from loky.backend.context import LokyContext

from pages.runtime.work import in_worker, memory, parcel


class Worker:
    def __init__(self) -> None:
        self._line, theirs = multiprocessing.Pipe()
        self._array_reader, self._array_writer = multiprocessing.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            1,
            context=LokyContext(),  # By name, it would be the copy that scikit-learn loads.
            initializer=in_worker.start,
            initargs=(theirs, self._array_reader, os.getpid()),
            env={"OMP_NUM_THREADS": "1"},  # It has one core.
        )
        self._process: psutil.Process | None = None
        self.done = 0.0  # The share of its work.
        self.is_answering = False  # Killed now, it would leave loky waiting for the rest.
        self.idle_since = monotonic()
        self._executor.submit(memory.give_back)  # This starts the process.

    def begin(self, job: object) -> "Future[in_worker.Answer | None]":
        self.listen()
        self.done, self.is_answering = 0.0, False
        sent = parcel.send(job, self._array_writer)
        future: Future[in_worker.Answer | None] = self._executor.submit(in_worker.run, sent)
        return future

    def listen(self) -> None:
        """Take its reports: its process id, then shares done, then None at the end."""
        while self._line.poll():
            match self._line.recv():
                case int(pid):
                    with suppress(psutil.Error):
                        self._process = psutil.Process(pid)
                case float(done):
                    self.done = done
                case None:
                    self.is_answering = True

    def ask_to_stop(self) -> None:
        """It does so when the work next reports its progress."""
        self._line.send(None)

    def rest(self) -> None:
        self.idle_since = monotonic()
        self._executor.submit(memory.give_back)

    @property
    def nbytes(self) -> int:
        return memory.resident(self._process) if self._process else 0

    @property
    def has_died(self) -> bool:
        return self._process is not None and not self.nbytes

    def kill(self) -> None:
        self._executor.shutdown(wait=False, kill_workers=True)
        with suppress(psutil.Error):
            if self._process:
                self._process.kill()
        self._array_reader.close()  # With no reader left, any thread that is sending them ends.
        deadline = monotonic() + 1
        while self.nbytes and monotonic() < deadline:  # So that its memory is free for the caller.
            sleep(0.005)
