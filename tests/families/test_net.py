"""The neural network's page."""

import base64
import html
import io
import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from sklearn.metrics import log_loss

from mlcore import InputError, progress
from mlcore.analysis.measures import Subject
from mlcore.analysis.tuning import nested_sweep
from mlcore.families.net import Net, diagram, training
from mlcore.families.net.unit_maps import NEGATIVE, POSITIVE
from mlcore.families.switching import opening
from mlcore.figures import maps
from mlcore.figures.blocks import Chart
from mlcore.formats.links import read_url
from mlcore.models.net import flattened
from mlcore.scene import sources
from mlcore.scene.fitted import Fitter, fit
from tests.analysis.test_export import page_shows, printed
from tests.scene.scenes_to_score import DEGENERATE, from_frame, scene_of, under


def table(**settings):
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"age": random.uniform(18, 80, 90).round(1)})
    frame["<i>town"] = random.choice(["Ayr", "<script>"], 90)
    frame["y"] = np.where(frame["age"] / 10 + random.logistic(size=90) > 5, "<u>yes", "no")
    frame.loc[3, "age"] = np.nan
    return scene_of("net", "upload", from_frame(frame), **settings)


SCENES = [
    read_url("/net?data=moons&n=60&threshold=0.2"),
    read_url("/net?data=spirals&classes=5&n=60&query=1,-2"),
    read_url("/net?data=cancer&standardise=1"),
    table(),
]


def blocks(scene, fitted=None):
    return list(Net.tabs["why"].blocks(scene, fitted or fit(scene)))


def remarks(scene):
    return next(block for block in blocks(scene) if isinstance(block, list))


def number(text):
    return float(html.unescape(text).replace("−", "-").strip("<>%"))


def pixels(source):
    return Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))


def unit_images(drawn):
    return list(map(pixels, re.findall('src="([^"]*)"', drawn)))


def near(value):
    return pytest.approx(value, rel=5e-3, abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_it_learns_the_spirals_from_any_seed(seed):
    subject = Subject(opening("net").but(seed=seed, init=seed))
    new = sources.fresh_samples(subject.scene)
    assert np.mean(subject.fitted.predict(new.X) == new.y) > 0.92


def test_the_opening_scene_has_nothing_to_warn_of():
    assert remarks(opening("net")) == []


@settings(max_examples=30, deadline=None)
@given(
    scene=st.sampled_from(SCENES),
    layers=st.integers(1, 3),
    units=st.integers(1, 4),
    activation=st.sampled_from(["tanh", "relu", "sigmoid"]),
    epoch=st.sampled_from([1, 7, 22, 25]),
)
def test_every_number_adds_up_to_the_prediction(scene, layers, units, activation, epoch):
    """Each unit's working is read off the page, and done again from the layer before it."""
    scene = scene.but(layers=layers, units=units, activation=activation, epochs=25, iteration=epoch)
    fitted, fresh, query = fit(scene), fit(scene.but(epochs=epoch)), sources.query_of(scene)[None]
    g = {"tanh": math.tanh, "relu": lambda z: max(z, 0), "sigmoid": lambda z: 1 / (1 + math.e**-z)}
    picture = blocks(scene, fitted)[1].svg
    shown = list(map(number, re.findall(r'data-frames="[^"]*">([^<]*)', picture)))
    sums = []
    for focus, (layer, _) in enumerate(diagram.places(fitted.model)):
        working = blocks(scene.but(focus=focus), fitted)[2]
        rows = re.findall(r"<span>([^<]*)</span><span>([^<]*)</span></li>", working)
        products = [[*map(number, [*made.split(" × "), amount])] for made, amount in rows if made]
        assert all(weight * value == near(amount) for weight, value, amount in products)
        if layer:
            below = shown[(layer - 1) * units : layer * units]
            assert [value for _, value, _ in products] == near(below)
        sums.append(number(re.search("<b>(.*)</b>", working)[1]))
        assert sum(number(amount) for _, amount in rows) == near(sums[-1])
        result = number(re.search(r"= ([^= ]*)</p></div></div>", working)[1])
        assert result == near(shown[focus])
        assert layer == layers or result == near(g[activation](sums[-1]))
    shares, powers = fresh.probabilities(query)[0], np.exp(sums[layers * units :])
    assert powers / powers.sum() == pytest.approx(shares, abs=2e-3)
    assert shown[layers * units :] == pytest.approx(100 * shares, abs=0.1)
    stages, slot = scene.spec.stages(scene, fitted), fresh.predict(query)[0]
    said = f"{fitted.samples.classes[slot]} (probability {scene.spec.percent(shares[slot])})"
    assert stages.answers()[stages.numbers.index(epoch)]["headline"].endswith(said)


@pytest.mark.parametrize("scene", SCENES)
def test_an_earlier_epoch_has_the_map_and_losses_of_a_fit_that_stops_there(scene):
    fitted, fresh = fit(scene.but(epochs=40)), fit(scene.but(epochs=15))
    image = pixels(scene.spec.stages(scene, fitted).still(15)["image"]["source"])
    assert (np.array(image)[::-1] // 24 == maps.class_map(scene, fresh, 512)).all()
    chart = next(block for block in blocks(scene, fitted) if isinstance(block, Chart))
    for curve, rows in zip(chart.figure["data"], (fitted.train, fitted.test), strict=False):
        expected = log_loss(fresh.samples.y[rows], fresh.probabilities(fresh.samples.X[rows]))
        assert curve["y"][curve["x"].index(15)] == pytest.approx(expected)


@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_sets_the_diagram_to_what_its_epoch_draws(scene):
    scene = scene.but(epochs=6, iteration=4)
    fitted = fit(scene)
    changes = scene.spec.stages(scene, fitted).frames()[4]["attributes"]
    drawn = blocks(scene, fitted)[1].svg
    assert (np.vstack(unit_images(drawn)) == pixels(changes[".net img"]["src"])).all()
    for name, values in changes[".net line"].items():
        assert re.findall(f'<line [^>]*{name}="([^"]*)"', drawn) == values.split("|")


def test_lines_and_unit_maps_show_the_weights_and_activations():
    scene = opening("net").but(layers=1, units=3, view=(-2, 2, 0, 4))
    fitted = fit(scene)
    drawn, weights = blocks(scene, fitted)[1].svg, [W.ravel() for W, _ in fitted.model.weights_]
    signs, widths = zip(*re.findall(r'class="([pn])" stroke-width="([^"]*)"', drawn), strict=True)
    weights = np.concatenate(weights)
    assert [sign == "n" for sign in signs] == (weights < 0).tolist()
    assert (np.diff(np.array(widths, float)[np.argsort(abs(weights))]) >= 0).all()
    images = [image.convert("RGBA") for image in unit_images(drawn)]
    for (column, row), point in {(0, 0): (-1.9375, 3.9375), (31, 31): (1.9375, 0.0625)}.items():
        for unit, value in enumerate(fitted.model.activations([point])[1][0]):
            *colour, alpha = images[unit].getpixel((column, row))
            assert f"#{bytes(colour).hex()}" == (NEGATIVE if value < 0 else POSITIVE)
            assert alpha / 255 == pytest.approx(0.75 * abs(value), abs=0.04)


def test_changing_epochs_trains_only_what_is_new_even_after_an_interruption():
    scene, fitter = read_url("/net?data=moons&n=40"), Fitter()

    def steps_to(epochs):
        steps = []
        with progress.watched(steps.append):
            model = fitter.of(scene.but(epochs=epochs)).model
        fresh = fit(scene.but(epochs=epochs)).model
        assert (flattened(model.weights_) == flattened(fresh.weights_)).all()
        return len(steps)

    def stop_halfway(done):
        if done > 0.5:
            raise KeyboardInterrupt

    assert [steps_to(epochs) for epochs in (100, 20, 150, 103, 100)] == [100, 0, 50, 3, 0]
    with pytest.raises(KeyboardInterrupt), progress.watched(stop_halfway):
        fitter.of(scene.but(epochs=400))
    assert steps_to(400) == 200
    assert len(fitter.of(scene).model.checkpoints_) == len(training.KEPT_EPOCHS) <= 101


def test_every_stop_of_the_epochs_slider_is_kept():
    assert set(Net.declared()["epochs"].stops) <= set(training.KEPT_EPOCHS)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("data=moons&rate=10&layers=3", "steps are too large"),
        ("data=spirals&l2=1", "penalty may be too strong"),
        ("data=wine&standardise=0&units=1&layers=1", "inputs are large"),
        ("data=moons&noise=0.5&n=100&l2=0", "overfits"),
    ],
)
def test_a_fault_is_named_and_its_button_lowers_the_test_loss(link, said):
    scene = read_url(f"/net?{link}")
    (remark,) = remarks(scene)
    before, after = (
        Net.measures["test_loss"].read(Subject(each))
        for each in (scene, scene.but(**remark.settings))
    )
    assert said in remark.text and remark.button and after < before
    assert not remarks(scene.but(hide=["advice"]))[0].button


def test_dead_units_are_counted():
    scene = read_url("/net?data=moons&activation=relu&rate=1&layers=1")
    fitted = fit(scene)
    W, b = fitted.model.weights_[0]
    dead = (W @ fitted.samples.X[fitted.train].T + b <= 0).all(axis=1).sum()
    assert dead and remarks(scene)[-1].text.startswith(f"{dead} of 8 units")


def test_a_wide_table_is_folded_but_keeps_its_plotted_inputs():
    scene = read_url("/net?data=cancer&epochs=5&axes=3,9")
    drawn, names = blocks(scene)[1].svg, sources.samples_of(scene).names
    assert drawn.count('class="input"') == 7 and "23 more" in drawn
    assert f">{names[3]}<" in drawn and f">{names[9]}<" in drawn


def test_a_table_is_shown_in_its_own_words_which_stay_text():
    scene = table(epochs=5, query=(50, 0))
    text = blocks(scene)[1].svg + "".join(blocks(scene.but(focus=n))[2] for n in (0, 16, 17))
    assert "age: 50" in text and "&lt;i&gt;town is &lt;script&gt;" in text
    assert not re.search("<script|<i>|<u>", text)


def test_a_focus_past_the_last_unit_is_ignored():
    scene = read_url("/net?data=moons&epochs=5")
    assert blocks(scene.but(focus=18))[1:3] == blocks(scene)[1:3]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("case", ["huge values", "tiny values", "far star"])
def test_extreme_values_get_a_picture_or_a_message(case, activation):
    far = read_url("/net?data=moons&query=1e305,-1e305&view=-1e305,1e305,-1e305,1e305")
    scene = under(DEGENERATE[case], "net", standardise=False) if case in DEGENERATE else far
    scene = scene.but(activation=activation, epochs=3, focus=17)
    try:
        stages = scene.spec.stages(scene, fit(scene))
        shown = [blocks(scene), stages.answers(), stages.still(3), stages.frames()]
    except InputError as error:
        shown = [error]
        assert "Standardise" in str(error)
    assert not re.search(r"\b(nan|inf)\b", re.sub("base64,[^'\"]*", "", str(shown)))


@pytest.mark.parametrize(
    ("rows", "inputs", "said"), [(100_000, 2, r"can train for \d+ epochs"), (9, 2_000, "weights")]
)
def test_too_much_work_is_refused_before_any_training(rows, inputs, said):
    spec, steps = Net(layers=4, units=16, epochs=5_000), []
    with pytest.raises(InputError, match=said), progress.watched(steps.append):
        spec.fit(np.zeros((rows, inputs)), np.arange(rows) % 2, 0)
    assert not steps


def test_a_ranking_tries_three_penalties():
    scene = read_url("/net?data=moons&n=40&epochs=5")
    assert nested_sweep(scene, "l2", sources.training_rows(scene)).values == (0.0003, 0.003, 0.03)


def test_the_script_agrees_even_where_training_magnifies_rounding(tmp_path):
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.uniform(18, 80, (200, 2)).round(1), columns=["a", "b"])
    frame["y"] = random.choice(["p", "q"], 200)
    scene = scene_of("net", "upload", from_frame(frame), rate=1)
    assert scene.spec.standardise and printed(scene, "mlcore", tmp_path) == page_shows(scene)


def test_a_small_weight_on_a_large_input_keeps_its_digits():
    scene = read_url("/net?data=penguins&standardise=0&activation=relu&l2=0.1")
    fitted = fit(scene)
    for focus in range(8):
        working = blocks(scene.but(focus=focus), fitted)[2]
        rows = re.findall(r"<span>(\S+) × (\S+)</span><span>([^<]*)</span></li>", working)
        assert len(rows) == 4
        for weight, value, amount in rows:
            assert number(weight) * number(value) == near(number(amount))
