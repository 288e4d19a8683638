"""A challenge's training points, its two hidden sets, and which entries count.

The first hidden set is small, so that tuning against the board overfits it. The second is large,
and gives the final ranking.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.random import RandomState

from mlcore import words
from mlcore.analysis import comparison
from mlcore.data import generators
from mlcore.data.pattern import Pattern
from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.formats import links
from mlcore.rooms.records import MAX_TRIES, Challenge, Entry, Room, ScoredEntry
from mlcore.scene.fitted import fit
from mlcore.scene.parts import DATA_CONTROLS, parts_of
from mlcore.scene.scene import Scene
from mlcore.scene.sources import view_of_all
from mlcore.scene.spec import ModelSpec

BOARD_POINTS, FINAL_POINTS = 100, 2_000
CLASSES = 2
TOO_LATE = "Your last model came after the end, so it was not entered."
_POOL = 50_000
_TABS = ("scores", "tune")
_HIDDEN = ("data", *DATA_CONTROLS, "test", "query", "draw", "naming", "player", "share", "pin")


@dataclass(frozen=True, eq=False)
class Data:
    """Each set has a hash of its own, so the training points say nothing of the others' draws."""

    challenge: Challenge
    secret: str = field(repr=False)

    @cached_property
    def training(self) -> Samples:
        pattern, n, noise = self.challenge.pattern, self.challenge.n, self.challenge.noise
        return generators.generate(pattern, n, noise, self._seed, CLASSES)

    @cached_property
    def board(self) -> Samples:
        return self._hidden("board", BOARD_POINTS)

    @cached_property
    def final(self) -> Samples:
        return self._hidden("final", FINAL_POINTS)

    @property
    def best_accuracy(self) -> float:
        pattern, noise = self.challenge.pattern, self.challenge.noise
        return Pattern(pattern, noise, self._seed, CLASSES).best_accuracy()

    def scene(self, spec: ModelSpec) -> Scene:
        """The points come as a drawing, which names no pattern or seed, and has no fresh points."""
        parts = parts_of(FAMILIES.values())
        tabs = [part for part in parts if part.startswith("tab-") and part[4:] not in _TABS]
        scene = Scene(models=(spec,), data="drawn", samples=self.training, hide=(*_HIDDEN, *tabs))
        return scene.but(tab=_TABS[0], view=view_of_all(scene))

    @property
    def _seed(self) -> int:
        return self._hash("training")[0]

    def _hash(self, use: str) -> list[int]:
        digest = hashlib.sha256(f"{use}:{self.challenge.at!r}:{self.secret}".encode()).digest()
        return [int(word) for word in np.frombuffer(digest, "<u4")]

    def _hidden(self, use: str, n: int) -> Samples:
        """A pattern has exact shares of classes and flips. Points picked from many vary as
        independent ones do, which the margin of error assumes."""
        pattern, noise = self.challenge.pattern, self.challenge.noise
        stream = RandomState(self._hash(use))
        pool = generators.from_streams(pattern, _POOL, noise, self._seed, CLASSES, stream, stream)
        rows = stream.choice(_POOL, n, replace=False)
        return Samples(pool.X[rows], pool.y[rows], pool.classes)


def challenge_of(room: Room) -> Challenge:
    if room.plan.challenge is None:
        raise InputError("No challenge has been started.")
    return room.plan.challenge


def data_of(room: Room) -> Data:
    return _data(challenge_of(room).but(ended=None), room.seed)


def link_of(spec: ModelSpec) -> str:
    return f"{spec.name}?{links.write_link(Scene(models=(spec,)))}"


def model_of(link: str) -> ModelSpec:
    scene = links.read_url(link)
    if scene.is_comparison:
        raise InputError("An entry is one model, but this is a comparison.")
    return scene.spec


@lru_cache(maxsize=1024)
def model_title(data: Data, link: str) -> str:
    """Its family, and the settings that tell it apart."""
    try:
        return comparison.title(data.scene(model_of(link)))
    except InputError:
        return "a model that this server does not have"


def submitted(room: Room, key: str, saved: Entry | None, spec: ModelSpec) -> Entry:
    """A learner's next entry. The same model twice in a row is one try."""
    challenge, link = challenge_of(room), link_of(spec)
    if challenge.ended:
        raise InputError(TOO_LATE)
    last = _latest(room, key, saved)
    tries = min(last.tries + (last.link != link), MAX_TRIES) if last else 1
    entry = Entry(at=challenge.at, link=link, tries=tries)
    scored(room, entry)  # One that cannot be fitted must not replace the last.
    return entry


def scored(room: Room, entry: Entry) -> ScoredEntry:
    """Its model is fitted again, on the challenge's own training points."""
    scores = _scores(data_of(room), entry.link)
    if isinstance(scores, str):
        raise InputError(f"This model cannot be entered. {scores} Change it, and submit again.")
    return ScoredEntry(
        at=entry.at, link=entry.link, tries=entry.tries, score=scores[0], final_score=scores[1]
    )


def counted(room: Room, key: str, saved: Entry | None) -> ScoredEntry | None:
    """The entry that counts for a learner whose browser has `saved` this one.

    After the end that is the room's own, unless the database has lost it since.
    """
    challenge, held = room.plan.challenge, room.entries.get(key)
    if challenge is None:
        return None
    if challenge.ended and (held or not (room.reopened and room.opened > challenge.ended)):
        return held
    latest = _latest(room, key, saved)
    if latest is None or (held and (held.link, held.tries) == (latest.link, latest.tries)):
        return held
    return scored(room, latest)


def to_report(room: Room, key: str, saved: Entry | None) -> dict[str, ScoredEntry]:
    """The field of the learner's `Member`, if the room does not have the entry that counts."""
    with suppress(InputError):
        if (entry := counted(room, key, saved)) and entry != room.entries.get(key):
            return {"entry": entry}
    return {}


def news(room: Room, key: str) -> str:
    """For the facilitator's board, such as "87% after 3 tries"."""
    if (entry := room.entries.get(key)) is None:
        return "no entry"
    return f"{words.percent(entry.score)} after {words.counted(entry.tries, 'try', 'tries')}"


def _latest(room: Room, key: str, saved: Entry | None) -> Entry | None:
    """The room's is newer if the learner has gone on in another browser."""
    known = [saved, room.entries.get(key)]
    entries = [entry for entry in known if entry and entry.at == challenge_of(room).at]
    return max(entries, key=lambda entry: entry.tries, default=None)


@lru_cache(maxsize=64)  # About 60 KB each.
def _data(challenge: Challenge, secret: str) -> Data:
    return Data(challenge, secret)


@lru_cache(maxsize=1024)
def _scores(data: Data, link: str) -> tuple[float, float] | str:
    """The accuracy on each hidden set, or why there is none. Neither is worked out twice."""
    try:
        fitted = fit(data.scene(model_of(link)))
        board, final = (fitted.predict(each.X) == each.y for each in (data.board, data.final))
    except InputError as error:
        return str(error)
    return float(board.mean()), float(final.mean())
