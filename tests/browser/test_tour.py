import numpy as np
import pytest
from playwright.sync_api import expect

from mlcore import words
from mlcore.lessons.reading import shipped
from tests.browser.driver import LAPTOP, PHONE
from tests.browser.lessons import PLOT, at_step, key, scores

TOUR = shipped("tour").steps
OUT_OF_SIGHT = """selector => [...document.querySelectorAll(selector)].filter(node => {
    const { top, bottom, left, right } = node.getBoundingClientRect()
    const bar = document.querySelector(".pg-lesson"), buttons = bar.getBoundingClientRect()
    const covered = !bar.contains(node) && right > buttons.left && bottom > buttons.top
    return covered || top < 0 || left < 0 || right > innerWidth || bottom > innerHeight
}).map(node => node.outerHTML.slice(0, 80))"""
PARTS = f"{PLOT}, .caption, .pg-lesson button, .st-key-on-stage-side > *, .player"


def right_of_a_cut_at(bill):
    samples = TOUR[3].start.samples
    return words.percent(np.mean((samples.X[:, 0] > bill) == (samples.labels == "Gentoo")))


def test_a_newcomer_goes_through_it_and_ends_in_the_playground(visit):
    visitor = at_step(visit("/tour"), 1)
    assert visitor.plot("gd.layout.images?.length ?? 0") == 0
    visitor.press("Adelie").sees("You guessed “Adelie”.")
    visitor.sees("It is a Gentoo")

    at_step(visitor.press("Next"), 2).sees("Gentoo (4 of 5 neighbours)")
    visitor.click(40.5, 4300).settle().sees("Adelie (5 of 5 neighbours)")
    at_step(visitor.press("Next"), 3).sees("Adelie (1 of 1 neighbour)")
    visitor.slide("Neighbours", "ArrowRight", "ArrowRight").sees("Gentoo (2 of 3 neighbours)")

    at_step(visitor.press("Next"), 4).sees("Drag across the plot")
    visitor.drag((41.75, 3000), (41.75, 6000))
    assert scores(visitor) == [right_of_a_cut_at(41.75)]
    visitor.drag((41.75, 3000), (48, 3000))  # Its end, which tilts it for the better.
    [mine] = scores(visitor)
    assert float(mine[:-1]) > float(right_of_a_cut_at(41.75)[:-1])

    at_step(visitor.press("Next"), 5).sees("iteration 0 of")
    assert scores(visitor) == [mine, "96%"]
    visitor.page.get_by_role("button", name="Play", exact=True).click()
    visitor.sees("iteration 3 of")

    assert scores(at_step(visitor.press("Next"), 6)) == ["100%", "90.4%"]
    assert scores(visitor.type("Type k", 15)) == ["96.4%", "95.6%"]
    visitor.page.get_by_role("button", name="Open in playground").dblclick()
    visitor.page.wait_for_url("**/knn?v=*")
    assert visitor.scene() == TOUR[-1].start.but(k=15, hide=())
    visitor.sees("That was the tour.")
    visitor.page.go_back()
    at_step(visitor, 6)


def test_one_finger_does_not_push_the_penguins_out_of_view(visit):
    visitor = at_step(visit("/tour?step=5", viewport=PHONE, has_touch=True), 5)
    view = visitor.plot("gd.layout.yaxis.range")
    screen = visitor.context.new_cdp_session(visitor.page)
    for kind, mass in (("touchStart", 6000), ("touchMove", 5000), ("touchMove", 3000)):
        x, y = visitor.pixel(45, mass)
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert visitor.settle().plot("gd.layout.yaxis.range") == view


def test_a_finger_or_the_keyboard_draws_the_line(visit):
    visitor = at_step(visit("/tour?step=4", viewport=PHONE, has_touch=True), 4)
    visitor.page.touchscreen.tap(*visitor.pixel(40, 5000))
    assert scores(visitor) == []
    screen = visitor.context.new_cdp_session(visitor.page)
    for kind, mass in (("touchStart", 6000), ("touchMove", 5000), ("touchMove", 3000)):
        x, y = visitor.pixel(45.05, mass)
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(visitor.page.locator(".st-key-lesson-scores b")).to_have_text(right_of_a_cut_at(45.05))

    visitor.page.get_by_role("button", name="Second point of your line").focus()
    assert scores(key(visitor, *["ArrowRight"] * 5)) != [right_of_a_cut_at(45.05)]
    at_step(visitor, 4)


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_plot_caption_and_control_are_in_sight_on_every_screen(visit, viewport):
    visitor = visit("/tour", viewport=viewport)
    for number in range(1, len(TOUR) + 1):
        assert at_step(visitor, number).page.evaluate(OUT_OF_SIGHT, PARTS) == [], number
        assert visitor.page.locator(PLOT).bounding_box()["width"] > 0.4 * viewport["height"]
        key(visitor, "PageDown")
