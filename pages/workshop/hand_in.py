"""The learner's file: handing it in, restoring from it, and clearing a shared computer."""

import re
from dataclasses import dataclass
from functools import partial

import streamlit as st

from mlcore import words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop.handin import MAX_HAND_IN_BYTES, MAX_LEARNER_NAME, HandIn, read_hand_in
from mlcore.workshop.names import NO_NAME
from pages.room import ownership
from pages.room.seat import current_seat
from pages.runtime import session
from pages.widgets import downloads, text
from pages.workshop.course import Course, go, start_over


@dataclass
class _Form:
    """What the learner has entered on this step."""

    same_person: bool | None = None  # As the one who worked here before. None until they say.
    last_upload: str = ""  # Its id goes into the upload box's key, which empties the box.
    offered: HandIn | None = None  # A file that is read, but not merged yet.
    own: bool | None = None  # Is that file theirs? None until they say.
    outcome: Html | None = None  # What came of the last file.
    erasing: bool = False  # Start over awaits its confirmation.

    def answer(self, own: bool | None) -> None:
        """Say whose the offered file is, or with None, cancel."""
        self.own, self.erasing = own, False
        if own is None:
            self.offered = None


def show(course: Course) -> None:
    form = course.states.of(_Form)
    with st.container(key="overview"):
        _download(course, form)
        _restore(course, form)
        _start_over(form)


def unsaved(course: Course) -> None:
    """The warning that the browser stores nothing. It goes last, so it moves nothing."""
    with st.container(key="unsaved", horizontal=True, vertical_alignment="center"):
        warning = Html(
            "<b>Your work is not being saved:</b> this browser's storage is full or blocked. "
            "Download it before you close or reload this tab. “Hand in” can restore the file."
        )
        text.show(markup.note(warning, "error"))
        downloads.button("Download my work", partial(_file, course), _file_name(course))


def take_upload(course: Course) -> None:
    """Read the file in the upload box, and merge it once it is clear whose it is."""
    form = course.states.of(_Form)
    if file := session.value(_upload_key(course)):
        try:
            hand_in = read_hand_in(file.getvalue())
        except InputError as error:
            form.offered, form.outcome = None, markup.note(f"{file.name}: {error}", "error")
        else:
            form.offered, form.outcome = hand_in, None
            form.own = True if course.is_own(hand_in) else None
        form.last_upload, form.erasing = file.file_id, False
    if form.offered and form.own is not None:
        told = _merge(course, form.offered, form.own)
        form.offered, form.outcome = None, markup.note(told, "success")


def _merge(course: Course, hand_in: HandIn, own: bool) -> str:
    kept = course.restore(hand_in)
    if own:
        course.identity.claim(hand_in)
    found = len(hand_in.works.keys() & course.exercises.keys())
    whose = "the" if hand_in.name == NO_NAME else f"{hand_in.name}'s"
    told = f"Merged {whose} work on {words.counted(found, 'exercise')}."
    if kept:
        numbers = words.listed([course.exercises.number(key) for key in kept], 20)
        told += f" On {numbers}, the work here was at least as complete, so it stays."
    if others := len(hand_in.works) - found:
        told += f" {words.counted(others, 'other is', 'others are')} not in this workshop."
    return told


def _upload_key(course: Course) -> str:
    return f"restore-{course.states.of(_Form).last_upload or course.identity.learner}"


def _download(course: Course, form: _Form) -> None:
    order = course.order
    text.show(
        Html("<h1>Hand in</h1>"),
        markup.paragraph(
            f"You have solved {course.solved(order)} of {len(order)}. Download your work as one "
            "file, and send it to your facilitator. You can hand in again later."
        ),
    )
    with st.container(horizontal=True, vertical_alignment="bottom", key="signature"):
        key = session.synced("learner-name", course.identity.name, course.identity.rename)
        st.text_input(
            "Your name",
            course.identity.name,
            MAX_LEARNER_NAME,
            key,
            placeholder="Type it first",
            live=True,
        )
        # Never disabled from here, which would lose a click that comes right after the typing.
        make = partial(_file, course)
        downloads.button("Download my hand-in", make, _file_name(course), type="primary")
    with st.container(key="same-person"):
        _same_person(course, form)


def _same_person(course: Course, form: _Form) -> None:
    """Only the learner knows if a changed name is an amended one or another person's."""
    name = course.identity.name.strip()
    if name and (other := course.identity.people.before(name)):
        same = (
            course.identity.people.are_one(name, other)
            if form.same_person is None
            else form.same_person
        )
        key = session.synced("same-person", same, partial(setattr, form, "same_person"))
        st.checkbox(f"I am the same person as {text.label(other)}, who worked here", same, key)


def _file(course: Course) -> bytes:
    form = course.states.of(_Form)
    file = course.hand_in(form.same_person)
    form.same_person = None
    return file


def _file_name(course: Course) -> str:
    return "-".join([*re.findall(r"\w+", course.identity.name), "hand-in.json"])


def _restore(course: Course, form: _Form) -> None:
    text.show(
        markup.heading("Continue from another computer"),
        markup.paragraph(
            "A hand-in is merged with the work here. Whatever is solved stays solved."
        ),
    )
    st.file_uploader(
        "Restore from a hand-in",
        key=_upload_key(course),
        max_upload_size=MAX_HAND_IN_BYTES // 2**20,
        label_visibility="collapsed",
    )
    with st.container(key="restored"):
        if form.offered:
            _whose(course, form, form.offered)
        elif form.outcome:
            text.show(form.outcome)
            st.button("Go to the exercises", on_click=partial(go, None))


def _whose(course: Course, form: _Form, hand_in: HandIn) -> None:
    question = Html(
        "<b>Is this your file?</b> {} Nothing has changed so far, and a merge cannot be undone."
    )
    text.show(markup.note(question.format(_why_ask(course, hand_in)), "warning"))
    choices = {
        "cancel": ("Cancel", None),
        "mine": ("It is mine: merge it", True),
        "theirs": ("It is someone else's: merge it anyway", False),
    }
    with st.container(horizontal=True):
        for choice, (label, own) in choices.items():
            st.button(
                label, key=f"{choice}-{_upload_key(course)}", on_click=partial(form.answer, own)
            )


def _why_ask(course: Course, hand_in: HandIn) -> str:
    name, other = hand_in.name, course.identity.someone_else(hand_in)
    whose = "It has no name" if name == NO_NAME else f"It is {name}'s"
    doubt = f"the work here may be {other or 'someone else'}'s."
    if course.identity.people.id_of(name) in (None, hand_in.learner):
        return f"{whose}, and {doubt}"
    namesake = (
        f"It was handed in as {name} in another browser, and someone has also handed in as {name} "
        "here. Choose “It is mine” only if both were you: your next hand-in then joins the two."
    )
    return f"{namesake} Some of {doubt}" if other else namesake


def _start_over(form: _Form) -> None:
    text.show(
        markup.heading("Leaving a shared computer?"),
        markup.paragraph("Start over erases your name, your work and your scenes, in every tab."),
    )
    with st.container(horizontal=True):  # The question comes beside its button, never in its place.
        ask = partial(setattr, form, "erasing", True)
        st.button("Start over", on_click=ask, disabled=form.erasing)
        if form.erasing:
            st.button("Keep my work", on_click=partial(setattr, form, "erasing", False))
            st.button("Yes, erase everything", on_click=_erase, type="primary")
    if form.erasing and (codes := list(ownership.saved_rooms())):
        leads = f"This browser also leads room {words.listed(codes)}, and will forget it."
        text.show(markup.note(f"{leads} Keep its secret link first.", "warning"))


def _erase() -> None:
    current_seat().leave()
    start_over()
    session.visit().states.drop(ownership.Owner)
