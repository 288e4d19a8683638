"""Runs each notebook in a real kernel, as it is handed out and with its own solutions."""

import json
import os
import re
import subprocess
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import mlcore
from tests.browser.driver import free_port

ROOT = Path(__file__).parents[1]
CHATTY = """
from collections import Counter as Tally

DOTS = 20_000

class KNN:
    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def predict(self, queries):
        print(Tally(self.y), "." * DOTS)
        return np.array([classify(self.X, self.y, query, self.k) for query in queries])
"""
VISIT = """
from types import SimpleNamespace
from tests.wire import Wire

async with Wire(SimpleNamespace(url=address[1].rstrip("/"))) as wire:
    await wire.go("mine", "k=5&noise=0.3")
print("The plot's star says", wire.part("canvas")["figure"]["data"][-1]["text"][0])
"""


def read(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def solved(notebook):
    pairs = zip(tagged(notebook, "blank"), tagged(notebook, "solution"), strict=True)
    for blank, solution in pairs:
        blank.source = re.search(r"```python\n(.*)```", solution.source, re.DOTALL)[1]
    return notebook


def run(notebook, folder):
    """What each check showed, and all that was printed. An exception in any cell is raised."""
    NotebookClient(notebook, timeout=120).execute(
        cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    checks = [cell.outputs[-1].data["text/html"] for cell in tagged(notebook, "check")]
    assert len(checks) == len(tagged(notebook, "blank")) >= 6
    return checks, "".join(output.get("text", "") for output in outputs)


@pytest.mark.slow
def test_solved_knn_notebook_gets_the_lectures_score_and_ends_in_the_app(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", str(free_port()))
    notebook = solved(read("knn"))
    tagged(notebook, "blank")[-1].source += CHATTY  # It prints, and has an import of its own.
    notebook.cells.append(nbformat.v4.new_code_cell(VISIT))
    checks, printed = run(notebook, tmp_path)
    ours = mlcore.open_scene("/knn?data=moons&noise=0.3&k=5")
    assert f"Test accuracy: {ours.model.score(ours.X_test, ours.y_test):.1%}" in printed
    assert re.search(r"running at http://127.0.0.1:\d+/mine", printed)
    assert f"The plot's star says {ours.model.predict([[0.5, 0.5]])[0]}" in printed
    assert all("✓ Right." in check for check in checks)
    assert "k =   1: 42 of 45" in printed and "k =   3: 42 of 45" in printed


def test_solved_newton_notebook_converges_then_overshoots(tmp_path):
    checks, printed = run(solved(read("newton")), tmp_path)
    assert all("✓ Right." in check for check in checks)
    assert "step 1: w = (-1.000000, 2.000000)" in printed
    assert "step 2: w = (-1.096339, 2.192678)" in printed
    assert re.search(r"step 2: .* error \de\+\d\d", printed)
    assert "converged [-1.098612  2.197225]" in printed


@pytest.mark.parametrize("name", ["knn", "newton"])
def test_unsolved_notebook_runs_to_its_end_and_says_what_is_left_to_do(name, tmp_path):
    notebook = read(name)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    checks, printed = run(notebook, tmp_path)
    assert all("Nothing to check yet." in check for check in checks)
    assert "Finish step" in printed


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """The kernel “new”, in an environment that borrows our libraries but has no mlcore."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    start = [str(Path(paths["scripts"], "python")), "-m", "ipykernel", "-f", "{connection_file}"]
    kernel = tmp_path / "kernels" / "new"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": start, "display_name": "new"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return folder


@pytest.mark.parametrize(("name", "source"), [("knn", "clone"), ("newton", "ZIP file")])
def test_the_first_cell_installs_mlcore(name, source, environment, tmp_path):
    notebook, folder = read(name), ROOT / "notebooks"
    install, first_use = [cell for cell in notebook.cells if cell.cell_type == "code"][:2]
    if source == "ZIP file":
        if not (ROOT / ".git").exists():
            pytest.skip("This copy of the project is not a git repository")
        subprocess.run(["git", "archive", "-o", tmp_path / "a b.zip", "HEAD"], cwd=ROOT, check=True)
        install.source, folder = install.source.replace('".."', '"a b.zip"'), tmp_path
    where = nbformat.v4.new_code_cell("import mlcore; print(mlcore.__file__)")
    notebook.cells = [install, first_use, where]
    NotebookClient(notebook, kernel_name="new", timeout=300).execute(cwd=folder)
    assert where.outputs[0].text.startswith(str(environment))


def test_the_manuals_example_prints_what_the_manual_shows(capsys):
    manual = (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", manual, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == shown
