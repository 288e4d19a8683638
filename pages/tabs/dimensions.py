"""The Useless features tab: the curse of dimensionality."""

from functools import partial

from mlcore import words
from mlcore.analysis.trials import Curve, known_pattern
from mlcore.analysis.useless_features import noise_scale, useless_curve, useless_key
from mlcore.figures import markup, tuning_sentences
from mlcore.figures.accuracy_curves import useless_figure
from mlcore.figures.glossary import explained
from mlcore.scene import sources
from mlcore.scene.scene import Scene
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, fresh = workspace.scene, workspace.scene.shows("fresh")
    key = useless_key(scene), fresh
    curve = workspace.scene_memo("useless", key, partial(useless_curve, scene, fresh))
    now = scene.useless if known_pattern(scene) else None
    free = now is not None and scene.shows("useless")
    conclusion = tuning_sentences.useless_conclusion(curve)
    text.show(markup.paragraph(explained(conclusion)))
    says = f"Accuracy against the number of useless features. {conclusion}"
    figure, clicks = useless_figure(curve, now), workspace.name if free else None
    component.chart(figure, f"{workspace.name}-useless", says, 380, clicks)
    how = _how(scene, curve) + (" Click the chart to try a number." if free else "")
    notes = tuning_sentences.curve_notes(curve, sources.training_count(scene), "useless features")
    text.show(markup.paragraph(explained(how), "quiet"), *map(markup.note, notes))


def _how(scene: Scene, curve: Curve) -> str:
    if known_pattern(scene):
        said = "A useless feature is pure noise, about as widely spread as y."
        return f"{said} There are {curve.fresh.count:,} fresh points." if curve.fresh else said
    said = "Columns of normal noise are added to a copy of your samples"
    if scene.spec.standardise:
        return f"{said}, and standardised like the other features."
    scale = words.significant(noise_scale(scene), 2)
    return f"{said}. Their standard deviation is {scale}, that of a typical feature."
