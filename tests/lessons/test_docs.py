import re

from mlcore.lessons import verify
from mlcore.lessons.lesson import Step
from mlcore.lessons.reading import read_lesson, shipped_files
from tests.test_docs import text

MANUAL = text("docs/lessons.md")


def test_the_example_is_a_sound_lesson():
    lesson = read_lesson(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1].encode())
    assert len(lesson.steps) == 2 and list(verify.faults(lesson)) == []


def test_every_field_and_lesson_is_listed():
    fields = {field.alias or name for name, field in Step.model_fields.items()}
    assert set(re.findall(r"^\| `(\w+)` \|", MANUAL, re.M)) == fields
    assert ["tour", *re.findall(r"lesson=([\w-]+)", MANUAL)] == list(shipped_files())
