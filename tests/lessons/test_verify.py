import shutil

import pytest

from classifier_playground.command import main
from mlcore.lessons.reading import SHIPPED
from mlcore.workshop.folder import BUILT_IN, read_folder
from tests.lessons.test_reading import HEAD, STEP


@pytest.mark.parametrize(
    ("step", "says"),
    [
        (STEP + 'claims = ["k = 4"]', "steps[1].claims[1]: It does not hold: k is 3."),
        (STEP + 'controls = ["depth"]', "steps[1].controls[1]: depth is never on screen"),
        (STEP.replace("Look.", "{test_accuracy}"), "steps[1].caption: No samples are held out"),
        (STEP.replace("Look.", "{K}"), "steps[1].caption: “{K}” is not filled in"),
        (STEP.replace("/knn", "/logistic?data=drawn"), "steps[1].scene: "),
        (STEP.replace("caption", "captoin"), "steps[1].captoin: There is no such field"),
    ],
)
def test_an_error_has_its_file_and_field(tmp_path, capsys, step, says):
    (tmp_path / "mine.toml").write_text(HEAD + step, encoding="utf-8")
    assert main(["verify", str(tmp_path / "mine.toml")]) == 1
    assert f"mine.toml: {says}" in capsys.readouterr().out


def test_a_folder_may_hold_both_exercises_and_lessons(tmp_path, capsys):
    shutil.copy(BUILT_IN / "01-classify.toml", tmp_path)
    shutil.copy(SHIPPED / "0-tour.toml", tmp_path)
    assert main(["verify", str(tmp_path)]) == 0
    assert capsys.readouterr().out == "1 exercise read, 0 errors.\n1 lesson read, 0 errors.\n"
    assert (list(read_folder(tmp_path)), read_folder(tmp_path).faults) == (["classify"], [])


def test_every_claim_of_the_shipped_lessons_holds(capsys):
    assert main(["verify", str(SHIPPED)]) == 0
    assert capsys.readouterr().out == "9 lessons read, 0 errors.\n"
