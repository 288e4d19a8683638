"""Passing a scene on: as a link, a QR code or a file, or to another page."""

import html
import os
from functools import partial
from importlib import import_module
from urllib.parse import urlsplit

import streamlit as st

from mlcore import words
from mlcore.errors import quoted
from mlcore.families import FAMILIES, pages
from mlcore.families.switching import carried
from mlcore.figures import markup
from mlcore.formats import files, links
from mlcore.limits import MAX_LINK_LENGTH, MAX_SCENE_BYTES
from mlcore.scene.parts import parts_of
from mlcore.scene.scene import COMPARE, Scene
from pages.runtime import address, component, session
from pages.runtime.work import shared_tables
from pages.runtime.workspace import Workspace
from pages.widgets import downloads, layout, markings, text
from pages.widgets.form import Form

QR_CAPACITY = 2_953  # Bytes in the largest QR code.


def actions(workspace: Workspace) -> None:
    """The row of buttons above the tabs."""
    scene = workspace.scene
    restricted = scene.hide and workspace.name in pages() and not st.context.is_embedded
    if not (scene.shows("share") or restricted or markings.on_offer(scene)):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="actions"):
        if scene.shows("share"):
            _buttons(workspace)
        markings.show(workspace)
        if restricted:
            show_all = partial(workspace.set, hide=())
            st.button("Show all controls", type="tertiary", on_click=show_all)


def _buttons(workspace: Workspace) -> None:
    about = "Copy the link, show its QR code, save or open a file."
    layout.dialog_button(workspace, "Share", _dialog, help=about)
    scene = workspace.scene
    about = "Take these samples and this model to that page."
    if not scene.is_comparison and st.button("Compare", help=about):
        compare(scene)


def compare(scene: Scene) -> None:
    """Take a scene's samples, and its model or models, to the Compare page."""
    _go(COMPARE, (lambda there: scene) if scene.is_comparison else partial(carried, scene))


def go_to(scene: Scene) -> None:
    """Open a scene on its own page. Undo there brings back what it replaced."""
    _go(scene.page, lambda there: scene)


def _go(page: str, change: address.Change) -> None:
    address.send(page, change)
    st.switch_page(session.visit().pages[page])


def page_url(page: str) -> str:
    """A page's address, as this visitor reaches it."""
    here = (st.context.url or "").replace("/~/+", "")  # Community Cloud's inner frame
    return f"{here.rstrip('/').removesuffix('/' + (session.visit().page or ''))}/{page}"


def url_for_others(page: str) -> str:
    """As `page_url`, but with the address that `--room` printed in place of a local one."""
    url, printed = page_url(page), os.environ.get("PLAYGROUND_ROOM_URL")
    return printed + page if printed and is_local(url) else url


def is_local(url: str) -> bool:
    """Does this address work on the server's own computer only?"""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _dialog(workspace: Workspace) -> None:
    import_module("pages.lessons.adding").show(workspace)  # Most visits never need it.
    link_part, options = st.container(), st.container()
    with options:
        if workspace.scene.data == "upload":
            Form.of(workspace).switch("public")
            if workspace.scene.samples and (unused := workspace.scene.samples.unused):
                names = words.listed([quoted(name) for name in unused], 4)
                says = f"Such a link, or a scene file, holds the whole table, even {names}."
                text.show(markup.paragraph(says, "quiet"))
        compared = workspace.scene.is_comparison
        parts = parts_of(FAMILIES.values() if compared else [type(workspace.scene.spec)])
        wanted = workspace.scene.hide if workspace.link_hides is None else workspace.link_hides
        hidden = [part for part in wanted if part in parts]
        st.multiselect(
            "Hide in this link",
            list(parts),
            hidden,
            key=Form.of(workspace).key("hides", hidden, partial(setattr, workspace, "link_hides")),
            format_func=parts.__getitem__,
            placeholder="Nothing: every control is shown",
            select_all=False,
        )
    scene = workspace.scene.but(hide=hidden, remember=False)
    link = links.write_link(scene)
    with link_part:
        if "facilitator" in session.visit().meanwhile:  # Only then can this tab lead a room.
            from pages.room import sent_scene

            sent_scene.share_button(scene)
        _link(scene, link)
    if links.is_whole(link):
        with st.expander("Embed in another page"):
            source = html.escape(f"{page_url(scene.page)}?{link}&embed=true")
            more = 'width="100%" height="760" allow="clipboard-write"'
            frame = f'<iframe src="{source}" title="Classifier Playground" {more}></iframe>'
            st.code(frame, "html", wrap_lines=True, height=110)
    with st.container(horizontal=True):
        whole = partial(files.write_scene, scene.but(hide=()))
        downloads.button("Save scene", whole, f"{scene.page}.scene.json")
        downloads.button("Samples as CSV", partial(files.samples_csv, scene), "samples.csv")
    if file := st.file_uploader("Open a scene file", max_upload_size=MAX_SCENE_BYTES // 2**20):
        shared_tables.take_turn_for(file.size)
        opened = files.read_scene(file.getvalue())
        workspace.dialog = ""
        go_to(opened)


def _link(scene: Scene, link: str) -> None:
    if not links.is_whole(link):
        why = (
            "Your table is private, so there is no link to it unless you put it in one."
            if links.is_private(scene)
            else f"This scene is too large for a link of {MAX_LINK_LENGTH:,} characters."
        )
        text.show(markup.note(f"{why} Save it as a scene file, and send that."))
        return
    url = f"{url_for_others(scene.page)}?{link}"
    component.mount(component.encode("share", url=url, qr=qr_code(url)), "share")
    if len(url) > QR_CAPACITY:
        says = "This link is too long for a QR code, so send it as text."
        text.show(markup.paragraph(says, "quiet"))
    if is_local(url):
        reach = "This address works only on this computer. For a room, start the app with "
        command = markup.Html("<code>classifier-playground --room</code>.")
        text.show(markup.paragraph(reach + command, "quiet"))


def qr_code(url: str) -> str | None:
    import segno  # Only now: most visits never need it.

    if len(url) > QR_CAPACITY:
        return None
    code = segno.make_qr(url, error="L", mask=2 if len(url) > 400 else None)  # Choosing is slow.
    return str(code.svg_data_uri(light="white", omitsize=True))
