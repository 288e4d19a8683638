import datetime
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff
from sklearn.datasets import dump_svmlight_file

from mlcore import InputError, read_table
from mlcore.data.tables import read
from mlcore.formats.column_choices import ColumnChoices

ROOT = Path(__file__).parents[3]
INTAKE = ROOT / "tests/cases/intake"


@pytest.mark.parametrize(
    ("file", "kind", "label", "numbers", "rows"),
    [
        ("plain.arff", "arff", "grew", ["warmth", "damp"], range(9, 19)),
        ("commented.arff", "arff", "grew", ["warmth", "damp"], range(40, 50)),
        ("three_headers_text.tab", "orange", "grew", [], range(4, 12)),
        ("sparse.libsvm", "libsvm", "label", ["feature 1", "feature 2", "feature 3"], range(1, 8)),
        ("stata.dta", "stata", "", ["x", "y"], range(1, 4)),
        ("sheet.ods", "ods", "", ["column 1", "column 2"], range(1, 4)),
    ],
)
def test_each_format_is_known_by_its_name_or_its_content(file, kind, label, numbers, rows):
    for data, name in ((INTAKE / file, file), ((INTAKE / file).read_bytes(), "")):
        table = read(data).table
        assert (table.source.name, table.source.format, table.source.label) == (name, kind, label)
        assert (list(table.formats), table.rows.tolist()) == (numbers, list(rows))


def test_arff_equals_scipys_reading():
    theirs = pd.DataFrame(arff.loadarff(INTAKE / "plain.arff")[0])
    expected = theirs.map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)
    assert read_table(INTAKE / "plain.arff").to_numpy().tolist() == expected.to_numpy().tolist()


def test_arff_may_have_quotes_dates_gaps_and_sparse_rows():
    text = (
        "@RELATION 'two words'\r\n@ATTRIBUTE\t'leaf size'\tREAL [0, 9]\r\n"
        '@attribute seen date "yyyy-MM-dd"\r\n@attribute grade{1, 2} % a comment\r\n'
        "@attribute note string\r\n@data\r\n1.10, 2024-01-31, 2, 'it\\'s, tall'\r\n% a comment\r\n"
        "?,?,1,é\r\n{0 1.234, 3 x}\r\n"
    )
    reading = read(text.encode(), name="leaves.ARFF", decimal=",")
    assert reading.table.names == ["leaf size", "seen", "grade", "note"]
    assert reading.table.text(slice(None)) == [
        ["1.10", "2024-01-31", "2", "it's, tall"],
        ["?", "?", "1", "é"],
        ["1.234", "0", "1", "x"],
    ]
    assert (list(reading.table.formats), reading.table.source.label) == (["leaf size"], "grade")
    assert reading.frame["leaf size"][2] == 1.234


def test_arff_cells_may_be_parted_as_weka_allows():
    text = b"@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a,\n2\tb % note\n"
    assert read_table(text).to_numpy().tolist() == [[1, "a"], [2, "b"]]


def test_libsvm_is_known_even_if_its_first_rows_are_nearly_empty():
    assert read(b"1\n1 3:1\n-1 1:1 2:3\n", name="a.txt").table.source.format == "libsvm"
    assert read(b"1 10:30\n2 11:45\n", name="a.txt").table.source.format == "csv"


def test_oranges_letters_before_the_names_are_types_and_flags():
    table = read(b"C#x\tD#grade\tcD#kind\tn\n1.5\t1\t0\t7\n2.5\t2\t1\t8\n", name="t.tab").table
    assert (table.names, len(table)) == (["x", "grade", "kind", "n"], 2)
    assert (list(table.formats), table.source.label) == (["x", "n"], "kind")


def test_a_bad_arff_line_is_named():
    with pytest.raises(InputError, match="Line 10 "):
        read((INTAKE / "plain.arff").read_bytes().replace(b"sand,25", b"silt,25"))


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_gives_back_what_scikit_learn_wrote(zero_based):
    draws = np.random.RandomState(0)
    X, y = draws.normal(size=(30, 5)).round(3) * (draws.rand(30, 5) < 0.6), np.arange(30) % 3
    dump_svmlight_file(X, y, file := io.BytesIO(), zero_based=zero_based, comment="made up")
    frame = read(file.getvalue(), name="train.txt").frame
    assert frame.pop("label").tolist() == list(map(str, y))
    np.testing.assert_allclose(frame, X, rtol=1e-15)


def stata(frame, **options):
    frame.to_stata(file := io.BytesIO(), write_index=False, **options)
    return file.getvalue()


@pytest.mark.parametrize("version", [114, 118])
def test_stata_has_its_value_labels_and_gaps(version):
    frame = pd.DataFrame(
        {
            "mass": np.float32([1.1, np.nan, 1.234]),
            "grade": pd.Categorical(["1", "2", "1"]),
            "age": np.int8([30, 99, 40]),
            "note": ["v1.0", "", "b"],
            "day": [datetime.datetime(2024, 1, 31)] * 3,
        }
    )
    data = stata(frame, version=version, value_labels={"age": {99: "refused"}})
    table = read(data).table
    assert table.text(slice(2)) == [
        ["1.1", "1", "30", "v1.0", "2024-01-31 00:00:00"],
        ["", "2", "refused", "", "2024-01-31 00:00:00"],
    ]
    assert list(table.formats) == ["mass", "age"]
    assert table.numbers("mass").values[2] == 1.234


def test_stata_labels_that_repeat_give_way_to_the_codes():
    data = stata(pd.DataFrame({"x": [1, 2, 3]}), value_labels={"x": {1: "a", 2: "a", 3: "b"}})
    assert read_table(data)["x"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ("continuous\t1 2\tdiscrete\n\t\tclass\n", "kind"),
        ("c\td\td\n\tclass\tmeta\n", "grade"),
        ("c\td\td\n\t\t\n", ""),
    ],
)
def test_oranges_types_and_flags_are_not_data(rows, label):
    table = read(f"x\tgrade\tkind\n{rows}1.234\t1\ta\n200\t2\tb\n".encode(), name="t.tab").table
    assert (table.rows.tolist(), list(table.formats), table.source.label) == ([4, 5], ["x"], label)


@pytest.mark.parametrize(
    "top",
    [
        "x\tkind\tfold\tw\tsite\nc\td\td\tc\td\nunit=m\tclass\tignore\tweight\tmeta\n",
        "x\tkind\tfold\tw\tsite\nc\td\td\tc\td\n\t\ti\tw\tm\n",
        "x\tcD#kind\ti#fold\tmC#w\tmD#site\n",
    ],
)
def test_what_orange_sets_aside_is_kept_but_is_neither_feature_nor_label(top):
    rows = (f"{n * 7 % 11}.5\t{'ab'[n % 2]}\t{n % 3}\t0.{n}\t{'uv'[n // 6]}\n" for n in range(12))
    choices = ColumnChoices(read((top + "".join(rows)).encode(), name="t.tab").table)
    assert (choices.label, choices.features) == ("kind", ["x"])
    assert list(choices.left_out) == ["fold", "w", "site"]


def test_a_tab_file_with_one_header_row_is_plain_text():
    table = read(b"name\tkind\nAnn Lee\tbig cat\nBo Li\tbig cat\nCy\tdog\n", name="t.tab").table
    assert (len(table), table.source.format) == (3, "csv")


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.sav", "SPSS"), ("A.JASP", "JASP"), ("a.rds", "R data"), ("a.csv.gz", "compressed")],
)
def test_other_formats_are_refused_by_name(name, kind):
    with pytest.raises(InputError, match=f"{kind}.*Save the table as CSV"):
        read(b"PK\x03\x04", name=name)


def test_a_misnamed_workbook_or_text_is_still_read(xlsx):
    assert read(xlsx(data=[["x"], [1]]), name="a.csv").table.source.format == "xlsx"
    assert read(b"x\ty\n1\t2\n", name="a.xls").table.source.format == "csv"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.libsvm", b"1 1000000000:1\n", "200 columns"),
        ("a.libsvm", b"1 10000000000000000000000:1\n", "libsvm"),
        ("a.libsvm", b"1 1:1\n" * 100_001, "100,000 rows"),
        ("a.libsvm", b"1 199:1\n" * 99_000, "10,000,000 cells"),
        ("a.libsvm", b"x,y\n1,2\n", "libsvm"),
        ("a.dta", b"x,y\n1,2\n", "Stata"),
        (
            "a.arff",
            b"@relation r\n@attribute x {%b}\n@data\n" % (b"a" * 10**5) + b"{}\n" * 9_000,
            "characters",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_small_file_that_holds_too_much_or_the_wrong_thing_is_refused(name, data, message):
    with pytest.raises(InputError, match=message):
        read(data, name=name)


def test_reading_text_or_a_workbook_imports_neither_pandas_nor_scikit_learn():
    code = """
import sys
from mlcore.data.tables import read
for file in sys.argv[1:]:
    table = read(file).table
    [(table.numbers(name), table.levels(name)) for name in table.names], table.text(slice(2))
print({"pandas", "sklearn"} & set(sys.modules))"""
    files = [INTAKE / name for name in ("japanese_units.csv", "side_calculations.csv", "sheet.ods")]
    run = subprocess.run([sys.executable, "-c", code, *files], cwd=ROOT, capture_output=True)
    assert run.stdout.strip() == b"set()"
