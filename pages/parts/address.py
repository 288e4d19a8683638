"""Keeps each page's scene in the address bar and the browser's storage, and gets it back.

The browser is the safe place: a reload or another server starts a new visit, which knows nothing.
"""

from dataclasses import dataclass, field
from typing import Any, cast, get_args
from urllib.parse import urlencode

import streamlit as st

from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.scene import links
from mlcore.scene.changes import opening
from mlcore.scene.packing import unpack_samples
from mlcore.scene.settings import Page, Scene
from pages.parts import session
from pages.parts.desk import Desk

PAGES: tuple[Page, ...] = get_args(Page)


@dataclass
class _Book:
    saved: dict[str, str] = field(default_factory=dict)  # The tab's last link for each page.
    written: set[int] = field(default_factory=set)  # Hashes of the links since one was opened.
    stored: dict[str, str] = field(default_factory=dict)  # The samples that the browser holds.
    wants_saved: bool = False  # The visit began at an address that gave no scene.


def _book() -> _Book:
    book: _Book = session.visit().state.setdefault("address", _Book())
    return book


def desk_of(page: Page) -> Desk:
    """The desk of a playground page, with the scene that the tab last had there."""
    desk = session.visit().desk(page, lambda: opening(page))
    if (link := _book().saved.pop(page, None)) is not None:
        _open(desk, link)
    return desk


def arrive(page: str) -> None:
    """Open the address's scene on coming to a page. At other times Streamlit's copy is stale."""
    visit, book = session.visit(), _book()
    if page == visit.page:
        return
    if page in PAGES:
        params = st.query_params
        link = urlencode(
            [(name, text) for name in params for text in params.get_all(name)], safe=",:"
        )
        desk = desk_of(page)
        if links.names_a_scene(link) and hash((page, link)) not in book.written:
            book.written.clear()
            _open(desk, link, fresh=visit.page is None)
        book.wants_saved = (
            visit.page is None
            and not desk.awaited
            and desk.scene == opening(page)
            and (bool(desk.link_fault) or not links.names_a_scene(link))
        )
    for name, desk in visit.desks.items():
        desk.dialog = ""
        if name != page:
            desk.forget_memos()
    visit.page = page


def replace(scene: Scene) -> None:
    """Put a scene on its page. Undo there, or Back, returns to what it replaced."""
    desk = desk_of(scene.page)
    theirs = desk.scene.samples
    desk.open(scene)
    _book().written.clear()
    if theirs is not None and theirs != scene.samples:
        desk.notice = "These samples replaced the ones that were here. Undo brings those back."


def resume(saved: dict[str, str], reconnected: bool) -> None:
    """Take the tab's saved links. After a lost connection they are newer than the address."""
    visit, book = session.visit(), _book()
    for page, link in saved.items():
        if page in PAGES and page != visit.page:
            book.saved[page] = link
        elif page in PAGES and (reconnected or book.wants_saved):
            desk = desk_of(page)
            fault = desk.link_fault
            _open(desk, link, fresh=True)
            desk.link_fault = desk.link_fault or ("" if reconnected else fault)
    book.wants_saved = False


def deliver(digest: str, packed: str | None) -> None:
    """Take samples from the browser's storage, or the news that it has none."""
    for desk in session.visit().desks.values():
        if desk.awaited and desk.awaited[0] == digest:
            try:
                samples = unpack_samples(packed) if packed else None
            except InputError:
                samples = None
            _open(desk, desk.awaited[1], fresh=not desk.history.past, found=samples, last_try=True)


def confirm(page: str, digest: str) -> None:
    """Note that the browser now holds a page's samples."""
    if page in PAGES:
        _book().stored[page] = digest


def forget_scenes() -> None:
    """Forget all of this visit's scenes."""
    visit = session.visit()
    visit.desks.clear()
    visit.widgets.clear()
    visit.state.pop("address", None)


def instructions() -> dict[str, Any]:
    """What the browser should write, keep and fetch."""
    visit, book = session.visit(), _book()
    told: dict[str, Any] = {"page": visit.page, "wantsSaved": book.wants_saved}
    if visit.page not in PAGES:
        return told
    desk = visit.desks[visit.page]
    if desk.awaited:
        return told | {"fetch": desk.awaited[0]}
    if desk.link_fault:  # Leave the address as it is, for the user to mend.
        return told
    scene = desk.scene
    link = told["link"] = desk.memo("link", scene, lambda: links.write_link(scene))
    book.written.add(hash((desk.name, link)))
    if scene.samples is not None and not links.is_whole(link):
        digest = scene.samples.digest
        if book.stored.get(desk.name) != digest:
            told["keep"] = {"digest": digest, "packed": links.packed(scene.samples)}
    return told


def _open(
    desk: Desk, link: str, fresh: bool = False, found: Samples | None = None, last_try: bool = False
) -> None:
    def find(digest: str) -> Samples | None:
        scenes = [*(other.scene for other in session.visit().desks.values()), *desk.history.past]
        known = [found, *(scene.samples for scene in scenes)]
        return next((each for each in known if each is not None and each.digest == digest), None)

    scene: Scene | None = None
    fault, awaited = "", None
    try:
        scene = links.read_link(cast(Page, desk.name), link, find)
    except links.SamplesElsewhere as error:
        fault, awaited = (_unopened(error), None) if last_try else ("", (error.digest, link))
    except InputError as error:
        scene = getattr(error, "rest", None)
        fault = (
            f"This link has a mistake. {error} The rest is shown." if scene else _unopened(error)
        )
    if scene:
        desk.open(scene)
        if fresh:
            desk.history.past.clear()
    desk.link_fault, desk.awaited = fault, awaited


def _unopened(error: InputError) -> str:
    return f"This link cannot be opened. {error} What you see below is not its scene."
