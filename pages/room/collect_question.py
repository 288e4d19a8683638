"""The form in which the facilitator asks for points, or changes the question."""

from dataclasses import dataclass
from functools import partial
from time import time

import streamlit as st

from mlcore import words
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.rooms import collect
from mlcore.rooms.limits import MAX_POINTS
from mlcore.rooms.records import COLLECT, Collect
from pages.room.host import Host
from pages.runtime import session
from pages.widgets import text


@dataclass
class _Asking:
    fault: str = ""
    waiting: Collect | None = None  # It would replace points, so awaits its confirmation.


def show(host: Host) -> None:
    asking, current = host.states.of(_Asking), host.plan.collect
    call = current or collect.USUAL
    form = f"question-{session.visit().id}-{hash(call)}"
    with st.form(form, border=False, enter_to_submit=False):
        for side, title in enumerate(("x axis", "y axis")):
            low, high = map(collect.written, call.ranges[side])
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                st.text_input(title, call.names[side], key=f"{form}-name{side}")
                st.text_input("From", low, key=f"{form}-low{side}", width=76)
                st.text_input("To", high, key=f"{form}-high{side}", width=76)
        with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="bottom"):
            st.text_input("Classes, with commas", ", ".join(call.classes), key=f"{form}-classes")
            counts = range(1, MAX_POINTS + 1)
            st.selectbox("Points each", counts, call.each - 1, key=f"{form}-each", width=160)
        with st.container(horizontal=True, gap="xsmall"):
            start = partial(_submit, host, form, keep=False)
            if current is None:
                st.form_submit_button("Start collecting", type="primary", on_click=start)
            else:
                amend = partial(_submit, host, form, keep=True)
                st.form_submit_button("Change it, and keep the points", on_click=amend)
                st.form_submit_button("Start again with no points", on_click=start)
    if asking.fault:
        text.show(markup.note(asking.fault, "error"))
    if asking.waiting:
        _confirmation(host, asking, asking.waiting)


def _confirmation(host: Host, asking: _Asking, new: Collect) -> None:
    points = words.counted(_count(host), "point")
    says = f"This erases the {points} collected so far. To keep a copy, press Download CSV first."
    text.show(markup.note(says, "warning"))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Keep the points", on_click=partial(setattr, asking, "waiting", None))
        st.button("Erase and start again", type="primary", on_click=partial(_start, host, new))


def _submit(host: Host, form: str, keep: bool) -> None:
    asking, old = host.states.of(_Asking), host.plan.collect
    asking.fault, asking.waiting = "", None
    try:
        new = _typed(form)
        if old and keep:
            host.set(collect=collect.amended(old, new, list(host.room.learners.values())))
        elif _count(host):
            asking.waiting = new
        else:
            _start(host, new)
    except InputError as error:
        asking.fault = str(error)


def _start(host: Host, call: Collect) -> None:
    host.states.of(_Asking).waiting = None
    host.bring(COLLECT, collect=call)


def _typed(form: str) -> Collect:
    def box(name: str) -> str:
        return str(session.value(f"{form}-{name}", ""))

    features = [
        collect.TypedFeature(box(f"name{side}"), box(f"low{side}"), box(f"high{side}"))
        for side in (0, 1)
    ]
    return collect.read_call(features, box("classes"), session.value(f"{form}-each", 1), time())


def _count(host: Host) -> int:
    call = host.plan.collect
    return len(collect.gathered(call, host.room.learners.values())) if call else 0
