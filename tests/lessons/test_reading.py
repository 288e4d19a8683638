import random
import re
from pathlib import Path

import pytest

from mlcore.errors import InputError
from mlcore.lessons import reading, verify
from mlcore.lessons.reading import read_lesson
from mlcore.scene import sources
from tests.scene.tables import passengers, table_scene

GOLDEN = (Path(__file__).parent / "golden" / "v1-lesson.toml").read_bytes()
HEAD = 'format = "classifier-playground-lesson"\nversion = 1\ntitle = "Mine"\n'
STEP = '[[steps]]\nscene = "/knn"\ncaption = "Look."\n'


def test_a_file_in_format_1_keeps_its_meaning():
    lesson = read_lesson(GOLDEN)
    guess, line, iris, compared, table = lesson.steps
    assert (lesson.title, lesson.summary) == ("Every field", "A lesson in format 1.")
    assert guess.filled["caption"] == "One says a, three say b, and {x} is text."
    assert guess.filled["prediction.outcome"] == "It is a."
    assert guess.scores_on(guess.start) == [("6", "samples")]
    assert [guess.start.shows(part) for part in ("k", "p", "add")] == [True, False, False]
    assert (line.start.spec.k, line.start.samples) == (3, guess.start.samples)
    assert (line.model, line.line, line.start.shows("k")) == (False, "draw", False)
    assert iris.filled["caption"] == "100 flowers."
    assert iris.start.samples.classes == ("virginica", "versicolor")
    assert [spec.name for spec in compared.start.models] == ["knn", "tree"]
    assert table.start.samples == table_scene(passengers()).samples
    assert list(verify.faults(lesson)) == []


def test_a_file_as_windows_saves_it_opens():
    lesson = read_lesson(b"\xef\xbb\xbf" + GOLDEN.replace(b"\n", b"\r\n"))
    assert len(lesson.steps) == 5


def test_only_keeps_each_sample_with_its_class():
    samples = read_lesson(GOLDEN).steps[2].start.samples
    assert samples.X[samples.labels == "virginica"].mean(axis=0)[2] == pytest.approx(5.552)


def test_a_value_is_not_read_as_markdown():
    step = 'scene = "/knn?data=drawn&k=1"\nadd = [[1, 1, "> *x*"]]\ncaption = "{prediction}"'
    [read] = read_lesson(f"{HEAD}[[steps]]\n{step}".encode()).steps
    assert read.filled["caption"] == r"\> \*x\*"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "This is not a lesson file"),
        ('{"format": "classifier-playground-scene"}', "This is not TOML"),
        (HEAD.replace("= 1", "= 2") + STEP, "format “2”, made by a newer playground"),
        (HEAD.replace("= 1", '= "1"') + STEP, "version: Give the number"),
        (HEAD, "steps: This field is missing"),
        (HEAD + "steps = []", "steps: There are 0"),
        (HEAD + STEP * 51, "steps: There are 51, and a lesson has 1 to 50"),
        (HEAD + "#" * 2**20, "over the limit of 512 KB"),
        (HEAD + f"a = '{'a' * 2**23}'", "over the limit of 8 MB"),
        (HEAD + '[[steps]]\ncaption = "x"', "steps[1].scene: Give a link"),
        (HEAD + STEP + '[[steps]]\nscene = "/knn"', "steps[2].caption: This field is missing"),
        (HEAD + STEP + "colour = 1", "steps[1].colour: There is no such field"),
        (HEAD + STEP.replace("/knn", "/knn?k=0"), "steps[1].scene: k is “0”"),
        (HEAD + STEP.replace("/knn", "/iris"), "does not lead to a model's page"),
        (HEAD + STEP.replace("/knn", "/knn?data=upload&kept=abc"), "not in the link"),
        (HEAD + STEP + 'controls = ["kk"]', "steps[1].controls[1]: “kk” is not one of"),
        (HEAD + STEP + "set = { k = -1 }", "steps[1].set: k is “-1”"),
        (HEAD + STEP + "erase = [6]", "erase names row 6, but the last is 5"),
        (HEAD + STEP + 'only = ["z"]', "only names “z”, but the classes are a, b"),
        (HEAD + STEP.replace("Look.", "{sampels}"), "Did you mean samples?"),
        (HEAD + STEP + 'scores.nope = "x"', "steps[1].scores: Nothing here is called “nope”"),
        (HEAD + STEP + 'claims = ["prediction > 1"]', "steps[1].claims[1]: prediction is of kind"),
        (HEAD + STEP + 'values.x = { measure = "k", on = "start" }', "values.x: Leave out on"),
        (HEAD + STEP.replace("/knn", "/knn?data=iris") + 'line = "draw"', "parts two classes"),
        (HEAD + STEP.replace("/knn", "/compare") + 'line = "draw"', "not a comparison"),
        (HEAD + STEP + "[samples]\nabc = 'xyz'", "samples: "),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_named_with_its_field(text, says):
    with pytest.raises(InputError, match=re.escape(says)):
        read_lesson(text.encode())


def test_too_many_packed_values_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_VALUES", 100)
    with pytest.raises(InputError, match="up to 100 values"):
        read_lesson(GOLDEN)


def test_a_link_cannot_ask_the_readers_browser_to_keep_a_table():
    text = GOLDEN.replace(b"&kept=", b"&remember=1&kept=")
    assert not read_lesson(text).steps[-1].start.remember


def test_a_damaged_file_opens_or_gets_a_message():
    odd = [
        "0",
        "-1",
        "1e400",
        "nan",
        "true",
        '""',
        '"{"',
        "[]",
        "[[]]",
        "{}",
        "1979-05-27",
        '"/net"',
    ]
    odd += ["{ k = [] }", '{ data = "drawn" }', '{ "" = 1 }', "[1, 2, 3]", '["a"]', "9" * 30]
    chance, lines, outcomes = random.Random(1), GOLDEN.decode().splitlines(), set()
    for _ in range(500):
        changed = list(lines)
        for at in chance.sample(range(len(lines)), chance.randint(1, 2)):
            name = changed[at].partition("=")[0]
            cut = chance.randrange(len(changed[at]) + 1)
            choices = ["", f"{name}= {chance.choice(odd)}", chance.choice(lines)]
            changed[at] = chance.choice([*choices, changed[at][:cut] + changed[at][cut + 1 :]])
        try:
            lesson = read_lesson("\n".join(changed).encode())
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("faulty" if [*verify.faults(lesson)] else "sound")
            assert all(sources.samples_of(step.start) is not None for step in lesson.steps)
    assert outcomes == {"refused", "faulty", "sound"}
