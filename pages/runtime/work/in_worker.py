"""What a worker process does. It never imports Streamlit."""

import gc
import os
import signal
import threading
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from mlcore import progress
from mlcore.errors import InputError
from mlcore.families.custom import load_named_file
from pages.runtime import faults, slim_sklearn
from pages.runtime.work import parcel
from pages.runtime.work.results import PICKLING_ERRORS, Result, dumps, size_of

_BETWEEN_REPORTS = 0.1  # seconds
_HUGE = 64_000_000  # Bytes. On its way back, a result is held four times over.
_line: Connection  # Reports go out on it, and a request to stop comes in.
_arrays: Connection  # Those of each job come in on it.


class Answer(NamedTuple):
    pickled: bytes  # a `Result`
    nbytes: int  # of that, once it is unpickled


class _Stopped(BaseException):
    """Not an `Exception`, so that it passes through a registered model's own handlers."""


def start(line: Connection, arrays: Connection, server: int) -> None:
    global _line, _arrays
    _line, _arrays = line, arrays
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this.
    threading.Thread(target=_end_with, args=[server], daemon=True).start()
    with suppress(OSError):  # The server may have ended already.
        line.send(os.getpid())
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))  # Pages come first.
    with suppress(OSError):  # If Linux must end a process for want of memory, let it be this one.
        Path("/proc/self/oom_score_adj").write_text("1000")
    slim_sklearn.install()
    load_named_file()
    gc.freeze()


def _end_with(pid: int) -> None:
    with suppress(psutil.Error):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def run(job: parcel.Parcel) -> Answer | None:
    """None if the work was stopped, or cannot pass between processes."""
    while _line.poll():  # These were meant for earlier work.
        _line.recv()
    try:
        given, compute = parcel.receive(job, _arrays)
        result = _result(compute)
        result = replace(result, nbytes=size_of(result.value, given))
        own = max(0, result.nbytes - sum(each.nbytes for each in given))
        return Answer(dumps(result, [each.value for each in given], own > _HUGE), own)
    except (_Stopped, ImportError, *PICKLING_ERRORS):
        return None
    finally:
        _line.send(None)


def _result(compute: Any) -> Result[Any]:
    last = time.monotonic()

    def listen(done: float) -> None:
        nonlocal last
        if (now := time.monotonic()) > last + _BETWEEN_REPORTS:
            last = now
            if _line.poll():
                raise _Stopped
            _line.send(float(done))

    try:
        with progress.watched(listen):
            return Result(compute())
    except Exception as error:
        kind = InputError if isinstance(error, InputError) else faults.ServerError
        return Result(refusal=(kind, faults.explained(error)))
