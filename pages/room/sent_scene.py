"""Any scene that the facilitator sends. Everyone works on a copy, which stays in their tab."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore import words
from mlcore.errors import InputError
from mlcore.families.switching import opening
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.formats import files
from mlcore.limits import MAX_SCENE_BYTES
from mlcore.rooms import sent_scene
from mlcore.rooms.limits import MAX_SENT_SCENE_BYTES
from mlcore.rooms.records import SCENE, Projected, SentScene
from mlcore.scene.scene import DATA, Scene
from mlcore.scene.sources import samples_of
from pages.room import own_workspaces, ownership
from pages.room.host import Host
from pages.room.seat import Seat
from pages.runtime import backup, session
from pages.runtime.workspace import Workspace
from pages.widgets import text

_LEARNER, _PROJECTOR = "scene", "projector"
_AS_SENT = "Back to the scene as sent"
_TABLE_GOES = "A table in it is stored with the room, and every learner gets all of it."


@dataclass
class _Received:
    """The last scene sent, as this tab has read it."""

    sent: SentScene | None = None
    scene: Scene | None = None
    earlier: str = ""  # The page of an earlier scene, if the learner has gone back to one.


@dataclass
class _Sending:
    count: int = 0  # Part of the boxes' keys, so that sending empties them.
    shared: Scene | None = None  # The last one that the Share dialog tried to send.
    fault: str = ""  # Why that failed.


def send(host: Host, scene: Scene) -> None:
    """Bring everyone to a scene. If that cannot be done, `host.notice` says why."""
    try:
        host.bring(SCENE, scene=sent_scene.packed(scene))
    except InputError as error:
        host.notice = str(error)


def send_button(host: Host, scene: Scene, disabled: bool = False) -> None:
    """For a scene on the facilitator's screen. Learners get it with all its controls."""
    whole = partial(send, host, scene.but(hide=()))
    st.button("Send to everyone", on_click=whole, disabled=disabled)


def share_button(scene: Scene) -> None:
    """For the Share dialog. There is none unless this tab leads a room."""
    if (host := ownership.owner().host) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="send-to-room"):
        pressed = st.button(f"Send to room {host.room.code}", type="primary")
        says = "Every learner is brought to a copy of this scene."
        if scene.data == "upload":
            says = "Your whole table is then stored with the room, and goes to every learner."
        outcome = markup.paragraph(says, "quiet")
        sending = host.states.of(_Sending)
        if pressed:
            send(host, scene)
            sending.shared, sending.fault, host.notice = scene, host.notice, ""
        if sending.shared == scene:
            says = "Sent to everyone." if pressed else "This scene was sent to everyone."
            outcome = markup.note(sending.fault or says, "error" if sending.fault else "success")
        text.show(outcome)


def for_learner(seat: Seat) -> None:
    if (sent := seat.plan.scene) is None:
        return
    scene, received = _scene(sent), session.visit().states.of(_Received)
    workspace = _opened(_LEARNER, sent)
    if received.earlier:
        workspace = own_workspaces.workspace_for(_LEARNER, opening(received.earlier))
    with _row():
        says = "The facilitator sent this scene. Your changes stay in this tab."
        if received.earlier:
            says = "This is your work on an earlier scene."
        text.show(markup.paragraph(says, "quiet"))
        for page in own_workspaces.pages_used(_LEARNER):
            if page not in (scene.page, workspace.scene.page):
                earlier = partial(setattr, received, "earlier", page)
                title = text.label(f"Earlier work on {own_workspaces.title_of(page)}")
                st.button(title, key=f"earlier-{page}", type="tertiary", on_click=earlier)
        if received.earlier:
            st.button(
                "Back to the latest scene", on_click=partial(setattr, received, "earlier", "")
            )
        else:
            _as_sent_button(workspace, scene)
    own_workspaces.show(workspace)


def projected(host: Host) -> None:
    if (sent := host.plan.scene) is None:
        return
    workspace = _opened(_PROJECTOR, sent)
    with _row():
        text.show(markup.paragraph("Learners work on their own copies of this scene.", "quiet"))
        if workspace.scene.hide:
            show_all = partial(workspace.set, hide=())
            st.button("Show all controls", type="tertiary", on_click=show_all)
        _as_sent_button(workspace, _scene(sent))
    own_workspaces.show(workspace)


def for_facilitator(host: Host) -> None:
    count = f"{session.visit().id}-{host.states.of(_Sending).count}"
    link_box, file_box = f"sent-link-{count}", f"sent-file-{count}"
    with st.container(key="room-send", gap="xsmall"):
        says = (
            "Bring everyone to any scene, which each can then change for themselves. Set it up "
            "in a playground in this tab, and press Share there. Or give its link or file here."
        )
        text.show(markup.paragraph(says))
        with (
            st.form(f"form-{link_box}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
        ):
            st.text_input("Link to a scene", key=link_box)
            pasted = partial(_send_input, host, partial(_read_link, link_box))
            st.form_submit_button("Send the link", type="primary", on_click=pasted)
        most = MAX_SCENE_BYTES // 2**20
        if file := st.file_uploader("Or a scene file", key=file_box, max_upload_size=most):
            dropped = partial(_send_input, host, partial(files.read_scene, file.getvalue()))
            st.button("Send the file", type="primary", on_click=dropped)
        limit = f"A scene can have up to {MAX_SENT_SCENE_BYTES // 2**10} KB. {_TABLE_GOES}"
        text.show(markup.paragraph(limit, "quiet"))
        if host.plan.scene:
            _last_sent(host, _scene(host.plan.scene))


def _read_link(box: str) -> Scene:
    return sent_scene.read_pasted(session.value(box, ""), backup.current().samples)


def _send_input(host: Host, read: Callable[[], Scene]) -> None:
    """What cannot be sent stays in its box."""
    try:
        send(host, read())
    except InputError as error:
        host.notice = str(error)
    if not host.notice:
        host.states.of(_Sending).count += 1


def _last_sent(host: Host, scene: Scene) -> None:
    learners = host.room.learners.values()
    there = sum(member.step == SCENE for member in learners)
    says = Html("<b>Sent:</b> {}, {}, {}. Learners there: {} of {}.").format(
        own_workspaces.title_of(scene.page),
        DATA[scene.data],
        words.counted(len(samples_of(scene)), "sample"),
        there,
        len(learners),
    )
    text.show(markup.note(says, "success"))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Bring everyone back to it", on_click=partial(host.bring, SCENE))
        shown = Projected(kind="activity", step=SCENE)
        st.button("Put on the projector", on_click=partial(host.project, shown))


def _scene(sent: SentScene) -> Scene:
    received = session.visit().states.of(_Received)
    if received.scene is None or received.sent != sent:
        received.scene, received.sent, received.earlier = sent_scene.unpacked(sent), sent, ""
    return received.scene


def _opened(place: str, sent: SentScene) -> Workspace:
    """A workspace opens each sent scene once, as an undo step."""
    workspace = own_workspaces.workspace_for(place, _scene(sent))
    if not workspace.awaited and workspace.given != repr(sent.at):
        workspace.open(_scene(sent))
        workspace.given, workspace.dialog, workspace.link_hides = repr(sent.at), "", None
    return workspace


def _as_sent_button(workspace: Workspace, scene: Scene) -> None:
    about = "Undo brings your changes back."
    back = partial(workspace.open, scene)
    st.button(_AS_SENT, help=about, on_click=back, disabled=workspace.awaited)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key="room-scene-row")
