"""A room's marks and mistakes, its CSV, and the box for hand-in files."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from mlcore import progress, words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import hand_ins
from mlcore.workshop import roster
from mlcore.workshop.handin import MAX_HAND_IN_BYTES
from mlcore.workshop.marks import Result
from pages.room.host import Host
from pages.runtime import session
from pages.widgets import downloads, text
from pages.workshop import results


@dataclass
class _Dropped:
    outcomes: dict[str, str] = field(default_factory=dict)  # By file: "", or why it is left out.


def show(host: Host) -> None:
    dropped = host.states.of(_Dropped)
    box = f"room-files-{session.visit().id}-{host.room.code}"
    takes_files = not (host.is_sample or host.plan.hide_names)  # A file is named for its learner.
    _take(host, dropped, (takes_files and session.value(box)) or [])
    learners = host.results()
    with st.container(horizontal=True, vertical_alignment="center", key="room-files"):
        name = "sample-class.csv" if host.is_sample else f"room-{host.room.code}.csv"
        downloads.button("Download CSV", partial(_csv, host), name)
        if takes_files:
            st.file_uploader(
                "Add hand-in files to the room",
                accept_multiple_files=True,
                key=box,
                max_upload_size=MAX_HAND_IN_BYTES // 2**20,
            )
        elif not host.is_sample:
            says = "The CSV has the real names. To add hand-in files, turn off Hide names."
            text.show(markup.paragraph(says, "quiet"))
    with st.container(key="left-out"):
        _outcomes(dropped)
    if not learners:
        text.show(markup.paragraph("The marks appear here as learners check their work.", "quiet"))
        return
    with st.container(key="results"):
        results.marks(host.exercises, learners, _marked(host, learners))
        text.show(markup.heading("Most common mistakes"))
        results.mistakes(host.exercises, learners)


def _marked(host: Host, learners: list[Result]) -> list[str]:
    """The exercises on offer, and any others that someone has checked."""
    checked = {key for each in learners for key, mark in each.marks.items() if mark.checks}
    return host.exercises.among({*host.chosen, *checked})


def _csv(host: Host) -> bytes:
    """With the real names, even while the screen hides them."""
    learners = host.room.results(host.room.real_names)
    return roster.roster_csv(host.exercises, learners, _marked(host, learners))


def _take(host: Host, dropped: _Dropped, files: list[UploadedFile]) -> None:
    """Adding a file twice changes nothing, so an interrupted batch can carry on."""

    def add(file: UploadedFile) -> None:
        try:
            graded = roster.graded(host.exercises, file.name, file.getvalue())
        except InputError as error:
            dropped.outcomes[file.file_id] = f"{file.name}: {error}"
            return
        host.edit(lambda room: hand_ins.add(room, host.exercises, graded))
        dropped.outcomes[file.file_id] = host.notice and f"{file.name}: {host.notice}"
        host.notice = ""

    in_box = {file.file_id for file in files}
    dropped.outcomes = {key: fault for key, fault in dropped.outcomes.items() if key in in_box}
    if new := [file for file in files if file.file_id not in dropped.outcomes]:
        progress.in_turn(add, new)
        host.catch_up()


def _outcomes(dropped: _Dropped) -> None:
    bad = list(filter(None, dropped.outcomes.values()))
    if added := len(dropped.outcomes) - len(bad):
        text.show(
            markup.note(f"{words.counted(added, 'hand-in is', 'hand-ins are')} added.", "success")
        )
    if bad:
        lead = Html("<b>{} left out.</b>").format(words.counted(len(bad), "file is", "files are"))
        text.show(markup.note(Html("<br>").join([lead, *bad]), "error"))
