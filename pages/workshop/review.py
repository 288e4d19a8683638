"""One learner's work on one exercise, in the playground as they had it."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.scene.scene import Scene
from mlcore.workshop import rules
from mlcore.workshop.exercise import Attempt, Exercise
from mlcore.workshop.folder import Exercises
from mlcore.workshop.grading import Verdict
from mlcore.workshop.handin import Work
from mlcore.workshop.roster import Learner
from pages import playground
from pages.runtime import session
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.workshop import workshop_layout


@dataclass
class _Shown:
    key: object = None


def show(exercises: Exercises, learners: list[Learner]) -> None:
    card, beside = workshop_layout.columns()
    by_name = {each.name: each for each in learners}
    with card:
        learner = by_name[st.selectbox("Learner", list(by_name), key="review-learner")]
        key = st.selectbox(
            "Exercise", exercises.order, format_func=exercises.title, key="review-step"
        )
        exercise, work = exercises[key], learner.works.get(key)
        if work is None:
            text.show(markup.note("This learner has not begun this exercise."))
            return
        attempt = work.checked or work.draft
        about(exercise, work, learner.verdicts[key], attempt)
    with beside:
        scene(exercise, attempt)


def about(exercise: Exercise, work: Work, verdict: Verdict, attempt: Attempt) -> None:
    """The card beside an attempt's scene."""
    note = markup.note("They have not checked this yet. This is their draft.")
    if work.checked:
        note = workshop_layout.verdict_note(verdict, not attempt.same_as(work.checked), "their")
    text.show(
        note,
        *_facts(exercise, work, attempt),
        markup.heading("The task"),
        workshop_layout.prose(exercise, exercise.prompt),
    )


def answers(exercise: Exercise, attempt: Attempt) -> list[Html]:
    typed = {name: attempt.answers.get(name, "–") for name in exercise.questions}
    return [
        _fact(question.label, (question.choices or {}).get(typed[name], typed[name]))
        for name, question in exercise.questions.items()
    ]


def _fact(label: str, value: str) -> Html:
    return markup.paragraph(Html("<b>{}:</b> {}").format(label, value))


def _facts(exercise: Exercise, work: Work, attempt: Attempt) -> list[Html]:
    facts = answers(exercise, attempt)
    if exercise.prediction:
        guess = exercise.prediction.choices.get(work.prediction or "", "–")
        facts.insert(0, _fact("Prediction", guess))
    effort = [words.counted(work.checks, "check"), words.counted(work.hints, "hint")]
    if work.saw_solution:
        effort.append("the solution")
    mistakes = "; ".join(work.mistakes) or "none"
    return [*facts, _fact("Took", words.listed(effort)), _fact("Earlier mistakes", mistakes)]


def scene(exercise: Exercise, attempt: Attempt, as_solved: bool = True) -> None:
    """`as_solved` adds the parts that a learner sees only then, which may tell the answer.

    A scene that the exercise's controls cannot reach could be of any size, so is not fitted.
    """
    if rules.broken_rule(attempt.scene, exercise.start, exercise.controls):
        plot(attempt, "This scene breaks the rules, so it is not fitted.")
    else:
        parts = exercise.controls + (exercise.reveal if as_solved else ())
        playground.show(_workspace(attempt, parts))


def plot(attempt: Attempt, headline: str) -> None:
    """The samples alone."""
    playground.show_without_model(_workspace(attempt, ()), headline)


def model(exercise: Exercise, attempt: Attempt) -> None:
    """The model with no controls. It says no more than it does to a learner."""
    playground.show(_workspace(attempt, ("answer",) if "answer" in exercise.controls else ()))


def temporary_workspace(key: object, scene: Callable[[], Scene]) -> Workspace:
    """The workspace that the tab does not save. It starts again whenever `key` changes."""
    workspaces = session.visit().workspaces
    if "review" not in workspaces or workspaces["review"].states.of(_Shown).key != key:
        workspaces["review"] = Workspace("review", scene())
        workspaces["review"].states.of(_Shown).key = key
    return workspaces["review"]


def _workspace(attempt: Attempt, parts: tuple[str, ...]) -> Workspace:
    def scene() -> Scene:
        return attempt.scene.but(hide=rules.hidden(attempt.scene, parts))

    # By identity: another learner's equal attempt must not show the changes made to this one.
    return temporary_workspace((id(attempt), attempt, parts), scene)
