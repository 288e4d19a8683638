"""Reads one sheet of an xlsx, xls or ods workbook.

A small workbook can ask for any amount of memory: it is compressed, a sheet is loaded as a full
rectangle, and a shared string is copied into each cell. So another process loads it, within limits.
"""

import io
import json
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, TimeoutExpired
from typing import NamedTuple

import psutil

from mlcore.errors import InputError, quoted
from mlcore.limits import (
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_MEMORY,
    MAX_WORKBOOK_SECONDS,
)
from mlcore.progress import report

SIGNATURE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of a zip archive, and of an xls file

_WAY_OUT = "Copy the table into a new workbook, or save it as CSV."
_TOO_LARGE = f"The workbook is too large to open, or has a cell far from its table. {_WAY_OUT}"
_DAMAGED = f"This is not an xlsx, xls or ods workbook, or is damaged or has a password. {_WAY_OUT}"


class Sheet(NamedTuple):
    cells: bytes  # as CSV
    name: str
    names: tuple[str, ...]  # of all the sheets
    width: int
    texts: list[int]  # The columns in which a cell such as 1.234 may be text, and not a number.


def read_sheet(data: bytes, name: str | None) -> Sheet:
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError):
        _check_unpacked(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    output = _load(data, name)
    _check_unpacked(len(output))
    about, _, cells = output.partition(b"\n")
    found = json.loads(about)
    if "sheet" not in found:
        offered = ", ".join(map(quoted, found["sheets"][:20]))
        raise InputError(f"There is no sheet called {quoted(name)}. Choose from {offered}.")
    if found["height"] * found["width"] > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"A sheet reaches row {found['height']:,} and column {found['width']:,}, and the "
            f"limit is {MAX_WORKBOOK_CELLS:,} cells. {_WAY_OUT}"
        )
    return Sheet(cells, found["sheet"], (*found["sheets"],), found["width"] or 1, found["texts"])


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**20
        raise InputError(f"The workbook unpacks to over the limit of {limit} MB. {_WAY_OUT}")


def _load(data: bytes, name: str | None) -> bytes:
    program = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(program), json.dumps([name, MAX_WORKBOOK_CELLS])]
    with psutil.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as child:
        try:
            with suppress(OSError):  # It may have ended already.
                child.stdin.write(data)
            output, errors = _watched(child)
        finally:
            with suppress(psutil.Error):
                child.kill()
    if child.returncode:
        raise InputError(_TOO_LARGE if b"alloc" in errors or b"limit" in errors else _DAMAGED)
    return output


def _watched(child: psutil.Popen) -> tuple[bytes, bytes]:
    """Its output and errors, unless it takes too much time or memory."""
    deadline, memory = time.monotonic() + MAX_WORKBOOK_SECONDS, 0
    while memory <= MAX_WORKBOOK_MEMORY and time.monotonic() < deadline:
        with suppress(TimeoutExpired):
            output, errors = child.communicate(timeout=0.02)
            return output, errors
        report(0)
        with suppress(psutil.Error):  # On Windows, an environment's python starts the real one.
            family = [child, *child.children()] if sys.platform == "win32" else [child]
            memory = sum(each.memory_info().rss for each in family)
    raise InputError(_TOO_LARGE)
