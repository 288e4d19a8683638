"""The Resample tab: bias, variance and noise, with the resampled boundaries over the plot."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic

from mlcore import progress
from mlcore.analysis.bias_variance import split_error
from mlcore.analysis.resampling import MODELS, Resamples, resamples, resamples_key
from mlcore.figures import maps, markup
from mlcore.figures.bias_variance import conclusion, method, stacked_bar
from mlcore.figures.glossary import explained
from mlcore.figures.playground import Plot, plot_of
from mlcore.figures.resampled_lines import Lines, resampled_lines, with_lines
from mlcore.scene import sources
from mlcore.scene.fitted import input_count
from mlcore.scene.scene import Scene
from pages.runtime import guard
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.widgets.compare_later import after_the_page

PATIENCE = 0.4  # Seconds that the plot waits for the lines. Slower ones are added afterwards.


@dataclass
class _Overlay:
    key: object = None
    lines: Lines | None = None
    fault: str = ""  # Why there are none.


class _TooSlow(BaseException):
    """Not an `Exception`, so that it passes through a registered model's own handlers."""


def show(workspace: Workspace) -> None:
    scene, found = workspace.scene, _resamples(workspace)
    if found.pattern and not scene.shows("fresh"):
        text.show(method(scene, found, None))
    else:
        measure = partial(split_error, scene, found)
        split = workspace.scene_memo("error split", resamples_key(scene), measure)
        text.show(
            markup.paragraph(explained(conclusion(split))),
            stacked_bar(split),
            method(scene, found, split),
        )
    overlay = workspace.states.of(_Overlay)
    if overlay.key == _key(scene):
        if overlay.fault:
            text.show(markup.note(overlay.fault, "warning"))
    elif not workspace.dialog:  # A dialog's controls would wait for the work.
        after_the_page(partial(_draw, workspace), "resample-progress")


def plot(workspace: Workspace) -> Plot:
    """The plot with the boundaries, if they are ready or quick to make."""
    scene, overlay = workspace.scene, workspace.states.of(_Overlay)
    plain = plot_of(scene, workspace.fitted())
    if overlay.key != _key(scene) and _fits_are_quick(scene):
        deadline = monotonic() + PATIENCE

        def stop_when_late(done: float) -> None:
            if monotonic() > deadline:
                raise _TooSlow

        with suppress(_TooSlow), progress.watched(stop_when_late):
            _draw(workspace)
    return with_lines(plain, overlay.lines if overlay.key == _key(scene) else None)


def _fits_are_quick(scene: Scene) -> bool:
    size = sources.training_count(scene), input_count(scene), sources.training_classes(scene)
    return MODELS * scene.spec.fit_seconds(*size) < PATIENCE


def _draw(workspace: Workspace) -> None:
    scene, overlay = workspace.scene, workspace.states.of(_Overlay)
    try:
        overlay.lines, overlay.fault = resampled_lines(scene, _resamples(workspace)), ""
    except Exception as error:
        overlay.lines, overlay.fault = None, guard.explained(error)
    overlay.key = _key(scene)


def _key(scene: Scene) -> tuple[object, ...]:
    return resamples_key(scene), maps.map_key(scene)


def _resamples(workspace: Workspace) -> Resamples:
    scene = workspace.scene
    return workspace.scene_memo("resamples", resamples_key(scene), partial(resamples, scene))
