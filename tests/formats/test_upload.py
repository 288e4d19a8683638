import io
import json
from pathlib import Path

import pandas as pd
import pytest

from mlcore.errors import InputError
from mlcore.families.switching import opening
from mlcore.formats import links, upload
from mlcore.formats.upload import Upload
from mlcore.scene.sources import checked
from pages.runtime.saved_workspace import SavedWorkspace

INTAKE = Path(__file__).parents[1] / "cases" / "intake"
SEEDLINGS = (Path(__file__).parents[1] / "cases" / "seedlings.csv").read_bytes()


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_a_normal_file_needs_no_choice():
    uploaded = Upload("seedlings.csv", SEEDLINGS)
    assert not uploaded.problem
    assert uploaded.columns.label == "variety"
    assert uploaded.columns.features == ["height (cm)", "leaf width (cm)", "soil"]
    assert uploaded.columns.left_out == {"id": "id"}
    assert upload.how_read(uploaded.reading) == (
        "UTF-8, semicolon separator, decimal comma (1,5), column names in row 2, 1 row skipped"
    )


@pytest.mark.parametrize("page", ["knn", "logistic", "compare"])
def test_the_table_opens_standardised_and_out_of_the_link(page):
    scene = checked(Upload("", SEEDLINGS).opened_in(opening(page)))
    assert (scene.data, len(scene.samples)) == ("upload", 60)
    assert all(spec.standardise for spec in scene.models)
    assert not links.is_whole(links.write_link(scene))


@pytest.mark.parametrize("content", [SEEDLINGS, b'a,b\n1,"x\n2,y\n'])
def test_the_file_is_read_once_for_each_way_of_reading(monkeypatch, content):
    calls, read = [], upload.read
    monkeypatch.setattr(upload, "read", lambda *a, **k: calls.append(k) or read(*a, **k))
    uploaded = Upload("", content)
    assert uploaded.problem == uploaded.problem
    uploaded.choose("header", False)
    assert uploaded.reading is uploaded.reading
    assert [call["header"] for call in calls] == [None, False]


def test_a_failed_reading_can_be_mended_by_a_choice():
    uploaded = Upload("", "größe,art\n1,a\n2,b\n".encode("cp1252"))
    uploaded.choose("encoding", "utf-8")
    assert uploaded.reading is None
    with pytest.raises(InputError, match="UTF-8"):
        uploaded.opened_in(opening("knn"))
    uploaded.choose("encoding", "cp1252")
    assert uploaded.columns.samples.names == ["größe"]


def test_a_doubtful_decimal_mark_must_be_chosen():
    uploaded = Upload("", b"w\tkind\n1,234\tx\n2,345\ty\n")
    with pytest.raises(InputError, match="Choose the decimal mark"):
        uploaded.opened_in(opening("knn"))
    uploaded.choose("decimal", ",")
    assert uploaded.opened_in(opening("knn")).samples.X.ravel().tolist() == [1.234, 2.345]


def test_a_label_tried_and_dropped_is_a_feature_again():
    uploaded = Upload("", SEEDLINGS)
    before = uploaded.columns.samples
    uploaded.pick_label("soil")
    assert uploaded.columns.samples.classes == ("clay", "sand")
    assert "variety" in uploaded.columns.features
    uploaded.pick_label("variety")
    assert uploaded.columns.samples == before


def test_chosen_columns_last_until_their_names_are_gone():
    uploaded = Upload("", SEEDLINGS)
    uploaded.columns.pick_features(["soil", "id"])
    uploaded.choose("decimal", ",")
    assert uploaded.columns.samples.names == ["id", "soil"]
    uploaded.choose("header", False)
    assert uploaded.columns.label in (None, "column 5")
    assert all(name.startswith("column") for name in uploaded.columns.features)


def test_another_sheet_can_be_chosen_after_an_empty_one():
    good = {"x": [1.5, 2.5, 4, 7], "kind": list("abab")}
    uploaded = Upload("", workbook(first=good, blank={}, last={"z": [1.5, 3], "c": ["p", "q"]}))
    assert uploaded.reading.table.source.sheet == "first"
    uploaded.choose("sheet", "blank")
    assert uploaded.problem
    assert uploaded.sheets == ("first", "blank", "last")
    uploaded.choose("sheet", "last")
    assert uploaded.columns.samples.classes == ("p", "q")


def test_the_preview_keeps_every_digit_and_leaves_gaps_empty():
    uploaded = Upload("", b"n,x,kind\n1234567,0.00012345678,a\n,1234567.891,b\n")
    assert uploaded.table().table.text(slice(5)) == [
        ["1234567", "0.00012345678", "a"],
        ["", "1234567.891", "b"],
    ]


def test_every_public_table_opens_with_its_label(outside_cases):
    for entry in json.loads((outside_cases / "tables" / "INDEX.json").read_bytes()):
        uploaded = Upload("", (outside_cases / "tables" / entry["file"]).read_bytes())
        samples = checked(uploaded.opened_in(opening("knn"))).samples
        assert set(samples.classes) == set(entry["classes"])
        assert len(samples) == entry["rows"]


def intake(name):
    return Upload(name, (INTAKE / name).read_bytes())


def test_the_decimal_mark_of_one_column_is_chosen_apart_from_the_others():
    uploaded = intake("churn_mixed_decimals.csv")
    assert list(uploaded.doubtful_decimals) == ["usage"]
    uploaded.choose("decimal", uploaded.with_mark("usage", "."))
    assert uploaded.opened_in(opening("knn")).samples.X[0, :3].tolist() == [47, 61322.45, 7.611]
    assert "“7.611”" in uploaded.doubtful_decimals["usage"]


def test_each_encoding_that_fits_is_offered_with_the_header_as_it_would_read():
    titles = intake("cp1251_garbled.csv").options["encoding"]
    assert titles["Windows-1251: Возраст;Доход;Решение"] == "cp1251"
    assert "utf-8" not in titles.values()


@pytest.mark.parametrize(
    ("name", "choices", "told"),
    [
        ("merged_header.xlsx", ["decimal", "header"], "a workbook"),
        ("plain.arff", ["encoding"], "ARFF, UTF-8"),
        ("sparse.libsvm", [], "libsvm"),
        ("stata.dta", [], "a Stata file"),
    ],
)
def test_only_what_a_format_leaves_open_can_be_chosen(name, choices, told):
    uploaded = intake(name)
    assert list(uploaded.options) == choices
    assert upload.how_read(uploaded.reading).startswith(told)


def test_a_file_is_refused_by_its_name_with_nothing_to_choose():
    uploaded = Upload("survey.sav", SEEDLINGS)
    assert "SPSS" in uploaded.problem
    assert not uploaded.options


@pytest.mark.parametrize(
    "choices", [{"header": 2, "decimal": {"height (cm)": ","}}, {"header": True, "decimal": ","}]
)
def test_choices_come_back_from_a_saved_workspace_whether_new_or_old(choices):
    saved = SavedWorkspace(page="knn", now="", read_as={"predict": choices}).model_dump_json()
    back = SavedWorkspace.model_validate_json(saved).read_as["predict"]
    assert repr(back) == repr(choices)  # True is not row 1.
    uploaded = Upload("", SEEDLINGS)
    for choice in back.items():
        uploaded.choose(*choice)
    assert uploaded.chosen("header") == "Row 2"
    assert uploaded.marks["height (cm)"] == ","
