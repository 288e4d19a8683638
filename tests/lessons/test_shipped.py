"""What the captions say beyond their `claims`, which test_verify.py checks."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore.data.bundled import load
from mlcore.lessons.reading import shipped, shipped_files
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.fitted import fit
from mlcore.workshop.on_screen import why_absent
from mlcore.workshop.reach import slider_fault

STEPS = {
    f"{key}-{number}": step
    for key in shipped_files()
    for number, step in enumerate(shipped(key).steps, 1)
}


def measured(name, measure, **settings):
    return STEPS[name].values_on(changed(STEPS[name].start, **settings))(measure)


def rows(scene, which):
    samples = sources.samples_of(scene)
    return samples.X[which][:, list(scene.features)], samples.labels[which]


def neighbours(k):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k))


@pytest.mark.parametrize("name", STEPS)
def test_a_setting_that_a_caption_asks_for_can_be_made_with_its_controls(name):
    step = STEPS[name]
    for value in step.values.values():
        for setting, wanted in value.settings.items():
            if not why_absent(step.start, setting):
                assert slider_fault(step.start, setting, wanted) == ""
    tried = [each for value in step.values.values() for each in value.settings.values()]
    for asked in re.findall(r"\*\*[^*]* to ([\d.,]*\d)", " ".join(step.caption.split())):
        assert float(asked.replace(",", "")) in tried


def test_each_screen_of_the_tour_has_two_sentences_and_at_most_one_slider():
    for step in shipped("tour").steps:
        assert len(re.findall(r"\.(?:\s|$)", step.caption)) == 2
        assert len(set(step.controls) - {"query", "answer"}) <= 1


def test_the_tours_mystery_bird_is_a_real_gentoo_that_the_model_has_not_seen():
    penguins, step = load("penguins"), STEPS["tour-1"]
    [row] = np.flatnonzero((sources.query_of(step.start) == penguins.X).all(axis=1))
    assert penguins.labels[row] == step.prediction.choices[step.prediction.answer] == "Gentoo"
    for each in shipped("tour").steps:
        assert not (penguins.X[row] == each.start.samples.X).all(axis=1).any()
        assert each.start.samples.classes == ("Adelie", "Gentoo")  # Blue, then red.


def test_the_tours_scores_are_those_of_scikit_learn():
    line, test = STEPS["tour-5"].start, STEPS["tour-6"].start
    X, y = rows(line, slice(None))
    best = make_pipeline(StandardScaler(), LogisticRegression(C=1e9, tol=1e-9)).fit(X, y)
    assert measured("tour-5", "training_accuracy") == pytest.approx(best.score(X, y))
    for k in (1, 15):
        model = neighbours(k).fit(*rows(test, sources.training_rows(test)))
        expected = model.score(*rows(test, sources.held_rows(test)))
        assert measured("tour-6", "test_accuracy", k=k) == pytest.approx(expected)


def test_the_tours_overfitting_is_no_accident_of_its_split():
    gains = [
        measured("tour-6", "test_accuracy", k=15, split=split)
        - measured("tour-6", "test_accuracy", k=1, split=split)
        for split in range(20)
    ]
    assert np.mean(gains) > 0.01 and np.mean(np.greater(gains, 0)) >= 0.75


def test_any_three_or_more_voters_get_the_tours_bird_right():
    assert {measured("tour-3", "prediction", k=k) for k in range(3, 51)} == {"Gentoo"}


def test_one_question_never_predicts_one_species():
    fitted = fit(STEPS["trees-1"].start)
    assert len(set(fitted.predict(fitted.samples.X).tolist())) == 2


def test_heavier_penguins_of_a_species_have_longer_bills():
    X, y = rows(STEPS["generative-5"].start, slice(None))
    assert all(np.corrcoef(X[y == species].T)[0, 1] > 0.5 for species in set(y))


def test_a_sample_off_the_margin_can_go_without_changing_it():
    step = STEPS["margins-3"]
    without = step.model_validate({"scene": step.start, "erase": [0], "caption": "x"})
    width = without.values_on(without.start)("margin_width")
    assert width == pytest.approx(measured("margins-3", "margin_width"), rel=1e-3)


def test_counts_that_captions_spell_out():
    assert sources.training_count(STEPS["nets-6"].start) == 100
    assert sources.FRESH_POINTS == 10_000
    assert measured("logistic-6", "degree") == 1
