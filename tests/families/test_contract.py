"""What every family must do: those that ship, and those that the docs show how to add."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

import mlcore
from mlcore.analysis import comparison, scoring
from mlcore.analysis.tuning import sweep, tunings
from mlcore.families import FAMILIES
from mlcore.families.switching import carried, opening
from mlcore.figures import maps
from mlcore.formats.files import read_scene, write_scene
from mlcore.formats.links import read_link, read_url, write_link
from mlcore.models.decision_map import pixel_centres
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from mlcore.scene.parts import tabs_of
from pages.runtime.workspace import Workspace
from tests.analysis.test_export import page_shows, printed
from tests.scene.scenes_to_score import DEGENERATE, scene_of, under, with_a_text_feature
from tests.scene.strategies import scenes
from tests.terms import unmarked

ROOT = Path(__file__).parents[2]
DATA = [
    "data=moons&noise=0.3&n=80",
    "data=moons&noise=0.3&n=80&threshold=0.3&test=0",
    "data=blobs&classes=3&noise=0.5&n=90&standardise=1",
    "data=spreads&n=80&balance=2&useless=2&stretch=5&outliers=0.05",
    "data=wine&features=0,1,4&axes=4,0",
]
pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore:::numpy")


@pytest.fixture(params=[*FAMILIES, "mean", "extra", "centroid"])
def name(request, examples):
    return request.param


def page(workspace):
    from pages import playground

    playground.show(workspace)


def drawn_page(scene):
    """The page's app, and all its text."""
    app = AppTest.from_function(
        page, args=(Workspace(scene.page, scene),), default_timeout=60
    ).run()
    assert not app.exception
    html = unmarked(" ".join(each.proto.body for each in app.get("html")))
    return app, re.sub("<[^>]*>", " ", html)


def test_it_opens_on_a_fitted_model_with_a_control_for_each_setting(name):
    scene = opening(name)
    app, text = drawn_page(scene)
    labels = {each.label for each in app.main if hasattr(each, "label")}
    assert {scene.about(each).title for each in scene.spec.own_in_use()} <= labels
    assert "bug in the app" not in text and isinstance(fit(scene).spec, FAMILIES[name])


@settings(max_examples=25)
@given(data=st.data())
def test_links_and_files_give_the_scene_back(name, data):
    scene = data.draw(scenes(name))
    compared = scene.but(models=[scene.spec, FAMILIES[name]()])
    for each in (scene, compared):
        assert read_link(each.page, write_link(each), lambda digest: scene.samples) == each
        assert read_scene(write_scene(each)) == each


@pytest.mark.parametrize("link", DATA)
def test_the_map_equals_predict(name, link):
    scene = read_url(f"/{name}?{link}")
    fitted, (x0, x1, y0, y1) = fit(scene), sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, 40), pixel_centres(y0, y1, 40))
    predicted = fitted.predict(sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()])))
    assert fitted.slots[maps.class_map(scene, fitted, 40)].ravel().tolist() == predicted.tolist()
    assert len(set(predicted)) > 1


@pytest.mark.parametrize("link", [*DATA, None])
def test_the_script_prints_the_pages_numbers(name, link, tmp_path):
    scene = read_url(f"/{name}?{link}") if link else with_a_text_feature(name)
    for flavour in scene.spec.flavours:
        assert printed(scene, flavour, tmp_path) == page_shows(scene)


@pytest.mark.parametrize("case", [*DEGENERATE, "no samples"])
def test_degenerate_data_gets_a_result_or_a_message_in_every_tab(name, case):
    scene = under(DEGENERATE[case], name) if case in DEGENERATE else scene_of(name, "drawn")
    for tab in tabs_of([FAMILIES[name]]).keys() - {"samples", "tune"}:
        text = drawn_page(scene.but(tab=tab))[1]
        assert text.strip() and not re.search(r"bug in the app|\bnan\b", text), tab


def test_tune_gives_the_accuracy_of_the_value_that_it_offers(name):
    scene = read_url(f"/{name}?data=moons&noise=0.3&n=40")
    for setting in tunings(scene.spec):
        if setting != "n_estimators":  # Its forests take seconds.
            found = sweep(scene, setting)
            adopted = scoring.fold_accuracies(scene.but(**{setting: found.best})).mean()
            assert adopted == pytest.approx(found.validated.max())


def test_compare_takes_it_under_its_own_title_and_with_its_own_scores(name):
    scene, family = read_url(f"/{name}?data=circles&n=60"), FAMILIES[name]
    there = carried(scene, read_url("/compare?models=knn:k:2,knn:k:4"))
    alone = there.with_model(there.models[-1])
    assert comparison.title(alone).startswith(family.short_title or family.title)
    assert comparison.Results(alone).folds.mean == scoring.fold_accuracies(scene).mean()


def test_python_gets_the_same_model_and_a_figure(name):
    link = f"/{name}?data=penguins"
    opened, fitted = mlcore.open_scene(link), fit(read_url(link))
    expected = np.array(fitted.samples.classes)[fitted.predict(fitted.samples.X[fitted.test])]
    assert opened.model.predict(opened.X_test).tolist() == expected.tolist()
    figure = json.loads(opened.figure().to_json())
    assert figure["layout"]["images"] and "var(--" not in str(figure)


def test_no_other_code_names_a_family():
    """The checkers go with the two notebooks, and `mlcore` itself exports the two classes."""
    allowed = re.compile(
        r"mlcore/(families|models|iris|workshop/checkers)/|mlcore/(workshop/)?__init__"
        r"|mlcore/formats/migrations|pages/(widgets/)?iris"
    )
    code = [ROOT / "app.py", *ROOT.glob("pages/static/*.*s")]
    code += [path for top in ("mlcore", "pages") for path in ROOT.glob(f"{top}/**/*.py")]
    naming = [
        path.relative_to(ROOT).as_posix()
        for path in code
        if re.search("(?i)knn|logistic|nearest.neighbo", path.read_text(encoding="utf-8"))
    ]
    assert [path for path in naming if not allowed.match(path)] == []
