"""The samples as a table to type and paste in.

Streamlit's editor reports changes against the rows it was given, and forgets them if it is given
other rows. So each *sheet* keeps its rows frozen, and a change from elsewhere starts a new sheet.
The last few stay on the page unseen: an edit made in one just before it was replaced still arrives.
"""

import math
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st

from mlcore.data.bundled import BUNDLED
from mlcore.scene import files, sources
from mlcore.scene.edits import Reset, editable_samples
from mlcore.scene.sheet import Sheet
from pages.parts import downloads, guard, session, text
from pages.parts.desk import Desk

KEPT = 4  # Sheets. Edits on the plot wait for each other, so the browser is never far behind.
KEPT_WHILE_TYPING = 24  # Edits in a table do not wait, and each one in an old sheet makes a new.
LINGER = 15.0  # Seconds for which a replaced sheet is still heard.


@dataclass
class _Slot:
    sheet: Sheet
    frame: Any
    digest: str  # Of the samples that it shows.
    place: int  # On the page. It never moves, or the browser would start it afresh.
    changes: Any = field(
        default_factory=lambda: {"edited_rows": {}, "added_rows": [], "deleted_rows": []}
    )
    replaced: float | None = None
    typed: float = -math.inf


def show(desk: Desk) -> None:
    scene = desk.scene
    with st.container(key="sheets"), guard.contained():
        _sheets(desk)
    with st.container(horizontal=True, gap="xsmall"):
        if scene.shows("clear") and scene.data != "upload":
            reset = partial(_reset, desk)
            st.button("Reset samples", on_click=reset, disabled=scene.samples is None)
        downloads.button("Download CSV", partial(files.samples_csv, scene), "samples.csv")
    hint = (
        "Type in a cell, or paste rows from a spreadsheet. The last row adds a sample; "
        "tick rows and press Delete to remove them."
    )
    lines = [hint]
    if credit := BUNDLED.get(scene.data):
        lines.append(f"{credit.title}: {credit.credit}. {credit.licence}. {credit.changes}")
    text.show(*(text.paragraph(line, "quiet") for line in lines))


def _sheets(desk: Desk) -> None:
    slots: dict[int, _Slot] = desk.state.setdefault("sheets", {})
    current = _current(desk, slots)
    typing = any(monotonic() - slot.typed < LINGER for slot in slots.values())
    oldest = current - (KEPT_WHILE_TYPING if typing else KEPT)
    for number, slot in list(slots.items()):
        name = f"{desk.name}-sheet{number}"
        late = monotonic() - max(slot.replaced or 0, slot.typed) > LINGER or number <= oldest
        if slot.replaced and (late or not session.is_alive(name)):
            session.unsync(name)
            del slots[number]
    numbers = {slot.place: number for number, slot in slots.items()}
    places = range(max(numbers) + 1)
    unseen = "".join(
        f".st-key-sheet{place}{{position:absolute;top:0;visibility:hidden}}"
        for place in range(KEPT_WHILE_TYPING + 1)
        if place != slots[current].place
    )
    st.html(f"<style>{unseen}</style>")
    for place in places:
        with st.container(key=f"sheet{place}"):
            if place in numbers:
                _editor(desk, numbers[place], slots[numbers[place]])
    if faults := slots[current].sheet.faults:
        text.show(*(text.note(fault, "warning") for fault in faults[:3]))


def _current(desk: Desk, slots: dict[int, _Slot]) -> int:
    """The number of the sheet that shows the samples, which is new if they changed elsewhere."""
    import pandas as pd  # Only now: the first plot should not wait for it.

    samples = editable_samples(desk.scene)
    number = max(slots, default=-1)
    latest = slots.get(number)
    if (
        latest
        and latest.digest == samples.digest
        and session.is_alive(f"{desk.name}-sheet{number}")
    ):
        return number
    sheet = Sheet(samples, latest.sheet if latest else None)
    if latest:
        latest.replaced = monotonic()
    frame = pd.DataFrame(
        sheet.cells, columns=list(map(str, range(len(samples.columns) + 1))), dtype="str"
    )
    place = min(set(range(len(slots) + 1)) - {slot.place for slot in slots.values()})
    slots[number + 1] = _Slot(sheet, frame, samples.digest, place)
    return number + 1


def _editor(desk: Desk, number: int, slot: _Slot) -> None:
    def change(changes: Any) -> None:
        slot.changes, slot.typed = changes, monotonic()
        in_step = slot.digest == sources.samples_of(desk.scene).digest
        edit = slot.sheet.update(
            changes["edited_rows"], changes["added_rows"], changes["deleted_rows"]
        )
        if not desk.apply(edit):
            slot.sheet.refuse()
        elif in_step:
            desk.notice = ""
            slot.digest = sources.samples_of(desk.scene).digest

    *features, target = slot.sheet.header
    columns = [st.column_config.TextColumn(name, alignment="right") for name in features]
    st.data_editor(
        slot.frame,
        column_config=dict(
            zip(slot.frame.columns, [*columns, st.column_config.TextColumn(target)], strict=True)
        ),
        num_rows="dynamic",
        hide_index=True,
        height=400,
        row_height=28,
        placeholder="",
        alt="The samples, one to a row",
        key=session.synced(f"{desk.name}-sheet{number}", slot.changes, change),
    )


def _reset(desk: Desk) -> None:
    desk.apply(Reset())
