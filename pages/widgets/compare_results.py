"""Below the comparison's maps: the scores, and where the models disagree."""

from dataclasses import dataclass

import streamlit as st

from mlcore import words
from mlcore.analysis import comparison
from mlcore.analysis.comparison import Folds, Results
from mlcore.analysis.fresh import BEST, FreshScore, exceeds_bayes, fresh_score, quick_count
from mlcore.analysis.scorecard import best_possible
from mlcore.figures import comparison as figures
from mlcore.figures import markup
from mlcore.figures.comparison import Map
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.scene import FEWEST_MODELS, Scene
from mlcore.words import percent
from pages.runtime import guard
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.widgets.canvas import canvas
from pages.widgets.text import class_cell

MOST_ROWS = 50
QUICK = 2_000  # With more training rows, the test scores do not wait for cross-validation.


@dataclass
class Entry:
    """A model as far as it got: it may have no fit, or a fit but no map."""

    name: str
    title: str
    results: Results | None = None
    map: Map | None = None


def show(workspace: Workspace, entries: list[Entry]) -> None:
    """Cross-validation is the slowest part, so it comes last, once all else is on screen."""
    frame = st.container(key="comparison")
    scores, samples, plot = (frame.container(gap=None) for _ in range(3))
    fitted = {entry.name: entry.results for entry in entries if entry.results}
    maps = [entry.map for entry in entries if entry.map]
    if len(maps) >= FEWEST_MODELS:
        with samples, guard.contained():
            _disputed_samples(fitted)
        with plot, guard.contained():
            _disputed_regions(workspace, maps, list(fitted.values()))
    with scores, guard.contained():
        scene = workspace.scene
        fresh = _fresh_scores(scene, fitted)
        if any(len(each.fitted.train) > QUICK and not each.has_folds for each in fitted.values()):
            with st.empty():
                waiting = markup.paragraph("Cross-validating…", "quiet")
                text.show(_table(scene, entries, {}, fresh), waiting)
                _scores(scene, entries, fresh)
        else:
            _scores(scene, entries, fresh)


def _fresh_scores(scene: Scene, compared: dict[str, Results]) -> dict[str, FreshScore]:
    """Every model's, on the same points."""
    count = quick_count([each.fitted for each in compared.values()])
    scores = {name: fresh_score(scene, each.fitted, count) for name, each in compared.items()}
    return {name: score for name, score in scores.items() if score}


def _scores(scene: Scene, entries: list[Entry], fresh: dict[str, FreshScore]) -> None:
    folds = {entry.name: entry.results.folds for entry in entries if entry.results}
    sound = {name: fold for name, fold in folds.items() if isinstance(fold, Folds)}
    faults = dict.fromkeys(fold for fold in folds.values() if isinstance(fold, str))
    count = max((len(fold.accuracies) for fold in sound.values()), default=0)
    method = (
        f"Cross-validated: the mean ± standard deviation over {count} folds of the training "
        "samples. Choose by that, and use the test score only at the end."
    )
    if fresh:
        method = (
            f"Cross-validated: mean ± standard deviation over {count} folds. Fresh: "
            f"{next(iter(fresh.values())).count:,} new points, which real data cannot give. "
            f"{_above_bayes(scene, entries, sound, fresh)}"
        )
    text.show(
        _table(scene, entries, sound, fresh),
        markup.paragraph(Html("<b>{}</b>").format(comparison.verdict(sound, fresh))),
        *map(markup.note, faults),
        markup.paragraph(explained(method) if sound else "", "quiet"),
    )


def _above_bayes(
    scene: Scene, entries: list[Entry], folds: dict[str, Folds], fresh: dict[str, FreshScore]
) -> str:
    scores = [each.accuracy for each in fresh.values()] + [each.mean for each in folds.values()]
    scores += [
        each.results.scores.accuracy for each in entries if each.results and each.results.scores
    ]
    lucky = exceeds_bayes(max(scores), best_possible(scene))
    return "A score above the Bayes accuracy is due to chance." if lucky else ""


def _table(
    scene: Scene, entries: list[Entry], folds: dict[str, Folds], fresh: dict[str, FreshScore]
) -> Html:
    rows, baseline, width = [], "", 4 if fresh else 3
    for entry in entries:
        scores, fold = entry.results and entry.results.scores, folds.get(entry.name)
        crossed = f"{percent(fold.mean)} ± {percent(fold.spread)}" if fold else "–"
        tested = percent(scores.accuracy) if scores else "–"
        new = percent(fresh[entry.name].accuracy) if entry.name in fresh else "–"
        rows.append(markup.row([f"{entry.name}: {entry.title}", tested, crossed, new][:width]))
        baseline = percent(scores.baseline) if scores else baseline
    if baseline:
        rows.append(
            markup.row(["Always the most common class", baseline, "", ""][:width], kind="faint")
        )
    if fresh and (best := best_possible(scene)) is not None:
        rows.append(markup.row([f"The {BEST}", "", "", percent(best)], kind="faint"))
    header = ["model", "test", explained("cross-validated"), "fresh"][:width]
    table = markup.table("Accuracy of each model", header, rows, "names")
    return markup.heading("Accuracy") + table


def _disputed_samples(compared: dict[str, Results]) -> None:
    first = next(iter(compared.values()))
    samples, places = first.fitted.samples, comparison.disputed(list(compared.values()))
    noun = "test sample" if len(first.fitted.test) else "sample"
    among = words.counted(len(first.card.rows), noun)
    rows = []
    for place in places[:MOST_ROWS]:
        row = int(first.card.rows[place])
        truth = int(samples.y[row])
        answers = [int(each.card.predicted[place]) for each in compared.values()]
        cells = ["✓" if slot == truth else class_cell(samples, slot) for slot in answers]
        name = Html('<span title="{0}">{0}</span>').format(samples.row_name(row))
        rows.append(markup.row([name, class_cell(samples, truth), *cells], markup.pointing([row])))
    says = f"On none of the {among}. Stripes mark any place where the predictions differ."
    table = Html()
    if rows:
        listed = f" The first {MOST_ROWS} are listed." if len(places) > MOST_ROWS else ""
        says = (
            f"On {len(places):,} of the {among}, which stand out on this plot. Stripes mark where "
            f"the predictions differ. ✓ is a right answer.{listed}"
        )
        kind = "disputed named" if samples.id_of(row) else "disputed"
        table = markup.table(
            "Samples on which the models disagree", ["row", "actual", *compared], rows, kind
        )
    text.show(markup.heading("Where they disagree"), markup.paragraph(says, "quiet"), table)


def _disputed_regions(workspace: Workspace, maps: list[Map], compared: list[Results]) -> None:
    scene = workspace.scene
    image = workspace.memo("disputed", (*maps,), lambda: figures.disagreement_image(scene, maps))
    rows = compared[0].card.rows[comparison.disputed(compared)]
    says = (
        "Stripes mark where the models' predictions differ. The samples on which they disagree "
        "stand out."
    )
    figure = figures.disagreement_figure(scene, image, rows)
    canvas(workspace, figure, says, name="disputed", bare=True)
