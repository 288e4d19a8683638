"""Saved scenes hold cells and not numbers, so the values here must never change."""

import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import InputError, read_table
from mlcore.data.tables import read
from mlcore.data.tables.grid import cells_of
from mlcore.data.tables.table import NumberFormat, Table
from mlcore.typed_numbers import numeral

INTAKE = Path(__file__).parents[2] / "cases/intake"
STRAY = "stray"


def numbers(cells, decimal=".", unit=""):
    table = Table({"x": cells_of(cells)}, np.arange(len(cells)), {"x": NumberFormat(decimal, unit)})
    pairs = zip(*table.numbers("x"), strict=True)
    return [STRAY if stray else None if math.isnan(value) else value for value, stray in pairs]


@pytest.mark.parametrize(
    ("decimal", "unit", "expected"),
    [
        (".", "", {"1.234": 1.234, "1,234": 1234, "2,5": 2.5, "1.234,5": 1234.5, "0,125": 0.125}),
        (",", "", {"1.234": 1234, "1,234": 1.234, "2.5": 2.5, "1,234.5": 1234.5, "0.125": 0.125}),
        (".", "", {"1 234": 1234, "1'234.5": 1234.5, "12,34,567": 1234567, "12 34": STRAY}),
        (".", "", {"5.": 5, "-.5": -0.5, "+1E+3": 1000, "007": 7, "1e999": STRAY, "1e": STRAY}),
        (".", "", {"(1.5)": -1.5, "1.5-": -1.5, "(1)": STRAY, "1-": STRAY, "--1": STRAY}),
        (".", "", {"−２．５": -2.5, "1\u202f000": 1000, "٣": STRAY, "inf": STRAY, "5%": STRAY}),
        (".", "", {"": None, "?": None, "NA": None, "none": None, "–": None, "#DIV/0!": None}),
        (".", "$", {"$5": 5, "-$5": -5, "$-5": -5, "($5)": -5, "5 $": 5, "5": 5, "€5": STRAY}),
        (".", "%", {"12%": 12, "12 %": 12, "１２％": 12, "12": 12, "%": STRAY}),
        (".", "1", {"1": 1, "12": 12}),
        (",", "years", {"1,5 years": 1.5, "1e1years": 10, "1 year": STRAY}),
    ],
)
def test_the_grammar_is_as_documented(decimal, unit, expected):
    assert numbers(list(expected), decimal, unit) == list(expected.values())


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.sampled_from(".,"),
    st.sampled_from(["", "%", "$", "kg", "万円", "EUR", "years"]),
    st.booleans(),
)
def test_a_floats_own_spelling_is_read_exactly(values, decimal, unit, with_unit):
    cells = [repr(value).replace(".", decimal) + unit * with_unit for value in values]
    assert [value.hex() for value in numbers(cells, decimal, unit)] == [x.hex() for x in values]


@given(
    st.lists(st.text("0019.,' -+()e$kg−N/A", max_size=9), min_size=1, max_size=8),
    st.sampled_from(".,"),
    st.sampled_from(["", "$", "kg"]),
)
def test_a_cell_means_the_same_alone_as_among_any_others(cells, decimal, unit):
    alone = [numbers([cell], decimal, unit)[0] for cell in cells]
    names = [f"name {'a' * (n % 30)}{'b' * (n // 30)}" for n in range(600)]
    assert numbers(cells, decimal, unit) == alone
    assert numbers(cells + names, decimal, unit)[: len(cells)] == alone
    for cell, value in zip(cells, alone, strict=True):
        assert not isinstance(value, float) or numeral(cell.replace("−", "-"))


@pytest.mark.parametrize(
    "form",
    [
        "{}歳",
        "{}万円",
        "{} лет",
        "{}세",
        "{} km/h",
        "{}m²",
        "{} Std.",
        "{}°C",
        "R${}",
        "CHF {}",
        "{}V",
    ],
)
def test_a_shared_unit_is_taken_off(form):
    text = "x;kind\n" + "".join(f"{form.format(x)};a\n" for x in (20, 23, 20, 300))
    table = read(text.encode()).table
    assert table.formats["x"].unit == form.format("").strip()
    assert table.numbers("x").values.tolist() == [20, 23, 20, 300]


@pytest.mark.parametrize(
    "cells",
    [
        "C0001 C0002 C0003",
        "1st 2nd 3rd",
        "4th 5th 6th",
        "3A 3B 3A",
        "1a 2a 3a 1b",
        "2D 3D",
        "Q1 Q2",
    ],
)
def test_ids_and_levels_are_not_numbers(cells):
    text = "x,y\n" + "".join(f"{cell},1\n" for cell in cells.split() * 2)
    assert list(read(text.encode()).table.formats) == ["y"]


def test_japanese_units_give_three_number_columns():
    frame = read_table(INTAKE / "japanese_units.csv")
    assert frame.iloc[0].tolist() == [20, 300, 160, "合格"]


def test_a_column_with_another_decimal_mark_is_asked_about_and_can_be_set_alone():
    file = INTAKE / "churn_mixed_decimals.csv"
    with pytest.raises(InputError, match=r"“7\.611” in row 2 of “usage”"):
        read_table(file)
    reading = read(file, decimal={"usage": "."})
    assert (reading.doubt, list(reading.doubtful_decimals)) == (None, ["usage"])
    assert reading.frame.loc[0, ["income", "usage"]].tolist() == [61322.45, 7.611]
    with pytest.raises(InputError, match="decimal mark cannot be"):
        read(file, decimal={"usage": ";"})


def test_thousands_that_only_other_columns_suggest_are_pointed_out():
    reading = read(b"pay;height\n45.000;1,8\n52.300;1,7\n")
    assert reading.frame["pay"].tolist() == [45_000, 52_300]
    assert (reading.doubt, list(reading.doubtful_decimals)) == (None, ["pay"])
    assert "“45.000” in row 2" in reading.notes[0]


def test_a_comma_in_won_or_yen_groups_thousands():
    text = 'won,yen\n"56,775원","¥1,200"\n"20,369원",¥900\n'
    assert read_table(text.encode()).to_numpy().tolist() == [[56_775, 1_200], [20_369, 900]]


def test_a_column_with_both_marks_names_the_odd_cell():
    reading = read(b"x;y\n1,5;a\n2.5;b\n3,5;a\n")
    assert reading.frame["x"].tolist() == [1.5, 2.5, 3.5]
    assert "“2.5” in row 3" in reading.doubtful_decimals["x"]


def test_single_quotes_stay_on_every_class():
    assert set(read_table(INTAKE / "single_quotes.csv").iloc[:, -1]) == {"'1'", "'-1'"}
