"""The server's side of what a tab stores: short texts by name, and long contents by id.

Each rerun says what the tab should hold. Whatever has changed is sent with every rerun until the
browser confirms one of them, so a rerun that is cut short or skipped loses nothing.

Private content is encrypted with a key of its own. The key is one of the tab's texts and goes with
the tab, so a later visitor to the same browser cannot open it.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cryptography.fernet import Fernet, InvalidToken

from mlcore.formats import packing

ContentKind = Literal["drawing", "table", "private"]  # `storage.js` says how long each stays.
MESSAGE_CHARACTERS = 8 * 2**20  # Further contents wait for the next rerun.


@dataclass(frozen=True)
class Content:
    """Something too long for a text. Its own text is its id, and then its key if it has one."""

    kind: ContentKind
    digest: str
    make: Callable[[], bytes]

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.digest}"


@dataclass
class _Unconfirmed:
    content: Content
    data: str = ""  # As it is sent.
    run: int | None = None  # The first that sent it.


class TabStorage:
    def __init__(self, texts: Mapping[str, str] = {}) -> None:
        self.texts = dict(texts)
        self._changed: dict[str, int] = {}  # The run in which each unconfirmed text changed.
        self._unconfirmed: dict[str, _Unconfirmed] = {}

    def update(self, run: int, texts: Mapping[str, str], contents: Iterable[Content]) -> None:
        """From this run on, the tab should hold these and no others."""
        wanted = dict(texts)
        for content in contents:
            name = content.name
            if name in self.texts:
                wanted[name] = self.texts[name]
            elif name not in wanted:
                wanted[name] = _new_text(content)
                self._unconfirmed[name] = _Unconfirmed(content)
        self._changed |= {name: run for name, _ in wanted.items() ^ self.texts.items()}
        self._unconfirmed = {
            name: entry for name, entry in self._unconfirmed.items() if name in wanted
        }
        self.texts = wanted

    def updates(self, run: int) -> dict[str, Any]:
        """The unconfirmed texts, with None for one to delete, and the unconfirmed contents."""
        contents, size = [], 0
        for name, entry in self._unconfirmed.items():
            if size > MESSAGE_CHARACTERS:
                break
            content_id, key = _parts(self.texts[name])
            if entry.run is None:
                entry.data, entry.run = _written(entry.content.make(), key), run
            contents.append({"id": content_id, "kind": entry.content.kind, "data": entry.data})
            size += len(entry.data)
        texts = {name: self.texts.get(name) for name in self._changed}
        return {"texts": texts, "contents": contents}

    def confirm(self, run: int) -> None:
        """The browser has taken this run's updates."""
        self._changed = {name: at for name, at in self._changed.items() if at > run}
        self._unconfirmed = {
            name: entry
            for name, entry in self._unconfirmed.items()
            if entry.run is None or entry.run > run
        }

    def id_of(self, digest: str) -> str:
        """What the browser calls this content."""
        return _parts(self.texts.get(f"private/{digest}", digest))[0]

    def read(self, digest: str, data: str) -> bytes:
        """The content in what the browser sent back. Raises `ValueError` if it is damaged."""
        _, key = _parts(self.texts.get(f"private/{digest}", digest))
        try:
            return Fernet(key).decrypt(data) if key else packing.from_text(data)
        except InvalidToken:
            raise ValueError("The content does not fit its key.") from None


def _new_text(content: Content) -> str:
    if content.kind != "private":
        return content.digest
    return f"{secrets.token_hex(12)} {Fernet.generate_key().decode()}"


def _parts(text: str) -> tuple[str, str]:
    content_id, _, key = text.partition(" ")
    return content_id, key


def _written(content: bytes, key: str) -> str:
    return Fernet(key).encrypt(content).decode() if key else packing.to_text(content)
