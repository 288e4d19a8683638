import io
import json
from pathlib import Path

import pandas as pd
import pytest

from mlcore.errors import InputError
from mlcore.formats import links, upload
from mlcore.formats.upload import Draft
from mlcore.scene.changes import opening
from mlcore.scene.sources import checked

SEEDLINGS = (Path(__file__).parents[1] / "cases" / "seedlings.csv").read_bytes()


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_a_normal_file_needs_no_choice():
    draft = Draft("seedlings.csv", SEEDLINGS)
    assert not draft.problem
    assert draft.columns == ("variety", ("height (cm)", "leaf width (cm)", "soil"))
    assert draft.left_out == {"id": "id"}
    assert upload.how_read(draft.reading) == (
        "UTF-8, semicolon separator, decimal comma (1,5), column names on top, 1 row skipped"
    )
    assert upload.class_counts(draft.prepared) == [17, 20, 20]
    assert upload.rows_left_out(draft.prepared) == (
        "3 of 60 rows left out for missing values: "
        "“height (cm)” lacks 2 and “leaf width (cm)” lacks 1."
    )


@pytest.mark.parametrize("page", ["knn", "logistic", "compare"])
def test_the_table_opens_standardised_and_out_of_the_link(page):
    scene = checked(Draft("", SEEDLINGS).opened_in(opening(page)))
    assert (scene.data, len(scene.samples), scene.standardise) == ("upload", 57, True)
    assert not links.is_whole(links.write_link(scene))


@pytest.mark.parametrize("content", [SEEDLINGS, b'a,b\n1,"x\n2,y\n'])
def test_the_file_is_read_once_for_each_way_of_reading(monkeypatch, content):
    calls, read = [], upload.read
    monkeypatch.setattr(upload, "read", lambda *a, **k: calls.append(k) or read(*a, **k))
    draft = Draft("", content)
    assert draft.problem == draft.problem
    draft.choose("header", False)
    assert draft.reading is draft.reading
    assert [call["header"] for call in calls] == [None, False]


def test_a_failed_reading_can_be_mended_by_a_choice():
    draft = Draft("", "größe,art\n1,a\n2,b\n".encode("cp1252"))
    draft.choose("encoding", "utf-8")
    assert draft.reading is None
    with pytest.raises(InputError, match="UTF-8"):
        draft.opened_in(opening("knn"))
    draft.choose("encoding", "cp1252")
    assert draft.prepared.samples.names == ["größe"]


def test_a_doubtful_decimal_mark_must_be_chosen():
    draft = Draft("", b"w\tkind\n1,234\tx\n2,345\ty\n")
    with pytest.raises(InputError, match="Choose the decimal mark"):
        draft.opened_in(opening("knn"))
    draft.choose("decimal", ",")
    assert draft.opened_in(opening("knn")).samples.X.ravel().tolist() == [1.234, 2.345]


def test_a_label_tried_and_dropped_is_a_feature_again():
    draft = Draft("", SEEDLINGS)
    before = draft.prepared.samples
    draft.pick_label("soil")
    assert draft.prepared.samples.classes == ("clay", "sand")
    assert draft.left_out["variety"] == "not chosen"
    draft.pick_label("variety")
    assert draft.prepared.samples == before


def test_chosen_columns_last_until_their_names_are_gone():
    draft = Draft("", SEEDLINGS)
    draft.pick_features(["soil", "id"])
    draft.choose("decimal", ",")
    assert draft.prepared.samples.names == ["id", "soil = clay", "soil = sand"]
    draft.choose("header", False)
    assert draft.columns[0].startswith("column")


def test_another_sheet_can_be_chosen_after_an_empty_one():
    good = {"x": [1.5, 2.5, 4, 7], "kind": list("abab")}
    draft = Draft("", workbook(first=good, blank={}, last={"z": [1.5, 3], "c": ["p", "q"]}))
    assert draft.reading.sheet == "first"
    draft.choose("sheet", "blank")
    assert draft.problem
    assert draft.sheets == ("first", "blank", "last")
    draft.choose("sheet", "last")
    assert draft.prepared.samples.classes == ("p", "q")


def test_the_preview_keeps_every_digit_and_leaves_gaps_empty():
    draft = Draft("", b"n,x,kind\n1234567,0.00012345678,a\n,1234567.891,b\n")
    assert draft.first_rows(5)[1] == [["1234567", "0.00012345678", "a"], ["", "1234567.891", "b"]]


def test_every_public_table_opens_with_its_label(outside_cases):
    for entry in json.loads((outside_cases / "tables" / "INDEX.json").read_bytes()):
        draft = Draft("", (outside_cases / "tables" / entry["file"]).read_bytes())
        samples = checked(draft.opened_in(opening("knn"))).samples
        assert set(samples.classes) == set(entry["classes"])
        assert len(samples) + draft.prepared.dropped == entry["rows"]
