import pytest
from playwright.sync_api import expect

from tests.browser.driver import LAPTOP
from tests.browser.lessons import PLOT, at_step, key


def is_presenting(visitor):
    return not visitor.settle().page.locator("[data-testid=stHeader]").is_visible()


def sliders(visitor):
    return visitor.settle().page.get_by_role("slider").count()


def test_one_key_gives_a_tall_live_plot_with_the_chosen_controls(visit):
    visitor = visit("/knn?data=moons").press("Add")
    before, type_size = visitor.scene(), visitor.plot("gd.layout.font.size")
    assert is_presenting(key(visitor, "f")) and visitor.scene() == before
    box = visitor.page.locator(PLOT).bounding_box()
    assert box["height"] > 0.95 * LAPTOP["height"] and box["y"] + box["height"] <= LAPTOP["height"]
    assert visitor.plot("gd.layout.font.size") > 1.5 * type_size
    assert visitor.click(-2, 1).scene().query == pytest.approx((-2, 1), abs=0.03)
    assert sliders(visitor) == 2  # k and p

    visitor.press("Choose controls")
    for name in ("Distance", "Scores tab"):
        visitor.settle().page.get_by_test_id("stPopoverBody").get_by_text(name, exact=True).click()
    assert is_presenting(key(visitor, "Escape"))  # That closed the list.
    visitor.sees("test accuracy")
    expect(visitor.page.get_by_text("Manhattan")).to_have_count(0)
    assert not is_presenting(key(visitor, "Escape")) and visitor.scene().hide == ()
    assert visitor.plot("gd.layout.font.size") == type_size


def test_it_starts_with_what_the_link_shows(visit):
    visitor = key(visit("/knn?data=moons&hide=p,weights,noise,seed,data"), "f")
    expect(visitor.page.get_by_role("slider", name="Number of points")).to_be_visible()
    expect(visitor.page.get_by_role("slider", name="Noise")).to_have_count(0)
    expect(visitor.page.get_by_text("Manhattan")).to_have_count(0)


def test_the_key_is_left_alone_while_typing_and_on_other_pages(visit):
    visitor = visit("/knn")
    visitor.page.get_by_label("Type k").focus()
    assert not is_presenting(key(visitor, "f"))
    assert is_presenting(visitor.press("Share").press("Present (F)"))
    assert not is_presenting(visitor.press("Leave (Esc)"))
    assert not is_presenting(key(visitor.go("Workshop"), "f").go("Compare"))


def test_a_comparison_and_a_lesson_are_presented_too(visit):
    visitor = visit("/compare")
    width = visitor.page.locator(PLOT).first.bounding_box()["width"]
    assert is_presenting(key(visitor, "f")) and sliders(visitor) == 0
    assert visitor.page.locator(PLOT).first.bounding_box()["width"] > 1.3 * width
    at_step(visitor.open("/tour?step=3"), 3).press("Present (F)")
    assert is_presenting(at_step(key(visitor, "PageDown"), 4))
    visitor.drag((42, 3000), (42, 6000)).sees("right with your line")
