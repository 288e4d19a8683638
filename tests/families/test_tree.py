"""The tree's explanation, against scikit-learn's own answers and the text on the page."""

import html
import math
import operator
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from mlcore.analysis.measures import Subject
from mlcore.errors import InputError
from mlcore.families.tree import Tree, model, why
from mlcore.families.tree.cuts import candidates
from mlcore.families.tree.layout import places
from mlcore.families.tree.nodes import nodes_of, rows_in, star_path
from mlcore.families.tree.questions import Questions
from mlcore.families.tree.regions import SIZE, regions_of
from mlcore.figures.blocks import Chart, Diagram
from mlcore.formats.links import read_url
from mlcore.models.decision_map import pixel_centres
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.analysis.test_export import page_shows, printed
from tests.scene.scenes_to_score import drawn
from tests.scene.tables import passengers, table_scene

VOYAGE = table_scene(passengers(), "tree")
SCENES = {
    "two classes": read_url("/tree?data=moons&noise=0.35&n=120&depth=6"),
    "threshold": read_url("/tree?data=moons&noise=0.4&n=120&depth=4&leaf=5&threshold=0.25"),
    "pruned": read_url("/tree?data=blobs&classes=5&noise=0.4&criterion=entropy&depth=9&alpha=0.03"),
    "slice": read_url("/tree?data=wine&depth=5"),
    "levels and log": VOYAGE.but(depth=6, axes=(4, 3), log=(3,)),
    "jitter": VOYAGE.but(depth=5, leaf=3, criterion="entropy", axes=(0, 1), standardise=False),
    "one feature": table_scene(passengers()[["age", "survived"]], "tree"),
}
RELATIONS = {"≤": operator.le, "<": operator.lt}


@pytest.fixture(params=SCENES)
def case(request):
    return SCENES[request.param], fit(SCENES[request.param])


def tab(scene, fitted=None):
    """The tab's text, its diagram's markup and its charts."""
    blocks = list(why.blocks(scene, fitted or fit(scene)))
    text = " ".join(block for block in blocks if isinstance(block, str))
    text = re.sub("<[^>]*>", "", re.sub("<i .*?</i>", "", text))
    (diagram,) = (block.svg for block in blocks if isinstance(block, Diagram))
    return html.unescape(text), diagram, [each for each in blocks if isinstance(each, Chart)]


def read(text):
    return float(text.replace("−", "-"))


def holds(question, value):
    if question.relation == "is":
        return value == question.value
    return RELATIONS[question.relation](read(value), read(question.value))


def training(fitted):
    return fitted.inputs(fitted.samples.X[fitted.train]), fitted.samples.y[fitted.train]


def engine_path(fitted, X):
    """[row, node]: does the row pass through the node?"""
    return fitted.estimator.decision_path(fitted.inputs(X)).toarray().astype(bool)


def test_the_best_candidate_is_the_cut_that_the_engine_made(case):
    _, fitted = case
    nodes, tree = nodes_of(fitted), fitted.estimator.tree_
    for node in np.flatnonzero(tree.children_left >= 0):
        family = [node, tree.children_left[node], tree.children_right[node]]
        whole, left, right = (tree.n_node_samples * tree.impurity)[family]
        gain = (whole - left - right) / tree.n_node_samples[node]
        found = {each.feature: each for each in candidates(fitted, node)}
        assert max(each.gains.max() for each in found.values()) == pytest.approx(gain)
        assert found[tree.feature[node]].gains.max() == pytest.approx(gain)
        assert nodes.gain(node) == pytest.approx(gain)


def test_every_candidate_has_the_gain_of_a_tree_that_can_only_cut_there():
    fitted = fit(SCENES["pruned"])
    rows = rows_in(fitted, 1)
    X, y = fitted.samples.X[rows], fitted.samples.y[rows]
    for cuts in candidates(fitted, 1):
        assert len(cuts.places) == len(set(X[:, cuts.feature])) - 1
        for place, gain in zip(cuts.places[::7], cuts.gains[::7], strict=True):
            stump = clone(fitted.estimator).set_params(ccp_alpha=0)
            tree = stump.fit(X[:, [cuts.feature]] > place, y).tree_
            assert gain == pytest.approx(tree.compute_feature_importances(normalize=False)[0])


@pytest.mark.parametrize("weighting", ["none", "balanced"])
def test_the_written_sums_add_up_and_the_chart_marks_the_gain(case, weighting):
    scene = case[0].but(weighting=weighting)
    fitted = fit(scene)
    nodes = nodes_of(fitted)
    for node in range(0, len(nodes.size), 3):
        text, _, charts = tab(scene.but(focus=node), fitted)
        sums = re.findall(r"(?:here|if yes|if no|Gain) ([−\d][^A-Z=]*) = ([\d.e−]+)", text)
        assert len(sums) == (4 if nodes.children(node) else 1)
        for terms, result in sums:
            code = terms.replace("−", "-").replace("×", "*").replace("²", "**2")
            value = eval(code.replace(" log₂", " * log2"), {"log2": math.log2})
            assert value == pytest.approx(read(result), abs=1.6e-4)
        assert read(sums[0][1]) == pytest.approx(fitted.estimator.tree_.impurity[node], abs=6e-5)
        if nodes.children(node):
            traces = charts[0].figure["data"]
            (mark,) = (trace for trace in traces if trace.get("uid") == "made")
            assert mark["y"][1] == pytest.approx(read(sums[-1][1]), abs=6e-5)
            assert mark["y"][1] == pytest.approx(max(max(trace["y"]) for trace in traces))


def test_each_stage_counts_the_samples_in_the_leaf_of_the_query(case):
    scene, fitted = case
    nodes, X, y = nodes_of(fitted), fitted.samples.X, fitted.samples.y[fitted.train]
    reached = engine_path(fitted, X[fitted.train])
    for row in range(0, len(X), 41):
        asked = scene.but(query=tuple(sources.row_values(scene, row)))
        query, stages = sources.query_of(asked)[None], scene.spec.stages(asked, fitted)
        passed = np.flatnonzero(engine_path(fitted, query)[0])
        for stage, answer in zip(stages.numbers, stages.answers(), strict=True):
            there = y[reached[:, next(at for at in passed if nodes.split[at] > stage)]]
            name, count, total = re.search(r" = (.*) \((\d+) of (\d+)", answer["headline"]).groups()
            slot = fitted.samples.classes.index(name)
            assert (int(count), int(total)) == ((there == slot).sum(), len(there))
        assert slot == fitted.predict(query)[0]
        assert int(count) / int(total) == pytest.approx(fitted.probabilities(query)[0, slot])
        text = tab(asked, fitted)[0]
        assert f"{total} training sample" in text
        assert re.search(f"(predicts|first class,) {name}\\.", text)


def test_the_map_equals_predict_at_every_pixel(case):
    scene, fitted = case
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, SIZE), pixel_centres(y0, y1, SIZE))
    rows = sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()]))
    regions, nodes = regions_of(scene, fitted), nodes_of(fitted)
    assert (fitted.slots[regions.classes(nodes.splits)].ravel() == fitted.predict(rows)).all()
    leaves = fitted.estimator.apply(fitted.inputs(rows)).reshape(SIZE, SIZE)
    for leaf in np.unique(leaves):
        shaded = np.zeros((SIZE, SIZE), bool)
        for left, right, bottom, top in regions.region(leaf):
            shaded[bottom:top, left:right] = True
        assert (shaded == (leaves == leaf)).all()
    across, up = np.zeros((2, SIZE + 1, SIZE + 1), bool)
    for _, (left, right, bottom, top) in regions.cuts:
        across[bottom:top, left] |= left == right
        up[bottom, left:right] |= bottom == top
    assert (across[:-1, 1:-1] == (leaves[:, 1:] != leaves[:, :-1])).all()
    assert (up[1:-1, :-1] == (leaves[1:] != leaves[:-1])).all()


def test_each_stage_is_the_tree_that_scikit_learn_grows_best_first():
    scene = read_url("/tree?data=spirals&classes=3&n=600&noise=0.3&depth=4&leaf=15")
    fitted, (x0, x1, y0, y1) = fit(scene), sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, SIZE)[::8], pixel_centres(y0, y1, SIZE)[::8])
    regions, stages = regions_of(scene, fitted), scene.spec.stages(scene, fitted)
    assert len(np.unique(regions.classes(0))) == 1 and stages.last > 8
    for stage, frame in zip(stages.numbers[1:], stages.frames()[1:], strict=True):
        # With max_leaf_nodes, the same depth limit and the same samples give the same cuts.
        best_first = clone(fitted.estimator).set_params(max_leaf_nodes=stage + 1)
        predicted = best_first.fit(*training(fitted)).predict(np.c_[x.ravel(), y.ravel()])
        assert (regions.classes(stage)[::8, ::8].ravel() == predicted).all()
        assert frame["lines"]["splits"]["x"].count(None) == stage


def test_each_question_as_written_sorts_the_training_samples_as_the_engine_does(case):
    scene, fitted = case
    nodes, questions = nodes_of(fitted), Questions(scene, fitted)
    X = sources.filled(scene, fitted.samples.X[fitted.train])
    reached = engine_path(fitted, X)
    for node in filter(nodes.children, range(len(nodes.size))):
        question = questions.at(node)
        column = fitted.samples.names.index(question.name)
        values = map(fitted.samples.columns[column].written, X[reached[:, node], column])
        assert [holds(question, value) for value in values] == [
            *reached[reached[:, node], question.yes]
        ]


@pytest.mark.parametrize("standardise", [False, True])
def test_a_question_reads_true_of_a_query_that_is_on_its_cut(standardise):
    scene = read_url("/tree?data=penguins&depth=8").but(standardise=standardise)
    fitted = fit(scene)
    nodes, relations = nodes_of(fitted), set()
    for node in filter(nodes.children, range(len(nodes.size))):
        query = fitted.samples.X[rows_in(fitted, node)[0]].copy()
        cut = round(sum(Questions(scene, fitted).gap(node)) / 2, 6)
        for shift in (0, 1e-12, -1e-9, 1e-9, -3e-8, 3e-8, -1e-7, 1e-7, 2e-6, -1e-4, 1e-4):
            query[nodes.feature[node]] = value = cut * (1 + shift)
            questions = Questions(scene.but(query=tuple(query)), fitted)
            question = questions.at(node)
            said_yes = engine_path(fitted, query[None])[0, question.yes]
            assert holds(question, f"{value:g}") == said_yes
            assert holds(question, questions.star_value(node)) == said_yes
            assert read(question.value) == pytest.approx(cut, rel=5e-3)
            relations.add(question.relation)
    assert relations == {"≤", "<"}


def test_a_table_is_explained_in_its_own_words_and_they_stay_text():
    town = np.repeat(["<b>Ayr</b>", "Bath", "Cork", "Deal"], [10, 10, 25, 25])
    frame = pd.DataFrame({"<i>town": town, "age": np.arange(70) % 7})
    frame["survived"] = np.where(np.isin(town, ["<b>Ayr</b>", "Bath"]), "<u>", "no")
    scene = table_scene(frame, "tree").but(query=(3, 2))
    text, diagram, _ = tab(scene)
    assert "its <i>town is not <b>Ayr</b> and not Bath." in text
    assert "is &lt;b&gt;Ayr&lt;/b&gt;?" in diagram and not re.search("<u>|<i>town|<b>Ayr", diagram)
    for sex, level in enumerate(["female", "male"]):
        assert f"its sex is {level}" in tab(VOYAGE.but(query=(2, sex, 30, 10, 0)))[0]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"depth": 1}, "The depth limit is 1. One more split could gain 0.5."),
        ({"leaf": 2}, "No split leaves 2 or more samples on each side."),
        ({"alpha": 0.13}, "per leaf. Its first split gained 0.5 here, which for the whole tree is"),
        ({"iteration": 1}, "This node is split at step 2."),
    ],
)
def test_a_leaf_says_why_it_is_not_split(settings, reason):
    # The root parts off six of class b. Splitting the other two gains 0.5 × 2/8 = 0.125.
    X = [[0, 0], [0, 1], *[[1, 0], [1, 1]] * 3]
    scene = drawn("tree", X, [0, 1, 2, 2, 2, 2, 2, 2], focus=1, **settings)
    assert reason in tab(scene)[0]
    assert "Only one class is left" in tab(scene.but(focus=len(nodes_of(fit(scene)).size) - 1))[0]


def test_a_tree_of_thousands_of_nodes_is_folded_into_rows_that_do_not_overlap():
    scene = read_url("/tree?data=spirals&n=5000&noise=0.5&classes=3&depth=30")
    fitted = fit(scene)
    nodes, path = nodes_of(fitted), star_path(scene, fitted)
    assert len(nodes.size) > 2000
    for chosen in range(5, len(nodes.size), 97):
        shown = places(nodes, {*path, *nodes.path_to(chosen)}, nodes.children, 1)
        assert {*path, chosen, *nodes.children(chosen)} <= shown.keys()
        assert all(at.width / (1 + at.is_open) > 0.099 for at in shown.values())
        assert all(abs(at.x - 0.5) + at.width / 2 < 0.5001 for at in shown.values())
        for first, second in pairwise(shown.values()):
            apart = second.x - first.x > (first.width + second.width) / 2 - 1e-9
            assert apart or first.row < second.row
    assert len(tab(scene.but(focus=900), fitted)[1]) < 100_000
    assert tab(scene.but(focus=999_999), fitted)[:2] == tab(scene, fitted)[:2]


def test_the_script_grows_the_same_deep_tree_from_a_table(tmp_path):
    scene = VOYAGE.but(depth=12, criterion="entropy", alpha=0.002)
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_the_measures_of_a_tree_worked_by_hand():
    scene = drawn("tree", [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]], [0, 0, 1, 1, 0], query=(2, 0))
    found = {name: measure.read(Subject(scene)) for name, measure in Tree.measures.items()}
    assert found == {
        "splits": 2,
        "leaves": 3,
        "grown_depth": 2,
        "questions": 2,
        "leaf_samples": 2,
        "root_impurity": pytest.approx(12 / 25),
        "root_gain": pytest.approx(12 / 25 - 3 / 5 * 4 / 9),
        "root_feature": "x",
    }


def test_a_fit_that_would_take_too_long_is_refused_with_a_depth_that_would_not(monkeypatch):
    monkeypatch.setattr(model, "MOST_SECONDS", 0.01)
    X, y = np.random.default_rng(0).normal(size=(2000, 10)), np.arange(2000) % 2
    with pytest.raises(InputError, match=r"2,000 rows of 10 inputs\. Lower the depth to 4,"):
        Tree(depth=5).fit(X, y, 0)
    assert Tree(depth=4).fit(X, y, 0).estimator.get_depth() == 4
    assert Tree(depth=5).fit(1.0 * (X > 0), y, 0).estimator.get_depth() == 5


def test_only_a_tree_that_really_is_too_large_to_prune_is_refused(monkeypatch):
    monkeypatch.setattr(model, "MOST_PRUNED", 100)
    X, spec = np.random.default_rng(0).normal(size=(500, 2)), Tree(depth=30, alpha=0.01)
    with pytest.raises(InputError, match=r"limit for pruning is 100\. Lower the depth"):
        spec.fit(X, np.arange(500) % 2, 0)
    assert spec.fit(X, 1 * (X[:, 0] > 0), 0).estimator.get_n_leaves() == 2


@pytest.mark.filterwarnings("error")
def test_values_that_float32_cannot_hold_get_advice_and_a_far_query_an_answer():
    X, y = np.array([[1.0, 0], [2, 0], [3, 0], [4, 0]]), [0, 0, 1, 1]
    with pytest.raises(InputError, match="Turn on Standardise"):
        fit(drawn("tree", X * 1e200, y))
    for close in (X * 1e-12, X + 1e12):
        assert "too close together" in tab(drawn("tree", close, y))[0]
    for values in (X * 1e200, X * 1e-12, X + 1e12):
        scene = drawn("tree", values, y, standardise=True, query=tuple(values[1]))
        assert "predicts a" in tab(scene)[0]
        assert "too close" not in tab(scene)[0]
        assert holds(Questions(scene, fit(scene)).at(0), repr(float(values[1, 0])))
    far = drawn("tree", X, y, query=(1e300, -1e300))
    assert fit(far).predict(sources.query_of(far)[None]) == [1] and "predicts b" in tab(far)[0]


def test_a_pruned_cut_is_shown_on_the_scale_of_alpha():
    text = tab(read_url("/tree?data=moons&noise=0.3&alpha=0.03&depth=8&focus=2"))[0]
    found = re.search(r"whole tree is (\d+)/(\d+) × (\S+) = ([\d.]+)\.", text)
    here, total, gain, worth = map(float, found.groups())
    assert worth == pytest.approx(here / total * gain, abs=1e-4) and worth <= 0.03 < gain


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_cut_that_gains_nothing_gains_exactly_0(criterion):
    X = [[x, 0] for x in range(7) for _ in range(5)]
    fitted = fit(drawn("tree", X, [0, 0, 1, 1, 2] * 7, criterion=criterion))
    assert [cuts.gains.tolist() for cuts in candidates(fitted, 0)] == [[0] * 6]


def test_the_two_levels_of_a_category_give_one_cut_and_no_tie():
    frame = pd.DataFrame({"sex": ["f", "m"] * 30, "town": [*"abc"] * 20})
    frame["survived"] = np.where(frame["sex"] == "f", "yes", "no")
    text = tab(table_scene(frame, "tree").but(test=0))[0]
    assert "Of 4 possible splits" in text and "as much" not in text
