"""Opens the scene that an address names, and keeps the address up to date with the scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, get_args
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from mlcore.errors import InputError
from mlcore.scene import links
from mlcore.scene.changes import opening
from mlcore.scene.settings import Page, Scene
from pages.parts import backup, session
from pages.parts.desk import Desk

PAGES: tuple[Page, ...] = get_args(Page)
_KEPT_BY_TAB = (*PAGES, "iris")  # An exercise's scene is kept with the learner's progress instead.
_NO_TABLE = (
    "This address stands for a private table, which is forgotten when its tab closes or leaves "
    "this site. Upload the table again, or open its scene file under Share."
)
_INPUT_LOST = "The connection was down, so your last action did not arrive. Please do it again."


@dataclass
class _Book:
    """Links and changes wait here until their desk has its saved work back."""

    links: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Callable[[Scene], Scene]] = field(default_factory=dict)
    first: dict[str, str] = field(default_factory=dict)  # The page and link where the visit began.
    written: set[int] = field(default_factory=set)  # Hashes of the links since one was opened.


def _book() -> _Book:
    book: _Book = session.visit().state.setdefault("address", _Book())
    return book


def desk_of(page: Page) -> Desk:
    """The desk of a playground page."""
    return session.visit().desk(page, lambda: opening(page))


def arrive(page: str) -> None:
    """Open the address's scene on coming to a page. At other times Streamlit's copy is stale."""
    visit, book = session.visit(), _book()
    if page == visit.page:
        return
    for name, desk in visit.desks.items():
        desk.dialog = ""
        if name != page:
            desk.forget_memos()
    if page in PAGES:
        params = st.query_params
        link = urlencode(
            [(name, text) for name in params for text in params.get_all(name)], safe=",:"
        )
        desk_of(page)
        if page not in book.changes and hash((page, link)) not in book.written:
            book.links[page] = link
        if visit.page is None:
            book.first = {page: link}
    visit.page = page


def open_link(desk: Desk, link: str) -> None:
    _book().links[desk.name] = link
    catch_up(desk)


def send(page: Page, change: Callable[[Scene], Scene]) -> None:
    """Change the scene of a page on coming there. Undo there, or Back, returns to what it was."""
    _book().changes[page] = change


def resume(saved: backup.Resume) -> None:
    """Take what the tab holds. After a lost connection it is newer than the address."""
    book = _book()
    backup.current().resume(saved)
    if saved.input_lost:
        st.toast(_INPUT_LOST, duration="long")
    for page, link in book.first.items():
        desk = session.visit().desks[page]
        if saved.reconnected:
            book.links.pop(page, None)
            desk.link_fault = ""
        elif not desk.history.past:
            book.links[page] = link  # Once more, now on top of the saved scene.


def catch_up(desk: Desk) -> None:
    """Give a desk its saved work and then what waits for it, or else mark it as awaited."""
    book, saved = _book(), backup.current()
    link = book.links.get(desk.name, "")
    unanswered = _means_own_table(link) and desk.name in book.first and not saved.resumed
    desk.awaited = saved.lacks(desk, link) or unanswered
    if desk.awaited:
        return
    saved.restore(desk, newer=desk.name in _KEPT_BY_TAB and not desk.history.past)
    if desk.name in book.links:
        _open(desk, link)
        del book.links[desk.name]
    if desk.name in book.changes and desk.name == session.visit().page:
        _replace(desk, book.changes.pop(desk.name)(desk.scene))
    saved.release()


def forget_scenes() -> None:
    """Forget all of this visit's scenes."""
    visit = session.visit()
    visit.desks.clear()
    visit.widgets.clear()
    for part in ("address", "backup"):
        visit.state.pop(part, None)


def instructions() -> dict[str, Any]:
    """What the browser should write in its address bar."""
    visit, saved = session.visit(), backup.current()
    told: dict[str, Any] = {"page": visit.page}
    if visit.page not in PAGES:
        return told
    desk = desk_of(visit.page)
    if desk.awaited or desk.link_fault:  # Leave a faulty address as it is, for the user to mend.
        return told | {"waits": desk.awaited}
    link = saved.link(desk.scene)
    if desk.scene.data == "upload" and desk.scene.remember:
        told["remembered"] = saved.remembered = saved.link(desk.scene.but(hide=()))
    told["link"] = links.PRIVATE if links.stays_in_tab(desk.scene, link) else link
    _book().written.add(hash((desk.name, told["link"])))
    return told


def _means_own_table(link: str) -> bool:
    names = dict(parse_qsl(link))
    return names.get("data") == "upload" and not names.keys() & {"samples", "kept", "v"}


def _open(desk: Desk, link: str) -> None:
    if not links.names_a_scene(link):
        desk.open(desk.scene.but(hide=()))
    elif not _means_own_table(link):
        _open_scene(desk, link)
    elif "upload" in desk.own:
        desk.open(desk.own["upload"])
    else:
        desk.link_fault, desk.notice = _NO_TABLE, ""


def _open_scene(desk: Desk, link: str) -> None:
    usual = opening(desk.scene.page)
    untouched = desk.scene == usual and not desk.history.past
    _book().written.clear()
    try:
        desk.open(links.read_link(usual.page, link, backup.current().samples))
    except InputError as error:
        rest = getattr(error, "rest", None)
        if rest and rest != usual:
            desk.open(rest)
        desk.link_fault = (
            f"This link has a mistake. {error} The rest is shown."
            if rest
            else f"This link cannot be opened. {error} What you see below is not its scene."
        )
    if untouched:
        desk.history.past.clear()


def _replace(desk: Desk, scene: Scene) -> None:
    theirs = desk.scene.samples
    desk.open(scene)
    _book().written.clear()
    if theirs is not None and theirs != scene.samples:
        desk.notice = "These samples replaced the ones that were here. Undo brings those back."
