"""What every rerun does, whichever page it is on."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pages.runtime import (
    address,
    assets,
    backup,
    edit_queue,
    following,
    guard,
    menu,
    session,
    work_queue,
)
from pages.runtime.work import dispatch
from pages.runtime.work.turns import Visitor
from pages.widgets import downloads

_TOAST_SECONDS = 20
_ICON = (assets.STATIC / "icon.svg").read_text(encoding="utf-8")


def run(make_pages: Callable[[], Sequence[Any]]) -> None:
    """Take the user's input, answer the browser, then draw the page."""
    visit = session.visit()
    with visit.busy, work_queue.turn():  # Some hosts start a rerun before the last has ended.
        if visit.states.of(Visitor).awaited:
            work_queue.RESUMED.join()
        visit.pages = visit.pages or {each.url_path: each for each in make_pages()}
        page = menu.chosen_page(list(visit.pages.values()))
        title = f"{page.title} · Classifier Playground"
        st.set_page_config(page_title=title, page_icon=_ICON, layout="wide")

        visit.runs += 1
        if visit.toast:
            st.toast(visit.toast, duration=_TOAST_SECONDS)
            visit.toast = ""
        with st.container(key="faults"), guard.contained():
            address.arrive(page.url_path)
            edit_queue.receive()
            edit_queue.apply_all()
            session.collect()
            following.catch_up()
            for name, act in list(visit.meanwhile.items()):
                if name != visit.page:
                    act()
        if any(each.is_large for each in visit.workspaces.values()):
            _take_table_turn(visit)
        with guard.contained():
            edit_queue.reply()
        with guard.watched():
            with guard.contained():
                page.run()
            downloads.tidy()
            # A dialog's controls cannot end this rerun, so they would wait for the work.
            has_dialog = any(each.dialog for each in visit.workspaces.values())
            if backup.current().is_behind() or (not has_dialog and dispatch.wait_for_pending()):
                st.rerun()


def _take_table_turn(visit: session.Visit) -> None:
    visit.is_queued = True
    try:
        work_queue.TABLES.join()
    finally:
        visit.is_queued = False
