"""The built-in exercises."""

import math
import tomllib

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_score, recall_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from mlcore.analysis import scoring
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.workshop.exercise import Attempt, Example
from mlcore.workshop.folder import BUILT_IN, read_folder
from mlcore.workshop.grading import UNLISTED, AttemptValues, at_start, grade, judged

EXERCISES = read_folder(BUILT_IN)
MISTAKES = [
    pytest.param(exercise, mistake, id=f"{key}: {mistake.name}")
    for key, exercise in EXERCISES.items()
    for mistake in exercise.mistakes
]
every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


def attempt(key, **changes):
    return Example.model_validate(changes).attempt(EXERCISES[key].start)


def passes(key, **changes):
    return grade(EXERCISES[key], attempt(key, **changes)).status == "right"


def test_the_course_opens_with_one_click_and_no_typing():
    assert EXERCISES.faults == [] and EXERCISES.order[0] == "classify"
    assert not EXERCISES["classify"].questions and not EXERCISES["classify"].prediction
    samples = sources.samples_of(EXERCISES["classify"].start)
    for query in np.random.RandomState(0).uniform(0, 5, (40, 2)):
        nearest = np.linalg.norm(samples.X - query, axis=1).argmin()
        assert passes("classify", set={"query": query.tolist()}) == (samples.y[nearest] == 1)


@every_exercise
def test_the_start_is_not_attempted_and_misses_a_goal(exercise):
    assert grade(exercise, Attempt(exercise.start)).status == "blank"
    assert judged(exercise, at_start(exercise)).status != "right"


@every_exercise
def test_the_solution_passes(exercise):
    assert grade(exercise, exercise.solution.attempt(exercise.start)).status == "right"


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
def test_each_mistake_gets_its_own_message(exercise, mistake):
    made = mistake.example.attempt(exercise.start)
    verdict = grade(exercise, made)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake.name)
    assert verdict.message == AttemptValues(exercise, made).filled(mistake.say)
    assert "{" not in verdict.message


@every_exercise
def test_looking_around_is_no_attempt(exercise):
    looked = changed(exercise.start, view=(0, 1, 0, 1), tab="samples", iteration=1)
    assert grade(exercise, Attempt(looked)).status == "blank"


@pytest.mark.parametrize("name", EXERCISES.files.values())
def test_each_file_lists_hints_and_mistakes(name):
    document = tomllib.loads((BUILT_IN / name).read_text(encoding="utf-8"))
    assert len(document["hints"]) >= 2 and len(document["mistakes"]) >= 2


def test_every_place_where_the_norms_disagree_passes_and_no_other():
    samples, outcomes = np.array([[2, 2], [3.5, 3]]), set()
    for query in np.random.RandomState(0).uniform(0, 5, (150, 2)):
        nearest = {np.linalg.norm(samples - query, p, axis=1).argmin() for p in (1, 2)}
        outcomes.add((len(nearest) == 2, passes("norms", set={"query": query.tolist()})))
    assert outcomes == {(True, True), (False, False)}


def test_a_tie_between_the_norms_is_no_disagreement():
    made = attempt("norms", set={"query": [2.25, 3.6]})  # 1.85 from each, along the grid
    assert "That is a tie" in grade(EXERCISES["norms"], made).message


def test_any_sample_inside_the_circle_flips_the_answer():
    for x, y in np.random.RandomState(0).uniform(1, 4, (40, 2)).tolist():
        inside = math.dist((x, y), (2.5, 2.5)) < math.dist((3.2, 1.8), (2.5, 2.5))
        assert passes("flip", add=[[x, y, "a"]]) == inside


@pytest.mark.parametrize("way", [{"k": 1}, {"k": 5}, {"weights": "distance"}])
def test_any_way_of_breaking_the_tie_passes(way):
    assert passes("tie", set={"query": [2.4, 2.6], **way})
    assert not passes("tie", set=way)


def test_the_values_of_k_that_pass_are_those_that_scikit_learn_validates_best():
    start = EXERCISES["choose-k"].start
    samples, folds = sources.samples_of(start), scoring.folds_of(start)
    odd = range(1, 51, 2)
    shares = {
        k: cross_val_score(KNeighborsClassifier(k), samples.X, samples.y, cv=folds).mean()
        for k in odd
    }
    good = [k for k in odd if shares[k] >= max(shares.values()) - 0.01]
    assert [k for k in odd if passes("choose-k", set={"k": k}, answers={"why": "spent"})] == good
    assert good == [11, 13, 15, 17]


def test_no_k_rescues_the_penguins_without_standardising():
    answers = {"why": "units"}
    assert not any(passes("standardise", set={"k": k}, answers=answers) for k in range(1, 240))


def unpenalised(X, y):
    return LogisticRegression(C=1e12, tol=1e-10, max_iter=10_000).fit(X, y)


def test_the_prompt_quotes_the_weights_that_scikit_learn_finds():
    exercise = EXERCISES["probability"]
    samples = sources.samples_of(exercise.start)
    model = unpenalised(samples.X, samples.y)
    quoted = "{:.2f} + {:.2f}·x + {:.2f}·y".format(*model.intercept_, *model.coef_[0])
    assert quoted in exercise.prompt


def test_a_line_by_hand_passes_exactly_when_its_log_loss_is_low_enough():
    samples, outcomes = sources.samples_of(EXERCISES["line-by-hand"].start), set()
    for w0, w1, w2 in np.random.RandomState(0).uniform([-1, -3, -3], [1, 0, 0], (40, 3)).tolist():
        loss = log_loss(samples.y, 1 / (1 + np.exp(-w0 - samples.X @ [w1, w2])))
        outcomes.add((loss <= 0.28, passes("line-by-hand", set={"w0": w0, "w1": w1, "w2": w2})))
    assert outcomes == {(True, True), (False, False)}


def test_the_line_is_first_lost_at_the_noise_that_passes():
    exercise = EXERCISES["noise"]
    angles = [
        AttemptValues(exercise, attempt("noise", set={"noise": n / 100}))("angle")
        for n in range(51)
    ]
    assert [angle > 20 for angle in angles].index(True) == 40
    assert [n for n in range(51) if passes("noise", set={"noise": n / 100})] == [40]
    assert round(angles[30]) == 3


def test_erasing_every_hard_sample_does_not_cure_separation():
    verdict = grade(
        EXERCISES["separation"], attempt("separation", erase=[5, 6, 9], set={"l2": 0.01})
    )
    assert verdict.status == "wrong" and "erased 3 samples" in verdict.message


def test_the_thresholds_that_pass_are_those_that_scikit_learn_accepts():
    start = EXERCISES["threshold"].start
    samples, held = sources.samples_of(start), sources.held_mask(start)
    X, y = samples.X[:, :2], samples.y
    chances = unpenalised(X[~held], y[~held]).predict_proba(X[held])[:, 1]
    for threshold in np.arange(1, 20) / 40:
        called = chances > threshold
        good = recall_score(y[held], called) >= 0.95 and precision_score(y[held], called) >= 0.7
        assert passes("threshold", set={"threshold": float(threshold)}) == good


@every_exercise
def test_the_right_choice_is_never_the_longest(exercise):
    asked = [(q.choices, exercise.solution.answers[name]) for name, q in exercise.questions.items()]
    if exercise.prediction:
        asked.append((exercise.prediction.choices, exercise.prediction.answer))
    for choices, right in asked:
        if choices:
            assert len(choices[right]) <= max(len(choices[key]) for key in choices if key != right)


@pytest.mark.parametrize(
    ("key", "setting", "values", "rest"),
    [
        ("norms", "query", [[x, y] for x in (0.3, 2.1, 4.6) for y in (0.4, 2.5, 4.7)], {}),
        ("choose-k", "k", range(1, 51, 3), {"answers": {"why": "unlike"}}),
        ("race", "rate", [0.1, 2, 3, 5, 10, 20, 100], {}),
        ("noise", "noise", [n / 100 for n in range(0, 51, 3)], {}),
        ("separation", "l2", [0, 0.0001, 0.001, 0.01, 1], {"erase": [6]}),
        ("threshold", "threshold", [n / 20 for n in range(1, 20)], {}),
        ("circles", "degree", range(1, 7), {"answers": {"terms": "product"}}),
        ("classify", "query", [[x, y] for x in (0.2, 1.5, 2.2) for y in (0.2, 2.8, 4.8)], {}),
        ("prior", "prior", [n / 20 for n in range(1, 20)], {"answers": {"changed": "opposed"}}),
        ("lda-qda", "query", [[x / 4, 1.3] for x in range(-20, 20)], {"answers": {"why": "mean"}}),
        ("depth", "depth", [1, 2, 4, 5, 6, 30], {"answers": {"perfect": "77.8"}}),
    ],
)
def test_every_miss_along_the_main_control_has_a_name(key, setting, values, rest):
    verdicts = [grade(EXERCISES[key], attempt(key, set={setting: v}, **rest)) for v in values]
    assert UNLISTED not in {verdict.mistake for verdict in verdicts}


def test_only_a_penalty_that_keeps_the_weight_modest_cures_separation():
    penalties = [0.0001, 0.001, 0.003, 0.1, 1]
    good = [l2 for l2 in penalties if passes("separation", erase=[6], set={"l2": l2})]
    assert good == [0.003, 0.1]


def test_the_score_needs_both_decimals():
    scores = ["1", "1.0", "1.03", "1.04", "1.041", "1.05"]
    good = [s for s in scores if passes("probability", answers={"score": s, "chance": "74"})]
    assert good == ["1.04", "1.041"]


def test_the_circles_target_is_within_reach_on_fresh_points():
    assert (
        AttemptValues(EXERCISES["circles"], attempt("circles", set={"degree": 2}))("fresh_accuracy")
        > 0.9
    )


@pytest.mark.parametrize("rate", EXERCISES["race"].start.about("rate").stops)
def test_advice_on_the_rate_has_the_right_size_and_direction(rate):
    """Of the slider's stops only 10 passes, and 20 is the next."""
    verdict = grade(EXERCISES["race"], attempt("race", set={"rate": rate}))
    assert (verdict.status == "right") == (rate == 10)
    for advice, is_true in [
        ("Go the other way", rate < 1),
        ("steps can be longer", 1 < rate < 10),
        ("Lower the rate a little", rate == 20),
        ("Lower the rate a lot", rate > 20),
    ]:
        assert (advice in verdict.message) == is_true


@pytest.mark.parametrize("weights", [(0, -6, -5), (3, -2.4, -2), (-2, -2.4, -2.4)])
def test_a_line_that_is_too_sure_gains_by_the_advice(weights):
    samples = sources.samples_of(EXERCISES["line-by-hand"].start)
    made = attempt("line-by-hand", set=dict(zip(("w0", "w1", "w2"), weights, strict=True)))
    assert "all three weights towards 0" in grade(EXERCISES["line-by-hand"], made).message
    scores = weights[0] + samples.X @ weights[1:]
    now, advised = (log_loss(samples.y, 1 / (1 + np.exp(-by * scores))) for by in (1, 0.9))
    assert advised < now


def test_a_k_beyond_the_peak_is_not_said_to_stop_short_of_it():
    made = [attempt("choose-k", set={"k": k}) for k in (10, 19)]
    names = [grade(EXERCISES["choose-k"], each).mistake for each in made]
    assert names == ["Stopped short of the peak", "Went past the peak"]
