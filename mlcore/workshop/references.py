"""What no single field of an exercise can know: that its names exist, and fit together."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.families import FAMILIES
from mlcore.workshop import rules
from mlcore.workshop.conditions import Condition
from mlcore.workshop.exercise import Exercise, Measured, Measurement, with_settings
from mlcore.workshop.placeholders import HOW_TO_SHOW_BRACES, names_in


def check_references(exercise: Exercise) -> None:
    """Raise an `InputError` that starts with the field at fault."""
    with in_field("add"):
        start = exercise.start
    with in_field("start"):
        if fault := rules.broken_rule(start, start, ()):
            raise InputError(fault)
    changes = {f"values.{name}.with": each.settings for name, each in exercise.values.items()}
    changes |= {f"{name}.set": each.settings for name, each in exercise.examples.items()}
    for name, settings in changes.items():
        with in_field(name):
            with_settings(start, settings)
    for name, measurement in exercise.values.items():
        with in_field(f"values.{name}"):
            check_measurement(measurement, exercise)
    taken = {"true", "false"}  # Not the measures, or a new one could break an old exercise.
    for table, names in (("values", exercise.values), ("questions", exercise.questions)):
        if twice := taken.intersection(names):
            raise InputError(f"{table}.{min(twice)}: This name is taken. Choose another.")
        taken.update(names)
    if (guess := exercise.prediction) and guess.answer not in guess.choices:
        raise InputError(f"prediction.answer: It must be one of {', '.join(guess.choices)}.")
    for name, text in exercise.texts.items():
        with in_field(name):
            check_placeholders(text, exercise.measurements)
    for n, goal in enumerate(exercise.goals, 1):
        _check_rule(exercise, f"goals[{n}]", "need", [goal.need], "otherwise", goal.otherwise)
    for n, mistake in enumerate(exercise.mistakes, 1):
        _check_rule(exercise, f"mistakes[{n}]", "when", mistake.when, "say", mistake.say)


def check_measurement(measurement: Measurement, exercise: Measured) -> None:
    name = measurement.measure
    homes = [f"/{page}" for page, family in FAMILIES.items() if name in family.measures]
    if homes and name not in exercise.measures:
        raise InputError(f"{name} can be measured only on {words.listed(homes)}.")
    check_names([name], exercise.measures)
    measure = exercise.measures[name]
    if measurement.arguments != {*measure.arguments}:
        wanted = " and ".join(measure.arguments) or "no arguments"
        raise InputError(f"{name} takes {wanted}.")


def _check_rule(
    exercise: Exercise, table: str, test: str, tests: Sequence[Condition], message: str, text: str
) -> None:
    with in_field(f"{table}.{test}"):
        for condition in tests:
            check_names(condition.names, exercise.kinds)
            condition.check(exercise.kinds)
    with in_field(f"{table}.{message}"):
        check_placeholders(text, exercise.kinds)


def check_placeholders(text: str, known: Collection[str]) -> None:
    try:
        check_names(names_in(text), known)
    except InputError as error:
        raise InputError(f"{error} {HOW_TO_SHOW_BRACES}") from None


def check_names(names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            close = [f" Did you mean {each}?" for each in difflib.get_close_matches(name, known, 1)]
            raise InputError(f"Nothing here is called {quoted(name)}.{''.join(close)}")


@contextmanager
def in_field(name: str) -> Iterator[None]:
    """Start the message of any `InputError` inside with this field's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
