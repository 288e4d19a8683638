"""What forests and boosting share. The oracle is a plain scikit-learn fit, made here."""

import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcore import progress
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.ensemble import small_maps, spec
from mlcore.families.ensemble.spec import Size
from mlcore.figures.playground import still_figure
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import Fitter, fit
from tests.families.ensemble_scenes import (
    classes_and_shades,
    oracle,
    pixel_rows,
    scenes,
    tab_html,
    with_length,
)
from tests.scene.scenes_to_score import DEGENERATE, drawn, under

pytestmark = [
    pytest.mark.parametrize("page", ["forest", "boost"]),
    pytest.mark.filterwarnings("error"),
]
POINTS = np.random.RandomState(0).uniform(-3, 3, (200, 2))


@pytest.fixture
def trained(monkeypatch):
    """Gains an item for each tree that scikit-learn trains."""
    trees = []
    for kind, method in ((DecisionTreeClassifier, "_fit"), (DecisionTreeRegressor, "fit")):
        real = getattr(kind, method)

        def counted(tree, *args, real=real, **more):
            trees.append(tree)
            return real(tree, *args, **more)

        monkeypatch.setattr(kind, method, counted)
    return trees


@pytest.mark.parametrize("classes", [2, 3])
def test_going_up_down_and_up_trains_each_tree_once_and_equals_a_fresh_fit(page, classes, trained):
    scene, fitter = read_url(f"/{page}?data=spirals&classes={classes}&n=60"), Fitter()
    lengths = (4, 9, 2, 9, 12, 5)
    fits = [fitter.of(with_length(scene, length)) for length in lengths]
    assert len(trained) == 12 * (3 if (page, classes) == ("boost", 3) else 1)
    for fitted in fits:  # Each is asked after all the later ones were made.
        assert (fitted.model.predict_proba(POINTS) == oracle(fitted).predict_proba(POINTS)).all()


def test_interrupted_training_spoils_nothing(page, monkeypatch):
    monkeypatch.setattr(spec, "_BATCH_SECONDS", 1e-9)
    scene, fitter = read_url(f"/{page}?data=xor&n=60&noise=0.3"), Fitter()
    short = fitter.of(with_length(scene, 3))

    def stop_halfway(done):
        if done >= 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watched(stop_halfway):
        fitter.of(with_length(scene, 11))
    for fitted in (fitter.of(with_length(scene, 11)), short):
        assert (fitted.model.predict_proba(POINTS) == oracle(fitted).predict_proba(POINTS)).all()


@settings(max_examples=15)
@given(data=st.data())
def test_each_stages_headline_is_the_answer_of_a_model_that_stops_there(page, data):
    scene = data.draw(scenes(page))
    fitted, query = fit(scene), sources.query_of(scene)[None]
    stages = scene.spec.stages(scene, fitted)
    for number, answer in zip(stages.numbers, stages.answers(), strict=True):
        if number:
            shorter = fit(with_length(scene, number))
            slot = shorter.predict(query)[0]
            share = scene.spec.percent(shorter.probabilities(query)[0, slot])
            name = fitted.samples.classes[slot]
            assert answer["headline"].endswith(f" = {name} ({scene.spec.share_name} {share})")


@pytest.mark.parametrize(
    "link", ["data=moons&noise=0.3", "data=xor&threshold=0.25", "data=penguins&axes=2,0"]
)
def test_the_plot_of_an_earlier_stage_equals_predict_at_every_pixel(page, link):
    scene = with_length(read_url(f"/{page}?{link}"), 7).but(iteration=4)
    (image,) = still_figure(scene, fit(scene))["layout"]["images"]
    expected = fit(with_length(scene, 4)).predict(pixel_rows(scene, 512))
    assert (classes_and_shades(image)[0] == expected).all() and np.ptp(expected)


@pytest.mark.parametrize("link", ["data=moons", "data=blobs&classes=4", "data=penguins&log=0"])
def test_each_frame_is_shaded_by_the_lead_at_its_stage(page, link):
    scene = with_length(read_url(f"/{page}?{link}"), 4)
    frames, rows = scene.spec.stages(scene, fit(scene)).frames(), pixel_rows(scene, 128)
    for number, frame in enumerate(frames[-4:], 1):
        shares = fit(with_length(scene, number)).probabilities(rows)
        lead = np.diff(np.sort(shares)[:, -2:])[:, 0]
        classes, shades = classes_and_shades(frame["image"])
        assert np.abs(shades - 23 * lead).max() < 0.501
        assert (classes == shares.argmax(axis=1))[lead > 1e-9].all()


@pytest.mark.parametrize("link", ["data=xor", "data=wine&axes=3,1", "data=penguins&log=0"])
def test_a_small_map_shows_one_stages_trees(page, link):
    scene = with_length(read_url(f"/{page}?{link}"), 3)
    fitted = fit(scene)
    rows, second = fitted.inputs(pixel_rows(scene, 20)), oracle(fitted).estimators_[1]
    steps = small_maps.steps_on_map(scene, fitted, [1, 2], 20)[:, 1].reshape(-1, 400)
    if page == "forest":
        expected = second.predict_proba(rows).T
    else:
        expected = [scene.spec.rate * tree.predict(rows) for tree in second]
    assert steps[-len(expected) :] == pytest.approx(np.array(expected))


def test_too_much_work_is_refused_at_once_with_a_length_that_is_allowed(page):
    X, y = np.random.RandomState(0).standard_normal((100_000, 30)), np.arange(100_000) % 2
    longest = with_length(read_url(f"/{page}"), 300).spec
    began = time.process_time()
    with pytest.raises(InputError, match=r"100,000 rows.* too long\. Use at most \d+") as refusal:
        longest.fit(X, y, 0)
    assert time.process_time() - began < 1
    most = int(str(refusal.value).split("at most ")[1].split(",")[0])
    longest.but(**{longest.length_setting: most}).check(Size.of(X, y))
    with pytest.raises(InputError):
        longest.but(**{longest.length_setting: most + 1}).check(Size.of(X, y))


def test_the_usual_settings_take_a_table_of_100_000_rows_with_30_percent_held_out(page):
    usual = FAMILIES[page]()
    usual.check(Size(70_000, 30, 2, 1))
    slowest = usual.but(**{"tried": "all"} if page == "forest" else {"depth": 6})
    with pytest.raises(InputError, match="even one"):
        slowest.check(Size(100_000, 100, 2, 1))


def test_values_that_trees_cannot_read_name_the_way_out(page):
    huge, tiny = (under(DEGENERATE[f"{size} values"], page) for size in ("huge", "tiny"))
    with pytest.raises(InputError, match="Turn on Standardise"):
        fit(huge.but(standardise=False))
    raw = tiny.but(standardise=False)
    assert "Turn on Standardise" in tab_html(raw, fit(raw))
    assert not tiny.spec.caveat(fit(tiny))


def test_a_query_beyond_float32_gets_the_answer_from_the_edge(page):
    scene = with_length(read_url(f"/{page}?data=moons&n=60&query=1e300,-1e300"), 5)
    fitted = fit(scene)
    assert (
        fitted.probabilities(np.array([scene.query])) == fitted.probabilities(np.array([[99, -99]]))
    ).all()
    assert "★</i>" not in tab_html(scene, fitted)


def test_a_class_name_stays_text(page):
    scene = drawn(page, POINTS[:20], [0, 1] * 10)
    names = ('"><img src=x>', "a|b", "c")
    scene = scene.but(samples=type(scene.samples)(scene.samples.X, scene.samples.y, names))
    html = tab_html(scene, fit(scene))
    assert "<img src=x" not in html and "&lt;img src=x" in html
