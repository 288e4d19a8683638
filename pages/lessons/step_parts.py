"""What a lesson's step shows: its plot, caption, question and scores."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from mlcore import words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.playground import samples_only
from mlcore.formats import links
from mlcore.lessons import drawn_line, line_plot
from mlcore.lessons.drawn_line import Line, LineScore
from mlcore.lessons.lesson import Step
from pages.runtime import component, edit_queue, guard
from pages.runtime.workspace import Workspace
from pages.widgets import prose, stage, text
from pages.widgets.canvas import canvas

_DRAW = "Drag across the plot to draw your line."


def plot(workspace: Workspace, step: Step, with_model: bool, line: Line | None) -> None:
    scene = workspace.scene
    if with_model:
        stage.plot(workspace, scene)
    else:
        shown = samples_only(scene.per_model()[0], "")
        if step.line:
            shown = line_plot.with_line(shown, scene, line, _score(workspace, line))
        stage.legend(scene)
        text.show(markup.paragraph("", "headline"))
        # In the same order as `main_plot`, so that the plot is not remounted between steps.
        component.mount(component.encode("frames"), "frames")
        canvas(workspace, shown.figure, shown.says, shown.key)
    if step.line:
        message = component.encode(
            "line", line=line, drawing=step.line == "draw", ack=edit_queue.acknowledged()
        )
        component.mount(message, "drawn-line")


def _filled(workspace: Workspace, step: Step, field: str, kind: str = "") -> Html:
    """A value in a text can take many fits, so it is worked out as other heavy work is."""
    texts = workspace.scene_memo("lesson texts", step.key, partial(getattr, step, "filled"))
    return prose.rendered(texts[field], kind)


def caption(workspace: Workspace, step: Step) -> None:
    title = markup.heading(step.title) if step.title else Html()
    with guard.contained():
        body = title + _filled(workspace, step, "caption")
        text.show(Html('<div class="caption">{}</div>').format(body))


def prediction(
    workspace: Workspace, step: Step, guess: str | None, choose: Callable[[str], None]
) -> None:
    if not (asked := step.prediction):
        return
    with st.container(key="lesson-prediction", gap="xsmall"), guard.contained():
        if guess is None:
            text.show(_filled(workspace, step, "prediction.question", "question"))
            with st.container(horizontal=True, gap="xsmall"):
                for choice, name in asked.choices.items():
                    pick = partial(choose, choice)
                    st.button(text.label(name), f"guess-{choice}", on_click=pick, width="stretch")
        else:
            right = guess == asked.answer
            lead = "Right!" if right else f"You guessed “{asked.choices[guess]}”."
            outcome = _filled(workspace, step, "prediction.outcome", "inline")
            note = Html('<div class="note {}" role="status"><b>{}</b> {}</div>')
            text.show(note.format("success" if right else "info", lead, outcome))


def scores(workspace: Workspace, step: Step, with_model: bool, line: Line | None) -> None:
    with st.container(key="lesson-scores"), guard.contained():
        tiles, scene = [], workspace.scene
        if step.line and (score := _score(workspace, line)):
            right = f"{score.count - len(score.wrong):,} of {score.count:,}"
            tiles.append((words.percent(score.accuracy), f"right with your line ({right})"))
        elif step.line == "draw":
            text.show(markup.note(_DRAW))
        if with_model and step.scores:
            key = step.key, links.write_link(scene.but(view=None))
            tiles += workspace.scene_memo("lesson scores", key, partial(step.scores_on, scene))
        if tiles:
            text.show(Html('<div role="status">{}</div>').format(markup.tiles(tiles)))


def _score(workspace: Workspace, line: Line | None) -> LineScore | None:
    """None without a line, or once the visitor's edits leave other than two classes."""
    with suppress(InputError):
        return drawn_line.score(workspace.scene, line) if line else None
    return None
