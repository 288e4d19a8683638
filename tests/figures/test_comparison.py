import numpy as np
import plotly.graph_objects as go

from mlcore.data.samples import Samples
from mlcore.families.switching import opening
from mlcore.figures import comparison
from mlcore.figures.comparison import MAP_SIZE, Map
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import scene_of


def test_maps_differ_exactly_where_the_answers_do():
    # With k = 1, b owns x > 2; with k = 3, a owns everything. The first class has no rows.
    samples = Samples([[0, 0], [1, 0], [3, 0]], [1, 1, 2], ("unused", "a", "b"))
    scene = scene_of("knn", "drawn", samples, view=(0, 4, -1, 1))
    charts = [Map.of(scene, fit(scene.but(k=k))) for k in (1, 3)]
    assert np.unique(charts[0].slots).tolist() == [1, 2]
    assert (comparison.disagreement(charts) == (np.arange(MAP_SIZE) >= MAP_SIZE / 2)).all()


def test_the_figures_are_valid_and_ring_the_disputed_rows():
    scene = opening("compare")
    fits = [fit(scene.with_model(model)) for model in scene.models]
    charts = [Map.of(scene, fitted) for fitted in fits]
    image = comparison.disagreement_image(scene, charts)
    figure = go.Figure(comparison.disagreement_figure(scene, image, np.array([4, 9])))
    (rings,) = figure.select_traces({"uid": "disputed"})
    assert list(rings.x) == fits[0].samples.X[[4, 9], 0].tolist()
    assert len(go.Figure(comparison.model_figure(scene, charts[0], 1)).layout.images) == 1
    assert not go.Figure(comparison.model_figure(scene)).layout.images
