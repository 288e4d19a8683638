"""The Scores tab: how the model does on samples that it has not seen."""

from functools import partial

import streamlit as st

from mlcore import words
from mlcore.analysis import scorecard, scoring
from mlcore.analysis.fresh import BEST, FreshScore, above_bayes_note, fresh_score
from mlcore.analysis.scorecard import Scorecard
from mlcore.analysis.table_notes import table_notes
from mlcore.figures import markup
from mlcore.figures.blocks import finished_note
from mlcore.figures.curves import precision_recall_figure, roc_figure
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.changes import TEST_SHARE
from mlcore.scene.fitted import fit_key
from mlcore.scene.scene import Scene
from mlcore.scene.spec import USUAL_THRESHOLD
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.tabs import balance, confusion
from pages.widgets import text
from pages.widgets.form import Form

Tile = tuple[str, str]  # a figure, and what it is


def show(workspace: Workspace) -> None:
    _controls(workspace)
    scene, fitted = workspace.scene, workspace.fitted()
    if len(fitted.test):
        _with_test_rows(workspace)
    else:
        _without_test_rows(workspace)
    if notes := table_notes(scene):
        text.show(
            markup.heading("About the table"), *(markup.paragraph(each, "quiet") for each in notes)
        )


def _with_test_rows(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    card = scorecard.scorecard(fitted)
    matrix = workspace.memo("confusion", card, partial(confusion.tables, fitted.samples, card))
    text.show(finished_note(scene, fitted), _headline(workspace, card), matrix)
    balance.show(workspace, card.scores.balanced_accuracy, card.scores.support)
    _threshold(workspace)
    if len(fitted.slots) == 2 and scorecard.ranking_method(fitted):
        _curves(workspace, card)


def _controls(workspace: Workspace) -> None:
    form = Form.of(workspace)
    if form.shows("test"):
        with st.container(horizontal=True, wrap=False, gap="medium", key="split"):
            form.slider("test", format="percent")
            form.number("split", step=1, width=130)


def _headline(workspace: Workspace, card: Scorecard) -> Html:
    scene, fitted, scores = workspace.scene, workspace.fitted(), card.scores
    (right, total), (low, high) = card.counts, map(words.percent, scores.interval)
    accuracy = (
        f"{right:,}/{total:,} = {words.percent(scores.accuracy)}",
        explained(Html("test accuracy<br>95% interval: {} to {}")).format(low, high),
    )
    fresh = fresh_score(scene, fitted)
    tiles = _tiles(workspace, accuracy, fresh, scores.baseline_class, scores.baseline)
    learnt = words.counted(fitted.spec.rows_used(fitted), "sample")
    split = f"The model learnt from {learnt}, and is scored on {total:,} more, drawn hollow."
    if scene.held is not None and scene.shows("test"):
        split += " This split is fixed until you change the test share or the seed."
    luck = _above_bayes(scene, "test", scores.accuracy, fresh)
    return tiles + markup.paragraph(split + luck, "quiet")


def _tiles(
    workspace: Workspace, accuracy: Tile, fresh: FreshScore | None, commonest: int, baseline: float
) -> Html:
    """The model's accuracy, beside that of a constant guess and the best that any can have."""
    tag = markup.class_tag(workspace.fitted().samples, commonest)
    tiles = [accuracy, (words.percent(baseline), Html("by always guessing {}").format(tag))]
    if fresh:
        tiles.insert(
            1, (words.percent(fresh.accuracy), explained(f"on {fresh.count:,} fresh points"))
        )
    if (best := scorecard.best_possible(workspace.scene)) is not None:
        tiles.append((words.percent(best), explained(BEST)))
    return markup.tiles(tiles, "scores")


def _above_bayes(scene: Scene, name: str, accuracy: float, fresh: FreshScore | None) -> Html:
    scores = {name: accuracy}
    if fresh:
        scores["fresh"] = fresh.accuracy
    says = above_bayes_note(scores, scorecard.best_possible(scene))
    return Html(" <b>{}</b>").format(says) if says else Html()


def _without_test_rows(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    none = "There are no test samples, and a score on the training samples would be too optimistic."
    if not scene.shows("test"):
        none = "No samples here are held out, so this score comes from cross-validation."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.show(markup.note(explained(none)))
        if scene.shows("test"):
            st.button(
                f"Hold out {words.percent(TEST_SHARE)}",
                on_click=partial(workspace.set, test=TEST_SHARE, held=None),
                disabled=scene.test == TEST_SHARE and scene.held is None,  # Too few samples.
            )
    validate = partial(scoring.cross_validated, scene)
    shares, balanced = workspace.scene_memo("cross-validated", fit_key(scene), validate)
    how = (
        f"Cross-validation splits the samples into {len(shares)} folds, and scores each with a "
        f"model trained on the others: {words.listed([words.percent(share) for share in shares])}."
    )
    accuracy = words.percent(shares.mean()), explained("cross-validated accuracy")
    fresh = fresh_score(scene, fitted)
    tiles = _tiles(workspace, accuracy, fresh, *scorecard.commonest(fitted))
    luck = _above_bayes(scene, "cross-validated", shares.mean(), fresh)
    text.show(finished_note(scene, fitted), tiles, markup.paragraph(explained(how) + luck, "quiet"))
    balance.show(workspace, balanced)
    _threshold(workspace)


def _threshold(workspace: Workspace) -> None:
    fitted = workspace.fitted()
    if not fitted.takes_threshold:
        return
    name = text.label(fitted.class_names[1])
    with st.container(key="threshold"):
        Form.of(workspace).slider(
            "threshold",
            label=f"Threshold: predict {name} when its {fitted.spec.share_name} is above",
            help="It moves the boundary. A threshold chosen to suit the test samples makes their "
            f"score a little too optimistic. {fitted.spec.threshold_help}",
        )


def _curves(workspace: Workspace, card: Scorecard) -> None:
    fitted = workspace.fitted()
    if not scorecard.has_curves(fitted):
        lack = explained("The ROC and precision-recall curves need test samples of both classes.")
        text.show(markup.paragraph(lack, "quiet"))
        return
    key = fit_key(workspace.scene.but(threshold=USUAL_THRESHOLD))
    compute = partial(scorecard.curves, fitted, card)
    curves = workspace.scene_memo("curves", key, compute, refits=False)
    on_roc, on_precision = card.operating_points(curves.positive)
    roc = f"ROC curve: area {curves.roc.area:.3f}"
    precision = f"Precision-recall: average {curves.precision_recall.area:.3f}"
    figures = {
        "roc": (roc, roc_figure(curves.roc, on_roc)),
        "precision": (precision, precision_recall_figure(curves.precision_recall, on_precision)),
    }
    with st.container(horizontal=True, key="curves"):
        for name, (title, figure) in figures.items():
            with st.container():
                text.show(markup.heading(explained(title)))
                component.chart(figure, f"{workspace.name}-{name}", title, 136)
    tag = markup.class_tag(fitted.samples, curves.positive)
    says = explained(
        "How well it finds {} at each threshold. The dot is your threshold, and the dotted line "
        "is guessing."
    ).format(tag)
    text.show(markup.paragraph(says, "quiet"))
