"""The facilitator's page: a room's hand-ins, graded afresh."""

from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from mlcore import progress
from mlcore.errors import InputError
from mlcore.scene import words
from mlcore.scene.settings import Scene
from mlcore.workshop import library, roster
from mlcore.workshop.handin import MAX_HAND_IN_BYTES
from mlcore.workshop.library import Library
from mlcore.workshop.roster import MAX_HAND_INS, Learner
from pages.parts import bench, downloads, layout, results, review, session, share, text
from pages.parts.desk import Desk, File
from pages.parts.text import Html

_VIEWS = {
    "Learners": results.marks,
    "Commonest mistakes": results.mistakes,
    "Predictions": results.predictions,
    "One learner's scene": review.show,
}


def page() -> None:
    exercises, desk = library.current(), session.visit().desk("facilitator", Scene)
    bench.opening(exercises)
    if not layout.ready(desk):
        return
    with st.container(key="intake", horizontal=True, gap="medium"):
        text.show(Html("<h1>Facilitator</h1>"), text.paragraph(_invitation()))
        box = f"hand-ins-{session.visit().epoch}-{desk.state.get('batch', '')}"
        _take(desk, session.value(box))
        st.file_uploader(
            "Hand-ins",
            accept_multiple_files=True,
            key=box,
            max_upload_size=MAX_HAND_IN_BYTES // 2**20,
            label_visibility="collapsed",
        )
    graded = _graded(exercises, desk)
    if not graded:
        coming = "You will see who solved what, the commonest mistakes, and any learner's scene."
        text.show(text.paragraph(coming, "quiet"))
        return
    good = [each for each in graded.values() if isinstance(each, Learner)]
    learners = desk.memo("learners", tuple(graded), partial(roster.gathered, exercises, good))
    _summary(exercises, desk, learners, [each for each in graded.values() if isinstance(each, str)])
    if learners:
        tabs = st.tabs(list(_VIEWS), key="results", on_change="rerun")
        for tab, view in zip(tabs, _VIEWS.values(), strict=True):
            if tab.open:
                with tab:
                    view(exercises, learners)


def _invitation() -> Html:
    url = share.page_url("workshop")
    if share.is_local(url):
        reach = Html(
            "Only this computer can reach this address. To let learners in, restart with "
            "<code>classifier-playground --room</code>, and open the address that it prints."
        )
    else:
        reach = Html("Send learners to <code>{}</code>.").format(url)
    return reach + (
        " Drop their hand-ins here. Each scene is graded afresh, and nothing is kept once you "
        "close this tab."
    )


def _take(desk: Desk, files: list[UploadedFile] | None) -> None:
    """Follow what is put in the box and taken out of it.

    `files` is None for a new box, as after a visit to another page. Earlier files then stay.
    """
    in_box = {file.file_id: file for file in files or ()}
    if files is not None:
        for taken_out in desk.state.get("in box", set()) - in_box.keys():
            desk.files.pop(taken_out, None)
    desk.state["in box"] = set(in_box)
    new = [file for file_id, file in in_box.items() if file_id not in desk.files]
    if len(desk.files) + len(new) > MAX_HAND_INS:
        text.show(text.note(f"Only the first {MAX_HAND_INS:,} files are graded.", "error"))
    for file in new[: max(MAX_HAND_INS - len(desk.files), 0)]:
        desk.files[file.file_id] = File(file.name, file.getvalue())


def _graded(exercises: Library, desk: Desk) -> dict[str, Learner | str]:
    """Each file's marks, or what is wrong with it. An interrupted batch carries on later."""
    graded: dict[str, Learner | str] = desk.state.setdefault("graded", {})
    for taken_out in graded.keys() - desk.files.keys():
        del graded[taken_out]

    def grade(file_id: str) -> None:
        file = desk.files[file_id]
        try:
            graded[file_id] = roster.graded(exercises, file.name, file.content)
        except InputError as error:
            graded[file_id] = f"{file.name}: {error}"

    progress.in_turn(grade, [file_id for file_id in desk.files if file_id not in graded])
    return graded


def _clear(desk: Desk) -> None:
    desk.state = {"batch": desk.state.get("batch", 0) + 1}
    desk.files.clear()
    desk.forget_memos()


def _summary(exercises: Library, desk: Desk, learners: list[Learner], bad: list[str]) -> None:
    files = words.counted(sum(len(each.files) for each in learners), "hand-in")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.show(text.heading(f"{words.counted(len(learners), 'learner')}, from {files}"))
        csv = partial(roster.roster_csv, exercises, learners)
        downloads.button("Download CSV", csv, "workshop.csv")
        st.button("Clear all", on_click=partial(_clear, desk))
    with st.container(key="left-out", gap="xsmall"):
        if unknown := sorted(set().union(*(each.unknown for each in learners))):
            told = "These exercises are not in this workshop, so go ungraded"
            text.show(text.note(f"{told}: {words.listed(unknown)}.", "warning"))
        if bad:
            files = words.counted(len(bad), "file is", "files are")
            lines = Html("<br>").join([Html("<b>{} left out.</b>").format(files), *bad])
            box = Html('<div class="scroll" tabindex="0">{}</div>')
            text.show(box.format(text.note(lines, "error")))
