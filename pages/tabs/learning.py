"""The More samples tab: the learning curve."""

from functools import partial

import numpy as np

from mlcore.analysis.learning_curve import learning_curve
from mlcore.analysis.trials import Curve, known_pattern
from mlcore.figures import markup, tuning_sentences
from mlcore.figures.accuracy_curves import learning_figure
from mlcore.figures.glossary import explained
from mlcore.scene import sources
from mlcore.scene.fitted import fit_key
from mlcore.scene.scene import Scene
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, fresh = workspace.scene, workspace.scene.shows("fresh")
    key = fit_key(scene), fresh and known_pattern(scene)
    curve = workspace.scene_memo("learning", key, partial(learning_curve, scene, fresh))
    conclusion = tuning_sentences.learning_conclusion(curve)
    text.show(markup.paragraph(explained(conclusion)))
    says = f"Accuracy against the number of samples. {conclusion}"
    component.chart(learning_figure(curve), f"{workspace.name}-learning", says, 380)
    notes = tuning_sentences.curve_notes(curve, sources.training_count(scene), "samples")
    text.show(markup.paragraph(explained(_how(scene, curve)), "quiet"), *map(markup.note, notes))


def _how(scene: Scene, curve: Curve) -> str:
    said = "A learning curve. Each point is the mean over the folds."
    if np.isnan(curve.validated).any():
        said += " Beyond your number of samples, the models learn from new samples of the pattern."
    if curve.fresh:
        said += f" All are scored on the same {curve.fresh.count:,} fresh points."
    for name, about in scene.spec.declared().items():
        if about.at_most_rows and scene.settings[name] > curve.values[0]:
            said += f" With fewer samples than {scene.spec.symbol(name)}, all of them vote."
    return said
