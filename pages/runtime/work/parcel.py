"""Sends a job to a worker with one copy of its arrays, where a plain pickle would take four."""

import pickle
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import cloudpickle

_PIECE = 1 << 20  # Bytes. An array of this size or more is left out of the pickle.


class Parcel(NamedTuple):
    pickled: bytes
    sizes: list[int]  # of the arrays that follow on the pipe


def send(job: object, pipe: Connection) -> Parcel:
    """The arrays go from another thread, since the worker may still be starting."""
    arrays: list[memoryview] = []

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes >= _PIECE:
            arrays.append(buffer.raw())
        return buffer.raw().nbytes < _PIECE

    pickled = cloudpickle.dumps(job, 5, stays_in_pickle)
    if arrays:
        threading.Thread(target=_write, args=[arrays, pipe], daemon=True).start()
    return Parcel(pickled, [array.nbytes for array in arrays])


def _write(arrays: list[memoryview], pipe: Connection) -> None:
    with suppress(OSError):  # The worker was ended.
        for array in arrays:
            for start in range(0, array.nbytes, _PIECE):
                pipe.send_bytes(array[start : start + _PIECE])


def receive(parcel: Parcel, pipe: Connection) -> Any:
    """Only for what our own server has sent: a pickle can run any code."""
    arrays = [bytearray(size) for size in parcel.sizes]
    for array in arrays:
        for start in range(0, len(array), _PIECE):
            pipe.recv_bytes_into(array, start)
    return pickle.loads(parcel.pickled, buffers=arrays)
