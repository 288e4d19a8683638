"""Checks that a lesson's steps can be shown, with their controls, and that their claims hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.lessons.lesson import Lesson, Step
from mlcore.lessons.reading import MAX_BYTES, read_lesson
from mlcore.scene.fitted import fit
from mlcore.workshop.placeholders import HOW_TO_SHOW_BRACES, stray_braces
from mlcore.workshop.reach import unseen_controls


def main(paths: Sequence[Path]) -> int:
    """Print the file and field of each error. The result is an exit status."""
    found, read = [], 0
    for path in paths:
        try:
            with path.open("rb") as file:
                lesson = read_lesson(file.read(MAX_BYTES + 1))
            read += 1
            lines = list(faults(lesson))
        except InputError as error:
            lines = str(error).splitlines()
        except OSError as error:
            lines = [f"It cannot be read: {error.strerror}."]
        found += [f"{path.name}: {line}" for line in lines]
    total = f"{words.counted(read, 'lesson')} read, {words.counted(len(found), 'error')}."
    print("\n".join([*found, total]))
    return 1 if found else 0


def faults(lesson: Lesson) -> Iterator[str]:
    """What is wrong with a lesson that reads well, each fault starting with its field."""
    for number, step in enumerate(lesson.steps, 1):
        yield from (f"steps[{number}].{fault}" for fault in _step_faults(step))


def _step_faults(step: Step) -> Iterator[str]:
    if not step.start.is_comparison:
        yield from unseen_controls("controls", step.controls, [step.start])
    for field, text in step.texts.items():
        for braced in stray_braces(text):
            yield f"{field}: {quoted(braced)} is not filled in. {HOW_TO_SHOW_BRACES}"
    values, field = step.values_on(step.start), "scene"
    try:
        for scene in step.start.per_model() if step.model else ():
            fit(scene)
        for field, text in step.texts.items():  # noqa: B007 - The message below names the field.
            values.filled(text)
        field = "scores"
        for name in step.scores:
            values(name)
        for number, claim in enumerate(step.claims, 1):
            field = f"claims[{number}]"
            if not claim.holds(values):
                found = [values.filled(f"{name} is {{{name}}}") for name in claim.names]
                yield f"{field}: It does not hold: {words.listed(found)}."
    except InputError as error:
        yield f"{field}: {error}"
