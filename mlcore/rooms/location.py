"""Where rooms are stored. This loads no database library."""

import os
from pathlib import Path

from mlcore.errors import InputError

VARIABLE = "PLAYGROUND_DATABASE"
_SQLITE = "sqlite:///"


class SetUpError(InputError):
    """Waiting will not help: whoever runs the server must fix this."""


def default_file() -> Path:
    return Path.home() / ".classifier-playground" / "rooms.sqlite"


def database_url() -> str:
    return os.environ.get(VARIABLE, "").strip() or f"{_SQLITE}{default_file()}"


def may_hold_rooms() -> bool:
    """False for an SQLite file that is still to be made. Only opening a room should make it."""
    url = database_url()
    file = url.removeprefix(_SQLITE).partition("?")[0]
    return not url.startswith(_SQLITE) or os.path.exists(os.path.expanduser(file))
