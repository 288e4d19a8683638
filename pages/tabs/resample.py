"""The Resample tab: bias, variance and noise, with the resampled boundaries over the plot."""

from contextlib import suppress
from functools import partial

from mlcore.analysis.bias_variance import split_error
from mlcore.analysis.resampling import Resamples, resamples, resamples_key
from mlcore.errors import InputError
from mlcore.figures import maps, markup
from mlcore.figures.bias_variance import conclusion, method, stacked_bar
from mlcore.figures.glossary import explained
from mlcore.figures.playground import Plot, plot_of
from mlcore.figures.resampled_lines import Lines, resampled_lines, with_lines
from pages.runtime.faults import ServerError
from pages.runtime.work.dispatch import Pending
from pages.runtime.workspace import Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, found = workspace.scene, _resamples(workspace)
    if found.pattern and not scene.shows("fresh"):
        text.show(method(scene, found, None))
    else:
        measure = partial(split_error, scene, found)
        split = workspace.scene_memo("error split", resamples_key(scene), measure, refits=False)
        text.show(
            markup.paragraph(explained(conclusion(split))),
            stacked_bar(split),
            method(scene, found, split),
        )
    try:
        _lines(workspace)
    except InputError as error:
        text.show(markup.note(str(error), "warning"))


def plot(workspace: Workspace) -> Plot:
    """The plot, with the boundaries once they are ready. The tab says why there are none."""
    plain, lines = plot_of(workspace.scene, workspace.fitted()), None
    with suppress(Pending, InputError, ServerError):
        lines = _lines(workspace)
    return with_lines(plain, lines)


def _lines(workspace: Workspace) -> Lines:
    scene = workspace.scene
    key = resamples_key(scene), maps.map_key(scene)
    draw = partial(resampled_lines, scene, _resamples(workspace))
    return workspace.scene_memo("resampled lines", key, draw, refits=False)


def _resamples(workspace: Workspace) -> Resamples:
    scene = workspace.scene
    return workspace.scene_memo("resamples", resamples_key(scene), partial(resamples, scene))
