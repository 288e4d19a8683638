import re
import warnings
from html import unescape

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from mlcore.analysis import scorecard
from mlcore.analysis.export import Export
from mlcore.analysis.measures import Subject
from mlcore.analysis.rows import confident_mistakes
from mlcore.errors import InputError
from mlcore.families.svm import limits, sentences, why
from mlcore.families.svm.measures import MEASURES
from mlcore.families.svm.pulls import explanation
from mlcore.figures.blocks import Diagram
from mlcore.figures.playground import plot_of
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.analysis.test_export import page_shows, printed
from tests.families.test_contract import drawn_page
from tests.scene.scenes_to_score import drawn, from_frame, scene_of, with_a_text_feature
from tests.terms import unmarked


def table(rows=300, spread=6, **settings):
    random = np.random.default_rng(0)
    size, town = random.normal(50, 10, rows), random.choice(["Ayr", "Bath", "Cork"], rows)
    y = np.where(size + 8 * (town == "Ayr") + random.normal(0, spread, rows) > 55, "yes", "no")
    frame = pd.DataFrame({"size": size.round(2), "town": town, "y": y})
    frame.loc[:: rows // 10, "size"] = np.nan
    return scene_of("svm", "upload", from_frame(frame), **settings)


def tab(scene, fitted=None):
    """The Why tab's HTML, with its remarks."""
    remarks, *rest = why.blocks(scene, fitted or fit(scene))
    parts = [each.svg if isinstance(each, Diagram) else each for each in rest]
    return unmarked(" ".join([*(each.text for each in remarks), *parts]))


def pulls_table(html):
    """Each line's samples, and the text of its cells."""
    body = re.search(r"svm-pulls.*?<tbody>(.*?)</tbody>", html)[1]
    return [
        (
            [int(row) for row in re.findall(r"\d+", head.partition("data-rows")[2])],
            [unescape(re.sub("<[^>]*>", "", cell)) for cell in re.findall("<td>(.*?)</td>", cells)],
        )
        for head, cells in re.findall("<tr([^>]*)>(.*?)</tr>", body)
    ]


def read(text):
    return float(text.replace("−", "-"))


def measured(scene, name, *arguments):
    return MEASURES[name].read(Subject(scene), *arguments)


def traces(scene):
    return {each.get("uid"): each for each in plot_of(scene, fit(scene)).figure["data"]}


SCENES = [
    read_url("/svm?data=moons&n=60&noise=0.3"),
    read_url("/svm?data=blobs&classes=4&n=60&noise=0.5"),
    read_url("/svm?data=wine"),
    with_a_text_feature("svm"),
    table(80),
]


@settings(max_examples=60)
@given(
    scene=st.sampled_from(SCENES),
    kernel=st.sampled_from(["linear", "poly", "rbf"]),
    c=st.sampled_from([0.01, 1, 30]),
    gamma=st.sampled_from([0, 0.1, 1]),
    degree=st.integers(2, 3),
    focus=st.none() | st.integers(0, 7),
    row=st.integers(0, 59),
)
def test_the_numbers_on_screen_add_up_to_scikit_learns(scene, kernel, c, gamma, degree, focus, row):
    query = tuple(sources.row_values(scene, row))
    scene = scene.but(kernel=kernel, c=c, gamma=gamma, degree=degree, focus=focus, query=query)
    fitted = fit(scene)
    X, y = fitted.inputs(fitted.samples.X), fitted.samples.y
    point, found = fitted.inputs(np.array([query])), explanation(scene, fitted)
    whole = SVC(kernel=kernel, C=c, gamma=gamma or "scale", degree=degree, coef0=1)
    whole.fit(X[fitted.train], y[fitted.train])
    assert fitted.slots[found.winner] == whole.predict(point)[0]
    assert found.votes[found.winner] == found.votes.max()
    assert found.votes.sum() == len(found.votes) * (len(found.votes) - 1) / 2

    # The pair on show is an SVC of its two classes alone.
    own = fitted.train[np.isin(y[fitted.train], found.support.slots)]
    used = gamma or 1 / (X.shape[1] * X[fitted.train].var())
    alone = SVC(**whole.get_params() | {"gamma": used}).fit(X[own], y[own])
    score = alone.decision_function(point)[0]
    assert sorted(found.support.rows) == sorted(own[alone.support_])
    assert found.pulls.sum() + found.support.pair.intercept == pytest.approx(score, abs=1e-8)

    *lines, (_, total) = pulls_table(tab(scene, fitted))
    assert read(total[3]) == pytest.approx(score, abs=0.00051)
    assert sum(read(cells[3]) for _, cells in lines) == pytest.approx(score, abs=0.0046)
    assert sorted(row for rows, _ in lines for row in rows) == sorted(found.support.rows)
    for rows, (name, lies, factors, pull, _) in lines:
        if factors:
            weight, likeness = map(read, factors.split(" × "))
            assert name.endswith(f"row {fitted.samples.row_numbers[rows[0]]}")
            assert weight * likeness == pytest.approx(read(pull), rel=0.002, abs=0.001)
            lead = np.sign(weight) * alone.decision_function(X[rows])[0]
            ends = {"wrong side": (-np.inf, 0), "inside the margin": (0, 1)}
            low, high = (0.99, 1.01) if lies == "on the margin" else ends[lies]
            assert low <= lead <= high


def test_two_points_give_the_margin_of_the_textbook():
    # They are 4 apart, so w = (0.5, 0), each α is |w|² / 2, and the boundary is x = 3.
    scene = drawn("svm", [[1, 0], [5, 0]], [0, 1], kernel="linear", query=(4, 7))
    assert measured(scene, "margin_width") == pytest.approx(4)
    assert measured(scene, "score") == pytest.approx(0.5)
    assert [measured(scene, "pull", row) for row in (0, 1)] == pytest.approx([-4 / 8, 20 / 8])
    assert measured(scene, "support_vectors") == measured(scene, "on_margin") == 2
    assert measured(scene.but(c=0.01), "on_margin") == 0
    for standardise in (False, True):
        assert "score = 0.5·x + 0·y − 1.5" in tab(scene.but(standardise=standardise))
    with pytest.raises(InputError, match="linear"):
        measured(scene.but(kernel="rbf"), "margin_width")


def test_a_score_of_exactly_0_goes_to_the_second_class():
    scene = drawn("svm", [[-1, 0], [1, 0]], [0, 1], kernel="linear", query=(0, 0))
    fitted = fit(scene)
    assert explanation(scene, fitted).winner == fitted.estimator.predict([[0, 0]])[0] == 1
    assert pulls_table(tab(scene))[-1][1][1:4] == ["so ■b", "", "+0.000"]


@pytest.mark.parametrize("link", ["data=moons", "data=moons&kernel=poly", "data=cancer&log=0,1"])
def test_the_lines_lie_where_the_score_is_0_and_plus_or_minus_1(link):
    scene = read_url(f"/svm?{link}")
    fitted, drawn_now = fit(scene), traces(scene)
    for uid, level in (("boundary", 0), ("margin-first", -1), ("margin-second", 1)):
        points = np.array([drawn_now[uid]["x"], drawn_now[uid]["y"]], dtype=float).T
        rows = sources.from_plane(scene, points[~np.isnan(points[:, 0])])
        if len(rows) or "cancer" not in link:
            scores = fitted.estimator.decision_function(fitted.inputs(rows))
            assert scores == pytest.approx(level, abs=0.01)
    assert drawn_now["boundary"]["x"]


def test_bold_rings_are_on_the_margin_and_faint_ones_short_of_it():
    scene = read_url("/svm?data=moons&noise=0.3&c=1")
    fitted, drawn_now = fit(scene), traces(scene)
    bold, faint = (np.array([drawn_now[uid][a] for a in "xy"]).T for uid in ("on-margin", "inside"))
    assert sorted(np.vstack([bold, faint]).tolist()) == sorted(
        fitted.estimator.support_vectors_.tolist()
    )
    assert np.abs(fitted.estimator.decision_function(bold)) == pytest.approx(1, abs=0.002)
    assert len(faint) == (np.abs(fitted.estimator.dual_coef_) == 1).sum()


def test_a_tied_vote_goes_to_the_first_class_whatever_the_scores():
    scene = read_url("/svm?data=spirals&classes=4&n=80&noise=0.3&c=10")
    fitted = fit(scene)
    points = np.random.default_rng(0).uniform(-3, 3, (2000, 2))
    by_scores = SVC(C=10, break_ties=True).fit(
        fitted.samples.X[fitted.train], fitted.samples.y[fitted.train]
    )
    query = points[by_scores.predict(points) != fitted.estimator.predict(points)][0]
    scene = scene.but(query=tuple(query))
    found = explanation(scene, fitted)
    assert found.tied[0] == fitted.estimator.predict([query])[0]
    assert found.support.slots == tuple(found.tied[:2]) and measured(scene, "vote_tie")
    assert "comes first in the list of classes" in tab(scene, fitted)
    assert "tied at" in plot_of(scene, fitted).headline


def test_the_pair_on_show_is_the_winners_closest_unless_one_is_chosen():
    scene = read_url("/svm?data=penguins")
    fitted = fit(scene)
    assert "for classes Adelie and Chinstrap" in plot_of(scene, fitted).says
    assert "for classes Chinstrap and Gentoo" in plot_of(scene.but(focus=2), fitted).says
    assert "for classes Adelie and Chinstrap" in plot_of(scene.but(focus=3), fitted).says


def test_a_category_and_a_number_are_not_called_a_slice():
    assert "only two" not in tab(table(60)) and "only two" in tab(read_url("/svm?data=wine"))


def test_many_rows_get_libsvms_answers_and_its_roc_curve():
    scene = read_url("/svm?data=moons&n=3000&noise=0.4&test=0.7&c=1")
    fitted = fit(scene)
    X, y = fitted.samples.X[fitted.test], fitted.samples.y[fitted.test]
    area = roc_auc_score(y, fitted.estimator.decision_function(X))
    assert scorecard.curves(fitted).roc.area == pytest.approx(area, abs=1e-12)
    X[:5] *= 1e200
    assert (fitted.predict(X) == fitted.estimator.predict(X)).all()


def test_the_surest_mistakes_are_those_with_the_largest_scores():
    fitted = fit(table())
    X = fitted.inputs(fitted.samples.X[confident_mistakes(fitted).rows])
    sizes = np.abs(fitted.estimator.decision_function(X))
    assert len(sizes) > 5 and (np.diff(sizes) <= 1e-9).all()


@pytest.mark.parametrize("name", ["why", "scores", "tune", "predict", "code"])
def test_no_tab_calls_the_score_a_probability(name):
    app, text = drawn_page(table(60, tab=name))
    text += " ".join(each.value for each in app.code)
    assert not re.search("(?i)proba|chance of", text.replace("is not a probability", ""))


def test_only_the_settings_with_an_effect_can_be_tuned():
    app, _ = drawn_page(read_url("/svm?data=moons&n=30&tab=tune"))
    offered = [each.options for each in app.get("button_group") if each.label == "Setting to tune"]
    assert offered == [["Cost, C", "Gamma, γ"]]


@pytest.mark.parametrize("test", [0.3, 0])
def test_a_large_table_is_fitted_on_a_stated_sample_that_the_script_repeats(test, tmp_path):
    scene = table(7200, spread=0, test=test, kernel="linear")
    fitted = fit(scene)
    said = f"a sample of 5,000 of the {len(fitted.train):,} training rows"
    assert fitted.estimator.shape_fit_[0] == scene.spec.rows_used(fitted) == 5000
    assert said in plot_of(scene, fitted).says and said in tab(scene, fitted)
    assert said in scene.spec.caveat(fitted) and said in Export(scene, fitted, "sklearn").notes[0]
    rows = explanation(scene, fitted).support.rows
    assert (fitted.inputs(fitted.samples.X[rows]) == fitted.estimator.support_vectors_).all()
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_the_sample_keeps_the_classes_in_proportion_and_loses_none():
    y = np.repeat([0, 1, 2], [9000, 999, 1])
    assert np.bincount(y[limits.sample(y, 100)]).tolist() == pytest.approx([90, 10, 1], abs=1)
    assert set(y[limits.sample(y, 100)]) == {0, 1, 2}
    assert limits.most_rows(100) == 5000 and limits.most_rows(2500) == 1000


def test_a_solver_that_stops_early_says_so_and_the_script_stops_there_too(tmp_path):
    scene = read_url("/svm?data=cancer&standardise=0&kernel=linear&c=1000")
    with warnings.catch_warnings(action="error"):
        fitted = fit(scene)
    assert fitted.estimator.fit_status_ == 1 and "stopped early" in plot_of(scene, fitted).says
    assert "Lower C, or turn on Standardise." in tab(scene, fitted)
    with warnings.catch_warnings(action="ignore"):
        assert printed(scene, "sklearn", tmp_path) == page_shows(scene)
    calm = scene.but(standardise=True, c=1)
    assert not measured(calm, "stopped_early")
    assert 'SVC(kernel="linear", C=1.0)' in Export(calm, fit(calm), "sklearn").text()


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("gamma", [0, 1000])
def test_extreme_values_get_an_answer_or_the_way_out(kernel, gamma):
    X = np.random.default_rng(0).normal(size=(12, 2))
    for values in (X * 1e300, X * 1e20, X * 1e6, X + 1e12, X * 1e-160, X * 1e-300, X * 0):
        for query in (values[0], (1e300, -1e300)):
            scene = drawn("svm", values, [0, 1] * 6, kernel=kernel, gamma=gamma, query=tuple(query))
            try:
                fitted = fit(scene)
            except InputError as error:
                assert "Turn on Standardise" in str(error)
                fitted = fit(scene := scene.but(standardise=True, gamma=0))
            found = explanation(scene, fitted)
            said = tab(scene, fitted) + sentences.headline(fitted, found)
            assert not re.search(r"\b(nan|inf)\b", said)
            assert found.winner == fitted.predict(np.array([query]))[0]


@pytest.mark.parametrize("link", ["penguins", "penguins&standardise=0", "cancer&features=3,4,23"])
def test_the_linear_equation_as_written_gives_the_score(link):
    scene = read_url(f"/svm?kernel=linear&data={link}")
    fitted = fit(scene)
    equation = re.findall(r"score = ([^<]*)", tab(scene, fitted))[-1]
    terms = equation.replace(" − ", " + −").split(" + ")
    values = [*sources.query_of(scene)[fitted.columns], 1]
    total = sum(read(term.split("·")[0]) * value for term, value in zip(terms, values, strict=True))
    assert total == pytest.approx(explanation(scene, fitted).score, abs=0.003)


def test_the_intercept_is_said_to_decide_only_where_it_does():
    # The two close samples need huge weights, so they pull hard from afar.
    X, y = [[0, 0], [0.01, 0], [-9, 0], [-9, 9]], [0, 1, 0, 0]
    scene = drawn("svm", X, y, c=100_000, gamma=1, query=(2.65, 0))
    found = explanation(scene, fit(scene))
    assert found.kernels.max() < 0.001 and abs(found.pulls.sum()) > 0.4
    assert "almost only the intercept" not in tab(scene)
    assert "almost only the intercept" in tab(scene.but(query=(9, 0)))


def test_a_query_on_a_sample_of_the_margin_is_said_to_be_on_it():
    scene = read_url("/svm?data=moons&c=10")
    fitted = fit(scene)
    support = explanation(scene, fitted).support
    assert support.on_margin.sum() > 3
    for row in support.rows[support.on_margin]:
        assert "on the margin" in plot_of(scene.but(query=fitted.samples.X[row]), fitted).headline


def test_a_refusal_does_not_ask_for_standardise_when_it_is_on():
    scene = read_url("/svm?data=wine&kernel=poly&degree=8&gamma=1000")
    with pytest.raises(InputError, match=r"kernel\. Lower the degree or γ\.$"):
        fit(scene.but(standardise=True))
    with pytest.raises(InputError, match="Turn on Standardise, or lower the degree"):
        fit(scene.but(standardise=False))
