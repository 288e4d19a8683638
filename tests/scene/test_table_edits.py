"""Edits of a user's table are written back into it."""

import csv
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.data.table_samples import samples_from
from mlcore.data.tables import read
from mlcore.formats.files import samples_csv
from mlcore.formats.packing import pack_samples, unpack_samples
from mlcore.scene import sources
from mlcore.scene.edits import Add, Erase, Move, NameClass, Relabel
from mlcore.scene.table.edits import DeleteRows
from mlcore.scene.table.sheet import Sheet
from tests.scene.scenes_to_score import scene_of
from tests.scene.tables import passengers, table_scene
from tests.scene.test_sheet import after, edit, pasted, typed

LINES = [
    ["name", "age", "fare", "port", "cabin", "lived"],
    ["Ann", "022", "7,250 kg", "Cobh", "x", "no"],
    ["Bob", "NA", "71,5 kg", "Hull", "x", "yes"],
    ["Cy", "26", "8 kg", "Cobh", "y", ""],
    ["Di", "35", "", "?", "y", "yes"],
    ["Ed", "41", "0 kg", "Hull", "x", "no"],
    ["Flo", "54", "51,75 kg", "Cobh", "y", "no"],
]
TABLE = read("\n".join(map(";".join, LINES)).encode()).table
SAMPLES = samples_from(TABLE, "lived", ["age", "fare", "port"])
SCENE = scene_of("knn", "upload", SAMPLES, k=1, test=0.4)


def lines(scene):
    table = scene.samples.table
    return dict(zip(table.rows.tolist(), table.text(slice(None)), strict=True))


def changes(scene):
    """The rows of the file that differ, by their numbers. None is a row that has gone."""
    old, new = lines(SCENE), lines(scene)
    return {row: new.get(row) for row in old | new if old.get(row) != new.get(row)}


def place(scene, row):
    return tuple(sources.sample_points(scene)[row].tolist())


def dragged(scene, row, *places):
    for start, to in zip([place(scene, row), *places], places, strict=False):
        scene = Move(start=start, to=to, row=row).apply(scene)
    return scene


def test_a_drag_keeps_whole_numbers_whole_and_writes_as_the_column_does():
    moved = dragged(SCENE, 0, (23.4, 9.5), (25.2, 10.25), (30.6, 12.5))
    assert changes(moved) == {2: ["Ann", "31", "12,5 kg", "Cobh", "x", "no"]}
    assert moved.samples.X[0].tolist() == [31, 12.5, 0] and moved.samples.table.source.edited


def test_a_drag_along_one_axis_keeps_the_other_cell_and_its_gap():
    x, _ = place(SCENE, 1)
    moved = dragged(SCENE, 1, (x + 0.6, 60), (x - 0.6, 50), (x, 40.5))
    assert changes(moved) == {3: ["Bob", "NA", "40,5 kg", "Hull", "x", "yes"]}
    assert changes(dragged(SCENE, 0, (22.3, 3)))[2][1] == "022"


def test_a_drag_on_category_and_log_axes():
    scene = SCENE.but(axes=(2, 1), log=(1,))
    moved = dragged(scene, 0, (0.4, 1.3), (0.8, 1.5), (1.2, np.log10(100 + 7.25)))
    assert changes(moved)[2][3] == "Hull" and moved.samples.X[0, 1] > 50
    assert changes(dragged(scene, 1, (0.2, 2)))[3][1:4] == ["NA", "92,75 kg", "Cobh"]
    assert changes(dragged(scene, 1, (2.2, place(scene, 1)[1])))[3][2:4] == ["71,5 kg", ""]


def test_erasing_leaves_the_other_rows_their_numbers_sides_and_places():
    scene = SCENE.but(axes=(2, 0))
    erased = Erase(points=[place(scene, 0)], reach=(0.01, 0.01)).apply(scene)
    assert changes(erased) == {2: None}
    assert sources.held_mask(erased).tolist() == sources.held_mask(scene)[1:].tolist()
    assert place(erased, -1) == place(scene, -1)


def test_an_added_point_is_a_new_row():
    added = Add(points=[(29.7, 3.5)], slot=1).apply(SCENE)
    assert changes(added) == {8: ["", "30", "3,5 kg", "Cobh", "", "yes"]}


def test_labels_are_written_back_and_outlast_a_change_of_label():
    scene = Relabel(points=[place(SCENE, 0)], reach=(0.1, 0.1), slot=1).apply(SCENE)
    scene = NameClass(slot=0, name="lost").apply(scene)
    other = samples_from(scene.samples.table, "cabin", ["lived"])
    lived = [other.columns[0].written(code) for code in other.X[:, 0]]
    assert lived == ["yes", "yes", "(missing)", "yes", "lost", "lost"]
    with pytest.raises(InputError, match="marks a row with no label"):
        NameClass(slot=0, name="?").apply(scene)


def test_a_class_with_no_rows_leaves_the_table_unedited():
    assert NameClass(slot=2, name="maybe").apply(SCENE).samples.table is TABLE


def test_the_sheet_shows_names_levels_and_gaps():
    sheet = Sheet(SCENE)
    assert sheet.header == ("name", "age", "fare", "port", "lived")
    assert sheet.cells(2) == ("Di", "35", "", "", "yes")
    assert typed(sheet, (2, 1, "old")).messages()[0].startswith("Row 5, column “age”")
    assert typed(sheet, (2, 1, "35.0")).scene is SCENE


def test_typing_a_level_a_gap_a_name_and_a_unit():
    scene = SCENE.but(query=(30, 10, 1))
    sheet = typed(Sheet(scene), (0, 3, "Dover"), (0, 2, ""), (1, 0, "007"), (1, 2, "3 kg"))
    assert not sheet.drafts and changes(sheet.scene) == {
        2: ["Ann", "022", "", "Dover", "x", "no"],
        3: ["007", "NA", "3 kg", "Hull", "x", "yes"],
    }
    assert sheet.samples.columns[2].written(sheet.scene.query[2]) == "Hull"


def test_a_new_row_needs_only_its_class():
    sheet = typed(Sheet(SCENE), (5, 0, "Gus"), (5, 3, "Hull"))
    assert sheet.messages() == ["New row 1 still needs “lived”. The row is left out for now."]
    assert changes(typed(sheet, (5, 4, "no")).scene) == {8: ["Gus", "", "", "Hull", "", "no"]}


def test_pasted_levels_and_names_are_not_taken_for_a_heading_or_split():
    sheet, said = pasted(Sheet(SCENE), 1, 3, "Cobh\nDover\n")
    assert [row[3] for row in changes(sheet.scene).values()] == ["Cobh", "Dover"]
    assert "rows 3 to 5" in said
    sheet, _ = pasted(Sheet(SCENE), 0, 0, "Lee, Ann\nRay, Bob\n")
    assert [row[:2] for row in changes(sheet.scene).values()] == [
        ["Lee, Ann", "022"],
        ["Ray, Bob", "NA"],
    ]


def test_the_download_is_the_whole_table_as_written():
    scene = SCENE.but(held=[0], gaps="drop")
    rows = list(csv.reader(samples_csv(scene).decode("utf-8-sig").splitlines()))
    assert [row[:-1] for row in rows] == LINES
    assert [row[-1] for row in rows] == ["split", "test", *["left out"] * 3, "train", "train"]


PLACES = st.tuples(st.floats(-2, 80), st.floats(-2, 80))
TEXTS = st.sampled_from(["", "NA", "?", "Hull", "Rye", "yes", "1", "-2.5", "1.234", "1e-7", "é,"])
ROWS = st.integers(0, 7)
STEPS = st.one_of(
    st.tuples(st.just("add"), ROWS, PLACES),
    st.tuples(st.sampled_from(["move", "erase", "relabel"]), ROWS, PLACES),
    st.tuples(st.sampled_from(["type", "type", "delete", "name"]), ROWS, st.integers(0, 4), TEXTS),
)


def stepped(scene, kind, row, given, text=""):
    sheet = Sheet(scene)
    if kind == "add":
        return Add(points=[given], slot=row % 2).apply(scene)
    if kind == "name":
        return NameClass(slot=given, name=text).apply(scene)
    if kind == "type":
        return typed(sheet, (row, given, text)).scene
    if row >= len(sheet):
        return scene
    if kind == "delete":
        return after(sheet, edit(DeleteRows, sheet, row)).scene
    if kind == "move":
        return dragged(scene, row, given)
    path = {"points": [place(scene, row)], "reach": (1, 1)}
    return (Erase(**path) if kind == "erase" else Relabel(**path, slot=1)).apply(scene)


@given(st.permutations([0, 1, 2]), st.booleans(), st.lists(STEPS, max_size=8))
def test_after_any_edits_the_saved_samples_are_the_same(columns, log, steps):
    scene = SCENE.but(axes=columns[:2], log=(0, 1) if log else ())
    for step in steps:
        with suppress(InputError):
            scene = stepped(scene, *step)
    samples = sources.checked(scene).samples
    back = unpack_samples(pack_samples(samples))
    assert back == samples and back.y.tolist() == samples.y.tolist()
    np.testing.assert_array_equal(back.X, samples.X)
    assert lines(scene)[4] == LINES[3]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_typed_number_is_the_samples_value(value):
    assert typed(Sheet(SCENE), (0, 2, repr(value))).samples.X[0, 1] == value


def test_half_a_character_is_refused_as_a_class_name():
    with pytest.raises(InputError, match="half of a character"):
        NameClass(slot=0, name="\ud800").apply(table_scene(passengers()))
