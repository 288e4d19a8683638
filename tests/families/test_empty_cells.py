"""Quasi-complete separation by a level that lacks a class."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from mlcore.data.samples import Column, Samples
from mlcore.families.logistic.coefficients import coefficients
from mlcore.scene.fitted import fit
from tests.pages.test_score_tabs import FIT, WEIGHTS, shown
from tests.scene.scenes_to_score import from_frame, scene_of

CHURN = Path(__file__).parents[1] / "cases" / "intake" / "churn_rare_level.csv"


def scene_for(frame, label="y", **settings):
    return scene_of("logistic", "upload", from_frame(frame, label), test=0, **settings)


def people(classes=2, seed=0, rows=300):
    random = np.random.RandomState(seed)
    age, plan = random.randint(18, 80, rows), random.randint(3, size=rows)
    scores = np.outer((age - 50) / 30 + plan / 2, range(classes))
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    frame = pd.DataFrame({"age": age, "income": random.normal(5e4, 1e4, rows).round(2)})
    return frame.assign(plan=np.take(["basic", "plus", "pro"], plan), y=np.take(list("abc"), y))


def values_of(samples, column):
    if column.name in samples.names:
        return samples.X[:, samples.names.index(column.name)]
    place = samples.names.index(column.source)
    return samples.X[:, place] == samples.columns[place].levels.index(column.level)


def withheld_ratios(scene):
    """The (class, term) of each, after checking all the other figures against statsmodels."""
    fitted = fit(scene)
    found, y = coefficients(fitted), fitted.samples.y
    design = sm.add_constant(np.column_stack([values_of(fitted.samples, c) for c in found.inputs]))
    with warnings.catch_warnings(action="ignore"):
        if len(fitted.slots) == 2:
            peer = sm.GLM(y, design, sm.families.Binomial()).fit()
        else:
            peer = sm.MNLogit(y, design).fit(disp=0, maxiter=18)
    table, kept = found.table, ~np.isnan(found.table.odds_ratio)
    for ours, theirs in ((table.estimate, peer.params), (table.standard_error, peer.bse)):
        np.testing.assert_allclose(ours[kept], np.atleast_2d(theirs.T)[kept], rtol=1e-4)
    assert (np.atleast_2d(peer.bse.T)[~kept] > 100).all()
    assert np.isnan([table.p_value[~kept], table.odds_low[~kept]]).all()
    return {(fitted.class_names[row + 1], found.terms[term]) for row, term in np.argwhere(~kept)}


@pytest.mark.parametrize("standardise", [False, True])
def test_two_trial_customers_cost_only_their_own_ratio(standardise):
    frame = pd.read_csv(CHURN).drop(columns="customer")
    scene = scene_for(frame, "churn", standardise=standardise)
    assert withheld_ratios(scene) == {("yes", "plan = trial")}
    assert round(coefficients(fit(scene)).table.odds_ratio[0, 1], 3) == 0.964
    for tab in (FIT, WEIGHTS):
        said = shown(scene, tab)
        assert "Both training rows with plan = trial have churn = " in said
        assert "classes are separated" not in said
    assert "plan = trial" in scene.spec.caveat(fit(scene))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("level", ["aardvark", "trial"])
@pytest.mark.parametrize(
    ("classes", "labels", "lost"),
    [(2, "a", "b"), (2, "bbb", "b"), (3, "ab", "c"), (3, "bc", "bc"), (3, "aa", "bc")],
)
def test_a_rare_level_is_never_the_reference_and_spoils_no_other(
    classes, labels, lost, level, seed
):
    frame = people(classes, seed)
    frame.loc[: len(labels) - 1, ["plan", "y"]] = [[level, label] for label in labels]
    scene = scene_for(frame)
    assert withheld_ratios(scene) == {(name, f"plan = {level}") for name in lost}
    assert coefficients(fit(scene)).references == {"plan": ["basic"]}


@pytest.mark.parametrize(("rare", "lost"), [(1, ["flag"]), (0, ["intercept", "flag"])])
def test_either_value_of_a_0_1_feature_can_be_the_cause(rare, lost):
    frame = people().assign(flag=1 - rare)
    frame.loc[:4, ["flag", "y"]] = rare, "a"
    assert withheld_ratios(scene_for(frame)) == {("b", term) for term in lost}
    assert f"All 5 training rows with flag = {rare} have y = a" in shown(scene_for(frame), WEIGHTS)


def test_a_level_can_lack_a_class_only_once_another_is_set_aside():
    frame = people().assign(flag=0)
    frame.loc[:2, ["plan", "flag", "y"]] = [["trial", 0, "b"], ["trial", 1, "b"], ["pro", 1, "a"]]
    assert withheld_ratios(scene_for(frame)) == {("b", "plan = trial"), ("b", "flag")}
    assert "The only other training row with flag = 1 has y = a" in shown(scene_for(frame), FIT)


def test_a_one_hot_table_whose_reference_is_rare_is_compared_with_another_level():
    frame = people()
    frame.loc[:1, ["plan", "y"]] = "aardvark", "a"
    levels = pd.get_dummies(frame.plan)
    columns = Column("age"), *(Column("plan", level) for level in levels)
    samples = Samples(np.column_stack([frame.age, levels]), frame.y == "b", ("a", "b"), columns)
    scene = scene_of("logistic", "upload", samples, test=0)
    assert withheld_ratios(scene) == {("b", "plan = aardvark")}
    assert "with plan = aardvark have label = a" in shown(scene, WEIGHTS)


@pytest.mark.parametrize("classes", [2, 3])
def test_if_a_number_separates_the_classes_too_all_is_withheld(classes):
    frame = people(classes)
    frame["y"] = np.where(frame.age > 60, "z", frame.y if classes == 3 else "a")
    frame.loc[0, "plan"] = "trial"
    found = coefficients(fit(scene_for(frame)))
    assert np.isnan(found.table.odds_ratio).all()
    assert "classes are separated" in found.withheld[0]


def test_a_collinear_column_and_a_rare_level_are_both_explained():
    frame = people().assign(months=lambda frame: 12 * frame.age)
    frame.loc[0, "plan"] = "trial"
    found = coefficients(fit(scene_for(frame)))
    kept = np.array(found.terms)[np.isfinite(found.table.odds_low[0])]
    assert kept.tolist() == ["income", "plan = plus", "plan = pro"]
    assert "plan = trial" in found.withheld[0]
    assert "Nothing is given for intercept, age and months" in found.withheld[1]


def test_a_solver_that_stopped_short_names_the_level_but_gives_no_ratios():
    frame = people()
    frame.loc[0, "plan"] = "trial"
    found = coefficients(fit(scene_for(frame, solver="gradient", rate=0.01)))
    assert np.isnan(found.table.odds_ratio).all()
    assert "plan = trial" in found.withheld[0]
    assert "not converged" in found.withheld[0]
