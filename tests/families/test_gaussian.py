"""The Gaussian family, against scikit-learn's plain classes, scipy's densities and ISLR."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2, multivariate_normal, norm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import mlcore
from mlcore.analysis.measures import Subject, measures_of
from mlcore.errors import InputError
from mlcore.families.gaussian import Gaussian, fit_notes, why
from mlcore.families.gaussian.densities import working
from mlcore.families.switching import opening
from mlcore.figures import maps
from mlcore.figures.blocks import Chart
from mlcore.figures.markup import Html
from mlcore.formats.links import read_url
from mlcore.models.decision_map import pixel_centres
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.analysis.test_export import page_shows, printed
from tests.scene.scenes_to_score import DEGENERATE, drawn, from_frame, scene_of, under
from tests.terms import unmarked

METHODS = ["nb", "lda", "qda"]
each_method = pytest.mark.parametrize("method", METHODS)
pytestmark = pytest.mark.filterwarnings("error")


def table(frame, **settings):
    return scene_of("gaussian", "upload", from_frame(frame), **{"jitter": False} | settings)


def mixed(seed=0, classes=2, rows=90):
    """Two numbers, a category, and a level that only the first class has."""
    random, y = np.random.RandomState(seed), np.arange(rows) % classes
    size = np.exp(random.normal(y / 2, 0.3 + y / 9))
    town = np.where(
        np.arange(rows) % (9 * classes) == 0, "Ely", random.choice(["Ayr", "Bath"], rows)
    )
    age = 40 + 9 * random.normal(size=rows) + 4 * size
    return pd.DataFrame({"size": size, "age": age, "town": town, "y": [f"c{k}" for k in y]})


def html_of(scene):
    return unmarked(" ".join(b for b in why.blocks(scene, fit(scene)) if isinstance(b, Html)))


def rows_of(html, says):
    body = re.search(f'aria-label="{says}.*?<tbody>(.*?)</tbody>', html)[1]
    rows = (re.findall("<td>(.*?)</td>", row) for row in body.split("</tr>")[:-1])
    return [[re.sub("<[^>]*>", "", cell) for cell in row] for row in rows]


def ln(text):
    return float(Decimal(text.replace("−", "-")).ln())


def textbook(scene):
    """Each class's scipy distribution, from the training rows, with the divisor the page names."""
    fitted = fit(scene)
    X, y = fitted.samples.X[fitted.train][:, fitted.columns], fitted.samples.y[fitted.train]
    classes, ddof = [X[y == slot] for slot in fitted.slots], int("minus 1" in html_of(scene))
    pooled = sum(len(rows) * np.cov(rows.T, ddof=0) for rows in classes) / (len(X) - len(classes))
    covariance = {
        "nb": lambda rows: np.diag(rows.var(axis=0)),
        "lda": lambda rows: pooled,
        "qda": lambda rows: np.cov(rows.T, ddof=ddof),
    }[scene.spec.method]
    return [multivariate_normal(rows.mean(axis=0), covariance(rows)) for rows in classes]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    method=st.sampled_from(METHODS),
    priors=st.sampled_from(["data", "equal", "hand"]),
    prior=st.floats(0.01, 0.99),
    classes=st.integers(2, 5),
    features=st.sampled_from([(0,), (0, 1), (2,), (0, 1, 2)]),
    far=st.sampled_from([1, 1, 30, 1000]),
    threshold=st.sampled_from([0.5, 0.2]),
    standardise=st.booleans(),
    seed=st.integers(0, 99),
)
def test_the_numbers_on_the_page_multiply_out_to_the_engines_probabilities(
    classes, far, seed, **chosen
):
    random = np.random.RandomState(seed)
    query = (far * random.uniform(0.5, 3), random.uniform(30, 60), random.randint(3))
    scene = table(mixed(seed, classes), query=query, **chosen)
    fitted, html = fit(scene), html_of(scene)
    model = fitted.estimator
    expected = model.engine_.predict_proba(model.scaled(fitted.inputs(np.array([query]))))[0]
    found = working(fitted, np.array(query))
    assert found.probabilities == pytest.approx(expected, abs=1e-7)
    assert np.exp(found.log_products - found.log_total) == pytest.approx(expected, abs=1e-6)

    *rows, total = rows_of(html, "Bayes")
    for (_, prior, density, product, shown), share in zip(rows, expected, strict=True):
        assert ln(prior) + ln(density) == pytest.approx(ln(product), abs=0.016, rel=0)
        assert np.exp(ln(product) - ln(total[3])) == pytest.approx(share, abs=0.011)
        assert float(re.sub("[^0-9.]", "", shown)) == pytest.approx(100 * share, abs=0.101)
    if chosen["method"] == "nb":
        *factors, densities = (row[1:] for row in rows_of(html, "Each density"))
        assert densities == [row[2] for row in rows]
        sums = np.vectorize(ln)(factors).sum(axis=0)
        assert sums == pytest.approx(list(map(ln, densities)), abs=0.021, rel=0)


@each_method
@pytest.mark.parametrize("priors", ["data", "hand"])
def test_densities_are_the_textbooks_in_the_users_units(method, priors):
    scene = read_url(f"/gaussian?data=iris&method={method}&priors={priors}&prior=0.9")
    query = sources.query_of(scene)
    expected = [each.logpdf(query) for each in textbook(scene)]
    assert working(fit(scene), query).log_densities == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "plain"),
    [("nb", GaussianNB(var_smoothing=0)), ("qda", QuadraticDiscriminantAnalysis(tol=0))],
)
@pytest.mark.parametrize("data", ["wine", "cancer"])
def test_on_ordinary_tables_it_is_scikit_learns_plain_model(method, plain, data):
    opened = mlcore.open_scene(f"/gaussian?data={data}&method={method}")
    expected = plain.fit(opened.X_train, opened.y_train).predict_proba(opened.X_test)
    assert opened.model.predict_proba(opened.X_test) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("threshold", "book"), [(0.5, [[9644, 252], [23, 81]]), (0.2, [[9432, 138], [235, 195]])]
)
def test_lda_gives_islrs_tables_4_4_and_4_5(outside_cases, threshold, book):
    link = f"/gaussian?test=0&features=0,1&threshold={threshold}"
    opened = mlcore.open_scene(link, table=outside_cases / "islr_default.csv")
    assert (opened.label, opened.features) == ("default", ["student", "balance"])
    counts = pd.crosstab(opened.model.predict(opened.X_train), opened.y_train.to_numpy())
    assert counts.to_numpy().tolist() == book


@each_method
def test_probabilities_hold_where_every_density_underflows(method):
    X, y = np.random.RandomState(0).normal(size=(400, 150)) * 1e4, np.arange(400) % 2
    wide = table(pd.DataFrame(X).assign(y=y).rename(columns=str), method=method, test=0)
    far = [opening("gaussian").but(method=method, query=(x, -x, 0, 0)) for x in (1e9, 1e20, 1e305)]
    for scene in [wide, *far]:
        fitted, query = fit(scene), sources.query_of(scene)
        found = working(fitted, query)
        assert not np.exp(found.log_densities).any()
        assert found.probabilities == pytest.approx(fitted.probabilities(query[None])[0], abs=1e-8)
        assert not re.search(r"nan|inf\b|∞", html_of(scene))
    assert "fits no class well" in html_of(far[0])
    assert "fits no class well" not in html_of(opening("gaussian"))


def test_of_many_factors_the_rest_are_gathered_into_one():
    scene = read_url("/gaussian?data=cancer&method=nb")
    *factors, densities = rows_of(html_of(scene), "Each density")
    assert factors[-1][0] == "23 others"
    assert sum(ln(row[1]) for row in factors) == pytest.approx(ln(densities[1]), abs=0.04)


def test_a_prior_set_by_hand_leaves_the_rest_in_proportion():
    y = np.repeat([0, 4, 7], [10, 5, 30])
    assert Gaussian(priors="hand", prior=0.6).priors_for(y) == pytest.approx([0.1, 0.6, 0.3])
    assert Gaussian(priors="equal").priors_for(y) == pytest.approx([1 / 3] * 3)


def outlines(scene):
    traces = scene.spec.explain(scene, fit(scene)).under
    return {each["uid"]: np.array([each["x"][:-1], each["y"][:-1]]).T for each in traces}


@each_method
@pytest.mark.parametrize("log", [(), (2,)])
def test_an_ellipse_holds_its_share_of_the_marginal_gaussian(method, log):
    scene = read_url(f"/gaussian?data=iris&method={method}&axes=2,0").but(log=log)
    drawn_lines = outlines(scene)
    for slot, each in enumerate(textbook(scene)):
        for share in (50, 95):
            x, y = drawn_lines[f"ellipse{slot}-{share}"].T
            steps = np.column_stack([10**x if log else x, y]) - each.mean[[2, 0]]
            squares = (steps @ np.linalg.inv(each.cov[np.ix_([2, 0], [2, 0])]) * steps).sum(axis=1)
            assert chi2.cdf(squares, 2) == pytest.approx(share / 100)
    answer = scene.spec.explain(scene, fit(scene))
    assert "marginal" in answer.key[-1].meaning
    assert len({line["name"] for line in answer.under}) == 6  # A download's legend lists them.


@pytest.mark.parametrize(
    ("chosen", "side"), [({"axes": (1, 2)}, 0), ({"axes": (2, 1)}, 1), ({"features": (1,)}, 1)]
)
def test_with_one_numeric_axis_there_are_mean_lines_and_no_ellipses(chosen, side):
    scene = table(mixed(), test=0, **chosen)
    answer = scene.spec.explain(scene, fit(scene))
    means = [line["xy"[side]][0] for line in answer.under]
    assert means == pytest.approx(mixed().groupby("y")["age"].mean().tolist())
    assert "no ellipses" in answer.key[-1].meaning


@each_method
def test_the_curves_are_prior_times_density_along_a_line_through_the_query(method):
    scene = read_url(f"/gaussian?data=iris&method={method}&axes=2,0&priors=hand&prior=0.2")
    (chart,) = (block for block in why.blocks(scene, fit(scene)) if isinstance(block, Chart))
    traces, query = (
        {each.get("uid"): each for each in chart.figure["data"]},
        sources.query_of(scene),
    )
    shown, expected = [], []
    for slot, (each, prior) in enumerate(zip(textbook(scene), [0.4, 0.2, 0.4], strict=True)):
        assert traces[f"product{slot}"]["x"] == [query[2]]
        for trace in (traces[f"curve{slot}"], traces[f"product{slot}"]):
            shown += trace["y"]
            expected += [prior * each.pdf([*query[:2], x, query[3]]) for x in trace["x"]]
    assert shown == pytest.approx(np.divide(expected, max(expected)), abs=1e-5)


SINGULAR = {
    "a level that one class lacks": (mixed(), "“town = Ely” does not vary within class “c1”"),
    "a copy": (mixed().assign(town=mixed()["age"] * 12), "some features follow from the others"),
    "a giveaway": (mixed().assign(town=np.arange(90) % 2), "“town” does not vary within any class"),
}


@each_method
@pytest.mark.parametrize("case", SINGULAR)
def test_a_singular_covariance_is_smoothed_whatever_the_units_and_the_page_says_so(method, case):
    frame, cause = SINGULAR[case]
    usual = table(frame, method=method, test=0)
    rescaled = frame.assign(size=frame["size"] * 1e-7, age=frame["age"] * 1e9 - 5)
    other = table(rescaled, method=method, test=0, standardise=False)
    first, second = (fit(scene).probabilities(scene.samples.X) for scene in (usual, other))
    assert first == pytest.approx(second, abs=1e-7)
    assert np.mean(first.argmax(axis=1) == usual.samples.y) >= (1 if case == "a giveaway" else 0.7)
    regular = (method, case) in [("lda", "a level that one class lacks"), ("nb", "a copy")]
    assert (cause in html_of(usual)) == bool(usual.spec.caveat(fit(usual))) == (not regular)


def test_smoothing_adds_what_the_page_says():
    frame = SINGULAR["a giveaway"][0]
    scene = table(frame, method="nb", test=0, query=(1, 40, 0))
    first, added = frame[frame["y"] == "c0"], 0.05 * frame["age"].var(ddof=0)
    age = norm(first["age"].mean(), np.sqrt(first["age"].var(ddof=0) + added)).logpdf(40)
    factors = working(fit(scene), sources.query_of(scene)).log_factors[0]
    assert factors[1:] == pytest.approx([age, norm(0, np.sqrt(0.05)).logpdf(0)])
    assert "adds 0.05 to each variance" in html_of(scene)


@each_method
def test_a_constant_feature_is_left_out_and_changes_nothing(method):
    frame = mixed().assign(town=7.0)
    both = [table(frame, method=method, axes=(2, 0), features=each) for each in (None, (0, 1))]
    first, second = (fit(scene).probabilities(scene.samples.X) for scene in both)
    assert first == pytest.approx(second)
    assert "Left out, as they are constant: “town”" in html_of(both[0])
    assert (
        maps.class_map(both[0], fit(both[0]), 30) == maps.class_map(both[1], fit(both[1]), 30)
    ).all()


@each_method
@pytest.mark.parametrize(
    "link", ["data=moons&threshold=0.8", "data=blobs&classes=7", "data=cancer"]
)
def test_the_map_equals_predict(method, link):
    scene = read_url(f"/gaussian?{link}&method={method}&priors=hand&prior=0.3")
    fitted, (x0, x1, y0, y1) = fit(scene), sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, 99), pixel_centres(y0, y1, 99))
    predicted = fitted.predict(sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()])))
    assert (maps.class_map(scene, fitted, 99).ravel() == predicted).all()


@each_method
@pytest.mark.parametrize("standardise", [False, True])
def test_degenerate_data_gets_an_explanation_or_a_plain_message(method, standardise):
    refused = {}
    for case, scene in DEGENERATE.items():
        scene = under(scene, "gaussian", method=method, standardise=standardise)
        for query in [(0, 0), (1e305, -1e305)]:
            try:
                scene.spec.explain(scene.but(query=query), fit(scene))
                assert "nan" not in html_of(scene.but(query=query))
            except InputError as error:
                refused[case] = str(error)
    assert not refused.keys() & {"huge values", "tiny values", "a class not in the test"}
    assert all("Add" in message and "raised" not in message for message in refused.values())
    assert ("a class of one" in refused) == (method == "qda")


@pytest.mark.parametrize(
    ("method", "shape", "message"),
    [
        ("qda", (8, 4), "QDA needs 5 training samples of each class, but one class has 4"),
        ("lda", (2, 2), "LDA can measure no spread"),
        ("lda", (100, 2000), "LDA would take too long on 100 samples of 2,000 inputs"),
        ("nb", (100_000, 400), "too many to fit here"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_cause(method, shape, message):
    X = np.broadcast_to(np.arange(shape[0], dtype=float)[:, None], shape)
    with pytest.raises(InputError, match=message):
        Gaussian(method=method).fit(X, np.arange(shape[0]) % 2, 0)


@pytest.mark.parametrize(
    "scene",
    [
        read_url("/gaussian?data=cancer&method=nb&standardise=0&priors=equal"),
        read_url("/gaussian?data=cancer&method=qda&standardise=0&threshold=0.1"),
        read_url("/gaussian?data=wine&standardise=0&priors=hand&prior=0.9&test=0"),
        table(mixed(classes=3), method="qda", priors="hand", test=0),
        table(mixed(), method="nb"),
        table(mixed(), method="lda"),
        drawn(
            "gaussian", [[0, 0], [1, 0], [2, 0], [3, 1], [1, 2], [2, 2], [4, 2]], [0] * 4 + [1] * 3
        ),
    ],
)
def test_the_script_prints_the_pages_numbers(scene, tmp_path):
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_measures_give_the_numbers_of_bayes_rule():
    scene = opening("gaussian")
    it, measures = Subject(scene), measures_of(scene, {})
    gentoo, query = textbook(scene)[2], sources.query_of(scene)[:2]
    step = query - gentoo.mean
    names = ("class_prior", "density", "mahalanobis")
    assert [measures[name].read(it, "Gentoo") for name in names] == pytest.approx(
        [
            np.mean(it.fitted.samples.y[it.fitted.train] == 2),
            gentoo.pdf(query),
            np.sqrt(step @ np.linalg.solve(gentoo.cov, step)),
        ]
    )
    assert measures["smoothed"].read(it) is False


def test_the_marked_row_is_the_class_that_the_threshold_gives():
    scene = table(mixed())
    marked = [
        re.search(r'<tr class="chosen">.*?</i>(\w+)', html_of(scene.but(threshold=threshold)))[1]
        for threshold in (0.01, 0.99)
    ]
    assert marked == ["c1", "c0"]


def test_a_boundary_on_a_log_axis_is_not_just_called_straight():
    scene = table(mixed(), axes=(0, 1))
    assert "bends" in html_of(scene.but(log=(0,))) and "bends" not in html_of(scene.but(log=()))


@each_method
@pytest.mark.parametrize(("unit", "other"), [(1, "7.3"), (1e-20, "7.3e−20")])
def test_a_mean_of_zero_is_written_as_0_and_a_tiny_one_is_kept(method, unit, other):
    x = unit * np.array([-0.3, 0.1, 0.2, -1.7, 1.7, 7.1, 7.2, 7.6, 6.3, 8.3])
    frame = pd.DataFrame({"x": x, "z": [1, 5, 2, 4, 3] * 2, "y": list("aaaaabbbbb")})
    scene = table(frame, method=method, test=0)
    assert re.findall(r">([^<>]+) ± [\d.]", fit_notes.notes(scene, fit(scene)))[::2] == ["0", other]
