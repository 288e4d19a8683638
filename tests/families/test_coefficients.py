import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.preprocessing import PolynomialFeatures

from mlcore.families.logistic.coefficients import coefficients
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import DEGENERATE, drawn, scene_of, under, with_a_text_feature

FITS = {
    "text feature": with_a_text_feature("logistic"),
    "two classes": scene_of("logistic", "cancer", features=(0, 1, 4)),
    "softmax": scene_of("logistic", "wine", features=(0, 1)),
    "polynomial": scene_of("logistic", "moons", noise=0.4, degree=3),
    "polynomial softmax": scene_of("logistic", "wine", features=(0, 1), degree=2),
}


def table_of(scene):
    return coefficients(fit(scene))


def design(scene, fitted):
    return PolynomialFeatures(scene.spec.degree).fit_transform(fitted.samples.X[:, fitted.columns])


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("name", FITS)
def test_the_table_equals_statsmodels_in_the_users_units(name, standardise):
    scene = FITS[name].but(standardise=standardise)
    fitted, found = fit(scene), table_of(scene)
    rows, table = fitted.train, found.table
    peer = sm.MNLogit(fitted.samples.y[rows], design(scene, fitted)[rows]).fit(disp=0, maxiter=99)
    ours = [table.estimate, table.standard_error, table.z, table.p_value]
    theirs = [peer.params.T, peer.bse.T, peer.tvalues.T, peer.pvalues.T]
    np.testing.assert_allclose(ours, theirs, rtol=1e-5)
    with np.errstate(over="ignore"):
        odds = np.exp([peer.params.T, *np.moveaxis(peer.conf_int(), -1, 0)])
    np.testing.assert_allclose([table.odds_ratio, table.odds_low, table.odds_high], odds, rtol=1e-4)
    assert (found.withheld, found.standardised) == ([], False)


def test_penalised_weights_give_the_models_log_odds_in_the_users_units():
    scene = scene_of("logistic", "iris", l2=0.1, degree=3)
    fitted = fit(scene)
    scores = fitted.model.decision_function(fitted.inputs(fitted.samples.X))[:, 1:]
    ours = design(scene, fitted) @ table_of(scene).table.estimate.T
    np.testing.assert_allclose(ours, scores, atol=1e-9)


@pytest.mark.parametrize(
    ("settings", "reason", "has_odds"),
    [
        ({"noise": 0}, "separated", False),
        ({"l2": 0.1}, "L2 pulls", True),
        ({"solver": "gradient", "rate": 0.001}, "not converged", True),
        ({"solver": "hand", "noise": 0}, "by hand", True),
    ],
)
def test_what_is_not_valid_is_withheld_with_the_reason(settings, reason, has_odds):
    found = table_of(scene_of("logistic", "line", standardise=True, **settings))
    table = found.table
    assert [reason in sentence for sentence in found.withheld] == [True]
    assert np.isnan([table.standard_error, table.z, table.p_value, table.odds_low]).all()
    assert np.isfinite(table.estimate).all()
    assert (np.isnan(table.odds_ratio) != has_odds).all()


@pytest.mark.parametrize("standardise", [False, True])
def test_a_constant_column_spoils_only_itself_and_the_intercept(standardise):
    X = [[5, x] for x in (0, 0, 0, 0, 1, 1, 1, 1)]
    found = table_of(drawn("logistic", X, [1, 0, 0, 0, 1, 1, 1, 0], standardise=standardise))
    # A log odds ratio's variance is the sum of 1 / count over the 2 × 2 table.
    np.testing.assert_allclose(found.table.standard_error[0], [np.nan, np.nan, (8 / 3) ** 0.5])
    np.testing.assert_allclose(found.table.odds_ratio[0], [np.nan, np.nan, 9])
    assert "for intercept and x." in found.withheld[0]


def test_a_text_feature_names_the_levels_that_it_is_compared_with():
    scene = with_a_text_feature("logistic")
    assert table_of(scene).references == {"town": ["Ayr"]}
    assert table_of(scene.but(features=(0, 2))).references == {"town": ["Ayr", "Cork"]}


@pytest.mark.parametrize("case", ["huge values", "tiny values"])
def test_weights_that_would_overflow_stay_standardised(case):
    found = table_of(under(DEGENERATE[case], "logistic"))
    assert found.standardised
    assert np.isfinite(found.table.standard_error).all()
