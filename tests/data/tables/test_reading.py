import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import InputError, read_table
from mlcore.data.table_samples import samples_from
from mlcore.data.tables import ENCODINGS, header_lines, read
from mlcore.data.tables.delimited import split
from mlcore.limits import MAX_FILE_BYTES
from mlcore.progress import watched

HEADER = ["length", "width", "kind"]
ROWS = [[5.1, 3.5, "red oak"], [4.9, -3.0, "elm"], [6.25, 0.5, "red oak"], [7.0, 3.2, "elm"]]
PLAIN = "length,width,kind\n5.1,3.5,red oak\n4.9,-3.0,elm\n6.25,0.5,red oak\n7.0,3.2,elm\n"
BODY = PLAIN.partition("\n")[2]
QUOTED = PLAIN.replace("red oak", '"red oak"')

SAVED_WAYS = {
    "plain": PLAIN,
    "byte order mark": "\ufeff" + PLAIN,
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.strip(),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "pasted": PLAIN.replace(",", "\t"),
    "pasted with decimal commas": PLAIN.replace(",", "\t").replace(".", ","),
    "doubled tab": PLAIN.replace(",", "\t").replace("4.9\t", "4.9\t\t"),
    "quoted decimal commas": "length,width,kind\n"
    + "".join(f'"{a}","{b}",{c}\n'.replace(".", ",") for a, b, c in ROWS),
    "bars": PLAIN.replace(",", " | "),
    "Markdown": "".join(f"| {line} |\n" for line in PLAIN.splitlines())
    .replace("kind |\n", "kind |\n|---|---|---|\n")
    .replace(",", " | "),
    "spaces": QUOTED.replace(",", " "),
    "aligned": "  " + QUOTED.replace(",", "    ").replace("\n", "  \n "),
    "numpy's comment header": "# " + QUOTED.replace(",", " "),
    "space after the separator": QUOTED.replace(",", ", "),
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "trailing separator on rows only": "length,width,kind\n" + BODY.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in PLAIN.splitlines()),
    "empty rows": PLAIN.replace("elm\n", "elm\n\n,,\n  \n"),
    "title": "Trees of the park, as measured\n\n" + PLAIN,
    "padded title": "Trees,,\n,,\n" + PLAIN,
    "export details": "Exported,2024\nRows,4\n\n" + PLAIN,
    "title over spaces": "Trees of the old park\n" + QUOTED.replace(",", " "),
    "group names": "Size,Size,Other\n" + PLAIN,
    "units": PLAIN.replace("kind\n", "kind\n(cm),(mm),\n"),
    "total and footnote": PLAIN + "Total,23.25,\n\nSource: the park\n",
    "code fence": f"```csv\n{PLAIN}```\n",
    "typographic minus": PLAIN.replace("-", "−"),
    "loss in brackets": PLAIN.replace("-3.0", "(3.0)"),
    "trailing minus": PLAIN.replace("-3.0", "3.0-"),
    "full-width digits": PLAIN.replace("5.1", "５．１"),
    "exponent and plus": PLAIN.replace("5.1", "+51E-01").replace("0.5", ".5"),
    "units in cells": "length,width,kind\n" + "".join(f"{a} cm,{b}%,{c}\n" for a, b, c in ROWS),
}


def rows(text, **options):
    return read_table(text.encode(), **options).to_numpy().tolist()


@pytest.mark.parametrize("text", SAVED_WAYS.values(), ids=SAVED_WAYS)
def test_every_way_of_saving_gives_the_same_table(text):
    frame = read_table(text.encode())
    assert list(frame.columns) == HEADER
    assert frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("title", ["", "Trees\n\n"])
def test_a_table_without_a_header_keeps_its_first_row(separator, title):
    body = BODY.replace("red oak", '"red oak"').replace(",", separator)
    reading = read((title + body).encode())
    assert (reading.table.source.header, reading.table.source.separator) == (False, separator)
    assert list(reading.frame.columns) == ["column 1", "column 2", "column 3"]
    assert reading.frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        ("0,1,target\n.5,.2,0\n.1,.3,1\n", ["0", "1", "target"], 2),
        ("0,1,2\n5.5,1.2,0\n6.1,1.3,1\n6.2,1.4,1\n", ["0", "1", "2"], 3),
        ("land,2019,2020,2021\nx,1,2,5\ny,3,4,5\nx,3,2,1\n", ["land", "2019", "2020", "2021"], 3),
        ("1,2,3\n2,1,3\n4,4,1\n3,1,1\n", ["column 1", "column 2", "column 3"], 4),
        ("?,?,a\n1,2,b\n3,4,a\n", ["column 1", "column 2", "column 3"], 3),
        ("x,y,z\n,,a\n1,2,b\n3,4,a\n5,6,b\n,,b\n", ["x", "y", "z"], 5),
        ("colour,size\nred,big\nred,small\n", ["colour", "size"], 2),
        ("p,x\ne,x\np,b\ne,b\n", ["column 1", "column 2"], 4),
        (",x,kind\n0,1.5,a\n1,2.5,b\n", ["column 1", "x", "kind"], 2),
        ('"x" "kind"\n"1" 1.5 "a"\n"2" 2.5 "b"\n', ["column 1", "x", "kind"], 2),
        ('x,x,"long\nname"\n1,2,a\n', ["x", "x (2)", "long name"], 1),
        ("x\n1.234\n2\n", ["x"], 2),
        ("petal length\n1.5\n2\n2.5\n", ["petal length"], 3),
        ("x\n1,5\n2,5\n3\n", ["x"], 3),
        ("x,y\n1,2\n", ["x", "y"], 1),
        ("x,kind\noops,a\n1,a\n2,b\n3,a\n", ["x", "kind"], 4),
        ("firm,x,kind\nBP,1.5,a\nEni,2.5,b\nTotal,9.5,a\n", ["firm", "x", "kind"], 3),
        ("x y\n428 193\n35 252\n", ["x", "y"], 2),
        ("1,5 2,5 a\n3,5 4,5 b\n", ["column 1", "column 2", "column 3"], 2),
        ("Survey, 2024\n\nx,y\n1,2\n3,4\n5,6\n", ["x", "y"], 3),
        ("# made by: me\n# rows: 3\nx y\n1 2\n3 4\n5 6\n", ["x", "y"], 3),
        ("1.5,2\n", ["column 1", "column 2"], 1),
        ("1,5;2,5\n3,5;4,5\n", ["column 1", "column 2"], 2),
        ("size, cm;mass, kg\n1;2\n3;4\n", ["size, cm", "mass, kg"], 2),
        ("name,kind\nAnn Lee Jr,big cat\nBo Li Sr,small dog\n", ["name", "kind"], 2),
        ("when,x\n2024-01-01 10:00,1\n2024-01-02 11:00,2\n", ["when", "x"], 2),
        ("tags,x,y\na;b;c;d,1,2\nb;c;d;e,3,4\n", ["tags", "x", "y"], 2),
    ],
)
def test_header_and_columns_are_told_apart(text, names, count):
    frame = read_table(text.encode())
    assert (list(frame.columns), len(frame)) == (names, count)


def test_the_user_can_overrule_each_choice():
    assert rows("1;2\n3;4\n", header=True) == [[3, 4]]
    assert rows("a,b\nc,d\n", header=False) == [["a", "b"], ["c", "d"]]
    assert rows("1,5\n2,5\n", separator=";") == [[1.5], [2.5]]
    assert rows("x\né\n", encoding="cp1252") == [["Ã©"]]
    with pytest.raises(InputError, match="separator cannot be"):
        read(b"1", separator="ab")
    with pytest.raises(InputError, match="not UTF-8"):
        read(b"x\n\xe9\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "5,678.5"], [1234, 5678.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234,5", "987"], [1234.5, 987]),
        (["1\u00a0234,5", "12 000"], [1234.5, 12000]),
        (["1'234.5", "2"], [1234.5, 2]),
        (["1,23,456", "1,000"], [123456, 1000]),
        (["$1,200.50", "-$3.25", "($4)"], [1200.5, -3.25, -4]),
        (["1,5 €", "2 €"], [1.5, 2]),
        (["0.1234567890123456789", "1e-300"], [0.1234567890123456789, 1e-300]),
    ],
)
def test_numbers_are_read_as_their_writer_meant(cells, values):
    text = "x;kind\n" + "".join(f"{cell};a\n" for cell in cells)
    assert read_table(text.encode())["x"].tolist() == values


def test_other_columns_settle_an_ambiguous_number():
    assert rows("x;y\n1,234;2,5\n") == [[1.234, 2.5]]
    assert rows("x;y\n1,234;2.5\n") == [[1234, 2.5]]
    assert rows("x;y\n1.234;2,5\n") == [[1234, 2.5]]
    assert rows("x,y\n1.234,2\n") == [[1.234, 2]]


@pytest.mark.parametrize(
    "text", ["x;y\n1,234;2\n", "x;y\n1.234;2\n", 'x,y\n"1,234",2\n', "x\ty\n1.234\t2\n987\t3\n"]
)
def test_an_unsettled_number_is_named_and_not_guessed(text):
    with pytest.raises(InputError, match=r"row 2 of “x” could be .* decimal mark"):
        read_table(text.encode())
    assert read(text.encode()).doubt in read(text.encode()).notes
    assert {rows(text, decimal=mark)[0][0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "NaN", "null", "-", ".", "#DIV/0!"])
@pytest.mark.parametrize("number", ["1.5", "1,5", "1.000,5"])
def test_missing_marks_in_a_number_column_are_missing(mark, number):
    frame = read_table(f"x;kind\n{number};a\n{mark};b\n2;a\n".encode())
    assert frame["x"].dtype == float
    assert frame["x"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    "labels",
    [
        ["NA", "None", "01", "1"],
        ["NA", "EU"],
        ["0", "1", "NA"],
        ["1", "-"],
        ["1.1", "1.10"],
        ["1", "1.0", "None"],
        ["01", "02"],
        ["+1", "-1"],
        ["1.0", "2.0"],
        ["0.50", "1"],
        ["TRUE", "FALSE"],
        ["10%", "20%"],
        ["1", "2", "3", "other"],
        ["9007199254740993", "9007199254740992"],
    ],
)
@pytest.mark.parametrize("name", ["label", "grade"])
def test_labels_keep_their_spelling(labels, name):
    cells = [*labels, "", *labels, "?"]
    text = f"x,{name},site\n" + "".join(f"{x}.5,{cell},a\n" for x, cell in enumerate(cells))
    assert samples_from(read(text.encode()).table, name, ["x"]).labels.tolist() == labels * 2


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        *((header, "NA None 01 1") for header in ("x,kind\n", "")),
        *((header, "NA EU AS") for header in ("x,kind\n", "")),
        *((header, "0 1 NA 1 0") for header in ("x,kind\n", "")),
        ("x,label\n", "1.1 1.10"),
        ("x,Class\n", "1 NA"),
    ],
)
def test_the_frame_itself_keeps_what_are_plainly_labels(header, labels):
    text = header + "".join(f"{x}.5,{label}\n" for x, label in enumerate(labels.split()))
    assert read_table(text.encode()).iloc[:, -1].tolist() == labels.split()


@pytest.mark.parametrize("header", ["x,mass", "a,y"])
def test_na_among_measurements_in_the_last_column_is_missing(header):
    column = read_table(f"{header}\n1,2.5\n2,NA\n3,2.5\n4,7\n".encode()).iloc[:, -1]
    assert (column.sum(), column.isna().sum()) == (12, 1)


def test_whole_numbers_stay_whole_beside_a_gap():
    column = read_table(b"x,label\n1.5,1\n2.5,\n3.5,2\n")["label"]
    assert column.dropna().astype(str).tolist() == ["1", "2"]


@pytest.mark.parametrize("word", ["about 4", "inf", "1e999", "4 cm", "1.2.3", "0x10"])
def test_a_stray_word_is_named_with_its_row_in_the_file(word):
    reading = read(("Trees\n\n" + PLAIN.replace("4.9", word)).encode())
    values, strays = reading.table.numbers("length")
    assert f"row 5 has “{word}”" in reading.notes[-1]
    assert values[~strays].tolist() == [5.1, 6.25, 7.0]
    assert reading.frame["length"][1] == word


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", ["Größe", "種類", "Ã©"]),
        ("utf-16", ["Größe", "種類", "é"]),
        ("cp1252", ["Größe", "Qualität", "café"]),
        ("cp932", ["がく片長さ", "種類", "あやめ"]),
        ("gbk", ["颜色", "重量", "苹果"]),
        ("cp1251", ["Возраст", "Решение", "отказ"]),
        ("cp949", ["나이", "결과", "합격"]),
    ],
)
def test_each_encoding_is_found_and_shown(encoding, words):
    reading = read("{},{}\n1.5,{}\n2.5,b\n".format(*words).encode(encoding))
    assert reading.table.source.encoding == encoding
    assert (ENCODINGS[encoding] in str(reading.notes)) != encoding.startswith("utf")
    assert [*reading.frame.columns, reading.frame.iloc[0, 1]] == words


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp932", "年齢"), ("cp1250", "Długość"), ("cp950", "顏色"), ("cp1254", "Ağırlık")],
)
def test_one_word_above_many_numbers_is_enough_to_pick_the_encoding_by_eye(encoding, word):
    text = f"{word},width,class\n" + "".join(f"{x}.5,{x * 7}.25,yes\n" for x in range(500))
    shown = header_lines(text.encode(encoding))
    assert shown[encoding] == f"{word},width,class"
    assert "utf-8" not in shown
    assert read_table(text.encode(encoding), encoding=encoding).columns[0] == word


def test_only_the_spaces_before_an_opening_quote_are_taken_out():
    assert rows('x, y\na  b,  "c, ""d"""\ne, f\n') == [["a  b", 'c, "d"'], ["e", "f"]]


def test_accents_stored_apart_make_no_second_class():
    assert rows("x,kind\n1,e\u0301\n2,\u00e9\n") == [[1, "é"], [2, "é"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "nothing in this table"),
        (b" \n,,\n", "nothing in this table"),
        (b"x,y\n", "no rows"),
        (b"\xd0\xcf\x11\xe0" + bytes(500), "damaged or has a password"),
        (b"%PDF-1.7", "PDF"),
        (b'[{"x": 1}]', "JSON"),
        (bytes(range(256)) * 9, "Save the table as CSV"),
        (PLAIN.replace("4.9", "4,9").encode(), "Row 3 has more cells"),
        (PLAIN.replace("elm", '"elm', 1).encode(), "Row 3 has a quote"),
        (PLAIN.replace("elm", '"elm').encode(), "Row 3 has a quote"),
        ("no/such/file.csv", "cannot be opened"),
        (None, "from a path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


def test_a_short_row_is_named():
    reading = read(PLAIN.replace("-3.0,elm", "-3.0").encode())
    assert reading.notes == ("Row 3 ended early. The last cells count as missing.",)
    assert pd.isna(reading.frame["kind"][1])


@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        (b"1", MAX_FILE_BYTES + 1, "20 MB"),
        (b"1,a\n", 100_001, "100,000 rows"),
        (b"1,a\n", 5_000_000, "100,000 rows"),
        (b"1.5," * 200 + b"a\n", 3, "200 columns"),
        (b"1,", 5_000_000, "200 columns"),
        (b"1," * 399 + b"1\n" + b"1\n" * 1_000, 99, "Row 1 has far more cells"),
    ],
    ids=["bytes", "rows", "far more rows", "columns", "far more columns", "padding"],
)
def test_past_a_limit_the_refusal_names_it(line, count, message):
    with pytest.raises(InputError, match=message):
        read_table(line * count)


def test_a_table_at_the_limits_is_read():
    assert read_table(b"x,y\n" + b"1,a\n" * 100_000 + b",\n" * 500_000).shape == (100_000, 2)
    assert read_table((b"1.5," * 199 + b"a\n") * 3).shape == (3, 200)


def test_reading_can_be_interrupted():
    def stop(done):
        raise TimeoutError

    with watched(stop), pytest.raises(TimeoutError):
        read_table(b"1,a\n" * 5_000)


def test_public_tables_are_read_rightly(outside_cases):
    for case in json.loads((outside_cases / "tables/INDEX.json").read_text(encoding="utf-8")):
        frame = read_table(outside_cases / "tables" / case["file"])
        label, column = (
            frame.columns[key] if isinstance(key, int) else key
            for key in (case["label"], case["checksum"]["column"])
        )
        assert len(frame) == case["rows"]
        assert frame[label].astype(str).value_counts().to_dict() == case["classes"]
        assert frame[column].sum() == pytest.approx(case["checksum"]["sum"])


@given(
    st.lists(st.lists(st.text('ab ,;|\t"\n', max_size=5), min_size=1, max_size=4), max_size=6),
    st.sampled_from(",;|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_rows_of_any_lengths_come_back_as_the_csv_module_wrote_them(rows, separator, quoting):
    rows = [["top"], *rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    grid = split(file.getvalue().encode(), separator)[0]
    found = {n: grid.row(at)[: grid.lengths[at]] for at, n in enumerate(grid.rows.tolist())}
    trimmed = ([cell.strip() for cell in row] for row in rows)
    assert found == {number: row for number, row in enumerate(trimmed, 1) if any(row)}
