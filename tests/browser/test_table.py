import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlcore.data.samples import Column, Samples
from mlcore.families.switching import opening
from mlcore.formats.links import write_link
from mlcore.scene.changes import with_data
from mlcore.scene.sources import samples_of
from tests.browser import test_upload as uploads
from tests.browser.cells import (
    FIELD,
    cell,
    click_cell,
    copy,
    paste,
    paste_cells,
    shown_rows,
    type_cell,
    type_row,
)
from tests.browser.driver import PHONE, Server

SIX = [list(row) for row in ("13a", "14a", "24a", "31b", "41b", "42b")]
TABLE = "/knn?tab=samples"
AS_ON_PLAIN_HTTP = "delete Navigator.prototype.clipboard"


def keys(visitor, *names):
    for name in names:
        visitor.page.keyboard.press(name)
    return visitor


def click_below_the_rows(visitor):
    frame = visitor.page.locator(".pg-table .frame")
    frame.click(position={"x": 300, "y": frame.bounding_box()["height"] - 8})
    return visitor


def test_click_in_the_empty_space_adds_typed_and_pasted_samples(visit):
    visitor = visit(TABLE)
    visitor.page.evaluate(AS_ON_PLAIN_HTTP)
    type_row(type_row(click_below_the_rows(visitor), "1", "2", "e"), "3", "4,5", "b").settle()
    paste(click_below_the_rows(visitor), "x;y;label\r\n0,5;1;a\r\n\r\n2;2;b\r\n")
    visitor.sees("Added 2 rows.")
    keys(copy(visitor, "5,5,a"), "Enter", "Control+v")  # Into a cell that is open.
    new = [["1", "2", "e"], ["3", "4.5", "b"], ["0.5", "1", "a"], ["2", "2", "b"], ["5", "5", "a"]]
    assert shown_rows(visitor) == SIX + new and len(samples_of(visitor.scene())) == 11
    assert visitor.page.locator(".pg-canvas .surface").get_attribute("data-tool") == "query"
    paste(visitor, "1\t2\t3\ta").sees("the text has 4 columns, but there is room for 3")
    assert shown_rows(visitor) == SIX + new


def test_paste_over_rows_says_so_and_is_one_undo_step(visit):
    visitor = paste_cells(visit(TABLE), 4, 0, "7\t7\ta\n8\t8\ta\n9\toops\ta")
    visitor.sees("Pasted over rows 4 to 5.")
    pasted = [*SIX[:4], ["7", "7", "a"], ["8", "8", "a"], ["9", "oops", "a"]]
    assert shown_rows(visitor) == pasted
    assert shown_rows(keys(visitor, "Control+z")) == SIX
    assert shown_rows(keys(visitor, "Control+y")) == pasted
    assert shown_rows(keys(type_cell(visitor, 0, 0, "typo"), "Control+z")) == pasted


def test_finishing_a_row_moves_no_row(visit):
    visitor = paste_cells(visit(TABLE), 6, 0, "1\t1\n2\t2\n3\t3")
    keys(click_cell(visitor, 8, 2), "c", "ArrowUp").sees("New row 2 still needs")
    expect(cell(visitor, 8, -1)).to_have_text("6")
    assert [cell(visitor, row, -1).inner_text() for row in (6, 7)] == ["new 1", "new 2"]
    keys(keys(visitor, "b", "ArrowUp").settle(), "a", "Enter")
    assert shown_rows(visitor) == [*SIX, list("11a"), list("22b"), list("33c")]


def test_undo_button_takes_back_unfinished_rows_in_their_turn(visit):
    visitor = paste_cells(visit(TABLE), 6, 0, "1\t1")
    assert shown_rows(visitor.press("Undo")) == SIX
    assert shown_rows(visitor.press("Redo")) == [*SIX, ["1", "1", ""]]
    k = visitor.scene().spec.k
    paste_cells(visitor.type("Type k", 1), 0, 0, "oops")
    assert (
        shown_rows(visitor.press("Undo")) == [*SIX, ["1", "1", ""]] and visitor.scene().spec.k == 1
    )
    assert (
        shown_rows(visitor.press("Undo")) == [*SIX, ["1", "1", ""]] and visitor.scene().spec.k == k
    )
    assert shown_rows(visitor.press("Undo")) == SIX


def test_class_stays_in_view_and_covers_no_cell_that_is_typed_in(visit):
    visitor = visit("/knn?data=wine&tab=samples")
    expect(cell(visitor, 0, 13)).to_be_in_viewport(ratio=0.9)
    assert samples_of(type_cell(visitor, 0, 13, "odd").settle().scene()).labels[0] == "odd"
    keys(visitor, "Home", *["ArrowRight"] * 8)
    field, label = visitor.page.locator(FIELD).bounding_box(), cell(visitor, 1, 13).bounding_box()
    assert field["x"] + field["width"] <= label["x"] + 1


def test_rows_are_selected_copied_and_deleted(visit):
    visitor = click_cell(click_cell(visit(TABLE), 1, -1), 2, -1, modifiers=["Shift"])
    keys(visitor, "Control+c", "Delete", "Control+ArrowDown", "Control+v")
    assert shown_rows(visitor) == [SIX[0], *SIX[3:], *SIX[1:3]]
    keys(click_cell(visitor, 0, 1), "Control+c", "ArrowLeft", "Control+v")
    assert shown_rows(visitor)[0] == ["3", "3", "a"]
    keys(visitor, "F2", "5", "Enter", "9", "Escape", "Tab")
    assert shown_rows(visitor)[:2] == [["35", "3", "a"], SIX[3]]
    expect(visitor.page.locator(FIELD)).not_to_be_focused()


def test_typing_without_enter_counts_and_outlasts_a_rerun(visit):
    visitor = type_cell(visit(TABLE, lag_ms=300), 0, 0, "8")
    visitor.page.keyboard.type("0.")
    visitor.settle().page.keyboard.type("5\n6")  # The 6 has to wait for the answer to the 5.
    saved = visitor.download("Download CSV").splitlines()
    assert saved[1:4] == [b'8.0,3.0,"a"', b'0.5,4.0,"a"', b'6.0,4.0,"a"']
    click_cell(visitor, 2, 2).page.keyboard.type("b")
    assert samples_of(visitor.tab("Scores").scene()).labels[2] == "b"


def test_typo_and_half_a_row_outlast_tabs_pages_a_reload_and_a_restart(visit):
    with Server() as server:
        visitor = visit(TABLE, at=server)
        type_row(click_cell(visitor, 0, 0), "7", "four", "b")
        type_cell(visitor, 6, 0, "2.5")
        typed = [["7", "four", "b"], *SIX[1:], ["2.5", "", ""]]
        assert shown_rows(visitor.tab("Scores").tab("Samples")) == typed
        assert shown_rows(visitor.go("Compare").go("Nearest neighbours")) == typed
        visitor.reload().sees("Row 0, column “y”: “four” is not a number.")
        assert shown_rows(visitor) == typed
        expect(cell(visitor, 0, 1)).to_have_attribute("aria-invalid", "true")
        assert samples_of(visitor.scene()).X[0].tolist() == [7, 3]

        click_cell(visitor, 6, 1)
        server.stop()
        type_row(visitor, "1", "a")
        server.start()
        visitor.sees("7 samples")
        assert shown_rows(visitor) == [*typed[:6], ["2.5", "1", "a"]]


def test_drafts_of_an_uploaded_table_are_not_stored(visit):
    samples = Samples(np.eye(2), np.arange(2), ("a", "b"), (Column("age"), Column("pay")))
    scene = with_data(opening("knn"), "upload", samples).but(public=True, tab="samples")
    visitor = type_cell(visit(f"/knn?{write_link(scene)}"), 0, 0, "secret")
    visitor.sees("“secret” is not a number")
    assert "secret" not in visitor.page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_table_offers_only_what_the_link_shows(visit):
    visitor = type_cell(visit(f"{TABLE}&hide=add,move,erase"), 0, 0, "9")
    keys(click_cell(type_cell(visitor, 1, 2, "b"), 2, -1), "Delete")
    assert shown_rows(visitor) == [SIX[0], ["1", "4", "b"], *SIX[2:]]
    expect(cell(visitor, 6, 0)).to_have_count(0)
    visitor.sees("Here you can only change a sample's class.")


def test_phone_deletes_a_row_and_axe_finds_nothing_serious(visit):
    visitor = visit(TABLE, viewport=PHONE, has_touch=True, is_mobile=True, color_scheme="dark")
    cell(visitor, 0, 0).tap()
    visitor.page.keyboard.type("x\n")
    cell(visitor, 5, -1).tap()
    visitor.sees("is not a number")
    assert Axe().run(visitor.page, context=".pg-table").response["violations"] == []
    visitor.page.get_by_role("button", name="Delete row").tap()
    assert shown_rows(visitor) == [["x", "3", "a"], *SIX[1:5]]
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_only_the_rows_in_view_are_drawn(visit):
    visitor = click_cell(visit("/knn?data=moons&n=5000&tab=samples"), 0, 0)
    keys(visitor, "Control+ArrowDown", "ArrowUp").page.keyboard.type("0.125\n")
    expect(cell(visitor, 4999, 0)).to_be_in_viewport()
    rows = shown_rows(visitor)
    assert len(rows) < 50 and rows[-1][0] == "0.125"
    assert visitor.download("Download CSV").splitlines()[-1].startswith(b"0.125,")


def test_a_users_table_is_edited_by_its_own_rows_and_levels(visit):
    visitor = visit("/knn").press("Upload")
    rows = [[f"Pet {i}", i + 0.5, ["long", "short"][i % 2], "ab"[i // 6]] for i in range(12)]
    rows[1][1] = "NA"
    uploads.use(uploads.paste(visitor, [["name", "mass", "coat", "label"], *rows])).tab("Samples")
    assert shown_rows(visitor)[1] == ["Pet 1", "", "short", "a"]
    expect(cell(visitor, 1, -1)).to_have_text("3")
    type_cell(visitor, 0, 2, "bald")
    click_cell(visitor, 0, 1).page.keyboard.press("Delete")
    assert shown_rows(visitor)[0] == ["Pet 0", "", "bald", "a"]
    lines = uploads.download(visitor, "Download CSV").replace('"', "").splitlines()
    assert lines[1].startswith("Pet 0,,bald,a,") and lines[2].startswith("Pet 1,NA,short,a,")
