"""Keeps each family's latest tile, and decides which to make next.

While someone draws, new samples arrive before all the tiles are made. So the families take turns,
and each keeps its old tile until it has a new one.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from time import monotonic

from mlcore import progress
from mlcore.analysis.comparison import ResultsCache, untuned
from mlcore.analysis.fresh import scored_pattern
from mlcore.figures.gallery import Tile, tile_of
from mlcore.figures.maps import map_key
from mlcore.scene import sources
from mlcore.scene.scene import Scene
from mlcore.scene.spec import Family

GRACE = 0.8  # Seconds for which a tile that was interrupted last time cannot be again.
SLOW = 3.0  # A tile that took more seconds than this waits for all the others.


@dataclass
class Place:
    """A family's place in the gallery."""

    scene: Scene  # The current data, under the family's usual model.
    tile: Tile = field(default_factory=Tile)
    made: int = 0  # The version of the data that the tile shows,
    begun: int = 0  # and the last one for which a tile was begun.
    seconds: float = 0.0  # How long that took, or ran until it was interrupted.

    @property
    def interrupted(self) -> bool:
        return self.begun > self.made

    @property
    def turn(self) -> tuple[float, ...]:
        """The lowest goes first: the one that has waited longest, and then the quickest."""
        return self.seconds > SLOW, self.begun, self.interrupted, self.seconds


class Gallery:
    def __init__(self, results: ResultsCache | None = None) -> None:
        self.places: dict[str, Place] = {}
        self._version = 0
        self._key: object = None
        self._results = results or ResultsCache()  # So that another view needs no new fits.

    def follow(self, scene: Scene, families: Iterable[Family]) -> None:
        """Take the scene's data, split and view. Its own models do not matter."""
        scenes = {family.name: untuned(scene, family) for family in families}
        key = list(scenes), map_key(next(iter(scenes.values()))), scored_pattern(scene)
        if key == self._key:
            return
        self._key, self._version = key, self._version + 1
        self._results.keep_only(list(scenes.values()))
        self.places = {name: self.places.get(name) or Place(each) for name, each in scenes.items()}
        for name, place in self.places.items():
            place.scene = scenes[name]

    def is_stale(self, place: Place) -> bool:
        return place.made != self._version

    @property
    def waiting(self) -> list[Place]:
        return sorted(filter(self.is_stale, self.places.values()), key=lambda place: place.turn)

    def make(self, place: Place, explain: Callable[[Exception], str]) -> None:
        """Bring a tile up to date. `explain` gives the words for a failure."""
        scene, started = place.scene, monotonic()
        grace = GRACE if place.interrupted and place.seconds <= SLOW else 0
        place.begun = self._version
        try:
            with _uninterrupted(grace):
                trainable = sources.training_count(scene)
                place.tile = tile_of(scene, self._results.of(scene)) if trainable else Tile()
        except Exception as error:
            place.tile = Tile(refusal=explain(error))
        finally:
            place.seconds = max(place.seconds, monotonic() - started)
        place.made, place.seconds = self._version, monotonic() - started


@contextmanager
def _uninterrupted(seconds: float) -> Iterator[None]:
    """Whoever watches the progress hears nothing at first, and so cannot stop the work."""
    outside, end = copy_context(), monotonic() + seconds

    def listen(done: float) -> None:
        if monotonic() >= end:
            outside.run(progress.report, done)

    with progress.watched(listen):
        yield
