"""The menu, the start page, and what follows the user from page to page."""

import time

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mlcore.families import FAMILIES
from mlcore.families.switching import opening, subject
from mlcore.formats.links import read_link
from mlcore.scene.sources import samples_of
from pages.start import picture_file
from scripts.pictures import GREY_INK, load, picture_of
from tests.browser.driver import PHONE, Server
from tests.browser.test_privacy import ROWS, STORED
from tests.browser.test_upload import paste, use

KNN, LOGISTIC, TREE, SVM = (FAMILIES[name].title for name in ("knn", "logistic", "tree", "svm"))
REPLACED = "Undo brings those back"


def notice(visitor):
    return "".join(visitor.settle().page.locator(".st-key-notice").all_inner_texts())


def open_picture(visitor, name):
    picture = visitor.go("Start").page.locator(f".st-key-start-card-{name} img")
    picture.evaluate("node => node.scrollIntoView({ block: 'center' })")
    box = picture.bounding_box()
    visitor.page.mouse.click(box["x"] + 20, box["y"] + 20)
    visitor.page.wait_for_selector(".pg-canvas[data-settled]")
    return visitor.settle()


def travel(visitor, move, page):
    move()
    visitor.page.wait_for_url(f"**/{page}?*")
    expect(visitor.page).to_have_title(f"{FAMILIES[page].title} · Classifier Playground")
    return visitor.scene()


def coarse(picture):
    """Small enough that another browser's smoothing does not show."""
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return np.asarray(on_white.resize((40, 40), Image.Resampling.BOX), dtype=int)


def test_each_picture_is_of_the_scene_that_it_opens(visit):
    with Server(GREY_INK) as server:
        visitor, outdated = visit("/", at=server), []
        for name, family in FAMILIES.items():
            assert open_picture(visitor, name).scene() == read_link(name, family.picture)
            visitor.page.mouse.move(0, 0)
            kept = load(picture_file(name))
            if np.abs(coarse(picture_of(visitor)) - coarse(kept)).max() > 30:
                outdated.append(name)
        assert not outdated, "Run: python -m scripts.pictures"


@pytest.mark.parametrize("width", [1024, 1366])
def test_the_menu_fits_and_names_the_page(visit, width):
    visitor = visit("/svm", viewport={"width": width, "height": 768})
    entries = visitor.page.locator("[data-testid=stTopNav] > :not([aria-hidden=true])")
    placed = sorted((each.bounding_box()["x"], each.inner_text().strip()) for each in entries.all())
    here = f"More models: {FAMILIES['svm'].short_title or SVM}"
    rest = ["Compare", "Tour", "Lessons", "Iris walk-through", "Workshop", "Facilitator"]
    assert [title for _, title in placed] == ["Start", KNN, LOGISTIC, here, *rest]
    expect(visitor.go(KNN).page.get_by_test_id("stTopNavSection").first).to_have_text("More models")


def test_the_menu_and_a_card_work_on_a_phone_and_by_keyboard(visit):
    visitor = visit("/", viewport=PHONE)
    visitor.page.get_by_role("link", name=f"{TREE} →").press("Enter")
    visitor.page.wait_for_url("**/tree?*")
    visitor.settle().page.get_by_test_id("stExpandSidebarButton").click()
    menu = visitor.page.get_by_test_id("stSidebarNav")
    expect(menu.locator("[aria-current=page]")).to_have_text(TREE)
    assert travel(visitor, menu.get_by_role("link", name=SVM).click, "svm") == opening("svm")


def test_a_double_click_in_the_menu_does_not_reach_the_plot_under_it(visit):
    visitor = visit("/knn").press("Add")
    visitor.page.get_by_role("button", name="More models").click()
    visitor.page.get_by_role("menuitem", name=SVM).hover()
    box = visitor.page.get_by_role("menuitem", name=SVM).bounding_box()
    devtools, start = visitor.context.new_cdp_session(visitor.page), time.time()
    for count in (1, 2):
        event = {"x": box["x"] + 120, "y": box["y"] + 9, "button": "left", "clickCount": count}
        for kind in ("mousePressed", "mouseReleased"):
            timed = {"type": kind, "timestamp": start + 0.3 * count}
            devtools.send("Input.dispatchMouseEvent", event | timed)
        visitor.page.wait_for_url("**/svm?*")
        assert visitor.scene() == opening("svm")


def test_a_drawing_follows_with_its_star_and_view_and_without_a_notice(visit):
    visitor = visit("/knn").click(2.5, 3).press("Add").click(2, 2).press("Zoom in")
    drawn = visitor.scene()
    assert subject(visitor.go(TREE).scene()) == subject(drawn)
    more = visitor.press("Add").click(3, 3).settle().go(SVM).reload().scene()
    assert len(samples_of(more)) == 8
    back = visitor.go(TREE).go("Start").go(KNN).scene()
    assert (subject(back), back.spec, notice(visitor)) == (subject(more), drawn.spec, "")
    assert visitor.press("Undo").scene() == drawn


def test_an_edit_on_the_way_out_follows_too(visit):
    visitor = visit("/knn", lag_ms=300).press("Add").click(2, 2).click(3, 3).go(LOGISTIC)
    visitor.sees("8 samples")
    visitor.page.get_by_label("Query x", exact=True).fill("1.25")  # With no Enter.
    visitor.go(KNN).until(lambda scene: scene.query and scene.query[0] == 1.25)


def test_back_and_forward_open_what_their_address_says(visit):
    visitor = visit("/knn").press("Add").click(2, 2)
    first = visitor.scene()
    second = visitor.go(LOGISTIC).choose("Data", "Moons").scene()
    third = visitor.go(KNN).scene()
    assert third.data == "moons" and REPLACED in notice(visitor)
    assert travel(visitor, visitor.page.go_back, "logistic") == second
    assert travel(visitor, visitor.page.go_back, "knn") == first
    assert travel(visitor, visitor.page.go_forward, "logistic") == second
    assert travel(visitor, visitor.page.go_forward, "knn") == third


def test_a_picture_displaces_no_work_for_good(visit):
    visitor = visit("/knn").press("Add").click(2, 2)
    drawn = visitor.scene()
    assert open_picture(visitor, "logistic").press("Query").click(1, 1).scene().query
    assert visitor.go(KNN).scene() == drawn
    assert REPLACED in notice(open_picture(visitor, "knn"))
    assert visitor.press("Undo").scene() == drawn


def test_a_private_table_crosses_every_page_and_is_stored_once(visit):
    visitor, addresses = visit("/knn").press("Upload"), set()
    use(paste(visitor, ROWS)).settle()
    visitor.page.on("framenavigated", lambda frame: addresses.add(frame.url.partition("?")[2]))
    titles = [family.title for family in FAMILIES.values()]
    for title in titles[1:]:
        visitor.go(title).sees("20 samples")
    visitor.go("Compare").reload().go(TREE).sees("20 samples")
    assert addresses <= {"", "data=upload"}
    assert len(visitor.page.evaluate(STORED)["contents"]) == 1
    saved = "Object.keys(sessionStorage).filter(name => name.includes(':text:desk/')).length"
    assert visitor.page.evaluate(saved) == len(FAMILIES) + 1

    visitor.go("Workshop").press("Hand in, restore or start over").press("Start over")
    with visitor.page.expect_event("load"):
        visitor.page.get_by_role("button", name="Yes, erase everything").click()
    visitor.sees("Start: ")
    assert visitor.page.evaluate(STORED)["contents"] == []
    assert visitor.settle().go(TREE).scene() == opening("tree")
    assert visitor.go(SVM).scene() == opening("svm")
