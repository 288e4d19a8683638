"""Grades an attempt by what its scene does."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from mlcore import words
from mlcore.analysis.measures import Value
from mlcore.errors import InputError, quoted
from mlcore.scene import delegation
from mlcore.scene.scene import Scene
from mlcore.workshop import placeholders, rules
from mlcore.workshop.answers import comma_note, read_answer
from mlcore.workshop.conditions import Condition
from mlcore.workshop.exercise import Attempt, Exercise, Measured, with_settings
from mlcore.workshop.measures import LearnerScene

Status = Literal["blank", "wrong", "right"]
STATUSES: dict[Status, str] = {"blank": "not attempted", "wrong": "wrong", "right": "right"}
NOT_ON_OFFER = "Changed something that was not on offer"
UNLISTED = "Missed the goal in another way"


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""  # Plain text.
    mistake: str | None = None  # The name under which a facilitator sees it.


class _Unanswered(Exception):
    """A value that the learner has not given yet. It holds the message that asks for it."""


class AttemptValues:
    """The value of each name in one attempt, worked out when it is first asked for."""

    def __init__(self, exercise: Measured, attempt: Attempt) -> None:
        self._exercise, self._attempt = exercise, attempt
        self._scenes: dict[str, LearnerScene] = {}
        self._known: dict[str, Value] = {}

    def __call__(self, name: str) -> Value:
        if name not in self._known:
            asked = name in self._exercise.asked
            self._known[name] = self._answer(name) if asked else self._measured(name)
        return self._known[name]

    def filled(self, text: str) -> str:
        """The text with each `{name}` replaced by its value."""
        return placeholders.filled(text, self._shown)

    def _answer(self, name: str) -> Value:
        question, typed = self._exercise.asked[name], self._attempt.answers.get(name, "")
        if not typed.strip() or (question.choices and typed not in question.choices):
            raise _Unanswered(f"{quoted(question.label, 120)} still needs an answer.")
        try:
            return typed if question.choices else read_answer(typed, question.percent)
        except InputError as error:
            raise _Unanswered(str(error)) from None

    def _measured(self, name: str) -> Value:
        exercise, measurement = self._exercise, self._exercise.measurements[name]
        if measurement.on == "start" and self._attempt.scene is not exercise.start:
            return at_start(exercise)(name)
        if (key := repr(measurement.settings)) not in self._scenes:
            scene = with_settings(self._attempt.scene, measurement.settings)
            self._scenes[key] = LearnerScene(scene, exercise.start, exercise.controls)
        subject, measure = self._scenes[key], exercise.measures[measurement.measure]
        read = partial(measure.read, subject, *(getattr(measurement, n) for n in measure.arguments))
        what = "measure", subject.scene, exercise.start, exercise.controls, repr(measurement)
        value = delegation.run(subject.scene, what, read)
        return value.item() if isinstance(value, np.generic) else value

    def _shown(self, name: str) -> str:
        if question := self._exercise.asked.get(name):
            typed = self._attempt.answers.get(name, "").strip()
            if question.choices:
                return question.choices.get(typed, "–")
            if not question.percent:
                return typed or "–"
        try:
            value = self(name)
        except _Unanswered:
            return "–"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, str):
            return value
        share = self._exercise.kinds[name] == "share"
        return words.percent(value) if share else words.number(value, 4 if abs(value) < 2 else 2)


@lru_cache(maxsize=256)
def at_start(exercise: Measured) -> AttemptValues:
    """The values of the starting scene, which every learner shares."""
    return AttemptValues(exercise, Attempt(exercise.start))


def grade(exercise: Exercise, attempt: Attempt) -> Verdict:
    """Right if every goal holds. Otherwise the first listed mistake that fits gives the message."""
    if fault := rules.broken_rule(attempt.scene, exercise.start, exercise.controls):
        return Verdict("wrong", f"{fault} Undo that, or press Reset.", NOT_ON_OFFER)
    if attempt.same_as(Attempt(exercise.start)):
        ask = (
            "Give an answer"
            if exercise.questions
            else "Change the plot or a setting as the task asks"
        )
        return Verdict("blank", f"{ask}, then check.")
    judge = _judged_once if attempt.scene.samples is None else _judged_once.__wrapped__
    try:
        verdict = judge(exercise, attempt.scene, tuple(attempt.answers.items()))
    except InputError as error:
        return Verdict("wrong", str(error), UNLISTED)
    note = next(filter(None, map(comma_note, attempt.answers.values())), "")
    if note and verdict.status == "wrong":
        return replace(verdict, message=f"{verdict.message} {note}")
    return verdict


@lru_cache(maxsize=2048)
def _judged_once(exercise: Exercise, scene: Scene, answers: tuple[tuple[str, str], ...]) -> Verdict:
    """A room's learners often reach the same attempt. One with samples of its own is not kept."""
    judge = partial(judged, exercise, AttemptValues(exercise, Attempt(scene, dict(answers))))
    return delegation.run(scene, ("verdict", exercise, scene, answers), judge)


def judged(exercise: Exercise, values: AttemptValues) -> Verdict:
    """The verdict of the goals and mistakes alone."""
    try:
        missed = next((goal for goal in exercise.goals if not goal.need.holds(values)), None)
    except _Unanswered as gap:
        return Verdict("blank", str(gap))
    if missed is None:
        return Verdict("right")
    for mistake in exercise.mistakes:
        if all(_holds(condition, values) for condition in mistake.when):
            return Verdict("wrong", values.filled(mistake.say), mistake.name)
    return Verdict("wrong", values.filled(missed.otherwise), UNLISTED)


def _holds(condition: Condition, values: AttemptValues) -> bool:
    try:
        return condition.holds(values)
    except _Unanswered:
        return False
