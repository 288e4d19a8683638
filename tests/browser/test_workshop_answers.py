"""Enter checks the answers, and Reset clears them."""

from playwright.sync_api import expect

from tests.browser.test_workshop import arrived, tick
from tests.browser.test_workshop_accidents import button, stored


def test_enter_goes_to_an_empty_box_and_then_checks_what_was_just_typed(visit):
    ana = arrived(visit("/workshop?step=distance", lag_ms=300), "Measure a distance")
    keys = ana.page.keyboard
    ana.page.get_by_label("Straight line").fill("2.24")
    keys.press("Enter")
    expect(ana.page.get_by_label("Along the grid")).to_be_focused()
    keys.press("Enter")
    ana.sees("“Along the grid” still needs an answer")

    ime = ana.context.new_cdp_session(ana.page)
    ime.send("Input.imeSetComposition", {"text": "１", "selectionStart": 1, "selectionEnd": 1})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    ime.send("Input.insertText", {"text": "１"})
    keys.press("Backspace")
    keys.type("3\n")
    ana.sees("Right!")
    assert stored(ana, "distance").checks == 1


def test_reset_clears_chosen_answers_and_those_typed_just_before(visit):
    ana = arrived(visit("/workshop?step=memorise"), "Why a perfect score").press("Most of them")
    star, box = ana.shape("query"), ana.page.get_by_label("Test accuracy (%)")
    tick(ana, "each one is its own nearest neighbour").click(2, 2).settle()
    with ana.server.frozen():  # So that the text and the click reach one rerun.
        box.fill("50")
        button(ana, "Reset").first.click()
    expect(box).to_have_value("")
    expect(
        ana.page.get_by_role("radio", checked=True).and_(ana.page.locator("input"))
    ).to_have_count(0)
    assert ana.settle().shape("query") == star
    assert stored(ana, "memorise").draft.answers == {}
