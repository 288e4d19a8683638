"""The Two settings tab: a heat map of accuracy, for every pair of their values."""

from functools import partial

import streamlit as st

from mlcore.analysis.fresh import scored_pattern
from mlcore.analysis.grid_search import Pair, grid_key, grid_search, on_fresh_points, pair_of
from mlcore.analysis.tuning import tunable
from mlcore.figures import markup, tuning_sentences
from mlcore.figures.glossary import explained
from mlcore.figures.tuning import grid_figure
from mlcore.scene import sources
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.widgets.form import Form


def show(workspace: Workspace) -> None:
    scene, names = workspace.scene, pair_of(workspace.scene)
    pattern = scored_pattern(scene)
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(tunable(scene)) > 2:
            _choose(workspace, names, 0, "Setting on the horizontal axis")
            _choose(workspace, names, 1, "Setting on the vertical axis")
        if pattern:
            Form.of(workspace).switch("fresh")
    key = grid_key(scene, names)
    grid = workspace.scene_memo("grid", key, partial(grid_search, scene, names))
    fresh = None
    if pattern and scene.fresh:
        fresh = workspace.scene_memo(
            "grid-fresh", (key, pattern), partial(on_fresh_points, scene, grid)
        )
    now, advice, free = grid.cell_of(scene), scene.shows("advice"), all(map(scene.shows, names))
    verdict = tuning_sentences.grid_verdict(grid, fresh, now, advice)
    text.show(markup.paragraph(verdict))
    kind = f"Accuracy on {fresh.count:,} fresh points" if fresh else "Cross-validated accuracy"
    figure, says = grid_figure(grid, fresh, now, advice), f"{kind}, as a heat map. {verdict}"
    component.chart(figure, f"{workspace.name}-grid", says, 380, workspace.name if free else None)
    how = f"{kind}, in per cent. A stronger colour is better."
    notes = tuning_sentences.sample_note(len(grid.rows), sources.training_count(scene))
    if grid.refusal:
        notes.append(f"Some cells are empty. {grid.refusal}")
    how += " Click a cell to try it." if free else ""
    text.show(markup.paragraph(explained(how), "quiet"), *map(markup.note, notes))


def _choose(workspace: Workspace, names: Pair, side: int, label: str) -> None:
    """Choosing the other side's setting swaps the two."""
    scene, options = workspace.scene, tunable(workspace.scene)

    def change(name: str) -> None:
        pair = [names[side] if each == name else each for each in names]
        pair[side] = name
        workspace.set(tuned=tuple(pair))

    st.selectbox(
        label,
        options,
        index=options.index(names[side]),
        format_func=lambda name: scene.about(name).title,
        filter_mode=None,
        label_visibility="collapsed",
        key=Form.of(workspace).key(f"tuned-{side}", names[side], change),
    )
