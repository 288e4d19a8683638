import re

import pytest
from playwright.sync_api import expect

from mlcore.scene.sources import samples_of
from tests.browser.cells import FIELD, delete_row, paste_cells, type_cell
from tests.browser.driver import Server


def ranking(visitor):
    rows = visitor.page.get_by_role("region", name="Samples by distance").locator("tbody tr")
    return [row.split("\t") for row in rows.all_inner_texts()]


@pytest.mark.parametrize(
    ("path", "text"), [("/knn", "label = b (3 of 3 neighbours)"), ("/logistic", "Why it stopped.")]
)
def test_deep_link_to_a_cold_server_shows_the_page(visit, path, text):
    with Server() as cold:
        visitor = visit(path, at=cold)
        visitor.sees(text)
        expect(visitor.page.locator("header").get_by_role("link", name="Start")).to_be_visible()


def test_page_opens_on_the_worked_example(visit):
    visitor = visit("/knn")
    assert ranking(visitor) == []
    visitor.page.get_by_text("The calculation, step by step").click()
    rows = ranking(visitor)
    assert [row[1] for row in rows] == ["3", "5", "4", "0", "2", "1"]
    assert [row[-2] for row in rows] == ["1", "1", "1.2599", "2.0801", "2.0801", "2.5198"]
    visitor.page.get_by_role("row").filter(has_text="2.5198").click()
    visitor.settle()
    assert (visitor.trace("picked")["x"], visitor.trace("picked")["y"]) == ([1], [4])


def test_the_calculation_stays_open_while_the_star_moves_until_it_is_closed(visit):
    visitor = visit("/knn")
    summary = visitor.page.get_by_text("The calculation, step by step")
    summary.press("Enter")
    visitor.click(1, 3).sees("label = a")
    assert ranking(visitor.settle())[0][1] == "0"
    summary.click()
    visitor.click(4, 1).sees("label = b")
    assert ranking(visitor.settle()) == []


def test_query_can_be_clicked_dragged_and_typed(visit):
    visitor = visit("/knn")
    visitor.click(1.2, 3.5).sees("label = a (3 of 3 neighbours)")
    visitor.drag((1.2, 3.5), (4.5, 0.5), release=False).sees("label = b (3 of 3 neighbours)")
    visitor.page.mouse.up()
    assert visitor.scene().query == pytest.approx((4.5, 0.5), abs=0.02)
    assert visitor.click(2.02, 4.02).scene().query == (2, 4)
    visitor.type("Query x", "0.123456789012")
    assert visitor.scene().query[0] == 0.123456789012


def test_every_control_acts_and_the_zoom_survives_it(visit):
    visitor = visit("/knn?data=moons")
    visitor.page.mouse.move(*visitor.pixel(1, 1))
    visitor.page.mouse.wheel(0, -120)
    visitor.page.wait_for_url(re.compile("view="))
    view = visitor.settle().view()
    assert view[1] - view[0] == pytest.approx(view[3] - view[2], rel=1e-3)
    image = visitor.plot("gd.layout.images[0]")
    assert (image["x"], image["y"]) == (view[0], view[3])

    visitor.slide("Neighbours, k", "ArrowRight").pick("Chebyshev").pick("By distance")
    visitor.slide("Noise", "ArrowRight").press("New points").choose("Data", "Spirals")
    visitor.type("Type p", "0.5").sees("not a true norm")
    visitor.tab("Samples").press("Undo").press("Redo")
    scene = visitor.scene()
    assert (scene.spec.k, scene.spec.p, scene.spec.weights) == (4, 0.5, "distance")
    assert (scene.data, scene.noise, scene.seed) == ("spirals", 0.16, 2)
    assert visitor.view() == view


def test_deleting_samples_never_leaves_k_too_large(visit):
    visitor = visit("/knn?k=6").press("Erase")
    visitor.drag((1, 3), (1, 4), (2, 4)).sees("only 3 samples")
    visitor.drag((3, 1), (4, 1)).sees("label = b (the only class")
    assert visitor.trace("class1")["marker"]["color"] == "#E0483E"
    visitor.click(4, 2).sees("There are no samples")
    visitor.tab("Samples").press("Reset samples").sees("a tied vote")


def test_table_adds_changes_pastes_and_deletes_rows(visit):
    visitor = visit("/knn?tab=samples")
    type_cell(visitor, 0, 0, "1,5")
    type_cell(visitor, 1, 2, "NA")
    type_cell(visitor, 2, 1, "four")
    visitor.sees("Row 2, column “y”: “four” is not a number")
    type_cell(visitor, 6, 0, "2.5").sees("New row 1 still needs “y” and “label”")
    visitor.press("Add").click(0.5, 0.5).sees("New row 1 still needs “y” and “label”")
    paste_cells(visitor, 6, 0, "2.5\t2.5\t01")  # The drawn sample came below the unfinished row.
    paste_cells(visitor, 8, 0, "3\t3\t1")
    delete_row(visitor, 5)
    samples = samples_of(visitor.scene())
    assert samples.labels.tolist() == ["a", "NA", "a", "b", "b", "01", "a", "1"]
    assert samples.X[[0, 2, 7]].tolist() == [[1.5, 3], [2, 4], [3, 3]]
    visitor.sees("8 samples")


def test_table_works_from_the_keyboard_alone(visit):
    visitor = visit("/knn?tab=samples")
    keyboard = visitor.page.keyboard
    visitor.page.locator(FIELD).focus()
    for key in ("ArrowDown", "Shift+Space", "Delete"):
        visitor.settle().page.keyboard.press(key)
    visitor.sees("5 samples")
    keyboard.press("ArrowUp")
    keyboard.type("0.5")
    keyboard.press("Enter")
    visitor.until(lambda scene: samples_of(scene).X[:2].tolist() == [[0.5, 3], [2, 4]])


def test_wrong_value_in_the_address_is_named_and_the_rest_stays(visit):
    visitor = visit("/knn?data=moons&n=50&k=many")
    visitor.sees("k is “many”, but it must be a whole number")
    visitor.sees("50 samples")
    assert visitor.page.url.endswith("k=many")
