"""The Folds tab: cross-validation, which the plot's player shows a fold at a time."""

from functools import partial

from mlcore import words
from mlcore.analysis.folds import FittedFold, fitted_folds
from mlcore.analysis.fresh import scored_pattern
from mlcore.figures import markup
from mlcore.figures.folds import fold_conclusion, fold_plot, fold_table
from mlcore.figures.glossary import explained
from mlcore.figures.playground import Plot
from mlcore.scene import sources
from mlcore.scene.fitted import fit_key
from pages.runtime.workspace import Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, folds = workspace.scene, _folds(workspace)
    how = (
        f"The {sources.training_count(scene):,} training samples are split into {len(folds)} "
        "folds. Each fold is scored by a model that learnt from the others."
    )
    if tests := len(sources.held_rows(scene)):
        how += f" No model here sees the {words.counted(tests, 'test sample')}."
    pattern = scored_pattern(scene)
    text.show(
        markup.paragraph(
            explained(fold_conclusion(folds, pattern.best_accuracy() if pattern else None))
        ),
        fold_table(folds),
        markup.paragraph(explained(f"{how} Choose a row, or press Play under the plot."), "quiet"),
    )


def plot(workspace: Workspace) -> Plot:
    return fold_plot(workspace.scene, _folds(workspace))


def _folds(workspace: Workspace) -> list[FittedFold]:
    scene = workspace.scene
    return workspace.scene_memo("fitted folds", fit_key(scene), partial(fitted_folds, scene))
