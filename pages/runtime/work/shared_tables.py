"""Visitors who give the very same file hold one copy of it, and of its reading.

Only the file's bytes lead to either, and both go with the last visitor who holds them.
"""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from pages.runtime import work_queue
from pages.runtime.work.memory import BUDGET, LARGE
from pages.runtime.workspace import File

if TYPE_CHECKING:  # They load pyarrow, which a visit without a table never needs.
    from mlcore.data.tables import ParsedTable
    from mlcore.formats.upload import Upload

BYTES_TO_READ = 10  # for each byte of a file: to read it, and to make and save its samples
_files: WeakValueDictionary[str, File] = WeakValueDictionary()
_readings: "WeakValueDictionary[Hashable, ParsedTable]" = WeakValueDictionary()


def one_copy(file: File) -> File:
    return _files.setdefault(file.digest, file)


def upload_of(file: File) -> "Upload":
    """Its reading raises `ServerError` while there is no memory for it."""
    from mlcore.formats.upload import Upload

    return Upload(file.name, file.content, partial(_read, file))


def take_turn_for(nbytes: int) -> None:
    """Before handling a file, or a saved table, of this size."""
    if BYTES_TO_READ * nbytes > LARGE:
        work_queue.TABLES.join()


def _read(file: File, **choices: Any) -> "ParsedTable":
    from mlcore.data.tables import read

    take_turn_for(len(file.content))
    key = file.digest, repr(choices)
    if (reading := _readings.get(key)) is None:
        with BUDGET.reserved(BYTES_TO_READ * len(file.content)):
            reading = _readings[key] = read(file.content, name=file.name, **choices)
    return reading
