"""The store as a server needs it: connected on first use, and again after each failure.

Nothing that is logged or raised here quotes an error's own message, which could hold a learner's
work or the database's password.
"""

import logging
import traceback
from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from mlcore.errors import InputError
from mlcore.rooms.location import VARIABLE, SetUpError

if TYPE_CHECKING:
    from mlcore.rooms.store import Store

T = TypeVar("T")
PATIENCE_SECONDS = 5.0  # A database that takes longer than this counts as down.
DOWN = "The rooms' database does not answer. Nothing is lost: try again in a moment."
_log = logging.getLogger("classifier_playground")


class DownError(InputError):
    """The database cannot be used just now."""


class FaultError(InputError):
    """One job went wrong, though the database answers."""


class Database:
    """One thread uses it. Any thread may ask how it is doing."""

    def __init__(self, address: str) -> None:
        self.trouble = ""  # Why the last attempt could not use the database.
        self._address = address
        self._store: Store | None = None
        self._busy_since: float | None = None
        self._faults: set[str] = set()

    @property
    def is_stuck(self) -> bool:
        since = self._busy_since
        return since is not None and monotonic() - since > PATIENCE_SECONDS

    def do(self, job: "Callable[[Store], T]") -> T:
        """It raises nothing but an `InputError`."""
        # SQLAlchemy loads only here, since a workshop without a room never needs it.
        from mlcore.rooms.schema import is_outage
        from mlcore.rooms.store import Store

        was_connected, self._busy_since = self._store is not None, monotonic()
        try:
            if self._store is None:
                self._store = Store(self._address)
            result = job(self._store)
        except SetUpError as error:
            raise self._down(str(error), str(error)) from None
        except InputError:
            self.trouble = ""
            raise
        except Exception as error:
            if self._store and not is_outage(error):
                self.trouble = ""
                raise self.fault(error) from None
            self.close()
            if was_connected:  # A connection does not outlive a restart of the database.
                return self.do(job)
            says = f"The rooms' database does not answer ({type(error).__name__})."
            raise self._down(DOWN, f"{says} Check that it runs, and {VARIABLE}.") from None
        finally:
            self._busy_since = None
        self.trouble = ""
        return result

    def fault(self, error: Exception) -> FaultError:
        """Log it, but only once, since it may come several times a second."""
        where = "".join(traceback.format_tb(error.__traceback__))
        if (entry := f"{type(error).__name__}\n{where}") not in self._faults:
            self._faults.add(entry)
            _log.error("Unexpected %s", entry)
        return FaultError(
            "This room failed because of a bug in the app. Try again, or open a new room."
        )

    def close(self) -> None:
        if self._store:
            self._store.close()
        self._store = None

    def _down(self, on_page: str, on_console: str) -> DownError:
        if on_page != self.trouble:
            _log.warning(on_console)
        self.trouble = on_page
        return DownError(on_page)
