import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.families.switching import opening
from mlcore.formats.files import samples_csv
from mlcore.scene.edits import Add, Erase, Move, rows_of
from mlcore.scene.sources import EXAMPLE, held_mask, samples_of
from mlcore.scene.table.edits import DeleteRows, PasteCells, TypeCell
from mlcore.scene.table.sheet import Sheet

SIX = rows_of(EXAMPLE)
TWO_NEW = [((5, 0.5), "a"), ((2.5, 6), "c")]


def example(*hide):
    return Sheet(opening("knn").but(hide=hide))


def edit(kind, sheet, *rows, **more):
    """An edit to these rows of the sheet, as the browser would name them."""
    seen = {row: sheet.cells(row) for row in rows if row < len(sheet)}
    return kind(table=(), count=len(sheet), rows=seen, **more)


def after(sheet, made):
    return Sheet(*sheet.edited(made.changes(sheet)[0]))


def typed(sheet, *cells):
    for row, column, text in cells:
        sheet = after(sheet, edit(TypeCell, sheet, row, column=column, text=text))
    return sheet


def pasted(sheet, row, column, text):
    made = edit(PasteCells, sheet, row, column=column, text=text)
    return after(sheet, made), made.changes(sheet)[1]


def rows(sheet):
    return rows_of(sheet.samples)


def meanwhile(sheet, on_plot):
    return Sheet(on_plot.apply(sheet.scene), list(sheet.drafts.values()))


@pytest.mark.parametrize("column", [0, 1])
def test_a_comma_that_may_mark_thousands_is_asked_about_whether_typed_or_pasted(column):
    by_paste, said = pasted(example(), 0, column, "1,234")
    assert "read as" not in said
    for sheet in (typed(example(), (0, column, "1,234")), by_paste):
        assert rows(sheet) == SIX and "“1,234” could be 1234 or 1.234" in sheet.messages()[0]


def test_labels_are_spelled_as_given():
    sheet, _ = pasted(example(), 6, 0, "0\t0\tNA\n0\t0\tNone\n0\t0\t01\n0\t0\t1")
    assert [label for _, label in rows(sheet)[6:]] == ["NA", "None", "01", "1"]


def test_row_with_a_typo_keeps_its_good_edits_and_the_typo():
    sheet = typed(example(), (0, 0, "7"), (0, 0, "7o"), (0, 1, "8"), (0, 2, "b"))
    assert rows(sheet) == [((7, 8), "b"), *SIX[1:]] and sheet.cells(0) == ("7o", "8", "b")
    assert sheet.messages()[0].startswith("Row 0, column “x”: “7o” is not a number.")
    mended = typed(sheet, (0, 0, "70"))
    assert rows(mended)[0] == ((70, 8), "b") and mended.messages() == []


def test_new_row_waits_until_it_is_whole():
    sheet = typed(example(), (6, 0, "1,5"))
    assert rows(sheet) == SIX and "New row 1 still needs “y” and “label”" in sheet.messages()[0]
    assert rows(typed(sheet, (6, 2, "a"), (6, 1, "2"))) == [*SIX, ((1.5, 2), "a")]
    assert len(typed(sheet, (6, 0, ""))) == 6


def test_drafts_follow_their_rows_through_edits_on_the_plot():
    sheet = typed(example(), (2, 1, "four"), (6, 0, "9"))
    sheet = meanwhile(sheet, Erase(points=[(1, 3)], reach=(0.1, 0.1)))
    sheet = meanwhile(sheet, Add(points=[(0, 0), (1, 1)], slot=0))
    assert {row: draft.cells for row, draft in sheet.drafts.items()} == {
        1: ("2", "four", "a"),
        5: ("9", "", ""),
    }


def shown(sheet):
    return [sheet.cells(row) for row in range(len(sheet))]


@given(st.permutations(range(4)), st.sampled_from(["1234", "1111"]))
def test_rows_stay_in_place_in_whatever_order_they_are_finished(order, xs):
    sheet, _ = pasted(example(), 6, 0, "\n".join(f"{x}\t0" for x in xs))
    expected = shown(sheet)
    for at in order:
        sheet = typed(sheet, (6 + at, 2, "a"))
        expected[6 + at] = (xs[at], "0", "a")
        assert shown(sheet) == expected
    assert rows(sheet) == SIX + [((int(x), 0), "a") for x in xs]


def test_messages_use_the_samples_numbers_below_an_unfinished_row():
    sheet, _ = pasted(example(), 6, 0, "7,7,a\n8,oops,a\n9,9,b")
    assert [cells[0] for cells in shown(sheet)[6:]] == ["7", "8", "9"]
    first, second = typed(sheet, (8, 0, "nine")).messages()
    assert first.startswith("New row 1, column “y”") and second.startswith("Row 7, column “x”")
    assert pasted(sheet, 8, 0, "0")[1].startswith("Pasted over row 7.")


@pytest.mark.parametrize("gone", [(1, 3), (7, 7), (9, 9)])
def test_unfinished_row_keeps_its_place_when_a_sample_is_erased(gone):
    sheet, _ = pasted(example(), 6, 0, "7,7,a\n8,oops,a\n9,9,b")
    expected = [cells for cells in shown(sheet) if cells[:2] != tuple(map(str, gone))]
    assert shown(meanwhile(sheet, Erase(points=[gone], reach=(0.1, 0.1)))) == expected


def test_test_sample_stays_one_when_a_row_above_it_is_finished():
    sheet, _ = pasted(example(), 6, 0, "8,oops,a\n9,9,b")
    sheet = Sheet(sheet.scene.but(test=0.2, held=[6]), list(sheet.drafts.values()))
    assert held_mask(typed(sheet, (6, 1, "8")).scene).nonzero()[0].tolist() == [7]


@pytest.mark.parametrize(("first", "named"), [("id", "“id”"), ("", "column 1")])
def test_heading_without_a_class_leaves_the_rows_unfinished(first, named):
    sheet, said = pasted(example(), 6, 0, f"{first}\tx\ty\n0\t1.5\t2.5\n1\t3.5\t4.5")
    assert rows(sheet) == SIX and shown(sheet)[6:] == [("1.5", "2.5", ""), ("3.5", "4.5", "")]
    assert said.endswith(f"no such column: {named}.")


def test_late_edit_finds_its_row_after_another_was_erased():
    sheet = example()
    late = edit(TypeCell, sheet, 3, column=1, text="0")
    sheet = meanwhile(sheet, Erase(points=[(1, 3)], reach=(0.1, 0.1)))
    assert rows(after(sheet, late)) == [*SIX[1:3], ((3, 0), "b"), *SIX[4:]]


def test_late_edit_finds_its_row_after_it_was_moved():
    sheet = example()
    late = edit(TypeCell, sheet, 3, column=2, text="a")
    sheet = meanwhile(sheet, Move(start=(3, 1), to=(0, 0)))
    assert rows(after(sheet, late)) == [*SIX[:3], ((0, 0), "a"), *SIX[4:]]


def test_late_edit_finds_its_row_however_its_numbers_were_spelled():
    sheet = meanwhile(typed(example(), (0, 0, "1,50")), Add(points=[(0, 0)], slot=0))
    late = TypeCell(table=(), count=6, rows={0: ("1,50", "3", "a")}, column=1, text="9")
    assert rows(after(sheet, late)) == [((1.5, 9), "a"), *SIX[1:], ((0, 0), "a")]


def test_delete_takes_just_the_chosen_one_of_equal_rows_and_only_once():
    sheet, _ = pasted(example(), 6, 0, "1,3,a")
    assert rows(after(sheet, edit(DeleteRows, sheet, 6))) == SIX
    twice = edit(DeleteRows, sheet, 1, 2)
    assert rows(after(after(sheet, twice), twice)) == [SIX[0], *SIX[3:], SIX[0]]


@pytest.mark.parametrize(
    "text",
    [
        "5\t0.5\ta\n2.5\t6\tc",
        "5\t0,5\ta\t\r\n\r\n2,5\t6\tc\t\r\n",
        "5,0.5,a\n2.5,6,c\n",
        '5, 0.5, "a"\r2.5, 6, "c"',
        "5;0,5;a\n;;\n2,5;6;c",
        "5 0.5 a\n2.5 6 c",
        "\ufeffx,y,label\n5,0.5,a\n2.5,6,c",
        "Width\tHeight\tKind\n5\t0.5\ta\n2.5\t6\tc",
        "y\tx\tclass\n0.5\t5\ta\n6\t2.5\tc",
        "kind\tx\ty\na\t5\t0.5\nc\t2.5\t6",
        ",x,y,kind\n0,5,0.5,a\n1,2.5,6,c",
        "Label;id;Y;X\na;1;0.5;5\nc;2;6;2.5",
    ],
)
@pytest.mark.parametrize("column", [0, 2])
def test_paste_on_the_blank_row_adds_samples(text, column):
    sheet, said = pasted(example(), 6, column, text)
    assert rows(sheet) == SIX + TWO_NEW and len(sheet) == 8 and said.startswith("Added 2 rows.")


@pytest.mark.parametrize(
    ("column", "text", "first_two"),
    [
        (1, "2,5", [((1, 2.5), "a"), SIX[1]]),
        (0, "x\n0,5\n1,5\n", [((0.5, 3), "a"), ((1.5, 4), "a")]),
        (0, "0,5\n2\n", [((0.5, 3), "a"), ((2, 4), "a")]),
        (1, "0,5\n1,5\n", [((1, 0.5), "a"), ((1, 1.5), "a")]),
        (0, "y\n8\n9", [((1, 8), "a"), ((1, 9), "a")]),
        (0, "x,y\n7,8\n9,10", [((7, 8), "a"), ((9, 10), "a")]),
        (2, "x,y\n7,8\n9,10", [((7, 8), "a"), ((9, 10), "a")]),
        (0, "7;8\n9;10", [((7, 8), "a"), ((9, 10), "a")]),
        (0, "1 2 b", [((1, 2), "b"), SIX[1]]),
        (2, "1,5 2 x", [((1.5, 2), "x"), SIX[1]]),
        (2, "label\nb", [((1, 3), "b"), SIX[1]]),
        (0, "x\n8\n9", [((8, 3), "a"), ((9, 4), "a")]),
        (0, "7\t8\n9\t0", [((7, 8), "a"), ((9, 0), "a")]),
        (2, "x\ny", [((1, 3), "x"), ((1, 4), "y")]),
        (2, "Iris setosa\nIris virginica", [((1, 3), "Iris setosa"), ((1, 4), "Iris virginica")]),
    ],
)
def test_paste_of_some_columns_leaves_the_others(column, text, first_two):
    assert rows(pasted(example(), 0, column, text)[0]) == first_two + SIX[2:]


def test_blank_line_in_a_pasted_column_keeps_the_rest_in_place():
    sheet, _ = pasted(example(), 0, 0, "7\n\n9")
    assert [sheet.cells(row)[0] for row in range(3)] == ["7", "", "9"]


def test_paste_over_rows_says_so_and_goes_on_past_the_end():
    sheet, said = pasted(example(), 5, 0, "5,0.5,a\n2.5,6,c")
    assert rows(sheet) == SIX[:5] + TWO_NEW
    assert (
        said == "Pasted over row 5. Undo brings back the old values. Added 1 row. New class: “c”."
    )


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        (0, "0\t5\t0.5\ta", "has 4 columns, but there is room for 3"),
        (0, "1,2,a\n0,5,0.5,a", "has 4 columns, but there is room for 3"),
        (0, "x,y,label\n0,5,0.5,a", "has 4 columns, but its heading names 3"),
        (2, "1\ta", "has 2 columns, but there is room for 1"),
        (0, '1,2,"a\n3,4,b', "Row 1 has a quote"),
        (0, "x\ty\tlabel", "only a heading"),
        (0, "7,8\n9,10", r"“7,8” could be one number \(7.8\) or two \(7 and 8\)"),
        (0, "1,234\n2,345", "“1,234” could be one number"),
        (0, "id\tx\theight\n0\t1\t2", "has “id” and “height”, but not “y”"),
        (0, "x\tx\ty\n0\t1\t2", "repeats “x”"),
        (0, "\tw\th\n0\t1\t2", "first column has no name"),
        (0, " \n", "no text"),
        (0, "1,2,a\n" * 4_995, "5,001 samples"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_paste_that_does_not_fit_is_refused_whole(column, text, message):
    with pytest.raises(InputError, match=message):
        pasted(example(), 6, column, text)


def test_our_own_csv_is_pasted_back_without_its_split_column():
    source = typed(Sheet(opening("knn").but(test=0.3)), (0, 2, "=1+1"))
    sheet, said = pasted(example(), 6, 0, samples_csv(source.scene).decode())
    assert rows(sheet)[6:] == [((1, 3), "=1+1"), *SIX[1:]] and "“split”" in said


@given(st.text('12.,;\t\r\n" ax-', max_size=30), st.integers(0, 6), st.integers(0, 2))
def test_any_paste_is_refused_or_leaves_the_rows_above_it(text, row, column):
    try:
        sheet, _ = pasted(example(), row, column, text)
    except InputError:
        return
    assert rows(sheet)[:row] == SIX[:row] and len(sheet) >= 6


CHANGES = {
    "add": lambda sheet: pasted(sheet, 6, 0, "1,2,a")[0],
    "move": lambda sheet: typed(sheet, (0, 0, "9")),
    "relabel": lambda sheet: typed(sheet, (0, 2, "b")),
    "erase": lambda sheet: after(sheet, edit(DeleteRows, sheet, 0)),
}


@pytest.mark.parametrize("tool", CHANGES)
@pytest.mark.parametrize("hidden", [*CHANGES, "draw"])
def test_hidden_tool_refuses_its_own_kind_of_edit_and_no_other(tool, hidden):
    if hidden in (tool, "draw"):
        with pytest.raises(InputError, match="does not let you"):
            CHANGES[tool](example(hidden))
    else:
        assert rows(CHANGES[tool](example(hidden))) != SIX


def test_with_naming_hidden_no_class_comes_or_goes():
    sheet = typed(example("naming"), (0, 2, "c"))
    assert rows(sheet) == SIX and "There is no class “c”" in sheet.messages()[0]
    assert samples_of(after(sheet, edit(DeleteRows, sheet, 0, 1, 2)).scene).classes == ("a", "b")
