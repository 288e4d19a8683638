"""Reads a lesson's file, and names the field of whatever is wrong. No model is fitted here."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.formats import links, packing
from mlcore.formats.toml_files import read_toml, validated
from mlcore.lessons import drawn_line
from mlcore.lessons.lesson import Lesson, Step
from mlcore.scene.scene import Scene
from mlcore.workshop.exercise import ShortText, TomlTable, with_settings
from mlcore.workshop.references import (
    check_measurement,
    check_names,
    check_placeholders,
    in_field,
)

FORMAT, VERSION = "classifier-playground-lesson", 1
SHIPPED = Path(__file__).with_name("shipped")
TOUR = "tour"
MAX_STEPS = 50
MAX_BYTES = 8 * 2**20
MAX_TEXT_BYTES = 512 * 2**10  # All but the packed samples, which are quick to parse.
MAX_VALUES = 2_000_000  # In all of a lesson's packed samples.
MOST_FAULTS = 10
_PACKED = re.compile(rb"'[\w-]{200,}'")


class _File(TomlTable):
    format: str
    version: int
    title: ShortText
    summary: Annotated[str, Field(max_length=300)] = ""
    steps: list[dict[str, Any]]
    samples: Annotated[dict[str, str], Field(max_length=MAX_STEPS)] = Field({})


@cache
def shipped_files() -> dict[str, Path]:
    """By id, which is a file's name without its number."""
    return {path.stem.partition("-")[2]: path for path in sorted(SHIPPED.glob("*.toml"))}


@cache
def shipped_headings() -> dict[str, tuple[str, str, int]]:
    """The title, summary and number of steps of each."""
    files = {key: read_toml(path.read_bytes()) for key, path in shipped_files().items()}
    return {key: (it["title"], it["summary"], len(it["steps"])) for key, it in files.items()}


@cache
def shipped(key: str) -> Lesson:
    return read_lesson(shipped_files()[key].read_bytes())


def read_lesson(data: bytes) -> Lesson:
    """Raises an `InputError` with a line for each fault, which starts with its field."""
    check_size(data)
    document = read_toml(data)
    _check_format(document)
    file = validated(_File, document)
    if not 0 < len(file.steps) <= MAX_STEPS:
        raise InputError(f"steps: There are {len(file.steps)}, and a lesson has 1 to {MAX_STEPS}.")
    samples = _unpacked(file.samples)
    steps: list[Step] = []
    faults: list[str] = []
    for number, fields in enumerate(file.steps, 1):
        if faults and "scene" not in fields:  # It may go on from the step at fault.
            continue
        try:
            steps.append(read_step(fields, steps[-1].start if steps else None, samples))
        except InputError as error:
            faults += [f"steps[{number}].{line}" for line in str(error).splitlines()]
    if faults:
        raise InputError("\n".join(faults[:MOST_FAULTS]))
    return Lesson(file.title, file.summary, tuple(steps), document)


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"The lesson is over the limit of {MAX_BYTES // 2**20} MB.")
    if len(_PACKED.sub(b"", data)) > MAX_TEXT_BYTES:
        limit = MAX_TEXT_BYTES // 2**10
        raise InputError(f"The lesson is over the limit of {limit} KB, besides its packed samples.")


def check_values(count: int) -> None:
    if count > MAX_VALUES:
        raise InputError(f"A lesson's samples may hold up to {MAX_VALUES:,} values in all.")


def read_step(fields: dict[str, Any], before: Scene | None, samples: dict[str, Samples]) -> Step:
    with in_field("scene"):
        scene = _scene(fields.get("scene"), before, samples)
    step = validated(Step, fields | {"scene": scene})
    _check_references(step)
    return step


def _check_format(document: dict[str, Any]) -> None:
    if document.get("format") != FORMAT:
        raise InputError(f'This is not a lesson file. One starts with format = "{FORMAT}".')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"version: Give the number of the format, as in version = {VERSION}.")
    if version > VERSION:
        raise InputError(
            f"The lesson is in format {quoted(version)}, made by a newer playground. "
            f"This one reads up to format {VERSION}, so it needs an update."
        )


def _unpacked(packed: dict[str, str]) -> dict[str, Samples]:
    samples: dict[str, Samples] = {}
    for name, text in packed.items():
        with in_field("samples"):
            samples[name] = packing.unpack_samples(text)
            check_values(sum(map(values_in, samples.values())))
    return samples


def values_in(samples: Samples) -> int:
    """A table counts with all of its cells."""
    table = samples.table
    return samples.X.size if table is None else len(table) * len(table.names)


def _scene(link: object, before: Scene | None, samples: dict[str, Samples]) -> Scene:
    if link is None and before:
        return before
    if not isinstance(link, str):
        raise InputError("Give a link in quotes, as Share writes it.")
    return links.read_link(*links.split_url(link), samples.get).but(remember=False)


def _check_references(step: Step) -> None:
    with in_field(
        "set" if step.settings and not (step.add or step.erase or step.only) else "scene"
    ):
        start = step.start
    if start.is_comparison and (step.values or step.line or not step.model):
        raise InputError("scene: values, line and model need one model's page, not a comparison.")
    for name, measurement in step.values.items():
        with in_field(f"values.{name}"):
            check_measurement(measurement, step)
            with_settings(start, measurement.settings)
            if measurement.on == "start":
                raise InputError("Leave out on: a text is always measured on the step's start.")
    for field, text in step.texts.items():
        with in_field(field):
            check_placeholders(text, step.measurements)
    with in_field("scores"):
        check_names(list(step.scores), step.measurements)
    for number, claim in enumerate(step.claims, 1):
        with in_field(f"claims[{number}]"):
            check_names(claim.names, step.kinds)
            claim.check(step.kinds)
    if (guess := step.prediction) and guess.answer not in guess.choices:
        raise InputError(f"prediction.answer: It must be one of {', '.join(guess.choices)}.")
    if step.line:
        with in_field("line"):
            drawn_line.check_suits(start)
