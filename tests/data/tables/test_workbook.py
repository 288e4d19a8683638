import datetime
import io
import re
import zipfile
from pathlib import Path

import pytest
import xlwt

from mlcore import InputError, read_table
from mlcore.data.tables import read, workbook

TABLE = [["x", "y", "kind"], [1.234, 0.1 + 0.7, 1], [2.345, 1e-300, 2], [3, 4, 1], [5.678, 6, 2]]


def test_numbers_arrive_exactly_and_whole_labels_stay_whole(xlsx):
    for decimal in (None, ","):
        frame = read_table(xlsx(data=TABLE), decimal=decimal)
        assert [list(frame.columns), *frame.to_numpy().tolist()] == TABLE
        assert frame["kind"].astype(str).tolist() == ["1", "2", "1", "2"]


def test_each_type_of_cell_is_read_as_it_shows(xlsx):
    day = datetime.date(2024, 1, 31)
    rows = [list("abcde"), [True, day, "01", "2,5", "#DIV/0!"], [False, day, 1, 3.5, 10**12]]
    frame = read_table(xlsx(data=rows))
    assert frame.iloc[:, :4].to_numpy().tolist() == [
        ["TRUE", "2024-01-31", "01", 2.5],
        ["FALSE", "2024-01-31", "1", 3.5],
    ]
    assert frame["e"].dropna().tolist() == [10**12]


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen(xlsx):
    data = xlsx(empty=[], notes=[["About", "trees"]], train=TABLE, test=TABLE[:3])
    reading = read(data)
    assert reading.table.source.sheet == "train"
    assert reading.sheets == ("empty", "notes", "train", "test")
    assert len(read_table(data, sheet="test")) == 2
    with pytest.raises(InputError, match="no sheet called “tset”"):
        read(data, sheet="tset")
    with pytest.raises(InputError, match="nothing in this table"):
        read(data, sheet="empty")


def test_a_table_away_from_the_corner_keeps_the_sheets_row_numbers(xlsx):
    rows = [[], [], [None, "Trees"], *([None, *row] for row in [*TABLE, ["tall", 1, 1]])]
    reading = read(xlsx(data=rows))
    assert (list(reading.frame.columns), reading.skipped_rows) == (TABLE[0], 1)
    assert "row 9 has “tall”" in reading.notes[-1]


def test_cells_without_references_are_read(xlsx, repacked):
    data = repacked(xlsx(data=TABLE), lambda name, xml: re.sub(rb' r="\w+"', b"", xml))
    assert read_table(data).to_numpy().tolist() == TABLE[1:]


def with_row(row):
    return lambda name, xml: xml.replace(b"</sheetData>", row + b"</sheetData>")


@pytest.mark.parametrize(
    "row",
    [
        b'<row r="9000"><c r="ZZ9000"><v>1</v></c></row>',
        b"<row><c t='n' r = 'zz9000'><v>1</v></c></row>",
        b'<row r="9000">' + b"<c/>" * 700 + b"<c><v>1</v></c></row>",
        b"<row/>" * 9000 + b"<row>" + b"<c/>" * 700 + b"<c><v>1</v></c></row>",
    ],
    ids=["plain", "respelled", "counted cells", "counted rows"],
)
def test_a_far_cell_is_refused_before_the_sheet_is_loaded(xlsx, repacked, row):
    with pytest.raises(InputError, match="limit is 5,000,000 cells"):
        read(repacked(xlsx(data=TABLE), with_row(row)))


def test_a_far_cell_with_only_formatting_does_no_harm(xlsx, repacked):
    row = b'<row r="9000"><c r="ZZ9000" s="0"/></row>'
    assert len(read_table(repacked(xlsx(data=TABLE), with_row(row)))) == 4


def test_unpacked_size_counts_each_use_of_a_shared_string(xlsx, repacked, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to over the limit of 1 MB"):
        read(repacked(xlsx(data=TABLE), with_row(b" " * 2**20)))

    def sharing(uses):
        row = b"<row>" + b'<c t="s"><v>0</v></c>' * uses + b"</row>"
        file = io.BytesIO(repacked(xlsx(data=[]), with_row(row)))
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        return file.getvalue()

    assert read(sharing(30), header=False).frame.shape == (1, 30)
    with pytest.raises(InputError, match="unpacks to over"):
        read(sharing(40))


def test_other_archives_and_cut_files_are_refused(xlsx):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", "x,y\n1,2\n")
    for data in (file.getvalue(), xlsx(data=TABLE)[:-100]):
        with pytest.raises(InputError, match="not an xlsx, xls or ods workbook"):
            read(data)


def xls(cells):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_xls_is_read_and_says_where_its_cells_are():
    cells = {(r + 2, c + 1): value for r, row in enumerate(TABLE) for c, value in enumerate(row)}
    reading = read(xls(cells))
    assert reading.frame.to_numpy().tolist() == TABLE[1:]
    assert reading.table.text(slice(1)) == [["1.234", "0.7999999999999999", "1"]]
    source = reading.table.source
    assert (source.format, source.places, reading.table.rows[0]) == ("xls", (1, 2, 3), 4)


def test_a_true_number_is_not_taken_for_the_texts_beside_it(xlsx):
    data = xlsx(data=[["x", "kind"], [1.234, "a"], ["1.234", "b"], ["2.345,5", "a"]])
    assert read_table(data, decimal=",")["x"].tolist() == [1.234, 1234, 2345.5]


def test_a_sheet_that_would_fill_the_memory_is_stopped(xlsx, repacked, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_MEMORY", 100 * 2**20)
    far = b'<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'
    repeated = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        b'table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
        b"</table:table-row></table:table>"
    )
    ods = (Path(__file__).parents[2] / "cases/intake/sheet.ods").read_bytes()
    for data in (
        repacked(xlsx(data=TABLE), with_row(far)),
        repacked(ods, lambda name, xml: xml.replace(b"</table:table>", repeated)),
        xls({(0, 0): 1, (65_535, 255): 1}),
    ):
        with pytest.raises(InputError, match="too large to open"):
            read(data)


def test_a_cell_may_hold_quotes_commas_and_line_breaks(xlsx):
    rows = [[1, ' "a", b\nc'], [2, 'd\n"']]
    table = read(xlsx(data=[["x", "note"], *rows])).table
    assert table.columns["note"].to_pylist() == [row[1].strip() for row in rows]
