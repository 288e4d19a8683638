"""Opens the scene that an address names, and keeps the address up to date with the scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from mlcore.errors import InputError
from mlcore.families import pages
from mlcore.families.switching import opening
from mlcore.formats import links
from mlcore.scene.scene import Scene
from pages.runtime import backup, following, session
from pages.runtime.workspace import Workspace

_NO_TABLE = (
    "This address stands for a private table, which is forgotten when its tab closes or leaves "
    "this site. Upload the table again, or open its scene file under Share."
)
_INPUT_LOST = "The connection was down, so your last action did not arrive. Please do it again."
ROOM_PREFIX = "room-"  # Starts the name of each workspace that a room's screens show.
Change = Callable[[Scene], Scene]


@dataclass
class _Pending:
    """Links and changes wait here until their workspace has its saved work back."""

    links: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Change] = field(default_factory=dict)
    first: dict[str, str] = field(default_factory=dict)  # The page and link where the visit began.
    arrivals: int = 0


def _pending() -> _Pending:
    return session.visit().states.of(_Pending)


def workspace_of(page: str) -> Workspace:
    """The workspace of a playground page."""
    return session.visit().workspace(page, lambda: opening(page))


def arrive(page: str) -> None:
    """Open the address's scene on coming to a page. At other times Streamlit's copy is stale."""
    visit, pending = session.visit(), _pending()
    if page == visit.page:
        return
    for name, workspace in visit.workspaces.items():
        workspace.dialog = ""
        if name != page:
            workspace.memo.clear()
    if page in pages():
        params = st.query_params
        link = urlencode({name: params.get_all(name) for name in params}, doseq=True, safe=",:")
        workspace_of(page)  # The first call creates it.
        sent = page in pending.changes
        if not sent:
            pending.links[page] = link
        following.arrive(page, by_menu=not sent and not links.names_a_scene(link))
        if visit.page is None:
            pending.first = {page: link}
    visit.page = page
    pending.arrivals += 1


def arrivals() -> int:
    """A number that changes whenever the visitor comes to a page."""
    return _pending().arrivals


def open_link(workspace: Workspace, link: str) -> None:
    _pending().links[workspace.name] = link
    catch_up(workspace)


def send(page: str, change: Change) -> None:
    """Change the scene of a page on coming there. Undo there, or Back, returns to what it was."""
    _pending().changes[page] = change


def resume(saved: backup.Resume) -> None:
    """Take what the tab holds. After a lost connection it is newer than the address."""
    pending = _pending()
    backup.current().resume(saved)
    if saved.input_lost:
        st.toast(_INPUT_LOST, duration="long")
    for page, link in pending.first.items():
        workspace = session.visit().workspaces[page]
        if saved.reconnected:
            pending.links.pop(page, None)
            workspace.link_fault = ""
        elif not workspace.history.past:
            pending.links[page] = link  # Once more, now on top of the saved scene.


def catch_up(workspace: Workspace) -> None:
    """Restore a workspace, and apply its pending link or change. Until then, it is `awaited`."""
    pending, saved = _pending(), backup.current()
    link = pending.links.get(workspace.name, "")
    needs_tab = _means_own_table(link) and workspace.name in pending.first and not saved.resumed
    workspace.awaited = saved.lacks(workspace, link) or needs_tab
    if workspace.awaited:
        return
    # An exercise is kept with its progress.
    kept_by_tab = workspace.name in (*pages(), "iris") or workspace.name.startswith(ROOM_PREFIX)
    saved.restore(workspace, newer=kept_by_tab and not workspace.history.past)
    if workspace.name in pending.links:
        _open(workspace, link)
        del pending.links[workspace.name]
    if workspace.name in pending.changes and workspace.name == session.visit().page:
        change = pending.changes.pop(workspace.name)
        following.bring(workspace, change(workspace.scene.but(hide=())))
    saved.release()


def forget_scenes() -> None:
    """Forget all of this visit's scenes."""
    visit = session.visit()
    visit.workspaces.clear()
    visit.widgets.clear()
    visit.states.drop(_Pending)
    visit.states.drop(following.State)
    visit.states.drop(backup.Backup)


def instructions() -> dict[str, Any]:
    """What the browser should write in its address bar."""
    visit, saved = session.visit(), backup.current()
    message: dict[str, Any] = {"page": visit.page}
    if visit.page not in pages():
        return message
    workspace = workspace_of(visit.page)
    if workspace.awaited or workspace.link_fault:  # A faulty address stays, for the user to fix.
        return message | {"waits": workspace.awaited}
    scene = workspace.scene
    if scene.pin and links.is_private(scene):  # It is a picture of the table.
        scene = scene.but(pin=None)
    link = saved.link(scene)
    if scene.data == "upload" and scene.remember:
        message["remembered"] = saved.remembered = saved.link(scene.but(hide=()))
    message["link"] = links.PRIVATE if links.stays_in_tab(workspace.scene, link) else link
    return message


def _means_own_table(link: str) -> bool:
    names = dict(parse_qsl(link))
    return names.get("data") == "upload" and not names.keys() & {"samples", "kept", "v"}


def _open(workspace: Workspace, link: str) -> None:
    if not links.names_a_scene(link):
        workspace.open(workspace.scene.but(hide=()))
    elif not _means_own_table(link):
        _open_scene(workspace, link)
    elif "upload" in workspace.own:
        workspace.open(workspace.own["upload"])
    else:
        workspace.link_fault, workspace.notice = _NO_TABLE, ""


def _open_scene(workspace: Workspace, link: str) -> None:
    usual = opening(workspace.scene.page)
    try:
        scene = links.read_link(usual.page, link, backup.current().samples)
        following.open_afresh(workspace, scene)
    except InputError as error:
        rest = getattr(error, "rest", None)
        if rest and rest != usual:
            following.open_afresh(workspace, rest)
        workspace.link_fault = (
            f"This link has a mistake. {error} The rest is shown."
            if rest
            else f"This link cannot be opened. {error} What you see below is not its scene."
        )
