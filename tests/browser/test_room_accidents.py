"""A room changes its pages while people are using them, and people click twice."""

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import bring, join, open_room, switch
from tests.browser.test_room import names_on
from tests.workshop.built_in import title


@pytest.fixture
def room(visit):
    """The facilitator at the board, and Aiko in an exercise."""
    host = visit("/")
    code = open_room(host)
    aiko = join(visit("/"), code, "Aiko").press(title("distance"))
    host.tab("Board").sees("Aiko, exercise")
    return host, aiko, code


def twice(visitor, name):
    visitor.page.get_by_role("button", name=name, exact=True).dblclick(delay=60)
    return visitor.settle()


def test_being_moved_or_paused_in_mid_typing_or_mid_drag_loses_nothing(room):
    host, aiko, _ = room
    box = aiko.page.get_by_label("Straight line")
    box.press_sequentially("2.2")
    switch(host, "Pause")
    aiko.sees("Paused")
    switch(host, "Pause")
    expect(box).to_have_value("2.2")

    host.choose("Exercise", title("classify"))
    box.press("End")
    with aiko.page.expect_event("framenavigated"):
        host.page.get_by_role("button", name="Bring everyone here").click()
        aiko.page.keyboard.type("4")
    aiko.sees("This model has seen")

    aiko.settle().drag((1.6, 2.8), (4, 3), release=False)
    bring(host, title("distance"))
    aiko.page.mouse.up()
    expect(box).to_have_value("2.24")
    aiko.settle().step("classify").drag((4, 3), (4, 2), release=False)
    switch(host, "Pause")
    aiko.page.mouse.up()
    aiko.sees("Paused")
    switch(host, "Pause")
    aiko.sees("Predicted: label = b")
    star = aiko.settle().shape("query")
    assert (star["xanchor"], star["yanchor"]) == pytest.approx((4, 2), abs=0.05)


def test_news_keeps_a_menu_open_the_focus_the_scroll_and_the_button_under_the_pointer(room, visit):
    host, aiko, code = room
    host.page.get_by_role("combobox", name="Exercise").click()
    host.page.keyboard.type("Flip")
    bodhi = join(visit("/"), code, "Bodhi")
    expect(names_on(host)).to_have_count(2)
    expect(host.page.get_by_role("option")).to_have_text([title("flip")])
    host.page.keyboard.press("Escape")

    host.page.set_viewport_size({"width": 1366, "height": 240})
    show, main = (
        host.page.get_by_role("button", name="Show: Aiko"),
        host.page.get_by_test_id("stMain"),
    )
    host.settle()
    show.focus()
    scrolled = main.evaluate("main => (main.scrollTop = 20, main.scrollTop)")
    aiko.press("Hint 1 of 2")
    host.sees("1 hint")
    expect(show).to_be_focused()
    assert main.evaluate("main => main.scrollTop") == scrolled > 0

    show.hover()
    host.page.mouse.down()
    bodhi.press("I'm stuck")
    host.sees("1 may need help")
    host.page.mouse.up()
    expect(host.page.get_by_role("heading", name="Aiko")).to_be_visible()

    box = aiko.page.get_by_label("Straight line")
    box.press_sequentially("2.")
    host.tab("Settings").press("The 90-minute workshop").page.get_by_text(title("tie")).click()
    expect(aiko.page.locator(".st-key-step-tie")).to_have_count(0)
    aiko.page.keyboard.type("24")
    expect(box).to_have_value("2.24")


def test_double_clicks_are_harmless(room, visit):
    host, aiko, code = room
    bodhi = visit(f"/workshop?room={code}")
    bodhi.page.get_by_label("Your name").fill("Bodhi")
    twice(bodhi, "Join").sees("You are in room")
    twice(bodhi, "I'm stuck").sees("No longer stuck")
    twice(aiko, "I'm stuck").sees("No longer stuck")
    host.sees("2 learners, 2 may need help")
    twice(host, "Helped: Bodhi").sees("2 learners, 1 may need help")
    twice(host, "Bring everyone here")
    bodhi.sees("This model has seen")
    twice(twice(host, "Show: Bodhi"), "Remove").sees("2 learners")
    twice(host, "Yes, remove").sees("1 learner, 1 may need help")
    expect(names_on(host)).to_have_text(["Aiko"])
