"""A learner's side of the challenge: the playground, Submit, and their own score."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from mlcore import words
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.rooms import challenge, challenge_ranking
from mlcore.rooms.challenge import BOARD_POINTS, FINAL_POINTS, Data
from mlcore.rooms.records import ScoredEntry
from mlcore.scene.history import History
from mlcore.scene.spec import ModelSpec
from pages import playground
from pages.room.seat import Seat
from pages.runtime import edit_queue, guard, session
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.workshop import workshop_layout

_TASK = (
    f"Tune a model, and submit it as often as you like. The test samples are not on your screen: "
    f"Submit scores it on {BOARD_POINTS} hidden points. At the end, your last entry is ranked on "
    f"{FINAL_POINTS:,} others."
)


@dataclass
class _Tries:
    """One tab's, in the challenge that began `at` this time."""

    at: float = 0
    family: str = ""
    pressed: bool = False
    submitting: ModelSpec | None = None  # It outlasts a rerun that newer input cuts short.
    refusal: str = ""
    scores: dict[str, float] = field(default_factory=dict)  # By the entry's link.


def for_learner(seat: Seat) -> None:
    data, tries = challenge.data_of(seat.room), _tries(seat)
    card, beside = workshop_layout.columns()
    entry, fault = None, ""
    try:
        entry = challenge.counted(seat.room, seat.mine.member, seat.mine.entry)
    except InputError as error:
        fault = str(error)
    entered = _model(entry)
    if tries.family not in FAMILIES:
        tries.family = entered.name if entered else next(iter(FAMILIES))
    workspace = _workspace(data, tries.family, entered)
    _submit(seat, tries, workspace)
    with card, guard.contained():
        if challenge.challenge_of(seat.room).ended:
            text.show(Html("<h1>The challenge has ended</h1>"), *_outcome(seat, entry, tries))
            _family(tries)
        else:
            text.show(Html("<h1>Challenge</h1>"), markup.paragraph(_TASK))
            _family(tries)
            with st.container(key="challenge-submit", horizontal=True, wrap=False, gap="small"):
                st.button(
                    "Submit", type="primary", on_click=partial(setattr, tries, "pressed", True)
                )
                text.show(_result(data, workspace, entry, tries.refusal or fault))
            text.show(_best(data, entry, tries))
    with beside:
        playground.show(workspace)


def _tries(seat: Seat) -> _Tries:
    states, at = session.visit().states, challenge.challenge_of(seat.room).at
    if states.of(_Tries).at != at:
        states.drop(_Tries)
        states.of(_Tries).at = at
    return states.of(_Tries)


def _model(entry: ScoredEntry | None) -> ModelSpec | None:
    try:
        return challenge.model_of(entry.link) if entry else None
    except InputError:
        return None


def _workspace(data: Data, family: str, entered: ModelSpec | None) -> Workspace:
    """What the tab has kept of an earlier challenge is dropped."""
    start = data.scene(entered if entered and entered.name == family else FAMILIES[family]())
    workspace = session.visit().workspace(f"room-challenge-{family}", lambda: start)
    edit_queue.apply(workspace)
    history = workspace.history
    for scene in (*history.past[:1], history.scene):
        if scene.samples is None or scene.samples.digest != data.training.digest:
            workspace.history, workspace.own, workspace.notice = History(start), {}, ""
    return workspace


def _submit(seat: Seat, tries: _Tries, workspace: Workspace) -> None:
    if tries.pressed and not workspace.awaited:
        tries.pressed, tries.submitting = False, workspace.scene.spec
    if tries.submitting is None:
        return
    try:
        entry = challenge.submitted(seat.room, seat.mine.member, seat.mine.entry, tries.submitting)
    except InputError as error:
        tries.submitting, tries.refusal = None, str(error)
        return
    seat.save(entry=entry)
    tries.submitting, tries.refusal = None, ""
    st.rerun()  # The browser and the room are told at the start of a rerun.


def _family(tries: _Tries) -> None:
    names = list(FAMILIES)
    st.selectbox(
        "Model",
        names,
        names.index(tries.family),
        lambda name: text.label(FAMILIES[name].title),
        session.synced("challenge-family", tries.family, partial(setattr, tries, "family")),
        filter_mode=None,
    )


def _result(data: Data, workspace: Workspace, entry: ScoredEntry | None, fault: str) -> Html:
    if fault:
        return markup.note(fault, "warning")
    if entry is None:
        return markup.note("You have not entered a model yet.")
    is_shown = entry.link == challenge.link_of(workspace.scene.spec)
    says = Html("<b>{}</b> on try {}, with {}").format(
        words.percent(entry.score),
        f"{entry.tries:,}",
        "this model" if is_shown else challenge.model_title(data, entry.link),
    )
    return markup.note(says, "success" if is_shown else "info")


def _best(data: Data, entry: ScoredEntry | None, tries: _Tries) -> Html:
    if entry is None:
        return Html()
    tries.scores[entry.link] = entry.score
    link, score = max(tries.scores.items(), key=lambda item: item[1])
    if score == entry.score:
        return Html()
    says = f"Earlier you had {words.percent(score)}, with {challenge.model_title(data, link)}."
    return markup.paragraph(says, "quiet")


def _outcome(seat: Seat, entry: ScoredEntry | None, tries: _Tries) -> list[Html]:
    room, saved = seat.room, seat.mine.entry
    late = saved and saved.at == tries.at and (entry is None or saved.tries > entry.tries)
    notes = (
        [markup.note(challenge.TOO_LATE, "warning")]
        if late or tries.refusal == challenge.TOO_LATE
        else []
    )
    if entry is None:
        return [*notes, markup.paragraph("You have no entry, but you can still try the models.")]
    tiles = [
        (
            challenge_ranking.final_percent(entry.final_score),
            f"final score, on {FINAL_POINTS:,} new points",
        ),
        (words.percent(entry.score), f"on the leaderboard's {BOARD_POINTS} points"),
    ]
    model = challenge.model_title(challenge.data_of(room), entry.link)
    place = ""
    if seat.mine.member in room.entries:
        final_place = challenge_ranking.place(entry.final_score, room.final_scores)
        place = Html("<b>Your place: {} of {}.</b> ").format(final_place, len(room.entries))
    says = Html("{}You entered {}, on try {}.").format(place, model, f"{entry.tries:,}")
    return [*notes, markup.paragraph(says), markup.tiles(tiles)]
