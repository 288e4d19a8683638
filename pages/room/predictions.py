"""The room's guesses, as live bars. Nothing on the page tells the answer until it is revealed."""

from functools import partial

import streamlit as st

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms.records import Projected
from mlcore.workshop import roster
from mlcore.workshop.exercise import Attempt
from pages.room import exercise_choice
from pages.room.host import Host
from pages.widgets import text
from pages.workshop import review, workshop_layout

_BAR = Html(
    '<li class="{}"><span>{}</span> <b>{}</b>'
    '<span class="bar"><i style="width:{:.1f}%"></i></span></li>'
)


def asked(host: Host) -> list[str]:
    """The exercises on offer that have a prediction."""
    return [key for key in host.chosen if host.exercises[key].prediction]


def show(host: Host) -> None:
    if not (keys := asked(host)):
        text.show(markup.paragraph("None of the chosen exercises asks for a prediction.", "quiet"))
        return
    with st.container(horizontal=True, gap="xsmall"):
        most_guessed = partial(_most_guessed, host, keys)
        shown = exercise_choice.choose(host, "room-prediction", keys, most_guessed).step
        st.button("Ask everyone now", key=f"ask-{shown}", on_click=partial(host.bring, shown))
        project = partial(host.project, Projected(kind="prediction", step=shown))
        st.button("Put on the projector", key=f"project-{shown}", on_click=project)
    with st.container(key="room-poll", gap="xsmall"):
        poll(host, shown)


def _most_guessed(host: Host, keys: list[str]) -> str:
    results = host.results()
    return max(keys, key=lambda key: sum(roster.guesses(host.exercises, results, key).values()))


def projected(host: Host, key: str) -> None:
    """Beside the plot that the learners have."""
    exercise = host.exercises[key]
    start = host.memo("start", key, partial(Attempt, exercise.start))
    with st.container(key="projected-poll"):
        with st.container(gap="xsmall"):
            poll(host, key)
        with st.container():
            if host.is_unrevealed(key):
                review.plot(start, workshop_layout.UNTIL_REVEAL)
            else:
                review.model(exercise, start)


def poll(host: Host, key: str) -> None:
    exercise = host.exercises[key]
    if (prediction := exercise.prediction) is None:
        return
    made, hidden = roster.guesses(host.exercises, host.results(), key), host.is_unrevealed(key)
    total, bars = sum(made.values()), []
    for choice, count in made.items():
        right = not hidden and choice == prediction.answer
        label = f"{prediction.choices[choice]} ✓" if right else prediction.choices[choice]
        bars.append(
            _BAR.format("right" if right else "", label, count, 100 * count / max(total, 1))
        )
    says = f"{total} of {words.counted(len(host.room.learners), 'learner')} guessed."
    waiting = "The exercise goes on after Reveal." if key == host.awaited else ""
    text.show(
        Html('<div class="poll">{}<ul>{}</ul>{}{}{}</div>').format(
            workshop_layout.prose(exercise, prediction.question),
            Html().join(bars),
            markup.paragraph(says, "quiet"),
            markup.paragraph(waiting, "quiet") if waiting else "",
            "" if hidden else workshop_layout.prose(exercise, prediction.outcome),
        )
    )
    if hidden:
        st.button("Reveal", key=f"reveal-{key}", type="primary", on_click=partial(host.reveal, key))
