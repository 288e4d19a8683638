"""Exported scripts are run, and what they print is compared with what the page shows."""

import contextlib
import io
import math
import subprocess
import sys
import warnings

import numpy as np
import pytest

from mlcore.analysis import scorecard, scoring
from mlcore.analysis.export import Export
from mlcore.data.samples import Column, Samples
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import DEGENERATE, drawn, scene_of, under, with_a_text_feature

AWKWARD = ("NA", "01", "1", "=1+1", 'a"b\'c"""', "two\nlines\r", "{x} %s \\", "猫🐈\u2028", "'+1,2")


def awkward(rows, page):
    random = np.random.RandomState(0)
    y = np.arange(rows) % len(AWKWARD)
    X = random.standard_normal((rows, len(AWKWARD))) + np.eye(len(AWKWARD))[y]
    samples = Samples(X, y, AWKWARD, tuple(map(Column, AWKWARD)), '"""\nraise SystemExit')
    return scene_of(page, "upload", samples, **({"k": 1} if page == "knn" else {"l2": 0.1}))


def edited(page, **settings):
    """A class is gone, leaving a gap in the slots, and the test rows are pinned."""
    moons = sources.samples_of(scene_of(page, "moons"))
    samples = Samples(moons.X[:60], 2 * moons.y[:60], ("z", "", "a", "unused"))
    return scene_of(page, "moons", samples, held=range(0, 60, 3), **settings)


AGREEING = {
    "example": scene_of("knn", "example", p=3, k=1, query=(1, 2.5)),
    "generated": scene_of("knn", "moons", k=7),
    "p below 1": scene_of("knn", "circles", p=0.5, weights="distance", standardise=True),
    "p infinite": scene_of("knn", "xor", p=math.inf, k=1),
    "vote threshold": scene_of("knn", "line", k=10, threshold=0.3, noise=0.2),
    "vote threshold on folds": scene_of("knn", "line", k=9, threshold=0.7, noise=0.2, test=0),
    "edited": edited("knn", weights="distance", threshold=0.8),
    "one-hot": with_a_text_feature("knn"),
    "reference level": with_a_text_feature("logistic"),
    "chosen features": scene_of("knn", "cancer", features=(3, 7, 20), p=1),
    "awkward inline": awkward(45, "knn"),
    "awkward in a file": awkward(180, "logistic"),
    "line": scene_of("logistic", "line"),
    "folds": scene_of("logistic", "line", test=0, l2=0.3, standardise=True),
    "edited threshold": edited("logistic", threshold=0.2),
    "degree": scene_of("logistic", "moons", noise=0.4, degree=3),
    "degree and L2": scene_of("logistic", "spirals", degree=5, l2=0.001, standardise=True),
    "plain": scene_of("logistic", "line", solver="plain", start="random"),
    "by hand": scene_of("logistic", "line", solver="hand", w0=0.5, w2=-2, standardise=True),
    "softmax": scene_of("logistic", "iris", features=(1,), standardise=False),
    "softmax with L2": scene_of("logistic", "penguins", l2=0.05),
}
TIED = {
    "vote": scene_of("knn", "moons", k=2, noise=0.4),
    "last place": drawn("knn", [[1, 0], [-1, 0], [9, 9]], [1, 0, 0], k=1, query=(0, 0)),
    "to 12 digits": drawn("knn", [[0.4, 0], [0.2, 0]], [1, 0], k=1, query=(0.3, 0)),
}
DIFFERING = {
    "outside the range of a float": drawn("knn", [[9e4, 9e4], [3e4, 4e4]], [0, 1], k=1, p=100),
    "are separated:": scene_of("logistic", "iris"),
    "In a fold: The classes are separated": drawn(
        "logistic", [[x, x * x] for x in range(6)], [0, 0, 1, 0, 1, 1]
    ),
    "stopped short": scene_of("logistic", "line", solver="gradient", rate=0.01, start="random"),
    "collinear": drawn("logistic", [[x, 2 * x] for x in range(20)], [0, 1] * 10),
    "large, small or close": drawn("knn", [[1e300, 0], [-1e300, 1], [0, 2]], [0, 1, 1], k=1),
}


def page_shows(scene):
    fitted, query = fit(scene), sources.query_of(scene)[None]
    names = fitted.samples.classes
    lines = [f"Query: {names[fitted.predict(query)[0]]}"]
    if fitted.spec.gives_shares:
        shares = fitted.probabilities(query)[0]
        lines += [f"  {names[slot]}: {shares[slot]:.1%}" for slot in fitted.slots]
    if not len(fitted.test):
        if len(fitted.train) > 1:
            lines.append(f"Cross-validated accuracy: {scoring.fold_accuracies(scene).mean():.1%}")
            balanced = scoring.cross_validated(scene).balanced_accuracy
            lines.append(f"Balanced accuracy: {balanced:.1%}")
        return "\n".join(lines) + "\n"
    card, slots = scorecard.scorecard(fitted), np.unique(fitted.samples.y)
    s = card.scores
    lines += [
        "Test accuracy: {}/{} = {:.1%}".format(*card.counts, s.accuracy),
        "95% interval: {:.1%} to {:.1%}".format(*s.interval),
        f"Always guessing the commonest: {s.baseline:.1%}",
        f"Confusion matrix (a row for each true class):\n{s.confusion[np.ix_(slots, slots)]}",
        *(
            f"{names[c]}: precision {s.precision[c]:.1%}, recall {s.recall[c]:.1%}, "
            f"F1 {s.f1[c]:.1%}"
            for c in slots
        ),
        f"Balanced accuracy: {s.balanced_accuracy:.1%}",
    ]
    if scorecard.has_curves(fitted):
        curves = scorecard.curves(fitted)
        lines.append(f"ROC area: {curves.roc.area:.3f}")
        lines.append(f"Average precision: {curves.precision_recall.area:.3f}")
    return "\n".join(lines) + "\n"


def notes_on(scene):
    return Export(scene, fit(scene), "sklearn").notes


def saved(scene, library, folder):
    export = Export(scene, fit(scene), library)
    for each in export.downloads:
        (folder / each.name).write_bytes(each.content())
    return export.text()


def printed(scene, library, folder):
    script, output = saved(scene, library, folder), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(output), warnings.catch_warnings():
        warnings.simplefilter("ignore" if library == "sklearn" else "error")
        exec(script, {})
    return output.getvalue()


@pytest.mark.parametrize("library", ["mlcore", "sklearn"])
@pytest.mark.parametrize("name", AGREEING)
def test_script_prints_what_the_page_shows(name, library, tmp_path):
    assert printed(AGREEING[name], library, tmp_path) == page_shows(AGREEING[name])


@pytest.mark.parametrize("name", AGREEING)
def test_no_difference_is_claimed_where_there_is_none(name):
    assert notes_on(AGREEING[name]) == []


@pytest.mark.parametrize("cause", DIFFERING)
def test_a_difference_from_scikit_learn_is_named_and_mlcore_has_none(cause, tmp_path):
    scene = DIFFERING[cause]
    comments = saved(scene, "sklearn", tmp_path).split("import ")[0].replace("\n#", "")
    assert cause in comments
    assert printed(scene, "mlcore", tmp_path) == page_shows(scene)


@pytest.mark.parametrize("name", TIED)
def test_the_default_script_settles_ties_as_the_page_does(name, tmp_path):
    assert printed(TIED[name], "sklearn", tmp_path) == page_shows(TIED[name])
    assert notes_on(TIED[name]) == []


def test_without_ties_the_script_uses_scikit_learns_own_classifier(tmp_path):
    script = saved(AGREEING["generated"], "sklearn", tmp_path)
    assert "model = KNeighborsClassifier(" in script
    assert "class NearestNeighbours" not in script


@pytest.mark.parametrize("seed", range(60))
def test_the_default_script_agrees_on_a_grid_full_of_ties(seed, tmp_path):
    random = np.random.RandomState(seed)
    scene = drawn(
        "knn",
        random.randint(0, random.choice([4, 12]), (50, 2)) / 10,
        random.randint(0, random.choice([2, 3]), 50),
        k=int(random.randint(1, 9)),
        p=random.choice([0.5, 1, 2, 3, math.inf]),
        weights=str(random.choice(["uniform", "distance"])),
        standardise=bool(random.randint(2)),
        threshold=random.choice([0.5, 0.5, 0.25]),
        test=random.choice([0, 0.4]),
        query=(0.15, 0.2),
    )
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_the_default_script_scores_the_red_wines_as_the_page_does(outside_cases, tmp_path):
    table = np.loadtxt(outside_cases / "tables/winequality-red.csv", delimiter=";", skiprows=1)
    grades, y = np.unique(table[:, -1], return_inverse=True)
    columns = tuple(Column(f"measure {number}") for number in range(11))
    samples = Samples(table[:, :-1], y, tuple(f"{grade:g}" for grade in grades), columns)
    scene = scene_of("knn", "upload", samples, k=2)
    output = printed(scene, "sklearn", tmp_path)
    assert "Test accuracy: 303/480" in output
    assert output == page_shows(scene)


@pytest.mark.parametrize("name", DEGENERATE)
@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_any_scene_that_has_a_model_has_a_script(name, page, tmp_path):
    scene = under(DEGENERATE[name], page, threshold=0.3)
    if page == "logistic":
        lone = name in ("one sample", "one class")
        scene = under(scene, "knn", weights="distance") if lone else scene.but(start="random")
    assert printed(scene, "mlcore", tmp_path) == page_shows(scene)
    assert notes_on(scene) or printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_the_scikit_learn_script_runs_on_its_own_from_saved_files(tmp_path):
    scene = AGREEING["awkward in a file"]
    script = saved(scene, "sklearn", tmp_path)
    (tmp_path / "playground.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-I", "-X", "utf8", "playground.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert "mlcore" not in script
    assert (run.stdout.decode(), run.stderr) == (page_shows(scene), b"")
