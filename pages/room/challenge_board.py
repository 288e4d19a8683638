"""The challenge's ranking, beside its training points or conclusions, and one learner's entry."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore import words
from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.plane import plane
from mlcore.rooms import challenge, challenge_ranking
from mlcore.rooms.challenge import BOARD_POINTS, FINAL_POINTS, Data
from mlcore.rooms.challenge_ranking import Standing, final_percent
from mlcore.rooms.records import Room
from pages import playground
from pages.room.host import Host
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.widgets.canvas import canvas
from pages.workshop.review import temporary_workspace

PROJECTED_ROWS = 10


def projected(host: Host) -> None:
    """Models are named only after the end, so that nobody copies the leader."""
    show(host.room, name_models=bool(challenge.challenge_of(host.room).ended), most=PROJECTED_ROWS)


def show(room: Room, name_models: bool, most: int | None = None) -> None:
    ended = challenge.challenge_of(room).ended
    with st.container(key="challenge-final" if ended else "challenge-live"):
        with st.container():
            title = "Final ranking" if ended else f"Accuracy on {BOARD_POINTS} hidden points"
            text.show(markup.heading(title), _ranking(room, name_models, most))
        with st.container(gap=None):
            if ended:
                lesson = map(markup.paragraph, challenge_ranking.conclusions(room))
                text.show(markup.heading("What it shows"), *lesson)
            else:
                _training_points(challenge.data_of(room))


def entry_of(room: Room, key: str, beside: DeltaGenerator) -> None:
    """The model that a learner has entered: its score here, and its playground `beside`."""
    if (entry := room.entries.get(key)) is None:
        text.show(markup.note("They have not entered a model in the challenge."))
        return
    data = challenge.data_of(room)
    says = f"{challenge.model_title(data, entry.link)}: {challenge.news(room, key)}."
    if room.final_scores:
        says += f" Its final score is {final_percent(entry.final_score)}."
    text.show(markup.paragraph(says))
    with beside:
        playground.show(_workspace(data, entry.link))


def _training_points(data: Data) -> None:
    workspace = _workspace(data, challenge.link_of(next(iter(FAMILIES.values()))()))
    says = f"The {len(data.training)} training points"
    text.show(markup.heading(says))
    canvas(workspace, plane(workspace.scene), says, name="challenge", bare=True)


def _workspace(data: Data, link: str) -> Workspace:
    return temporary_workspace((data, link), lambda: data.scene(challenge.model_of(link)))


def _ranking(room: Room, name_models: bool, most: int | None) -> Html:
    standings, data = challenge_ranking.standings(room), challenge.data_of(room)
    ended = challenge.challenge_of(room).ended
    if not standings:
        return markup.paragraph("No entries." if ended else "Nobody has entered a model yet.")
    scores = [f"Final ({FINAL_POINTS:,})", f"Board ({BOARD_POINTS})"] if ended else ["Accuracy"]
    header = ["Place", "Name", *scores, "Tries", *(["Model"] if name_models else [])]
    rows = []
    for each in standings[:most]:
        entry = each.entry
        final = [final_percent(entry.final_score)] if ended else []
        cells = [
            _place(each),
            Html("<bdi>{}</bdi>").format(each.name),
            *final,
            words.percent(entry.score),
        ]
        model = [challenge.model_title(data, entry.link)] if name_models else []
        rows.append(markup.row([*cells, f"{entry.tries:,}", *model]))
    table = markup.table(
        "The ranking", header, rows, "challenge named" if name_models else "challenge"
    )
    more = len(standings) - len(rows)
    notes = [f"And {more:,} more."] if more else []
    if any(each.final_place not in (None, each.board_place) for each in standings[:most]):
        notes.append("Arrows show the places gained or lost since the leaderboard.")
    return table + markup.paragraph(" ".join(notes), "quiet")


def _place(standing: Standing) -> Html:
    if standing.final_place is None:
        return Html("<b>{}</b>").format(standing.board_place)
    place = Html("<b>{}</b>").format(standing.final_place)
    if not (gain := standing.board_place - standing.final_place):
        return place
    way, arrow = ("up", "▲") if gain > 0 else ("down", "▼")
    change = Html(' <small class="{0}" role="img" aria-label="{0} {2}">{1}{2}</small>')
    return place + change.format(way, arrow, abs(gain))
