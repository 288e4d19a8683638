"""Above the comparison's maps: every family tuned and ranked, at the press of one button."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from mlcore import words
from mlcore.analysis.fresh import BEST, exceeds_bayes
from mlcore.analysis.ranking import Ranking
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures import ranking as figures
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.scene import Scene
from pages.runtime import guard
from pages.runtime.work.shared_memo import shared
from pages.runtime.workspace import Workspace
from pages.widgets import share, text
from pages.widgets.compare_later import after_the_page

RANK = "Rank all models"
_STALE = f"The data, features or split have changed. Press “{RANK}” for a new ranking."


@dataclass
class _Panel:
    """It outlasts a visit to another page, so each of the ranked models can be opened in turn."""

    ranking: Ranking | None = None
    asked: bool = False
    shown: bool = False
    running: bool = False


def button(workspace: Workspace) -> None:
    if not workspace.scene.shows("advice"):
        return
    panel = workspace.states.of(_Panel)
    st.button(
        RANK,
        icon=":material/leaderboard:",
        help="Tune every kind of model on the training samples, and see which does best.",
        on_click=partial(setattr, panel, "asked", True),
    )
    if panel.asked:  # Only now does the scene have what was typed just before the click.
        panel.asked = False
        try:
            if not (panel.ranking and panel.ranking.is_for(workspace.scene)):
                panel.ranking = Ranking(workspace.scene, FAMILIES.values())
            panel.shown = panel.running = True
        except InputError as error:
            workspace.notice, panel.shown = str(error), False


def show(workspace: Workspace) -> None:
    """It has a place even when empty, so that the maps below it are not remounted."""
    panel, scene = workspace.states.of(_Panel), workspace.scene
    with st.container(key="ranking", gap=None), guard.contained():
        if not (panel.shown and panel.ranking and scene.shows("advice")):
            return
        ranking, fresh = panel.ranking, panel.ranking.is_for(scene)
        panel.running = panel.running and fresh and bool(ranking.waiting)
        with st.container(horizontal=True, gap="xsmall", key="ranking-top"):
            says = _status(ranking, panel.running) if fresh else _STALE
            text.show(Html('<p class="verdict" role="status">{}</p>').format(says))
            title, flag = ("Stop", "running") if panel.running else ("Close", "shown")
            st.button(title, f"ranking-{flag}", on_click=partial(setattr, panel, flag, False))
        if fresh:
            _rows(scene, ranking, panel.running)
        if panel.running and not workspace.dialog:  # A dialog's controls would wait for the work.
            after_the_page(partial(_score_next, scene, ranking), "ranking-progress")


def _status(ranking: Ranking, running: bool) -> str:
    if not ranking.waiting:
        return ranking.verdict()
    if running:
        return "Tuning and scoring each model. You can use the page meanwhile."
    return f"Stopped before every model was scored. Press “{RANK}” to go on."


def _rows(scene: Scene, ranking: Ranking, running: bool) -> None:
    axis = figures.Axis.of(ranking)
    text.show(figures.header(axis, ranking.pattern is not None))
    with st.container(key="ranked", gap=None):
        for each in ranking.ranked:
            with st.container(horizontal=True, vertical_alignment="center", gap=None):
                text.show(figures.ranked_row(axis, each))
                if st.button("Open", f"open-{each.spec.name}", type="tertiary"):
                    share.go_to(scene.with_model(each.spec))
    unranked = dict.fromkeys(ranking.waiting, "Waiting" if running else "Not scored yet")
    if running:
        unranked[ranking.waiting[0]] = "Working…"
    unranked |= {family: f"Not ranked. {why}" for family, why in ranking.refused.items()}
    text.show(
        figures.baseline_row(axis, ranking.fresh_baseline),
        *(figures.unranked_row(family.title, why) for family, why in unranked.items()),
        markup.paragraph(explained(_method(ranking)), "quiet"),
    )


def _method(ranking: Ranking) -> str:
    used = f"the {ranking.training_count:,} training samples"
    if len(ranking.rows) < ranking.training_count:
        used = f"the same {len(ranking.rows):,} of {used} for every model, to save time"
    return (
        f"Nested cross-validation on {used}: each of {len(ranking.folds)} folds is scored by a "
        "model that was tuned and fitted without it. Test samples are not used. The conclusion "
        "is stricter than the intervals, because with many models one may lead by "
        f"chance.{_fresh_method(ranking)}"
    )


def _fresh_method(ranking: Ranking) -> str:
    counts = sorted({each.fresh.count for each in ranking.ranked if each.fresh})
    if not (ranking.pattern and counts):
        return ""
    best = ranking.pattern.best_accuracy()
    many = " to ".join(f"{count:,}" for count in sorted({counts[0], counts[-1]}))
    says = f" Fresh: on {many} new points, where the {BEST} is {words.percent(best)}."
    scores = [each.scores.mean for each in ranking.ranked]
    scores += [each.fresh.accuracy for each in ranking.ranked if each.fresh]
    return (
        f"{says} A score above that is due to chance." if exceeds_bayes(max(scores), best) else says
    )


def _score_next(scene: Scene, ranking: Ranking) -> None:
    for family in ranking.waiting[:1]:
        try:
            ranking.add(scene, family, shared)
        except Exception as error:
            ranking.refused[family] = guard.explained(error)
