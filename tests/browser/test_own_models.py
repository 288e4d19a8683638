"""The models of docs/your-models.md, served by the command as it says."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Server
from tests.families.conftest import example_in, examples, load  # noqa: F401

BROKEN = """
class Broken(NearestMean):
    def predict(self, X):
        return super().predict(X) if self.p == 1 else 1 / 0

mlcore.register("broken", "Broken", Broken, p=[2, 1])
mlcore.register("tree", "My *own* tree", NearestMean, p=[1, 2])
"""
COMMAND = [sys.executable, "-m", "classifier_playground"]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    file = tmp_path_factory.mktemp("models") / "my_models.py"
    file.write_text(example_in("your-models.md") + BROKEN, encoding="utf-8")
    server = Server(env={"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": str(ROOT)})
    server.command = [*COMMAND, "--port", str(server.port), "--models", str(file)]
    with server:
        yield server


@pytest.mark.usefixtures("examples")
def test_a_registered_model_is_drawn_on_tuned_linked_and_compared(visit, own):
    visitor = visit("/extra?n=50", at=own)
    before = visitor.plot("gd.layout.images[0].source")
    visitor.pick("entropy").slide("n_estimators", "ArrowLeft")
    assert (
        vars(visitor.scene().spec).items() >= {"n_estimators": 19, "criterion": "entropy"}.items()
    )
    assert visitor.plot("gd.layout.images[0].source") != before
    visitor.press("Add").click(3, 3).sees("51 samples")
    visitor.tab("Scores").sees("test accuracy")
    scene = visitor.scene()
    assert visitor.reload().scene() == scene

    visitor.go("Nearest mean")
    visitor.tab("Tune").sees("is best in cross-validation")
    visitor.sees("51 samples")
    visitor.press("Compare").sees("Model 4: Nearest mean, p = 2")
    visitor.press("Model 4: Nearest mean, p = 2")
    visitor.choose("Model", "Extra trees").sees("Model 4: Extra trees")


def test_a_registered_model_replaces_ours_of_the_same_name(visit, own):
    visitor = visit("/", at=own)
    card = visitor.page.locator(".st-key-start-card-tree")
    expect(card).to_contain_text("My *own* tree")
    expect(card.locator("img")).to_have_count(0)
    expect(visitor.page.get_by_text("Decision tree", exact=True)).to_have_count(0)
    visitor.sees("Extra trees")
    card.click()
    visitor.sees("More models: My *own* tree")
    visitor.sees("Predicted: ")
    visitor.open("/compare?models=tree:p:1,knn").sees("Model 1: My *own* tree, p = 1")


def test_a_model_that_raises_shows_its_error_and_spares_the_rest(visit, own):
    visitor = visit("/broken", at=own)
    visitor.sees("Broken.predict raised ZeroDivisionError in my_models.py")
    visitor.page.get_by_role("slider").last.press("ArrowLeft")
    visitor.sees("Predicted: ")
    visitor.open("/compare?models=broken,knn,mean").sees("Broken.predict raised")
    visitor.sees("In cross-validation")


@pytest.mark.slow
@pytest.mark.parametrize("command", [COMMAND, [sys.executable, "-m", "streamlit", "run", "app.py"]])
def test_a_faulty_file_stops_the_start_with_its_name(command, tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text("import mlcore\nmlcore.registre()\n")
    monkeypatch.setenv("PLAYGROUND_MODELS", str(tmp_path / "faulty.py"))
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=90)
    assert run.returncode and "faulty.py, line 2" in run.stderr
    assert "Traceback" not in run.stderr and "Playground is at" not in run.stdout
