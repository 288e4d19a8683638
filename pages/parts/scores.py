"""The Scores tab: how the model does on samples that it has not seen."""

from functools import partial

import streamlit as st

from mlcore.figures.curves import precision_recall_figure, roc_figure
from mlcore.scene import boundary, scorecard, scoring, words
from mlcore.scene.changes import TEST_SHARE
from mlcore.scene.fitted import fit_key
from mlcore.scene.scorecard import Scorecard
from pages.parts import component, confusion, text
from pages.parts.controls import Form
from pages.parts.desk import Desk
from pages.parts.text import Html

Tile = tuple[str, str]  # a figure, and what it is


def show(desk: Desk) -> None:
    _controls(desk)
    fitted = desk.fitted()
    if not len(fitted.test):
        _without_test_rows(desk)
        return
    card = desk.memo("scorecard", fit_key(desk.scene), partial(scorecard.scorecard, fitted))
    matrix = desk.memo("confusion", card, partial(confusion.tables, fitted.samples, card))
    text.show(finished_note(desk), _headline(desk, card), matrix)
    if len(fitted.model.classes_) == 2:
        _threshold(desk)
        _curves(desk, card)


def finished_note(desk: Desk) -> Html:
    """A warning, if the plot shows an earlier iterate than the one that a tab speaks of."""
    if desk.scene.page != "logistic":
        return Html()
    fitted = desk.fitted()
    shown, last = boundary.shown_step(desk.scene, fitted), fitted.model.steps_[-1]
    if shown is last:
        return Html()
    return text.note(
        f"This is the finished fit (iteration {last.iteration}). "
        f"The plot shows iteration {shown.iteration}."
    )


def _controls(desk: Desk) -> None:
    form = Form.of(desk)
    if form.shows("test"):
        with st.container(horizontal=True, wrap=False, gap="medium", key="split"):
            form.slider("test", 0.05, format="percent")
            form.number("split", step=1, width=130)


def _headline(desk: Desk, card: Scorecard) -> Html:
    fitted, scores = desk.fitted(), card.scores
    (right, total), (low, high) = card.counts, map(words.percent, scores.interval)
    tiles = _tiles(
        desk,
        (
            f"{right:,}/{total:,} = {words.percent(scores.accuracy)}",
            Html("test accuracy<br>95% interval: {} to {}").format(low, high),
        ),
        _baseline(desk, scores.baseline_class, scores.baseline),
    )
    split = (
        f"The model learnt from {words.counted(len(fitted.train), 'sample')}, and is scored on "
        f"{total:,} more, drawn hollow."
    )
    if desk.scene.held is not None and desk.scene.shows("test"):
        split += " These are pinned: a new share or seed draws them afresh."
    return tiles + text.paragraph(split, "quiet")


def _baseline(desk: Desk, slot: int, share: float) -> Tile:
    tag = text.class_tag(desk.fitted().samples, slot)
    return words.percent(share), Html("by always guessing {}").format(tag)


def _tiles(desk: Desk, *tiles: Tile) -> Html:
    scene = desk.scene
    recipe = (scene.data, scene.n, scene.noise, scene.seed, scene.classes, scene.samples is None)
    best = desk.memo("best-possible", recipe, partial(scorecard.best_possible, scene))
    if best is not None:
        tiles = (*tiles, (words.percent(best), "best possible, luck aside"))
    inside = Html().join(Html("<div><b>{}</b> <span>{}</span></div>").format(*t) for t in tiles)
    return Html('<div class="tiles scores">{}</div>').format(inside)


def _without_test_rows(desk: Desk) -> None:
    scene = desk.scene
    none = "There are no test samples, and a score on the samples it learnt from flatters a model."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.show(text.note(none))
        if scene.shows("test"):
            st.button(
                f"Hold out {words.percent(TEST_SHARE)}",
                on_click=partial(desk.set, test=TEST_SHARE, held=None),
                disabled=scene.test == TEST_SHARE and scene.held is None,  # Too few samples.
            )
    shares = desk.memo("folds", fit_key(scene), partial(scoring.fold_accuracies, scene))
    how = (
        f"Cross-validation deals the samples into {len(shares)} folds, and scores each with a "
        f"model of the rest: {words.listed([words.percent(share) for share in shares])}."
    )
    text.show(
        finished_note(desk),
        _tiles(
            desk,
            (words.percent(shares.mean()), "cross-validated accuracy"),
            _baseline(desk, *scorecard.commonest(desk.fitted())),
        ),
        text.paragraph(how, "quiet"),
    )
    if len(desk.fitted().model.classes_) == 2:
        _threshold(desk)


def _threshold(desk: Desk) -> None:
    measure = "probability" if desk.scene.page == "logistic" else "share of the vote"
    name = text.label(desk.fitted().class_names[1])
    with st.container(key="threshold"):
        Form.of(desk).slider(
            "threshold",
            0.01,
            label=f"Threshold: say {name} when its {measure} is above",
            help="It moves the boundary. A threshold chosen to suit the test samples makes their "
            "score a little too good."
            + " At 0.5 a tied vote goes to the nearest sample."
            * (desk.scene.page == "knn"),
        )


def _curves(desk: Desk, card: Scorecard) -> None:
    fitted = desk.fitted()
    if not scorecard.has_curves(fitted):
        lack = "The ROC and precision-recall curves need test samples of both classes."
        text.show(text.paragraph(lack, "quiet"))
        return
    key = fit_key(desk.scene.model_copy(update={"threshold": 0.5}))
    curves = desk.memo("curves", key, partial(scorecard.curves, fitted))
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
                text.show(text.heading(title))
                component.chart(figure, f"{desk.name}-{name}", title, 150)
    says = Html(
        "Each curve follows the search for {} through every threshold. The dot is yours, and the "
        "dotted line is guessing."
    ).format(text.class_tag(fitted.samples, curves.positive))
    text.show(text.paragraph(says, "quiet"))
