"""The card beside the plot: prediction, prompt, answers, Check, hints and the lesson."""

from functools import partial

import streamlit as st

from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop.exercise import MAX_ANSWER_LENGTH, Exercise, Prediction
from mlcore.workshop.grading import Verdict
from mlcore.workshop.handin import Work
from pages.runtime import edit_queue, local_storage, session
from pages.widgets import text
from pages.workshop import workshop_layout
from pages.workshop.course import HAND_IN, Course, go

_KEPT = "Your mark is kept, so you can keep trying things here."
_NOT_KEPT = "This browser has not stored your mark. Download your work to keep it."


def take_unsent_answers() -> None:
    """Text that was being typed when its box left the page. See answers.js."""
    for box, _, typed in (what.partition(":") for what in edit_queue.take_presses()):
        if box.startswith("answer-"):
            session.take_last_value(box, typed[:MAX_ANSWER_LENGTH])


def show(course: Course, key: str) -> None:
    exercise, work = course.exercises[key], course.work(key)
    title = Html("<h1>{}</h1>").format(course.exercises.title(key))
    if key in course.unreadable:
        lost = "Your saved work on this exercise cannot be read. A hand-in file can restore it."
        title += markup.note(lost, "warning")
    if exercise.prediction and course.is_guessing(key):
        _prediction(course, key, title, exercise.prediction)
    elif exercise.prediction and course.awaits_reveal(key):
        text.show(
            title,
            workshop_layout.prose(exercise, exercise.prediction.question),
            _guess(exercise, work.prediction, "Wait for the facilitator to reveal the answer."),
        )
    elif course.status(key) == "right":
        _solved(course, key, title)
    else:
        text.show(
            title,
            _outcome(exercise, work.prediction)
            if course.knows_outcome(key)
            else _guess(exercise, work.prediction, "See for yourself if you were right."),
            workshop_layout.prose(exercise, exercise.prompt),
        )
        _questions(course, key)
        _buttons(course, key)
        text.show(_feedback(work, course.feedback.get(key)), *_help(exercise, work))
        hints = min(work.hints, len(exercise.hints))
        if hints and not work.saw_solution:  # Below the last help, so its text takes its place.
            _help_button(course, key, hints + 1)


def _prediction(course: Course, key: str, title: Html, prediction: Prediction) -> None:
    question = workshop_layout.prose(course.exercises[key], prediction.question)
    text.show(title, markup.heading("First, a prediction"), question)
    for choice, words in prediction.choices.items():
        guess = partial(course.guess, key, choice)
        st.button(text.label(words), key=f"guess-{key}-{choice}", on_click=guess, width="stretch")
    then = (
        "The facilitator reveals the answer"
        if course.awaits_reveal(key)
        else "Then the model appears"
    )
    text.show(markup.paragraph(f"Just guess: this is not graded. {then}.", "quiet"))


def _guess(exercise: Exercise, guess: str | None, next_step: str) -> Html:
    """In a room, until the answer is revealed."""
    if not exercise.prediction or guess not in exercise.prediction.choices:
        return Html()
    aside = Html('<div class="aside outcome" role="status"><b>You guessed “{}”.</b> {}</div>')
    return aside.format(exercise.prediction.choices[guess], next_step)


def _outcome(exercise: Exercise, guess: str | None) -> Html:
    if not (prediction := exercise.prediction):
        return Html()
    if guess not in prediction.choices:
        both = f"{prediction.question.strip()} {prediction.outcome}"
        return _aside("The prediction.", exercise, both, "outcome")
    said = Html("You guessed “{}”.").format(prediction.choices[guess])
    lead = "Your guess was right." if guess == prediction.answer else said
    return _aside(lead, exercise, prediction.outcome, "outcome")


def _questions(course: Course, key: str) -> None:
    answers = course.work(key).draft.answers
    with st.container(horizontal=True, key="answers", gap="xsmall"):
        for name, question in course.exercises[key].questions.items():
            label, typed = text.label(question.label), answers.get(name, "")
            synced = partial(
                session.synced, f"answer-{key}-{name}", change=partial(course.answer, key, name)
            )
            if choices := question.choices:
                chosen = typed if typed in choices else None
                st.radio(
                    label,
                    list(choices),
                    list(choices).index(chosen) if chosen else None,
                    {choice: text.label(words) for choice, words in choices.items()}.__getitem__,
                    key=synced(shown=chosen),
                    width="stretch",
                )
            else:
                st.text_input(
                    label,
                    typed,
                    MAX_ANSWER_LENGTH,
                    synced(shown=typed),
                    autocomplete="off",
                    live=True,
                )


def _buttons(course: Course, key: str) -> None:
    """No click changes this row, and each button's key ties it to its exercise."""
    with st.container(horizontal=True, key="task-buttons", gap="xsmall"):
        # A callback runs before the rerun has taken in the latest edits, so it only asks.
        check = partial(setattr, course, "wants_check", key)
        st.button("Check", key=f"check-{key}", type="primary", on_click=check)
        _help_button(course, key, 1)
        st.button("Reset", key=f"reset-{key}", on_click=partial(course.reset, key))
        skip = partial(go, course.following(key))
        st.button("Skip", key=f"skip-{key}", type="tertiary", on_click=skip)


def _help_button(course: Course, key: str, number: int) -> None:
    """The button for one hint, or after the last hint, for the solution."""
    work, count = course.work(key), len(course.exercises[key].hints)
    if number <= count:
        label, used = f"Hint {number} of {count}", work.hints >= number
        reveal = partial(course.open_hint, key, number)
    else:
        label, used = "Show solution", work.saw_solution
        reveal = partial(course.change, key, saw_solution=True)
    st.button(label, key=f"help-{number}-{key}", on_click=reveal, disabled=used)


def _feedback(work: Work, verdict: Verdict | None) -> Html:
    if verdict is None:
        return Html()
    changed = work.checked is not None and not work.draft.same_as(work.checked)
    return workshop_layout.verdict_note(verdict, stale=changed and verdict.status != "blank")


def _help(exercise: Exercise, work: Work) -> list[Html]:
    hints = enumerate(exercise.hints[: work.hints], 1)
    parts = [_aside(f"Hint {number}.", exercise, hint) for number, hint in hints]
    if work.saw_solution:
        parts.append(_aside("Solution.", exercise, exercise.solution.text))
        parts.append(_aside("What this shows.", exercise, exercise.lesson))
    return parts


def _solved(course: Course, key: str, title: Html) -> None:
    exercise, following = course.exercises[key], course.following(key)
    text.show(
        title,
        workshop_layout.verdict_note(course.marks[key]),
        "" if course.knows_outcome(key) else _outcome(exercise, course.work(key).prediction),
        workshop_layout.prose(exercise, exercise.lesson),
    )
    track = course.tracks[exercise.track]
    if course.solved(track) == len(track):
        text.show(markup.note(f"That completes the track: {exercise.track}.", "success"))
    label, onward = "hand in", partial(go, following)
    if following != HAND_IN:
        label = text.label(course.exercises[following].title)
    elif course.revealed is not None:  # A room has the work already.
        label, onward = "all exercises", partial(go, None)
    with st.container(key="onward", horizontal_alignment="right"):
        st.button(f"Next: {label}", key=f"next-{key}", type="primary", on_click=onward)
    again = workshop_layout.prose(exercise, exercise.prompt)
    text.show(
        Html("<details><summary>The task, and a worked solution</summary>{}{}</details>").format(
            again, _aside("Solution.", exercise, exercise.solution.text)
        ),
        markup.paragraph(_NOT_KEPT if local_storage.is_refused() else _KEPT, "quiet"),
    )


def _aside(lead: str, exercise: Exercise, markdown: str, kind: str = "") -> Html:
    return Html('<div class="aside {}" role="status"><b>{}</b> {}</div>').format(
        kind, lead, workshop_layout.prose(exercise, markdown, "inline")
    )
