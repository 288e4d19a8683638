"""One learner's progress in the workshop. Their browser keeps it, one text for each exercise."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from mlcore.errors import InputError
from mlcore.scene.scene import Scene
from mlcore.workshop import handin, rules
from mlcore.workshop.exercise import Attempt
from mlcore.workshop.folder import Exercises
from mlcore.workshop.grading import Status, Verdict, grade
from mlcore.workshop.handin import HandIn, Work
from pages.runtime import edit_queue, local_storage, session
from pages.runtime.states import States
from pages.runtime.workspace import Workspace
from pages.workshop.identity import Identity

HAND_IN = "hand_in"  # The last step. No exercise can have this id.
_ROOM = "workshop/room/"
_WORK = "workshop/work/"
_SOLVED = "workshop/solved/"  # Release 1.1.0 kept a second copy of solved work here.


class Course:
    """Nothing is stored for an exercise until the learner works on it."""

    def __init__(self, exercises: Exercises, stored: dict[str, str]) -> None:
        self.exercises = exercises
        self.identity = Identity(stored)
        self.works: dict[str, Work] = {}
        self.marks: dict[str, Verdict] = {}
        self.feedback: dict[str, Verdict] = {}  # What the last press of Check said.
        self.unreadable: set[str] = set()
        self.wants_check: str | None = None
        self.recent: list[str] = []  # The last exercises on screen, whose edits may yet arrive.
        # What a room's facilitator has decided. None where there is no room.
        self.chosen: tuple[str, ...] | None = None
        self.revealed: tuple[str, ...] | None = None  # The predictions whose answer is out.
        self.asked: str | None = None  # Where everyone was last brought.
        self.states = States()  # What the current step keeps between reruns.
        for key in exercises:
            for name in (_WORK + key, _SOLVED + key):
                if name in stored and (work := self._read_work(key, stored[name])):
                    self._merge(key, work)

    def catch_up(self, name: str, before: str | None, text: str) -> None:
        """Take in a text that another tab has changed, and store whatever this tab has to add."""
        key = name.rpartition("/")[2]
        if name in Identity.STORED:
            self.identity.catch_up(name, text)
        elif name.startswith(_ROOM):
            local_storage.adopt(name, before, text)
        elif key in self.exercises and (theirs := self._read_work(key, text)):
            exercise = self.exercises[key]
            base = self._read_work(key, before) if before else None
            work = handin.caught_up(
                exercise, base or Work(Attempt(exercise.start)), self.work(key), theirs
            )
            if not work.same_as(self.work(key)):
                self._adopt(key, work)
                self._open(key, work.draft.scene)
            local_storage.put(
                _WORK + key, text if work.same_as(theirs) else handin.write_work(work)
            )

    def work(self, key: str) -> Work:
        return self.works.get(key) or Work(Attempt(self.exercises[key].start))

    @property
    def order(self) -> list[str]:
        """The exercises on offer."""
        return self.exercises.among(self.chosen)

    @property
    def tracks(self) -> dict[str, list[str]]:
        return self.exercises.by_track(self.order)

    def verdict(self, key: str) -> Verdict:
        return self.marks.get(key) or Verdict("blank")

    def status(self, key: str) -> Status:
        return self.verdict(key).status

    def solved(self, keys: list[str]) -> int:
        return sum(self.status(key) == "right" for key in keys)

    def is_guessing(self, key: str) -> bool:
        """Must the learner still predict, before they may see the model?

        Not after Reveal, which would spoil the room's bars, nor once they have gone on without it.
        """
        prediction, work = self.exercises[key].prediction, self.work(key)
        if prediction is None or key in (self.revealed or ()) or work.checked or work.hints:
            return False
        return work.prediction not in prediction.choices

    def knows_outcome(self, key: str) -> bool:
        return self.revealed is None or key in self.revealed

    def awaits_reveal(self, key: str) -> bool:
        """Is the whole room making this prediction? The model would give its answer away."""
        exercise, work = self.exercises[key], self.work(key)
        if key != self.asked or exercise.prediction is None or self.knows_outcome(key):
            return False
        return (
            work.checked is None and not work.hints and work.draft.same_as(Attempt(exercise.start))
        )

    def hides_model(self, key: str) -> bool:
        return self.is_guessing(key) or self.awaits_reveal(key)

    def following(self, key: str | None = None) -> str:
        """The next unsolved exercise after this one, or else the hand-in."""
        order = self.order
        later = order[order.index(key) + 1 :] if key in order else order
        return next((each for each in later if self.status(each) != "right"), HAND_IN)

    def workspace(self, key: str) -> Workspace:
        """The exercise's workspace, with every edit taken in and the right controls on show."""
        exercise, draft = self.exercises[key], self.work(key).draft
        workspace = session.visit().workspace(f"exercise-{key}", lambda: draft.scene)
        edit_queue.apply(workspace)
        parts = exercise.controls
        if self.status(key) == "right":
            parts += exercise.reveal
        hide = rules.hidden(workspace.scene, () if self.hides_model(key) else parts)
        if workspace.scene.hide != hide:  # No undo step, since the learner did not change this.
            workspace.history.scene = workspace.scene.but(hide=hide)
        if workspace.scene.iteration is None and exercise.start.iteration is not None:  # A new fit.
            workspace.history.scene = workspace.scene.but(iteration=exercise.start.iteration)
        now = replace(draft, scene=workspace.scene)
        if now != draft and (key in self.works or not now.same_as(draft)):
            self.change(key, draft=now)
        return workspace

    def change(self, key: str, **changes: Any) -> None:
        self._store(key, replace(self.work(key), **changes))

    def answer(self, key: str, question: str, typed: str | None) -> None:
        draft = self.work(key).draft
        answers = {name: text for name, text in (draft.answers | {question: typed}).items() if text}
        self.change(key, draft=replace(draft, answers=answers))

    def guess(self, key: str, choice: str) -> None:
        if self.is_guessing(key):  # Only the first guess counts.
            self.change(key, prediction=choice)

    def open_hint(self, key: str, number: int) -> None:
        self.change(key, hints=max(number, self.work(key).hints))

    def check(self, key: str) -> None:
        if self.status(key) == "right":
            return
        work = self.work(key)
        verdict = self.feedback[key] = grade(self.exercises[key], work.draft)
        if verdict.status != "blank":
            self.marks[key] = verdict
            self._store(key, work.after_check(verdict))

    def reset(self, key: str) -> None:
        """Back to the starting scene, as one undo step, and with no answers."""
        session.collect()  # What was typed just before the click comes with it.
        if (draft := self.work(key).draft).answers:
            self.change(key, draft=replace(draft, answers={}))
        self._open(key, self.exercises[key].start)
        self.feedback.pop(key, None)

    def hand_in(self, same: bool | None = None) -> bytes:
        """The file. `same` is as for `Identity.signed`."""
        return handin.write_hand_in(self.identity.signed(dict(self.works), same))

    def is_own(self, hand_in: HandIn) -> bool:
        return self.identity.owns(hand_in, has_work=bool(self.works))

    def restore(self, hand_in: HandIn) -> list[str]:
        """Merge a hand-in. Returns the exercises where the different work that was here stays."""
        kept = []
        for key in self.exercises.order:
            if key in self.works:
                self.workspace(key)  # So that Undo can bring back a draft that is replaced.
            if (theirs := hand_in.works.get(key)) and self._fits(key, theirs):
                self._merge(key, theirs)
                draft = self.works[key].draft
                if not draft.same_as(theirs.draft):
                    kept.append(key)
                self._open(key, draft.scene)
                self._store(key, self.works[key])
        return kept

    def _fits(self, key: str, work: Work) -> bool:
        """False for work on another model, from before the exercise was replaced."""
        return work.draft.scene.page == self.exercises[key].start.page

    def _read_work(self, key: str, text: str) -> Work | None:
        with suppress(InputError):
            if self._fits(key, work := handin.read_work(text)):
                return work
        if key not in self.works:
            self.unreadable.add(key)
        return None

    def _merge(self, key: str, theirs: Work) -> None:
        exercise, ours = self.exercises[key], self.works.get(key)
        self._adopt(key, handin.merged(exercise, ours, theirs) if ours else theirs)

    def _adopt(self, key: str, work: Work) -> None:
        self.works[key], self.marks[key] = work, work.mark(self.exercises[key])
        if work.checked:
            self.feedback[key] = self.marks[key]
        self.unreadable.discard(key)

    def _open(self, key: str, scene: Scene) -> None:
        if workspace := session.visit().workspaces.get(f"exercise-{key}"):
            workspace.open(scene.but(hide=workspace.scene.hide))

    def _store(self, key: str, work: Work) -> None:
        self.works[key] = work
        self.identity.store_id()
        local_storage.put(_WORK + key, handin.write_work(work))
        self.unreadable.discard(key)


@dataclass
class _Current:
    course: Course | None = None


def current_course(exercises: Exercises) -> Course | None:
    """The visitor's course, or None until their browser has said what it holds."""
    held, stored = session.visit().states.of(_Current), local_storage.initial()
    if held.course is None and stored is not None:
        held.course = Course(exercises, stored)
    return held.course


def catch_up_elsewhere() -> None:
    """Take in what other tabs have stored, on a page that needs no course of its own."""
    course = session.visit().states.of(_Current).course
    local_storage.catch_up(course.catch_up if course else local_storage.adopt)


def start_over() -> None:
    """Forget the learner, here and in their browser."""
    local_storage.wipe()
    session.visit().states.drop(_Current)
    go(None)


def go(to: str | None) -> None:
    """The step is in the address, so that it outlives the server."""
    st.query_params.from_dict({"step": to} if to else {})
    if course := session.visit().states.of(_Current).course:
        course.states.clear()
    for workspace in session.visit().workspaces.values():
        workspace.memo.clear()
