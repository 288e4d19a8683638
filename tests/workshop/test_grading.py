"""Answers, conditions, measures, and what breaks the rules."""

import math
from dataclasses import replace

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.families.switching import opening
from mlcore.formats.links import read_url
from mlcore.scene import edits, sources
from mlcore.scene.changes import changed
from mlcore.workshop import rules
from mlcore.workshop.answers import read_answer
from mlcore.workshop.conditions import Condition
from mlcore.workshop.exercise import Attempt
from mlcore.workshop.folder import BUILT_IN, read_folder
from mlcore.workshop.grading import NOT_ON_OFFER, AttemptValues, grade, judged
from mlcore.workshop.measures import LearnerScene, vocabulary

EXERCISES = read_folder(BUILT_IN)
SIX = read_url("/knn?data=example&k=3&p=2")
NEAR = (0.01, 0.01)
EDITS = {
    "add": edits.Add(points=[(0, 0)], slot=0),
    "erase": edits.Erase(points=[(1, 3)], reach=NEAR),
    "move": edits.Move(start=(1, 4), to=(2, 2)),
    "relabel": edits.Relabel(points=[(4, 1)], reach=NEAR, slot=0),
}


@pytest.mark.parametrize("typed", ["2.08", "2,08", "２．０８", "２，０８", " 2,080 ", "52/25"])
def test_a_number_is_the_same_however_it_is_typed(typed):
    assert read_answer(typed) == 2.08


@pytest.mark.parametrize("typed", ["74", "74%", "74 %", "0,74", "７４％", "37/50"])
def test_a_percentage_is_the_same_however_it_is_typed(typed):
    assert read_answer(typed, percent=True) == 0.74


@pytest.mark.parametrize("typed", ["two", "1/0", "1e999", "1e300/1e-300", "nan", "1,2,3", "5%"])
def test_what_is_no_number_is_asked_for_again_and_not_marked(typed):
    exercise = EXERCISES["distance"]
    verdict = grade(exercise, Attempt(exercise.start, {"straight": typed, "grid": "3"}))
    assert verdict.status == "blank" and f"“{typed}” is not a number" in verdict.message


def test_a_missing_answer_is_asked_for_by_its_label():
    exercise = EXERCISES["distance"]
    verdict = grade(exercise, Attempt(exercise.start, {"straight": "2.24"}))
    assert verdict.status == "blank" and "Along the grid" in verdict.message


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("x = 0.3", True),
        ("x <= 0.3", True),
        ("x > 0.3", False),
        ("x != 0.31 within 0.01", False),
        ("x >= 0.4 within 0.1", True),
        ("x > -1", True),
        ("x < never", True),
        ("never = never", True),
        ("undefined != 1", False),
        ("word = 'a b'", True),
        ("word != 'a b'", False),
        ("flag = true", True),
    ],
)
def test_conditions_compare_as_documented(text, holds):
    values = {"x": 0.1 + 0.2, "never": math.inf, "undefined": math.nan, "word": "a b", "flag": True}
    assert Condition.read(text).holds(values.__getitem__) is holds


@pytest.mark.parametrize("text", ["k.real = 1", "k + 1 = 2", "k == 1", "k < 1 within 1", "", 5])
def test_nothing_but_a_comparison_is_a_condition(text):
    with pytest.raises(InputError):
        Condition.read(text)


def measured(scene, name, *arguments):
    return vocabulary(scene)[name].read(LearnerScene(scene, scene, ()), *arguments)


def test_neighbour_measures_match_the_six_point_example_by_hand():
    assert measured(SIX.but(p=3), "distance", 0) == pytest.approx(9 ** (1 / 3))
    assert measured(SIX, "prediction") == "b"
    assert measured(SIX.but(k=4), "probability", "a") == 0.25
    assert [measured(SIX.but(k=k), "distance_tie") for k in (3, 4)] == [False, True]
    assert (measured(SIX, "samples"), measured(SIX, "count", "a")) == (6, 3)


def test_logistic_measures_match_a_newton_step_by_hand():
    start = EXERCISES["newton-step"].start
    assert measured(start, "gradient", 1, 0) == pytest.approx(-2)
    assert [measured(start, "curvature", term, 0) for term in range(3)] == pytest.approx(
        [1.5, 3, 1]
    )
    assert measured(start, "weight", 1, 1) == pytest.approx(2 / 3)
    assert measured(start, "steps_to", math.log(2) + 1e-9) == 0
    assert measured(start, "steps_to", 0.01) == math.inf


@pytest.mark.parametrize("tool", EDITS)
def test_an_edit_is_allowed_only_with_its_tool(tool):
    scene = EDITS[tool].apply(SIX)
    assert rules.broken_rule(scene, SIX, (tool,)) is None
    for other in EDITS.keys() - {tool}:
        assert "not part of this task" in rules.broken_rule(scene, SIX, (other,))


def test_each_kind_of_edit_is_counted():
    scene = edits.Add(points=[(0, 0), (0, 1)], slot=1).apply(EDITS["relabel"].apply(SIX))
    scene = EDITS["move"].apply(scene)
    counts = rules.drawing(scene, SIX, tuple(EDITS))
    assert counts == rules.Drawing(added=2, removed=0, moved=1, relabelled=1)


def test_new_points_from_an_offered_control_are_no_drawing():
    start = read_url("/knn?data=moons")
    assert rules.broken_rule(changed(start, n=50, test=0.5, split=3), start, ("n", "test")) is None


def test_deleting_a_hard_test_sample_fails_even_with_the_eraser_on_offer():
    start = EXERCISES["choose-k"].start
    hard = sources.samples_of(start).X[sources.held_mask(start)][0]
    scene = edits.Erase(points=[hard.tolist()], reach=(1e-6, 1e-6)).apply(start)
    assert "test samples" in rules.broken_rule(scene, start, ("erase",))


def forgeries(solved):
    samples = sources.samples_of(solved)
    yield solved.but(samples=replace(samples, X=samples.X[1:], y=samples.y[1:]), held=None)
    yield solved.but(samples=replace(samples, X=samples.X[::-1] * 2, y=samples.y[::-1]))
    yield solved.but(samples=replace(samples, classes=samples.classes[::-1]))
    yield solved.but(held=[0])
    yield solved.but(features=[1])
    yield changed(solved, data="wine")
    yield changed(solved, test=0.15)
    yield opening("compare")


@pytest.mark.parametrize("key", EXERCISES)
def test_changing_what_is_not_on_offer_fails_with_a_message(key):
    exercise = EXERCISES[key]
    solved = exercise.solution.attempt(exercise.start)
    for scene in forgeries(solved.scene):
        verdict = grade(exercise, replace(solved, scene=scene))
        assert verdict.status == "wrong" and verdict.message
        assert verdict.mistake == NOT_ON_OFFER or "erase" in exercise.controls


def test_reordering_the_samples_fails():
    samples = sources.samples_of(SIX)
    scene = SIX.but(samples=replace(samples, X=samples.X[::-1], y=samples.y[::-1]))
    assert "order" in rules.broken_rule(scene, SIX, ("add",))


def test_a_huge_scene_is_refused_without_a_fit(monkeypatch):
    monkeypatch.setattr("mlcore.analysis.measures.fit", pytest.fail)
    exercise = EXERCISES["flip"]
    crowd = edits.Add(points=np.zeros((3000, 2)).tolist(), slot=0).apply(exercise.start)
    assert "up to 2,000" in grade(exercise, Attempt(crowd)).message


def test_a_scene_that_cannot_be_fitted_is_wrong_and_says_why():
    exercise = EXERCISES["separation"]
    lenient = exercise.model_copy(update={"goals": exercise.goals[1:]})
    erased = edits.Erase(points=[(0, 0)], reach=(9, 9)).apply(exercise.start)
    verdict = grade(lenient, Attempt(erased))
    assert verdict.status == "wrong" and "no samples" in verdict.message


@pytest.mark.parametrize("key", ["distance", "choose-k", "many-trees"])
def test_a_verdict_that_is_remembered_is_the_one_that_each_attempt_earns(key):
    exercise = EXERCISES[key]
    attempts = [each.attempt(exercise.start) for each in exercise.examples.values()]
    for attempt in 2 * attempts:
        afresh = judged(exercise, AttemptValues(exercise, attempt))
        verdict = grade(exercise, attempt)
        assert (verdict.status, verdict.mistake) == (afresh.status, afresh.mistake)
