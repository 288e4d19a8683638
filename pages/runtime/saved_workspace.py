"""A workspace as its tab stores it: links by name, and fingerprints of what is too long."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Annotated

from pydantic import BaseModel, Field

from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.formats import links, packing
from mlcore.scene.history import History
from mlcore.scene.scene import Scene
from mlcore.workshop.roster import MAX_HAND_INS
from pages.runtime.tab_storage import Content, ContentKind
from pages.runtime.workspace import ReadAs, Workspace

MAX_STEPS = 100  # To undo, and to redo.
MAX_STEP_CHARACTERS = 250_000  # Likewise. A tab stores about 5 million, for all of its pages.
_Steps = Annotated[list[str], Field(max_length=MAX_STEPS)]


class SavedWorkspace(BaseModel):
    """Each scene is given by the name of the text that holds its link."""

    page: str
    now: str
    past: _Steps = []
    future: _Steps = []
    own: _Steps = []
    files: Annotated[dict[str, str], Field(max_length=MAX_HAND_INS)] = {}  # Their fingerprints.
    read_as: dict[str, ReadAs] = {}
    contents: list[str] = []  # The names of its samples and files.
    link_hides: list[str] | None = None
    dialog: str = ""
    given: str = ""

    @property
    def steps(self) -> list[str]:
        return [*self.past, self.now, *self.future, *self.own]

    def drop_tables(self, texts: Mapping[str, str]) -> None:
        """Leave out the files, and the scenes of uploaded tables."""

        def others(steps: list[str]) -> list[str]:
            return [step for step in steps if not links.names_a_table(texts.get(step, ""))]

        *self.past, self.now = others([*self.past, self.now]) or [""]
        self.future, self.own = others(self.future), others(self.own)
        self.files, self.read_as = {}, {}
        self.contents = [name for name in self.contents if name.startswith("drawing/")]


@dataclass
class Writer:
    """Saves workspaces into `texts` and `contents`. Links that `before` wrote are reused."""

    before: "Writer | None" = None
    texts: dict[str, str] = field(default_factory=dict)
    contents: dict[str, Content] = field(default_factory=dict)
    _known: dict[int, tuple[Scene, str, str]] = field(default_factory=dict)  # By the scene's `id`.

    def save(self, workspace: Workspace) -> SavedWorkspace:
        contents = [
            Content("private", file.digest, file.packed) for file in workspace.files.values()
        ]

        def named(scenes: Iterable[Scene]) -> list[str]:
            names = []
            for scene, name, link in map(self._entry, scenes):
                names.append(name)
                self.texts[name] = link
                if scene.samples is not None and not links.is_whole(link):
                    make = partial(_packed, scene.samples)
                    contents.append(Content(_kind(scene), scene.samples.digest, make))
            return names

        saved = SavedWorkspace(
            page=workspace.scene.page,
            now=named([workspace.scene])[0],
            past=named(self._latest(workspace.history.past)),
            future=named(self._latest(workspace.history.future)),
            own=named(workspace.own.values()),
            files={place: file.digest for place, file in workspace.files.items()},
            read_as={
                place: workspace.read_as[place]
                for place in workspace.read_as.keys() & workspace.files
            },
            link_hides=workspace.link_hides,
            dialog=workspace.dialog,
            given=workspace.given,
        )
        by_name = {content.name: content for content in contents}
        saved.contents = list(by_name)
        self.contents |= by_name
        return saved

    def link(self, scene: Scene) -> str:
        return self._entry(scene)[2]

    def _latest(self, steps: list[Scene]) -> list[Scene]:
        """As many of the last steps as the limits allow."""
        sizes = accumulate(len(self.link(scene)) for scene in reversed(steps[-MAX_STEPS:]))
        count = sum(size <= MAX_STEP_CHARACTERS for size in sizes)
        return steps[len(steps) - count :]

    def _entry(self, scene: Scene) -> tuple[Scene, str, str]:
        """The scene, which keeps its `id` in use, then the name and the text of its link."""
        entry = self._known.get(id(scene)) or (self.before and self.before._known.get(id(scene)))
        if not entry:
            link = links.write_link(scene)
            entry = scene, hashlib.sha256(link.encode()).hexdigest()[:10], link
        self._known[id(scene)] = entry
        return entry


@dataclass(frozen=True)
class Reader:
    """Reads a saved workspace's scenes. Those whose link or samples are gone are left out."""

    saved: SavedWorkspace
    texts: Mapping[str, str]
    find: Callable[[str], Samples | None]

    def scenes(self, steps: Iterable[str]) -> Iterator[Scene]:
        for step in steps:
            with suppress(InputError, KeyError):
                yield links.read_link(self.saved.page, self.texts[step], self.find)

    def history(self) -> History | None:
        """The steps are taken again, so that the history's own bounds hold."""
        scenes = self.scenes([*self.saved.past, self.saved.now])
        if (first := next(scenes, None)) is None:
            return None
        history = History(first)
        for scene in scenes:
            history.record(scene)
        now = history.scene
        steps_ahead = 0
        for scene in self.scenes(reversed(self.saved.future)):
            if history.record(scene):
                steps_ahead += 1
        for _ in range(steps_ahead):
            history.undo()
        history.scene = now
        return history


def _kind(scene: Scene) -> ContentKind:
    if scene.data != "upload":
        return "drawing"
    return "table" if scene.remember else "private"


def _packed(samples: Samples) -> bytes:
    return packing.from_text(links.packed(samples))
