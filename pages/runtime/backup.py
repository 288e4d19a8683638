"""Keeps a copy of every workspace in the visitor's tab, and rebuilds the workspaces from it.

A reload, a restart or a long break starts a new visit, which knows nothing. The tab then hands back
each workspace's scene, undo steps, own table and drawing, and files.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from pydantic import BaseModel, ValidationError

from mlcore.data.samples import Samples
from mlcore.formats import links, packing
from mlcore.limits import MAX_CELLS
from mlcore.scene.history import MAX_BYTES, History
from mlcore.scene.scene import Scene
from pages.runtime import session
from pages.runtime.faults import ServerError
from pages.runtime.saved_workspace import Reader, SavedWorkspace, Writer
from pages.runtime.tab_storage import TabStorage
from pages.runtime.work import service, shared_tables
from pages.runtime.work.memory import BUDGET
from pages.runtime.workspace import OWN_DATA, File, Workspace

MAX_RESTORED = 3 * 8 * MAX_CELLS + MAX_BYTES  # Bytes: a scene, its last step, a table, the rest.
_PREFIX = "desk/"  # Of a saved workspace's name. Browsers hold it, so it cannot change.
IN_ROOM = "workshop"  # In `Visit.meanwhile`, and among the tab's texts, while it is in a room.
OWN_POINTS = "own-points"  # The workspace that shows the points which a learner's seat keeps.
_NOT_KEPT = ("review", OWN_POINTS)  # The first shows a hand-in, and starts afresh for each.
STEP_PREFIX = "step-"  # Of the workspace of a lesson's step, which always starts afresh.
_LOST = "The samples of your last scene are no longer in this browser."
_BUSY = "The server is busy, and has no memory free for your table. It is safe: reload soon."
_BYTES_TO_RESTORE = 15  # for each character of a saved table
_SHORT = 100_000  # characters, for which there is always room
_Unpack = Callable[[bytes], Samples | File]


class Resume(BaseModel):
    """What a tab tells a new visit."""

    texts: dict[str, str]
    links: dict[str, str] = {}  # Each page's scene, as version 1.1 kept it.
    remembered: str = ""
    reconnected: bool
    input_lost: bool = False  # The user's last action went into a dead connection.


class Backup:
    def __init__(self) -> None:
        self.resumed = False  # Has the tab said what it holds?
        self.remembered = ""  # The link to the last table that the browser was asked to keep.
        self._store = TabStorage()
        self._writer = Writer()
        self._saved: dict[str, SavedWorkspace] = {}  # Those that this visit has not used yet.
        self._wanted: dict[str, _Unpack] = {}  # By fingerprint, as are the next two.
        self._announced: set[str] = set()
        self._found: dict[str, Samples | File | None] = {}
        self._refused = False
        self._erasures = 0

    def instructions(self) -> dict[str, Any]:
        """What the browser should store, erase and send."""
        self._announced = self._digests_in_use()
        visit, held, writer = session.visit(), self._store.texts, Writer(self._writer)
        for saved in self._saved.values():
            named = held.keys() & {*saved.steps, *saved.contents}
            writer.texts |= {name: held[name] for name in named}
        in_use = filter(_is_kept, visit.workspaces.keys() - self._saved.keys())
        workspaces = self._saved | {name: writer.save(visit.workspaces[name]) for name in in_use}
        writer.texts |= {
            _PREFIX + name: saved.model_dump_json() for name, saved in workspaces.items()
        }
        if IN_ROOM in visit.meanwhile:
            writer.texts[IN_ROOM] = "in a room"
        self._writer, writer.before = writer, None
        self._store.update(visit.runs, writer.texts, writer.contents.values())
        fetch = [self._store.id_of(digest) for digest in self._wanted]
        return self._store.updates(visit.runs) | {"fetch": fetch, "erasures": self._erasures}

    @property
    def saved_names(self) -> list[str]:
        """The workspaces that the tab holds, and this visit has not used yet."""
        return list(self._saved)

    def confirm(self, run: int, refused: bool) -> None:
        self._store.confirm(run)
        self._refused = refused

    def link(self, scene: Scene) -> str:
        return self._writer.link(scene)

    def would_lose(self, workspace: Workspace) -> bool:
        """Does the scene need the browser's storage, which has refused it?"""
        return self._refused and not links.is_whole(self.link(workspace.scene))

    def resume(self, resume: Resume) -> None:
        self.resumed, self.remembered = True, resume.remembered
        old = {f"old/{page}": link for page, link in resume.links.items()}
        self._store = TabStorage(resume.texts | old)
        self._saved = {page: SavedWorkspace(page=page, now=f"old/{page}") for page in resume.links}
        self._wanted = {}
        if IN_ROOM in resume.texts:
            session.visit().meanwhile.setdefault(IN_ROOM, _back_in_room)
        for name, text in resume.texts.items():
            if name.startswith(_PREFIX):
                with suppress(ValidationError):
                    saved = SavedWorkspace.model_validate_json(text)
                    saved.dialog = saved.dialog if resume.reconnected else ""
                    self._saved[name.removeprefix(_PREFIX)] = saved

    def lacks(self, workspace: Workspace, link: str) -> bool:
        """Must the browser first send something, for the saved workspace or this link? Then ask."""
        needed: dict[str, _Unpack] = {}
        named = [link]
        if saved := self._saved.get(workspace.name):
            needed = dict.fromkeys(saved.files.values(), File.unpacked)
            named += [self._store.texts.get(step, "") for step in saved.steps]
        for digest in filter(None, map(links.kept_digest, named)):
            if self.samples(digest) is None:
                needed[digest] = _unpack_samples
        lacking = {digest: needed[digest] for digest in needed.keys() - self._found.keys()}
        self._wanted |= lacking
        return bool(lacking)

    def is_behind(self) -> bool:
        """Has the page, since this rerun's instructions, taken a file or come to lack something?"""
        return bool(self._digests_in_use() - self._announced)

    def _digests_in_use(self) -> set[str]:
        workspaces = session.visit().workspaces.values()
        files = (file for workspace in workspaces for file in workspace.files.values())
        return {*self._wanted, *(file.digest for file in files)}

    def receive(self, content_id: str, data: str | None) -> None:
        """Take what was asked for, or word that the browser does not have it."""
        for digest in [each for each in self._wanted if self._store.id_of(each) == content_id]:
            size = sum(each.nbytes for each in self._found.values() if isinstance(each, Samples))
            found = None
            if data and size < MAX_RESTORED:
                shared_tables.take_turn_for(len(data))
                if len(data) > _SHORT and not BUDGET.has_room(_BYTES_TO_RESTORE * len(data)):
                    raise ServerError(_BUSY)  # The tab keeps all that it has saved.
                with suppress(ValueError):
                    found = self._wanted[digest](self._store.read(digest, data))
            self._found[digest] = found if found is not None and found.digest == digest else None
            del self._wanted[digest]

    def samples(self, digest: str) -> Samples | None:
        """The samples with this fingerprint, if the visit has them."""
        if isinstance(found := self._found.get(digest), Samples):
            return found
        workspaces = session.visit().workspaces.values()
        known = (scene.samples for workspace in workspaces for scene in workspace.scenes)
        return next((each for each in known if each is not None and each.digest == digest), None)

    def release(self) -> None:
        """Let go of what the browser sent, once every workspace has what it waited for."""
        if not any(workspace.awaited for workspace in session.visit().workspaces.values()):
            self._found.clear()

    def restore(self, workspace: Workspace, newer: bool) -> None:
        """Restore a saved workspace, once. Unless that is `newer`, its own scenes come after."""
        if (saved := self._saved.get(workspace.name)) is None:
            return
        reader = Reader(saved, self._store.texts, self.samples)
        history = reader.history() or History(workspace.scene)
        if not newer:
            for scene in (*workspace.history.past, workspace.scene):
                history.record(scene)
        elif saved.now and not any(reader.scenes([saved.now])):
            workspace.notice = _LOST
        own = [*reader.scenes(saved.own), history.scene]
        workspace.history = history
        workspace.own = {scene.data: scene for scene in own if scene.data in OWN_DATA}
        for place, digest in saved.files.items():
            if isinstance(file := self._found.get(digest), File):
                workspace.files.setdefault(place, file)
                workspace.read_as.setdefault(place, saved.read_as.get(place, {}))
        if saved.link_hides is not None:
            workspace.link_hides = saved.link_hides
        workspace.dialog = workspace.dialog or saved.dialog
        workspace.given = workspace.given or saved.given
        del self._saved[workspace.name]

    def erase_tables(self) -> None:
        """Forget every uploaded table and file, here and in all of the browser's tabs."""
        self.drop_tables()
        self._erasures += 1

    def drop_tables(self) -> None:
        """Forget this tab's tables and files."""
        visit = session.visit()
        visit.widgets.clear()  # Their callbacks may hold a table.
        for workspace in visit.workspaces.values():
            workspace.drop_tables()
        for saved in self._saved.values():
            saved.drop_tables(self._store.texts)
        service.forget_unused_tables()
        self.remembered = ""


def current() -> Backup:
    return session.visit().states.of(Backup)


def _is_kept(name: str) -> bool:
    return name not in _NOT_KEPT and not name.startswith(STEP_PREFIX)


def _back_in_room() -> None:
    """Imported only now, since most visits never need it."""
    import_module("pages.room.seat").meanwhile()


def _unpack_samples(content: bytes) -> Samples:
    return packing.unpack_samples(packing.to_text(content))
