"""One visitor's work on one scene."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self, TypeVar

from mlcore.errors import InputError
from mlcore.families import check_parts
from mlcore.families.switching import opening
from mlcore.memo import Memo
from mlcore.scene.edits import Edit, Set
from mlcore.scene.fitted import Fitted
from mlcore.scene.history import History
from mlcore.scene.scene import Scene
from pages.runtime.states import States
from pages.runtime.work.memory import LARGE
from pages.runtime.work.shared_memo import SharedFitter, shared

T = TypeVar("T")
ERASED = "Your tables are erased."
OWN_DATA = ("upload", "drawn")
ReadAs = dict[str, str | bool | int | dict[str, str] | None]  # The keywords of `tables.read`.


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(File(self.name, b"").packed())
        digest.update(self.content)  # With no copy of it.
        return digest.hexdigest()[:24]

    def packed(self) -> bytes:
        return self.name.encode(errors="replace") + b"\0" + self.content

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        name, _, content = data.partition(b"\0")
        return cls(name.decode(), content)


class Workspace:
    """A scene with its history, the messages about it, and what was last computed from it."""

    def __init__(self, name: str, scene: Scene) -> None:
        self.name = name
        self.history = History(scene)
        self.own: dict[str, Scene] = {}  # The last "upload" and the last "drawn" scene.
        self.notice = ""  # Why the last edit was refused, or what it replaced.
        self.link_fault = ""  # What was wrong with the link that led here, until the next edit.
        self.files: dict[str, File] = {}  # What the user gave, other than the scene's table.
        self.read_as: dict[str, ReadAs] = {}  # The user's choices for each.
        self.awaited = False  # True until the browser has sent what it keeps for this workspace.
        self.link_hides: list[str] | None = None  # What the user chose to hide, under Share.
        self.given = ""  # Names the last scene that a room gave it, so that each opens once.
        self.drawable = True  # False where the plot has no drawing tools.
        self.dialog = ""  # The name of the open dialog.
        self.frames_wanted = ""  # The stamp of the frames that the player has asked for.
        self.tile_pressed: dict[str, Any] = {}  # What a button of the gallery has asked for.
        self.states = States()
        self.memo = Memo()

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def scenes(self) -> list[Scene]:
        """Every scene that the workspace can come back to."""
        return [self.scene, *self.own.values(), *self.history.past, *self.history.future]

    @property
    def is_large(self) -> bool:
        """Does its scene have a large table?"""
        return self.scene.samples is not None and self.scene.samples.nbytes > LARGE

    def apply(self, edit: Edit, stroke: object = None) -> None:
        """Make an edit, or leave the scene alone and say why."""
        before = self.scene
        try:
            self.open(check_parts(edit.apply(before)), stroke)
        except InputError as error:
            self.notice = str(error)
            return
        if isinstance(edit, Set) and before.samples and self.scene.samples is None:
            self.notice = "New data replaced your samples. Undo brings them back."

    def set(self, /, **values: Any) -> None:
        """Change settings."""
        self.apply(Set(values=values))

    def open(self, scene: Scene, stroke: object = None) -> None:
        """Move on to another scene, as one undo step."""
        if self.history.record(scene, stroke):  # False if only the view or the like has changed.
            self.notice = ""
        self.link_fault = ""
        if scene.data in OWN_DATA:
            self.own[scene.data] = scene

    def undo(self) -> None:
        self.history.undo()
        self.notice = ""
        self.open(self.scene)

    def redo(self) -> None:
        self.history.redo()
        self.notice = ""
        self.open(self.scene)

    def drop_tables(self) -> None:
        """Forget the files, the scenes of uploaded tables, and all that was made from them."""
        history = self.history
        if self.files or self.scene.data == "upload":
            self.notice = ERASED
        kept = _without_tables([*history.past, self.scene])
        *history.past, history.scene = kept or [opening(self.scene.page)]
        history.future = _without_tables(history.future)
        self.own.pop("upload", None)
        self.files.clear()
        self.read_as.clear()
        self.states.clear()
        self.memo.clear()

    def scene_memo(
        self, name: str, key: Hashable, compute: Callable[[], T], refits: bool = True
    ) -> T:
        """As `memo`, but computed once for all visitors, and by a worker if it takes long.

        So `key` must hold all that the result depends on, and `compute` must change nothing.
        """
        return self.memo(name, key, partial(shared, self.scene, (name, key), compute, refits))

    def fitted(self) -> Fitted[Any]:
        """The scene's model. Raises `InputError` if the samples cannot be fitted."""
        return self.memo("fitter", (), SharedFitter).of(self.scene)


def _without_tables(scenes: list[Scene]) -> list[Scene]:
    return [scene for scene in scenes if scene.data != "upload"]
