"""The numbers on screen agree with each other, and can be checked by hand."""

import base64
import html
import io
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from PIL import Image
from scipy.special import softmax

from mlcore.analysis.export import Export
from mlcore.analysis.tuning import Sweep
from mlcore.families import FAMILIES
from mlcore.families.knn import NearestNeighbours, why
from mlcore.families.knn.working import Working
from mlcore.families.logistic import fit_tab, step_tab
from mlcore.families.logistic.frames import frames
from mlcore.figures import style
from mlcore.formats.links import read_url
from mlcore.scene.fitted import fit
from pages.runtime.workspace import Workspace
from pages.tabs import predictions, run_commands, tuning
from pages.widgets import compare_controls
from tests.pages.test_score_tabs import FIT, STEP, WEIGHTS, WHY, opened, shown
from tests.pages.test_score_tabs import html as markup


def numbers(text):
    return [float(each.replace("−", "-").replace("–", "nan")) for each in text.split("|")]


def step_tables(scene):
    """The Step tab's two tables, each as [iteration, row, column]."""
    page = markup(opened(Workspace("workspace", scene), STEP))
    return [
        np.array(
            [
                list(map(numbers, re.findall('data-frames="(.*?)"', row)))
                for row in re.findall("<tr.*?</tr>", body)
            ]
        ).transpose(2, 0, 1)
        for body in re.findall("<tbody>(.*?)</tbody>", page)
    ]


@pytest.mark.parametrize(
    "link", ["noise=0", "noise=0&seed=2", "noise=0&seed=3&n=1000", "noise=0&l2=0.01", "degree=2"]
)
def test_every_newton_step_can_be_solved_from_the_digits_shown(link):
    vectors, hessians = step_tables(read_url(f"/logistic?{link}"))
    assert len(vectors) > 5
    for (w, g, step, following), H in zip(vectors.mT[:-1], hessians, strict=False):
        assert np.linalg.solve(H, g) == pytest.approx(step, abs=1e-4 * abs(step).max() + 1e-13)
        assert w - step == pytest.approx(following, abs=2e-5 * abs(following).max())


def test_a_slow_fit_shows_its_own_step_first_and_then_holds_them_all(monkeypatch):
    scene, counts, write = read_url("/logistic?iteration=2"), [], step_tab._step
    quick = shown(scene, STEP)
    monkeypatch.setattr(step_tab, "QUICK", 0)
    monkeypatch.setattr(
        step_tab, "_step", lambda *args: counts.append(len(args[1])) or write(*args)
    )
    assert shown(scene, STEP) == quick
    assert counts == [1, len(fit(scene).model.steps_)]


@pytest.mark.parametrize("classes", [2, 3])
def test_with_l2_the_formulas_shown_give_the_numbers_shown(classes):
    scene = read_url(f"/logistic?data=blobs&classes={classes}&l2=0.3&test=0&iteration=1")
    said = shown(scene, STEP)
    assert "w ← w − (ΦᵀRΦ + nλD)⁻¹(Φᵀ(z − t) + nλDw)" in said
    assert "rate · (Φᵀ(z − t) + nλDw) / n" in shown(scene.but(solver="gradient"), STEP)
    assert ("by 2/3 in a class" in said) == (classes == 3)

    vectors, hessians = step_tables(scene)
    samples, (w, g, *_) = fit(scene).samples, vectors[1].T
    design, t = sm.add_constant(samples.X), np.eye(classes)[samples.y, 1:]
    z = softmax(design @ np.vstack([np.zeros(3), w.reshape(-1, 3)]).T, axis=1)[:, 1:]
    penalty = 200 * 0.3 * np.kron(1 if classes == 2 else np.eye(2) - 1 / 3, np.diag([0, 1, 1]))
    H = sum(
        np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(z, design, strict=True)
    )
    assert g == pytest.approx(((z - t).T @ design).ravel() + penalty @ w, abs=1e-3)
    assert hessians[1] == pytest.approx(H + penalty, abs=1e-2)


@pytest.mark.parametrize(
    ("page", "tab"),
    [("knn", WHY), ("knn", predictions), ("knn", tuning), ("logistic", FIT)],
)
def test_a_threshold_is_named_where_it_acts_and_one_click_ends_it(page, tab):
    scene = read_url(f"/{page}?data=moons&threshold=0.2")
    assert re.search("Threshold: b is predicted when its .* is above 20%", shown(scene, tab))
    assert "Threshold" not in shown(scene.but(threshold=0.5), tab)
    assert "Threshold" not in shown(scene.but(data="blobs", classes=3), tab)
    workspace = Workspace("workspace", scene)
    next(each for each in opened(workspace, tab).button if each.label == "Use 50%").click().run()
    assert workspace.scene.spec.threshold == 0.5


def test_equation_log_and_shading_agree_at_a_threshold():
    scene = read_url("/logistic?noise=0.2&test=0&threshold=0.2")
    fitted = fit(scene)
    c, a, b = sm.Logit(fitted.samples.y, sm.add_constant(fitted.samples.X)).fit(disp=0).params
    said = shown(scene, FIT).replace("−", "-").replace("- ", "-")
    for at, odds in ((50, 1), (20, 0.25)):
        equation = re.search(rf"At {at}% (\S+)·x \+? ?(\S+)·y \+? ?(\S+) = (\S+)", said)
        expected = np.array([a, b, c, np.log(odds)]) / np.hypot(a, b)
        assert list(map(float, equation.groups())) == pytest.approx(expected, abs=6e-4)
    assert "The plot draws it at 20%" in said and "fresh points, at a threshold of 20%" in said
    assert "ln(0.2 / 0.8) = -1.386" in said
    usual = fit_tab.live_texts(scene, fit(scene.but(threshold=0.5)))[-1]["equation"]
    assert fit_tab.live_texts(scene, fitted)[-1]["equation"] == usual

    png = base64.b64decode(frames(scene, fitted)[-1]["image"]["source"].split(",")[1])
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGBA"))[::-1, :, :3]
    x, y = np.meshgrid(*[np.linspace(-3.6, 3.6, len(pixels))] * 2)
    second = (pixels == list(bytes.fromhex(style.colour(1)[1:]))).all(axis=2)
    assert np.array_equal(second, a * x + b * y + c > np.log(0.25))


@pytest.mark.parametrize(
    "link",
    [
        "solver=plain&start=random&data=wine&standardise=0",
        "solver=gradient&rate=100&data=cancer&standardise=0",
        "solver=gradient&rate=100&noise=0.3",  # These classes overlap.
    ],
)
def test_a_diverged_fit_leads_with_that_on_fit_and_weights(link):
    scene = read_url(f"/logistic?{link}")
    steps = fit(scene).model.steps_
    assert steps[-1].loss > steps[0].loss
    for tab in (FIT, WEIGHTS):
        page = markup(opened(Workspace("workspace", scene), tab))
        assert re.search("note warning.*?>(.*?)<", page)[1].startswith("Diverged after")
        assert "The classes are separated" not in page


def test_weights_name_their_rows_and_offer_all():
    workspace = Workspace("workspace", read_url("/logistic?noise=0.2"))
    app = opened(workspace, WEIGHTS)
    assert "only the training rows: 140 of 200 (70%)" in markup(app)
    said = markup(app.button[0].click().run())
    samples = workspace.fitted().samples
    oracle = sm.Logit(samples.y, sm.add_constant(samples.X)).fit(disp=0)
    rows = re.findall("</span></td><td>(.*?)</td>", said)
    assert "use all 200 rows" in said
    assert numbers("|".join(rows)) == pytest.approx(oracle.params, rel=5e-3)


def test_a_base_with_an_exponent_or_a_sign_is_bracketed():
    written = why.worked(Working(["2e−4", "0.5", "1e8", "−3"], [], "8e−4", "0.0283"), 0, 2)
    assert html.unescape(re.sub("<sup>(.*?)</sup>", r"^\1", str(written))) == (
        "<br>row 0: ((2e−4)^2 + 0.5^2 + (1e8)^2 + (−3)^2)^1/2 = (8e−4)^1/2 = <b>0.0283</b>"
    )


def test_tuning_names_every_value_that_ties():
    shares = np.array([0.9, 0.9, 0.8, 0.9])
    found = Sweep(NearestNeighbours, "k", (1, 2, 3, 4), shares, shares, shares, 10, {})
    assert tuning._verdict(found, 1, True).endswith("with k = 4 and k = 2.")


@pytest.mark.parametrize(
    ("page", "name", "start"), [("knn", "k", "k = 2"), ("logistic", "degree", "Degree = 2")]
)
def test_tuning_starts_its_sentence_with_a_capital_unless_that_is_a_symbol(page, name, start):
    shares = np.array([0.8, 0.9])
    found = Sweep(FAMILIES[page], name, (1, 2), shares, shares, shares, 10, {})
    assert tuning._verdict(found, 1, True).startswith(f"{start} is best")


def test_input_for_a_removed_model_touches_no_other():
    workspace = Workspace("workspace", read_url("/compare?models=knn:k:1,knn:k:1,knn:k:3,knn:k:4"))
    controls = compare_controls._Shown(workspace, 0, workspace.scene.models)
    controls.remove()
    controls.remove()
    controls.change(k=9)
    assert [model.k for model in workspace.scene.models] == [1, 3, 4]


@pytest.mark.parametrize(
    ("ip", "url", "told"),
    [
        (None, "http://localhost:8501/knn", True),
        (None, "https://example.org/knn", False),  # through a proxy on the same computer
        ("192.168.1.7", "http://localhost:8501/knn", False),
    ],
)
def test_only_a_local_visitor_sees_the_servers_python(ip, url, told, monkeypatch):
    monkeypatch.setattr(run_commands.st, "context", SimpleNamespace(ip_address=ip, url=url))
    for library in ("mlcore", "sklearn"):
        assert (sys.executable in " ".join(run_commands.commands([library]))) == told


def test_the_command_shown_runs_the_script_from_another_folder(tmp_path):
    scene = read_url("/knn")
    script = Export(scene, fit(scene), "sklearn").text()
    (tmp_path / run_commands.SCRIPT_FILE).write_text(script, encoding="utf-8")
    (command,) = run_commands.own_commands(["sklearn"])
    run = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True)
    assert run.stdout.startswith(b"Query: b")


def test_mlcore_is_installed_first_if_other_folders_lack_it(tmp_path):
    probe = subprocess.run([sys.executable, "-Ic", "import mlcore"], cwd=tmp_path, check=False)
    assert ("pip install" in run_commands.own_commands(["mlcore"])[0]) == bool(probe.returncode)
