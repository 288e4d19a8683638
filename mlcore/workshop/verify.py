"""Checks a folder of exercises by grading each one's start, solution and mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mlcore import words
from mlcore.errors import InputError
from mlcore.workshop.exercise import Example, Exercise, Mistake
from mlcore.workshop.folder import read_folder
from mlcore.workshop.grading import STATUSES, Verdict, at_start, grade, judged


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
        "start": partial(_start_fails, exercise),
        "solution": partial(_solution_passes, exercise),
    }
    for n, mistake in enumerate(exercise.mistakes, 1):
        checks[f"mistakes[{n}].example"] = partial(_mistake_is_caught, exercise, mistake)
    for name, text in exercise.texts.items():
        checks[name] = partial(first.filled, text)
    for name, check in checks.items():
        try:
            check()
        except InputError as error:
            yield f"{name}: {error}"


def _start_fails(exercise: Exercise) -> None:
    if judged(exercise, at_start(exercise)).status == "right":
        raise InputError("It already meets every goal, so there is nothing to do.")


def _solution_passes(exercise: Exercise) -> None:
    if (verdict := _graded(exercise, exercise.solution)).status != "right":
        raise InputError(f"It should pass, but {_told(verdict)}")


def _mistake_is_caught(exercise: Exercise, mistake: Mistake) -> None:
    if (verdict := _graded(exercise, mistake.example)).mistake != mistake.name:
        raise InputError(f"It should get this mistake's message, but {_told(verdict)}")


def _graded(exercise: Exercise, example: Example) -> Verdict:
    if unknown := example.answers.keys() - exercise.questions.keys():
        raise InputError(f"answers gives {min(unknown)}, but no question has that name.")
    return grade(exercise, example.attempt(exercise.start))


def _told(verdict: Verdict) -> str:
    return f"it is graded {STATUSES[verdict.status]}. {verdict.message}".strip()
