"""Turns an exception into a message for the visitor."""

import logging
import traceback

from mlcore.errors import InputError

BUSY = "The server is busy, and has no memory free for this. Your work is safe: try again soon."
_BUG = "This part failed because of a bug in the app. Your work is safe: undo, or change a setting."
_log = logging.getLogger("classifier_playground")


class ServerError(Exception):
    """The input is not to blame, so the same request may succeed later."""


def explained(error: Exception) -> str:
    """What to tell the visitor. A fault is logged without its message, which may quote data."""
    if isinstance(error, InputError | ServerError):
        return str(error)
    if isinstance(error, MemoryError):
        return BUSY
    where = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Unexpected %s\n%s", type(error).__name__, where)
    return _BUG
