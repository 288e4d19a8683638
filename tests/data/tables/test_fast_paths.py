import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import InputError, read_table
from mlcore.data.tables import numerals
from mlcore.data.tables.decoding import decode
from mlcore.data.tables.regular import regular_block

CELLS = ["1", "a", "", " ", "a b", '"a"', '"a,b"', '"a""b"', ' "a,b"', '"a', 'a"', '"a"b', '"\n"']


@settings(max_examples=500)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=2), min_size=1, max_size=3),
    st.sampled_from([",", "\t", " "]),
)
def test_arrow_splits_what_it_accepts_as_the_csv_module_does(rows, separator):
    text = "".join(separator.join(row) + "\n" for row in rows)
    if block := regular_block(text.encode(), separator, 1):
        lines = [line.strip(" ") + "\n" for line in text.split("\n")[:-1]]
        plain = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        fast = zip(*(cells.to_pylist() for cells in block.columns), strict=True)
        for ours, theirs in zip(fast, plain, strict=True):
            assert [cell.strip() for cell in ours] == [
                cell.strip() for cell in theirs or [""] * len(ours)
            ]


@settings(max_examples=500)
@given(
    st.lists(st.lists(st.sampled_from(["1", "é", "", " ab"]), max_size=3), min_size=1, max_size=4)
)
def test_rows_without_quotes_are_cut_only_if_they_are_of_one_length(rows):
    lines = [",".join(row) for row in rows]
    if block := regular_block("".join(f"{line}\n" for line in lines).encode(), ",", 1):
        cut = zip(*(cells.to_pylist() for cells in block.columns), strict=True)
        for ours, line in zip(cut, lines, strict=True):
            assert list(ours) == line.split(",") or not (line or any(ours))
    else:
        assert len({line.count(",") for line in lines}) > 1


PIECES = ["0", "1", "12", "123", ",123", ".123", " 123", "'123", ",12", *".,-+e?"]
NUMERALS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join).map(str.strip)


@settings(max_examples=1000)
@given(st.lists(NUMERALS, min_size=1, max_size=3))
def test_plain_numbers_are_read_as_the_full_reading_reads_them(texts):
    cells = pa.array(texts, pa.string())
    fast, full = numerals.parse(cells), numerals._parse_any(cells, texts)
    assert fast.marks == full.marks
    for mark in fast.marks or numerals.DECIMALS:
        np.testing.assert_array_equal(fast.values[mark], full.values[mark])
    np.testing.assert_array_equal(fast.strays, full.strays)


@pytest.mark.parametrize(("group", "mark"), [(",", "."), (".", ","), (" ", ","), ("'", ".")])
def test_grouped_numbers_of_any_size_take_the_fast_path(group, mark):
    draws = np.random.RandomState(0)
    values = (draws.normal(size=500) * 10.0 ** draws.randint(0, 12, 500)).round(2)
    texts = [f"{value:,.2f}".translate({ord(","): group, ord("."): mark}) for value in values]
    numbers = numerals._parse_plain(pa.array(texts), texts)
    assert numbers.values[mark].tolist() == values.tolist()


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
def test_a_long_table_comes_back_as_pandas_wrote_it(sep, decimal):
    draws, n = np.random.RandomState(0), 40_000
    frame = pd.DataFrame(
        {
            "x": draws.normal(size=n) * 10.0 ** draws.randint(-9, 9, n),
            "gaps": np.where(draws.random_sample(n) < 0.1, np.nan, draws.normal(size=n)),
            "count": draws.randint(-500, 500, n),
            "kind": draws.choice(["é", "b, c", 'd "e"', "f;g"], n),
        }
    )
    frame.loc[30_000, "kind"] = "two\nlines"
    text = frame.to_csv(index=False, sep=sep, decimal=decimal, na_rep="NA")
    pd.testing.assert_frame_equal(read_table(text.encode()), frame, check_exact=True)


def test_rows_keep_their_numbers_far_down_a_file():
    text = io.StringIO("x,y\n\n" + "1.5,a\n\n" * 20_000 + "1,5,a\n" + "1.5,a\n" * 1_000)
    with pytest.raises(InputError, match="Row 40,003 has more cells"):
        read_table(text.read().encode())


def test_one_badly_grouped_cell_far_down_a_column_is_not_taken_for_thousands():
    cells = pa.array(["12,345.5"] * 40_000 + ["1234,567"])
    assert numerals.parse(cells).values["."][-2:].tolist() == [12345.5, 1234.567]


INTEGERS = st.lists(st.sampled_from(["0", "7", "12", "9" * 8, *"-+x. "]), max_size=4).map("".join)


@settings(max_examples=500)
@given(st.lists(st.integers(-99, 99).map(str), max_size=2), INTEGERS, st.sampled_from([0, 150]))
def test_only_plainly_spelled_integers_take_their_fast_path(others, text, depth):
    texts = ["1"] * depth + [text, *others]
    values = numerals.plain_integers(pa.array(["name", *texts])[1:])
    plain = bool(re.fullmatch(r"0|-?[1-9]\d*", text)) and len(text) <= 15
    assert (values is not None) == plain
    assert values is None or list(map(str, values)) == texts


def test_the_numbers_of_a_table_can_be_changed_in_place():
    frame = read_table(b"a,b,c\n1,1.5,NA\n2,2.5,3.5\n")
    frame.iloc[0] = 9
    assert frame.to_numpy().tolist() == [[9, 9, 9], [2, 2.5, 3.5]]


@pytest.mark.parametrize("shift", range(5))
def test_a_lone_carriage_return_ends_a_line_wherever_it_stands(shift):
    line = b"a" * (2**17 - 5 + shift)
    assert decode(b"x\r\n" + line + b"\rb\r", None)[0] == b"x\n" + line + b"\nb\n"
    assert decode(b"x\r\n" + line + b"\rb\r\n", None)[0] == b"x\n" + line + b"\nb\n"
