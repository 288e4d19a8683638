"""A lesson that is being built from scenes on screen, and the file that it makes."""

import json
import secrets
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import BaseModel

from mlcore.errors import InputError
from mlcore.formats import links
from mlcore.formats.toml_files import MAX_LINE_DOTS, read_toml, validated
from mlcore.lessons import reading
from mlcore.lessons.lesson import Lesson
from mlcore.scene.scene import Scene

Fields = dict[str, Any]  # A step, as its file has it.
_IN_THE_LINK = ("scene", "erase", "only", "add", "set")
_ORDER = ("title", "scene", "controls", "caption")


class _WrittenStep(BaseModel, extra="allow"):
    title: str = ""
    scene: str
    controls: list[str] = []
    caption: str


class _Written(BaseModel):
    title: str
    summary: str = ""
    steps: list[_WrittenStep] = []
    samples: dict[str, str] = {}


@dataclass(frozen=True)
class Draft:
    """Every step has a link of its own, so steps can be moved. Texts may be unfinished."""

    title: str = "My lesson"
    summary: str = ""
    steps: dict[str, Fields] = field(default_factory=dict)  # In order, by ids that no file holds.
    samples: dict[str, str] = field(default_factory=dict)  # Those not in a link, by fingerprint.

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        draft = cls(lesson.title, lesson.summary)
        for step, fields in zip(lesson.steps, lesson.document["steps"], strict=True):
            rest = {name: value for name, value in fields.items() if name not in _IN_THE_LINK}
            draft = draft.with_scene(step.start, **rest)
        return draft

    @classmethod
    def read(cls, data: bytes) -> Self:
        """What `write` wrote. Raises `InputError` if a browser's copy of it is damaged."""
        reading.check_size(data)
        file = validated(_Written, read_toml(data))
        steps = {_new_id(): step.model_dump(exclude_unset=True) for step in file.steps}
        for step in steps.values():
            links.split_url(step["scene"])
        return cls(file.title, file.summary, steps, file.samples)

    @property
    def has_table(self) -> bool:
        return any(links.names_a_table(step["scene"]) for step in self.steps.values())

    def with_scene(self, scene: Scene, /, **fields: Any) -> Self:
        """With one more step. As in a scene file, its samples go with it, private or not."""
        if len(self.steps) >= reading.MAX_STEPS:
            raise InputError(f"A lesson has up to {reading.MAX_STEPS} steps. Start another.")
        link, samples = links.write_link(scene.but(hide=(), remember=False)), self.samples
        if scene.samples is not None and not links.is_whole(link):
            reading.check_values(reading.values_in(scene.samples))
            samples = samples | {scene.samples.digest: links.packed(scene.samples)}
        step = fields | {"scene": f"/{scene.page}?{link}"}
        draft = replace(self, steps=self.steps | {_new_id(): step}, samples=samples)
        reading.check_size(draft.write())
        return draft

    def with_fields(self, key: str, /, **fields: Any) -> Self:
        steps = {each: step | fields if each == key else step for each, step in self.steps.items()}
        return replace(self, steps=steps)

    def moved(self, key: str, to: int) -> Self:
        order = [each for each in self.steps if each != key]
        order.insert(to, key)
        return replace(self, steps={each: self.steps[each] for each in order if each in self.steps})

    def without(self, key: str) -> Self:
        """Samples that no other step uses go too, so that a removed table is not in the file."""
        steps = {each: step for each, step in self.steps.items() if each != key}
        used = {links.kept_digest(step["scene"]) for step in steps.values()}
        samples = {name: text for name, text in self.samples.items() if name in used}
        return replace(self, steps=steps, samples=samples)

    def write(self) -> bytes:
        head = {"format": reading.FORMAT, "version": reading.VERSION, "title": self.title}
        parts = [_lines(head | ({"summary": self.summary} if self.summary else {}))]
        for step in self.steps.values():
            ordered = {name: step[name] for name in _ORDER if name in step} | step
            if not ordered.get("title", "").strip():
                ordered.pop("title", None)
            parts.append(f"[[steps]]\n{_lines(ordered)}")
        if self.samples:
            packed = (f"{name} = '{text}'\n" for name, text in self.samples.items())
            parts.append(f"[samples]\n{''.join(packed)}")
        return "\n".join(parts).encode()


def _new_id() -> str:
    return secrets.token_hex(4)


def _lines(table: dict[str, Any]) -> str:
    return "".join(f"{name} = {_written(value)}\n" for name, value in table.items())


def _written(value: Any) -> str:
    """A value as TOML, which spells strings and truths as JSON does."""
    if isinstance(value, dict):
        pairs = (f"{_written(name)} = {_written(each)}" for name, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, float):
        return repr(value)
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
    return text.replace(".", r"\u002e") if text.count(".") > MAX_LINE_DOTS else text
