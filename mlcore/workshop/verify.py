"""Checks a folder of exercises by grading each one's start, solution and mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mlcore import words
from mlcore.errors import InputError
from mlcore.workshop.exercise import Example, Exercise
from mlcore.workshop.folder import read_folder
from mlcore.workshop.grading import STATUSES, at_start, grade, judged


def main(folder: Path) -> int:
    """Print the file and field of each error. The result is an exit status."""
    exercises = read_folder(folder)
    found = exercises.faults + [
        f"{exercises.files[key]}: {fault}"
        for key, exercise in exercises.items()
        for fault in faults(exercise)
    ]
    checked = f"{words.counted(len(exercises), 'exercise')} read"
    print(*found, f"{checked}, {words.counted(len(found), 'error')}.", sep="\n")
    return 1 if found else 0


def faults(exercise: Exercise) -> Iterator[str]:
    """What is wrong with an exercise that reads well, each fault starting with its field."""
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
