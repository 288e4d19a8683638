import pytest
from playwright.sync_api import expect

from mlcore.figures.glossary import MEANINGS
from tests.browser.driver import LAPTOP, PHONE


def test_a_term_opens_and_closes_by_mouse_and_keyboard(visit):
    page = visit("/knn").page
    term, note = page.locator(".term[data-term=neighbour]").first, page.locator(".pg-meaning")
    term.dblclick()
    expect(note).to_contain_text(MEANINGS["neighbour"])
    page.keyboard.press("Escape")
    expect(note).to_be_hidden()
    for key in ("Enter", "Space"):
        term.press(key)
        expect(note).to_be_visible()
        term.click()
        expect(note).to_be_hidden()


def test_on_a_phone_every_meaning_is_wholly_on_screen_and_needs_no_server(visit, server):
    page = visit("/workshop?step=distance", viewport=PHONE, has_touch=True).page
    terms, note = page.locator(".term:visible").all(), page.locator(".pg-meaning")
    assert terms
    with server.frozen():
        for term in terms:
            term.tap()
            expect(note).to_contain_text(MEANINGS[term.get_attribute("data-term")])
            expect(note).to_be_in_viewport(ratio=1)
            page.touchscreen.tap(2, 400)
            expect(note).to_be_hidden()


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_controls_help_opens_on_a_tap(visit, viewport):
    visitor = visit("/knn", viewport=viewport, has_touch=True)
    visitor.page.get_by_role("button", name="Help for Standardise").tap()
    help_text = visitor.settle().page.get_by_text("Put all features on one scale")
    expect(help_text).to_be_in_viewport(ratio=1)
    assert not visitor.scene().spec.standardise
    visitor.page.locator(".headline").tap()
    expect(help_text).to_be_hidden()
