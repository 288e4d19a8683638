"""How the facilitator starts and ends a challenge."""

from dataclasses import dataclass, field
from functools import partial
from time import time
from typing import Any

import streamlit as st

from mlcore import words
from mlcore.data.generators import GENERATORS, MAX_NOISE
from mlcore.figures import markup
from mlcore.rooms.challenge import BOARD_POINTS, FINAL_POINTS
from mlcore.rooms.challenge_ranking import ranking_csv
from mlcore.rooms.records import CHALLENGE, CHALLENGE_SIZES, Challenge, Plan, Projected
from pages.room import challenge_board
from pages.room.host import Host
from pages.runtime import session
from pages.widgets import downloads, text

_ABOUT = (
    "Everyone tunes a model on the same training points, and a live leaderboard ranks them on "
    f"{BOARD_POINTS} hidden points. When you end it, they are ranked again on {FINAL_POINTS:,} "
    "others, which shows how reliable the leaderboard was."
)
_SHOWN = Projected(kind="activity", step=CHALLENGE)


@dataclass
class _Draft:
    challenge: Challenge = field(default_factory=lambda: Challenge(at=0))
    replaces: float | None = None  # The `at` of the challenge that the form was opened over.


def for_facilitator(host: Host) -> None:
    draft, running = host.states.of(_Draft), host.plan.challenge
    if running is None or draft.replaces == running.at:
        _form(host, draft, running)
        return
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if not running.ended:
            about = "It takes no more entries, and shows the final ranking. It cannot be restarted."
            end = partial(host.revise, partial(_ended, running.at))
            st.button("End the challenge", type="primary", on_click=end, help=about)
        st.button("Put on the projector", on_click=partial(host.project, _SHOWN))
        st.button("Bring everyone back to it", on_click=partial(host.bring, CHALLENGE))
        _download(host)
        another = partial(setattr, draft, "replaces", running.at)
        st.button("New challenge", type="tertiary", on_click=another)
    challenge_board.show(host.room, name_models=True)


def _form(host: Host, draft: _Draft, running: Challenge | None) -> None:
    def key(name: str) -> str:
        def change(value: Any) -> None:
            draft.challenge = draft.challenge.but(**{name: value})

        return session.synced(f"challenge-{name}", getattr(draft.challenge, name), change)

    def start() -> None:
        session.collect()
        host.catch_up()
        if host.plan.challenge == running:  # A second click, or another tab, may have been first.
            host.bring(CHALLENGE, challenge=draft.challenge.but(at=time()))

    chosen, patterns = draft.challenge, list(GENERATORS)
    with st.container(key="challenge-form"):
        text.show(markup.paragraph(_ABOUT))
        with st.container(horizontal=True, gap="medium"):
            titles = {name: generator.title for name, generator in GENERATORS.items()}
            at = patterns.index(chosen.pattern)
            st.selectbox(
                "Pattern", patterns, at, titles.__getitem__, key("pattern"), filter_mode=None
            )
            st.select_slider("Training points", CHALLENGE_SIZES, chosen.n, key=key("n"))
            about = f"Noise is {GENERATORS[chosen.pattern].noise_means}."
            st.slider("Noise", 0.0, MAX_NOISE, chosen.noise, 0.01, key=key("noise"), help=about)
        if entries := len(host.room.entries):
            lost = words.counted(entries, "entry", "entries")
            says = f"A new challenge erases this one's ranking, with its {lost}. Download it first."
            text.show(markup.note(says, "warning"))
        with st.container(horizontal=True, gap="xsmall"):
            if running:
                st.button("Back to the ranking", on_click=partial(setattr, draft, "replaces", None))
                _download(host)
            label = "Erase it and start" if entries else "Start the challenge"
            st.button(label, type="primary", on_click=start)


def _download(host: Host) -> None:
    name = f"challenge-{host.room.code}.csv"
    make = partial(ranking_csv, host.room)
    downloads.button("Download the ranking", make, name, disabled=not host.room.entries)


def _ended(at: float, plan: Plan) -> Plan:
    if plan.challenge is None or plan.challenge.at != at or plan.challenge.ended:
        return plan
    return plan.but(challenge=plan.challenge.but(ended=time()), projected=_SHOWN)
