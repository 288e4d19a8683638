"""Newer input ends a rerun. It must not end it halfway through taking the input before it."""

import pytest
from streamlit.testing.v1 import AppTest


def app():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from pages.runtime import session

    def keep(text):
        get_script_run_ctx().script_requests.request_rerun(RerunData())  # As a second click does.
        session.visit().toast = session.value("nothing", text)

    session.collect()
    kept = session.visit().toast
    st.text_input("Caption", kept, key=session.synced("caption", kept, keep))
    st.button("Press", on_click=keep, args=["pressed"])
    st.text(kept)


@pytest.mark.parametrize(
    ("act", "kept"),
    [
        (lambda page: page.text_input[0].input("typed"), "typed"),
        (lambda page: page.button[0].click(), "pressed"),
    ],
)
def test_input_is_kept_when_newer_input_arrives_while_it_is_taken(act, kept):
    page = act(AppTest.from_function(app, default_timeout=30).run()).run()
    assert not page.exception
    assert page.text[0].value == kept
