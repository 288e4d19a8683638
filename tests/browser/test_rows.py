"""Why this row? A table's rows, as an analyst meets them."""

import re

import pytest
from playwright.sync_api import expect

from mlcore import words
from mlcore.formats import links
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers, table_scene

FRAME = passengers(90)
SEX, AGE, FARE = 1, 2, 3


def opened(visit, page, **settings):
    scene = table_scene(FRAME, page).but(public=True, axes=(SEX, AGE), **settings)
    return visit(f"/{page}?{links.write_link(scene)}"), scene


def test_a_row_is_found_edited_and_reset(visit):
    visitor, scene = opened(visit, "logistic")
    shares = fit(scene).probabilities(scene.samples.X)[:, 1]
    end = visitor.page.locator(".waterfall b").last
    visitor.type("Find a row", "passenger 041").sees("★ is row 43 (Passenger 041, Mx.)")
    visitor.sees("It has no age, so the training median is used.")
    expect(end).to_have_text(words.percent(shares[41]))

    other = "male" if FRAME["sex"][41] == "female" else "female"
    visitor.page.locator(".st-key-row-card").get_by_role("combobox", name="sex").click()
    visitor.page.get_by_role("option", name=other, exact=True).click()
    visitor.sees("except for sex")
    expect(end).not_to_have_text(words.percent(shares[41]))
    visitor.press("Reset ★").reload().sees("★ is row 43")
    expect(end).to_have_text(words.percent(shares[41]))
    visitor.type("Find a row", "nobody").sees("No row matches “nobody”.")


def test_a_click_on_a_jittered_point_takes_its_whole_row(visit):
    visitor, scene = opened(visit, "knn")
    row = int(FRAME["age"].idxmax())
    visitor.click(*sources.sample_points(scene)[row]).until(lambda now: now.row == row)
    assert visitor.scene().query == tuple(scene.samples.X[row])
    nearest = visitor.page.get_by_label("The nearest rows").locator("tbody tr")
    expect(nearest).to_have_count(4)
    expect(nearest.nth(1)).to_contain_text(re.compile(r"Passenger \d+"))


def test_a_mistake_puts_the_star_on_its_row(visit):
    visitor, _ = opened(visit, "knn")
    line = visitor.pick("Confident mistakes").page.locator("[data-ask]").nth(1)
    row = int(line.get_attribute("data-ask"))
    line.dblclick()
    visitor.until(lambda now: now.row == row)
    visitor.pick("Why this row?").sees("It is a test row.")


def test_a_log_axis_is_one_click_and_a_click_on_it_is_in_true_units(visit):
    visitor, _ = opened(visit, "knn")
    visitor.choose("x axis", "fare").page.get_by_text("Log", exact=True).first.click()
    visitor.until(lambda now: now.log == (FARE,))
    scene = visitor.scene()
    across = sources.axes_of(scene)[0].places(100.0)
    visitor.click(across, 83).until(lambda now: now.query is not None)
    assert visitor.scene().query[FARE] == pytest.approx(100, rel=0.03)


def test_the_row_stays_in_view_under_another_label_and_another_model(visit):
    visitor, _ = opened(visit, "knn")
    visitor.type("Find a row", "passenger 041").press("Columns").choose("Label", "sex")
    visitor.press("Use these columns").sees("★ is row 43 (Passenger 041, Mx.). Actual sex")
    expect(visitor.page.locator(".st-key-notice .note")).to_have_count(0)  # The gaps are no news.
    visitor.go("Logistic regression").sees("Base rate")
    visitor.sees("★ is row 43")


def test_an_arrow_key_takes_a_whole_number_to_the_next(visit):
    visitor, scene = opened(visit, "knn")
    box = visitor.page.locator(".st-key-row-card").get_by_label("class", exact=True)
    box.press("ArrowUp")
    visitor.until(lambda now: now.query is not None)
    assert visitor.scene().query[0] == sources.query_of(scene)[0] + 1


def test_a_single_feature_has_jitter_and_a_log_axis(visit):
    scene = table_scene(FRAME[["fare", "survived"]]).but(public=True)
    visitor = visit(f"/knn?{links.write_link(scene)}")
    for box in ("Log", "Jitter"):
        visitor.settle().page.get_by_text(box, exact=True).click()
    visitor.until(lambda now: now.log == (0,) and not now.jitter)
