"""Checks that a folder's exercises can be solved, and grades each start, solution and mistake."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mlcore import words
from mlcore.errors import InputError
from mlcore.workshop import reach, spelling
from mlcore.workshop.exercise import Example, Exercise
from mlcore.workshop.folder import Exercises, read_folder, served_exercises
from mlcore.workshop.grading import STATUSES, at_start, grade, judged


def main(folder: Path) -> int:
    """Print the file and field of each error. The result is an exit status."""
    exercises = read_folder(folder)
    found = _errors(exercises)
    print(_report(exercises, found))
    return 1 if found else 0


def report_served_or_exit() -> None:
    """As the app starts, print the errors in its exercises. Those that can be read are served."""
    exercises = served_exercises()
    try:
        found = _errors(exercises)
    except Exception as error:  # A check that fails must not keep the app from starting.
        found = [*exercises.faults, f"The exercises could not all be verified: {error!r}"]
    if not exercises:
        way_out = "Fix the files, or start without --exercises and PLAYGROUND_EXERCISES."
        sys.exit("\n".join([*found, f"No exercise can be read. {way_out}"]))
    if found:
        print(_report(exercises, found), file=sys.stderr, flush=True)


def _errors(exercises: Exercises) -> list[str]:
    return exercises.faults + [
        f"{exercises.files[key]}: {fault}"
        for key, exercise in exercises.items()
        for fault in faults(exercise)
    ]


def _report(exercises: Exercises, found: list[str]) -> str:
    checked = f"{words.counted(len(exercises), 'exercise')} read"
    return "\n".join([*found, f"{checked}, {words.counted(len(found), 'error')}."])


def faults(exercise: Exercise) -> Iterator[str]:
    """What is wrong with an exercise that reads well, each fault starting with its field."""
    yield from spelling.faults(exercise)
    yield from reach.faults(exercise)
    first = at_start(exercise)
    checks: dict[str, Callable[[], object]] = {
        **{f"values.{name}": partial(first, name) for name in exercise.values},
        "start": partial(_check_start, exercise),
        "solution": partial(_check_example, exercise, exercise.solution, None),
        **{
            f"mistakes[{n}].example": partial(_check_example, exercise, each.example, each.name)
            for n, each in enumerate(exercise.mistakes, 1)
        },
        **{name: partial(first.filled, text) for name, text in exercise.texts.items()},
    }
    for name, check in checks.items():
        try:
            check()
        except InputError as error:
            yield f"{name}: {error}"


def _check_start(exercise: Exercise) -> None:
    if judged(exercise, at_start(exercise)).status == "right":
        raise InputError("It already meets every goal, so there is nothing to do.")


def _check_example(exercise: Exercise, example: Example, mistake: str | None) -> None:
    """It must be graded as this mistake, or with None, as right."""
    if unknown := example.answers.keys() - exercise.questions.keys():
        raise InputError(f"answers gives {min(unknown)}, but no question has that name.")
    verdict = grade(exercise, example.attempt(exercise.start))
    if verdict.mistake != mistake or verdict.status == "blank":
        wanted = "get this mistake's message" if mistake else "pass"
        got = f"it is graded {STATUSES[verdict.status]}. {verdict.message}".strip()
        raise InputError(f"It should {wanted}, but {got}")
