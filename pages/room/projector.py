"""What the whole room looks at, in a tab of the facilitator's page or in a window of its own."""

import streamlit as st

from mlcore.figures.markup import Html
from mlcore.rooms.records import ACTIVITIES, CHALLENGE, Projected
from pages.room import invitation, learner_scene, predictions
from pages.room.activities import activity
from pages.room.host import Host
from pages.runtime import guard, session
from pages.widgets import share, text


def show(host: Host) -> None:
    offers, shown = _offers(host), _title(_projected(host))

    def choose(title: str) -> None:
        host.set(projected=offers.get(title, Projected()))

    with st.container(horizontal=True, vertical_alignment="center", key="room-projector-choice"):
        if len(offers) > 1:
            st.segmented_control(
                "On the projector",
                list(offers),
                default=shown,
                required=True,
                label_visibility="collapsed",
                key=session.synced("room-projected", shown, choose),
            )
        if not host.is_sample:
            url = f"{share.page_url('facilitator')}?room={host.room.code}&view=projector"
            link = Html('<a class="window" href="{}" target="_blank">{}</a>')
            text.show(link.format(url, "Open in a window of its own"))
    _screen(host)


def window(host: Host) -> None:
    with st.container(key="projector-window"), guard.contained():
        if _projected(host).kind != "invitation":
            text.show(Html('<p class="corner">Room <b>{}</b></p>').format(host.room.code))
        _screen(host)


def summary(host: Host) -> Html:
    """What the projector shows, for a facilitator who cannot see it."""
    shown = _projected(host)
    if shown.kind == "learner":
        return Html("<bdi>{}</bdi>'s scene").format(host.room.names[shown.member])
    if shown.kind == "prediction":
        return Html("Prediction, exercise {}").format(host.exercises.number(shown.step))
    return Html("{}").format(_title(shown))


def _screen(host: Host) -> None:
    shown = _projected(host)
    with st.container(key="projector"):
        if shown.kind == "prediction":
            predictions.projected(host, shown.step)
        elif shown.kind == "learner":
            learner_scene.projected(host, shown.member, shown.step)
        elif shown.kind == "activity":
            activity(shown.step).projected(host)
        else:
            invitation.show(host)


def _projected(host: Host) -> Projected:
    """What the plan says, if that is still there."""
    shown = host.plan.projected
    there = {
        "prediction": shown.step in predictions.asked(host),
        "learner": shown.member in host.room.learners
        and (shown.step in host.exercises or shown.step == CHALLENGE),
        "activity": shown.step in host.plan.activities,
    }
    return shown if there.get(shown.kind) else Projected()


def _offers(host: Host) -> dict[str, Projected]:
    offers = [Projected()]
    if (move := host.plan.move) and move.step in predictions.asked(host):
        offers.append(Projected(kind="prediction", step=move.step))
    offers += [Projected(kind="activity", step=step) for step in host.plan.activities]
    return {_title(each): each for each in (*offers, _projected(host))}


def _title(shown: Projected) -> str:
    titles = {
        "invitation": "How to join",
        "prediction": "Prediction",
        "learner": "A learner's scene",
    }
    return titles.get(shown.kind) or ACTIVITIES[shown.step]
