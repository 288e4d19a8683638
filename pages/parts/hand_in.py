"""The learner's file: handing it in, restoring from it, and clearing a shared computer."""

import re
from functools import partial

import streamlit as st

from mlcore.errors import InputError
from mlcore.scene import words
from mlcore.workshop.handin import MAX_HAND_IN_BYTES, MAX_LEARNER_NAME, read_hand_in
from pages.parts import downloads, session, text
from pages.parts.course import Course, go, start_over
from pages.parts.text import Html


def show(course: Course) -> None:
    with st.container(key="sheet"):
        _download(course)
        _restore(course)
        _start_over(course)


def take_upload(course: Course) -> None:
    """Merge the file in the upload box, and empty the box."""
    if not (file := session.value(_upload_key(course))):
        return
    try:
        hand_in = read_hand_in(file.getvalue())
        kept = course.restore(hand_in)
    except InputError as error:
        note = text.note(f"{file.name}: {error}", "error")
    else:
        found = len(hand_in.works.keys() & course.library.exercises.keys())
        told = f"Merged {hand_in.name}'s work on {words.counted(found, 'exercise')}."
        if kept:
            numbers = words.listed([course.library.number(key) for key in kept], 20)
            told += f" On {numbers}, the work that was here is as far on, so it stays."
        if others := len(hand_in.works) - found:
            told += f" {words.counted(others, 'other is', 'others are')} not in this workshop."
        note = text.note(told, "success")
    course.state |= {"restored": note, "upload": f"restore-{file.file_id}"}


def _upload_key(course: Course) -> str:
    return str(course.state.get("upload", f"restore-{course.learner}"))


def _download(course: Course) -> None:
    order = course.library.order
    text.show(
        Html("<h1>Hand in</h1>"),
        text.paragraph(
            f"You have solved {course.solved(order)} of {len(order)}. Download your work as one "
            "file, and send it to your facilitator. You can hand in again later."
        ),
    )
    name = course.name.strip()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = session.synced("learner-name", course.name, course.rename)
        st.text_input(
            "Your name", course.name, MAX_LEARNER_NAME, key, placeholder="Type it first", live=True
        )
        downloads.button(
            "Download my hand-in",
            course.hand_in,
            "-".join([*re.findall(r"\w+", name), "hand-in.json"]),
            type="primary",
            disabled=not name,
        )


def _restore(course: Course) -> None:
    text.show(
        text.heading("Carry on from another computer"),
        text.paragraph("A hand-in is merged with the work here. Whatever is solved stays solved."),
    )
    st.file_uploader(
        "Restore from a hand-in",
        key=_upload_key(course),
        max_upload_size=MAX_HAND_IN_BYTES // 2**20,
        label_visibility="collapsed",
    )
    if note := course.state.get("restored"):
        text.show(note)
        st.button("Go to the exercises", on_click=partial(go, None))


def _start_over(course: Course) -> None:
    text.show(
        text.heading("Leaving a shared computer?"),
        text.paragraph("Start over erases your name, your work and your scenes from this browser."),
    )
    asking = course.state.get("erasing", False)
    with st.container(horizontal=True):
        if asking:
            st.button("Keep my work", on_click=partial(course.state.update, erasing=False))
            st.button("Yes, erase everything", on_click=start_over, type="primary")
        else:
            st.button("Start over", on_click=partial(course.state.update, erasing=True))
