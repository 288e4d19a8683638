"""Reading and verifying exercise files, and the page that documents them."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import opening
from mlcore.workshop import rules, verify
from mlcore.workshop.exercise import Attempt, Exercise
from mlcore.workshop.folder import BUILT_IN, _served, read_exercise, read_folder
from mlcore.workshop.grading import grade
from mlcore.workshop.measures import vocabulary

DOCS = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1]


def documented(section):
    """The names in backticks in each cell of each row of a section's tables."""
    body = DOCS.split(f"## {section}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in body.splitlines() if re.match(r"\|.*`", line)]
    return [[re.findall("`(.*?)`", cell) for cell in row] for row in rows]


def verified(folder, capsys, **files):
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    return verify.main(folder), capsys.readouterr().out


def test_the_docs_list_every_measure_with_its_arguments():
    listed = {name: tuple(row[1]) for row in documented("Measures") for name in row[0]}
    measures = [vocabulary(opening(page)) for page in FAMILIES]
    assert listed == {name: it.arguments for each in measures for name, it in each.items()}


def test_the_docs_list_every_control_and_field():
    assert {name for row in documented("Controls") for name in row[1]} == {*rules.controls()}
    fields = [field.alias or name for name, field in Exercise.model_fields.items()]
    assert sorted(row[0][0] for row in documented("Fields")) == sorted(fields)


def test_the_example_in_the_docs_verifies(tmp_path, capsys):
    assert verified(tmp_path, capsys, smooth=EXAMPLE) == (0, "1 exercise read, 0 errors.\n")


def test_the_built_in_folder_verifies():
    assert verify.main(BUILT_IN) == 0


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('title = "Smooth the map"', "", "title: This field is missing"),
        ("hints =", "hnts =", "hnts: There is no such field"),
        ('track = "Warm-up"', "track = ", "This is not TOML"),
        ("data=moons", "data=mons", "start: data is “mons”"),
        ("/knn?", "/compare?", "start: An exercise starts on"),
        ("n=200", "n=5000", "start: That is 5,000 samples"),
        ('"tab-scores"]', '"data"]', "controls[2]: “data” is not one of"),
        ("is {test_accuracy}.", "is {got}.", "prompt: Nothing here is called “got”"),
        ('answer = "many"', 'answer = "all"', "prediction.answer: It must be one of one, many"),
        ("got = {", "with_fifteen = {", "questions.with_fifteen: This name is taken"),
        ('measure = "test_accuracy"', 'measure = "recall"', "values.with_fifteen: recall takes"),
        ('measure = "test_accuracy"', 'measure = "loss"', "values.with_fifteen: loss can be"),
        ("with = { k = 15 }", "with = { k = 0 }", "values.with_fifteen.with: k is “0”"),
        ("with = { k = 15 }", "with = { scene = 1 }", "values.with_fifteen.with: There is no"),
        ("with = { k = 15 }", "with = { test = 0 }", "values.with_fifteen: No samples are held"),
        ("test_accuracy >= 0.85", "test_acuracy >= 1", "Did you mean test_accuracy?"),
        ("test_accuracy >= 0.85", "prediction >= 1", "goals[1].need: prediction is of kind text"),
        (
            "got = test_accuracy within",
            "got is",
            "goals[2].need: “got is 0.005” is not a condition",
        ),
        ("{k} voters", "{voters}", "mistakes[1].say: Nothing here is called “voters”"),
        ("k = 140", "k = 2", "mistakes[1].example: It should get this mistake's message"),
        ('got = "85"', 'got = "50"', "solution: It should pass, but it is graded wrong"),
        ('got = "85"', 'gt = "85"', "solution: answers gives gt"),
        ("\nset = { k = 15 }", "\nset = { k = 15, p = 1 }", "so leave Distance as it was"),
        ("\nset = { k = 15 }", "\nerase = [200]", "solution: erase names row 200"),
    ],
)
def test_an_error_is_named_by_file_and_field(tmp_path, capsys, old, new, told):
    assert old in EXAMPLE
    status, printed = verified(tmp_path, capsys, bad=EXAMPLE.replace(old, new), good=EXAMPLE)
    assert status == 1 and told in printed
    assert all(line.startswith("bad.toml: ") for line in printed.splitlines()[:-1])


@pytest.mark.parametrize("own", ["got", "with_fifteen"])
def test_a_measure_that_came_later_does_not_break_an_exercise_with_that_name(own, tmp_path, capsys):
    renamed = re.sub(rf"\b{own}\b", "fresh_accuracy", EXAMPLE)
    assert verified(tmp_path, capsys, old=renamed)[0] == 0


def test_a_start_that_already_passes_is_an_error(tmp_path, capsys):
    easy = EXAMPLE.replace(">= 0.85", ">= 0").replace("got = test_accuracy within 0.005", "k > 0")
    assert "easy.toml: start: It already meets" in verified(tmp_path, capsys, easy=easy)[1]


def test_a_folder_without_exercises_is_an_error(tmp_path, capsys):
    assert verify.main(tmp_path / "absent") == 1
    assert "has 0 .toml files" in capsys.readouterr().out


def test_files_go_by_number_and_need_names_of_their_own(tmp_path):
    for name in ("10-last", "2-first", "3-first", "4-No Good"):
        (tmp_path / f"{name}.toml").write_text(EXAMPLE, encoding="utf-8")
    read = read_folder(tmp_path)
    assert read.order == ["first", "last"]
    assert [fault.split(":")[0] for fault in read.faults] == ["3-first.toml", "4-No Good.toml"]


def test_the_environment_names_the_folder(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text(EXAMPLE, encoding="utf-8")
    monkeypatch.setenv("PLAYGROUND_EXERCISES", str(tmp_path))
    assert _served.__wrapped__().order == ["own"]


def test_braces_reach_no_attribute():
    text = "{k.__class__} {k!r} {0} {k}"
    exercise = read_exercise(EXAMPLE.replace("k = {k} gets {test_accuracy}.", text).encode())
    assert grade(exercise, Attempt(exercise.start.but(k=2))).message == "{k.__class__} {k!r} {0} 2"


@pytest.mark.parametrize(
    "data", [b"#" * 70_000, b"a." * 30_000 + b"a = 1", b"a = " + b"[" * 30_000, b"\xff"], ids=len
)
def test_an_outsized_or_tangled_file_is_refused(data):
    with pytest.raises(InputError):
        read_exercise(data)


def test_a_mangled_exercise_gives_a_result_or_an_input_error():
    chance = random.Random(0)
    texts = [path.read_text(encoding="utf-8") for path in sorted(BUILT_IN.iterdir())]
    junk = ["0", "-1", "99", "1e308", "nan", "inf", "true", "[]", "{}", '""', '"k"', '" "', "[[1]]"]
    junk += ["2027-01-01", '"b"', "[1, 2, 3]", "0.5"]
    value = re.compile(r'(?<== )(\{[^{}]*\}|\[[^\[\]]*\]|"[^"\n]+"|[-\w.]+)|(?<=[=,\[])-?[\d.]+')
    read = 0
    for _ in range(1_500):
        text = chance.choice(texts)
        spot = chance.choice(list(value.finditer(text, chance.randrange(len(text) - 40))) or [None])
        if spot:
            text = text[: spot.start()] + chance.choice(junk) + text[spot.end() :]
        with suppress(InputError):
            assert all(": " in fault for fault in verify.faults(read_exercise(text.encode())))
            read += 1
    assert 50 < read < 1_450


def test_an_exercise_of_1_1_0_may_name_the_other_models_settings(tmp_path, capsys):
    text = EXAMPLE.replace("{ k = 15 }", "{ k = 15, l2 = 1 }")
    text = text.replace("k = {k} gets", "k = {k}, at degree {degree}, gets")
    assert verified(tmp_path, capsys, smooth=text) == (0, "1 exercise read, 0 errors.\n")


def test_an_exercise_that_only_verify_refuses_is_still_served(tmp_path, capsys):
    text = EXAMPLE.replace('["k",', '["solver", "k",').replace("{k} voters", "{K} voters")
    status, printed = verified(tmp_path, capsys, smooth=text)
    assert status == 1 and printed.endswith("1 exercise read, 2 errors.\n")
    assert (read_folder(tmp_path).order, read_folder(tmp_path).faults) == (["smooth"], [])
