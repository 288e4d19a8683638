"""Errors that leave an exercise readable: a choice that does not exist, or braces that stay."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import suppress

from mlcore.errors import InputError, quoted
from mlcore.workshop.answers import read_answer
from mlcore.workshop.conditions import Condition
from mlcore.workshop.exercise import Exercise, Question, with_settings
from mlcore.workshop.placeholders import HOW_TO_SHOW_BRACES, Label, names_in, stray_braces


def faults(exercise: Exercise) -> Iterator[str]:
    """Each fault starts with its field."""
    conditions = [(f"goals[{n}].need", goal.need) for n, goal in enumerate(exercise.goals, 1)]
    for n, mistake in enumerate(exercise.mistakes, 1):
        conditions += [(f"mistakes[{n}].when", condition) for condition in mistake.when]
    for field, condition in conditions:
        if fault := _condition_fault(exercise, condition):
            yield f"{field}: {fault}"
    for field, example in exercise.examples.items():
        for name, question in exercise.questions.items():
            if fault := _answer_fault(name, question, example.answers.get(name, "")):
                yield f"{field}.answers: {fault}"
    yield from _brace_faults(exercise)


def _condition_fault(exercise: Exercise, condition: Condition) -> str:
    name, other = condition.name, condition.other
    if not (choices := _choices(exercise, name)):
        return ""
    if condition.constant is not None:
        return _choice_fault(name, str(condition.constant), choices)
    if (others := _choices(exercise, other)) and set(choices).isdisjoint(others):
        return (
            f"{name} is one of {', '.join(choices)}, and {other} is one of {', '.join(others)}, "
            "so they are never equal. Give them the same choices."
        )
    return ""


def _choices(exercise: Exercise, name: str) -> list[str]:
    """The texts that this name can stand for. A number has none."""
    if question := exercise.questions.get(name):
        return list(question.choices or ())
    measurement, found = exercise.measurements[name], list[str]()
    if choices := exercise.measures[measurement.measure].choices:
        for scene in exercise.scenes:  # An example may add a class.
            with suppress(InputError):
                found += choices(with_settings(scene, measurement.settings))
    return list(dict.fromkeys(found))


def _answer_fault(name: str, question: Question, typed: str) -> str:
    if not typed:
        return ""
    if question.choices:
        return _choice_fault(name, typed, question.choices)
    try:
        read_answer(typed, question.percent)
    except InputError as error:
        return str(error)
    return ""


def _choice_fault(name: str, text: str, choices: Collection[str]) -> str:
    if text in choices:
        return ""
    return f"{name} is never {quoted(text)}. Use one of {', '.join(map(repr, choices))}."


def _brace_faults(exercise: Exercise) -> Iterator[str]:
    texts = dict(exercise.texts)
    texts |= {f"goals[{n}].otherwise": goal.otherwise for n, goal in enumerate(exercise.goals, 1)}
    texts |= {f"mistakes[{n}].say": each.say for n, each in enumerate(exercise.mistakes, 1)}
    for field, text in texts.items():
        known = exercise.measurements if field in exercise.texts else exercise.kinds
        for braced in stray_braces(text):
            close = difflib.get_close_matches(braced.strip("{ }").lower(), known, 1)
            guess = "".join(f" Did you mean {{{name}}}?" for name in close)
            yield f"{field}: {quoted(braced)} is not filled in.{guess} {HOW_TO_SHOW_BRACES}"
    for field, label in _labels(exercise).items():
        text = label.written if isinstance(label, Label) else label
        for braced in [f"{{{name}}}" for name in names_in(text)] + stray_braces(text):
            fault = f"No value is filled in here, so write {quoted(braced)} out."
            yield f"{field}: {fault} {HOW_TO_SHOW_BRACES}"


def _labels(exercise: Exercise) -> dict[str, str]:
    labels = {"title": exercise.title, "track": exercise.track}
    labels |= {f"mistakes[{n}].name": each.name for n, each in enumerate(exercise.mistakes, 1)}
    choices = {"prediction": exercise.prediction.choices} if exercise.prediction else {}
    for name, question in exercise.questions.items():
        labels[f"questions.{name}.label"] = question.label
        choices[f"questions.{name}"] = question.choices or {}
    for table, texts in choices.items():
        labels |= {f"{table}.choices.{key}": text for key, text in texts.items()}
    return labels
