"""Every page on a phone, a small laptop, a laptop and a large screen, in both themes."""

import pytest
from playwright.sync_api import expect

from mlcore.families import FAMILIES
from mlcore.formats.links import read_url, write_link
from mlcore.workshop import rules
from pages.start import MOVING, picture_file
from scripts import moving_picture
from tests.browser.driver import LAPTOP, PHONE
from tests.browser.rooms import bring, join, open_room
from tests.browser.screens import SMALL, clipped, faults, inaccessible, resize
from tests.scene.tables import survey, table_scene
from tests.workshop.built_in import title

PAGES = ["/", *(f"/{name}" for name in FAMILIES), "/compare", "/compare?tab=gallery", "/iris"]
PAGES += ["/workshop", "/workshop?step=tie", "/facilitator", "/tour", "/lessons"]
PLOT, CHECK = ".pg-canvas .surface", ".st-key-task-buttons button[kind=primary]"
# Are the top and the bottom of this on the screen, with nothing over them?
IN_SIGHT = """node => {
    const { left, width, top, bottom, height } = node.getBoundingClientRect()
    const over = y => document.elementFromPoint(left + width / 2, y)
    const inset = Math.min(height / 4, 14)
    return [top + inset, bottom - inset].every(y => node.contains(over(y)))
}"""


def in_sight(visitor, selector):
    found = visitor.settle().page.locator(selector).all()
    return bool(found) and all(each.evaluate(IN_SIGHT) for each in found)


def scroll_to(visitor, selector):
    visitor.page.locator(selector).last.evaluate("node => node.scrollIntoView({block: 'center'})")
    return in_sight(visitor, selector)


def slider(label):
    return f'[data-testid=stSlider]:has([aria-label="{label}"])'


@pytest.mark.parametrize("path", PAGES)
def test_a_page_has_a_title_and_nothing_clipped_or_inaccessible(visit, path):
    visitor = visit(path, color_scheme="dark")
    expect(visitor.page.get_by_role("heading", level=1)).to_be_visible()
    assert faults(visitor) == {}


def test_a_rooms_screens_have_nothing_clipped_or_inaccessible(visit):
    host, learner = visit("/"), visit("/")
    join(learner, open_room(host), "Aiko")
    assert faults(bring(host, title("tie"))) == {}
    assert faults(learner) == {}


def test_planted_faults_are_found(visit):
    visitor = visit("/knn")
    for style, check, found in [
        ("h1 { width: 5rem; white-space: nowrap; overflow: hidden }", clipped, "cut off at"),
        ("h1 { width: 90vw; margin-left: 90vw !important }", clipped, "scrolls sideways"),
        ("h1 { width: 3rem; overflow-wrap: anywhere }", clipped, "breaks inside a word"),
        (".headline { height: 0.4rem !important }", clipped, "cut off above or below"),
        ("h1 { color: #eee !important }", inaccessible, "color-contrast"),
    ]:
        planted = visitor.page.add_style_tag(content=style)
        assert any(fault.startswith(found) for fault in check(visitor)), found
        planted.evaluate("node => node.remove()")


def test_long_names_and_many_weights_fit_a_narrow_laptop(visit):
    scene = table_scene(survey(), "logistic", "Verdict").but(public=True)
    visitor = visit(f"/logistic?{write_link(scene)}", viewport={"width": 1280, "height": 720})
    weights = visitor.tab("Fit").page.locator(".log-weights dd")
    assert weights.count() == 9 and clipped(visitor) == []
    visitor.page.locator('[data-iteration="0"]').click()
    expect(weights).to_have_text(["0"] * 9)
    for tab in ("Why this answer", "Weights"):
        assert clipped(visitor.tab(tab)) == []
    chips = visitor.page.locator(".chips button").all_inner_texts()
    assert len({chip[1:] for chip in chips}) == 2


@pytest.mark.parametrize(
    ("path", "control"),
    [
        ("/logistic", slider("Degree")),
        ("/compare", slider("Noise")),
        ("/compare?tab=gallery", slider("Noise")),
        ("/iris", slider("Neighbours, k")),
        ("/workshop?step=tie", slider("Neighbours, k")),
    ],
)
def test_on_a_phone_the_plot_stays_in_sight_with_its_control(visit, path, control):
    visitor = visit(path, viewport=PHONE)
    assert scroll_to(visitor, control)
    assert in_sight(visitor, ".st-key-models" if path == "/compare" else PLOT)
    expect(visitor.page.get_by_test_id("stExpandSidebarButton")).to_be_in_viewport()


def test_check_and_what_it_says_are_in_sight_with_the_exercises_control(visit):
    visitor = visit("/workshop?step=separation")
    visitor.page.locator("[class*=st-key-guess-] button").first.click()
    control = slider("L2 penalty")
    assert in_sight(visitor, f"{control}, {CHECK}, {PLOT}")
    above, check = (visitor.page.locator(each).bounding_box() for each in (control, CHECK))
    assert 0 < check["y"] - above["y"] < 120
    assert scroll_to(resize(visitor, PHONE), control)
    assert in_sight(visitor.press("Check"), f"{control}, {CHECK}, {PLOT}, .st-key-card .note")
    visitor.press("Hint 1 of 2").page.wait_for_function(
        f"({IN_SIGHT})(document.querySelector('.st-key-card .aside:last-child'))"
    )


def test_a_refusal_appears_by_the_control_that_caused_it(visit):
    visitor = visit("/knn?data=moons", viewport=PHONE)
    assert in_sight(visitor.type("Type k", 0), ".st-key-model-group .note")
    assert in_sight(visitor.type("Seed", -1), ".st-key-data-group .note")
    assert visitor.page.locator("[class*=st-key-notice] .note").count() == 1


def test_a_small_laptop_shows_the_tabs_and_four_models_in_a_row(visit):
    visitor = visit("/logistic", viewport=SMALL)
    assert in_sight(visitor, f"{PLOT}, [role=tab], .scroll.log")
    maps = visitor.open("/compare").press("Add a model").page.locator(f".st-key-models {PLOT}")
    assert len({each.bounding_box()["y"] for each in maps.all()}) == 1 and maps.count() == 4


def test_with_everything_hidden_the_plot_takes_the_height(visit):
    scene = read_url("/knn?data=moons")
    bare = f"/knn?{write_link(scene.but(hide=rules.hidden(scene, ('answer',))))}"
    for path in (bare, "/workshop?step=distance"):
        visitor = visit(path)
        assert in_sight(visitor, PLOT)
        assert visitor.page.locator(PLOT).bounding_box()["height"] > 0.78 * LAPTOP["height"]


def test_the_start_page_moves_unless_asked_not_to_and_leads_to_the_tour(visit):
    kept = picture_file(MOVING).read_text("utf-8")
    assert kept == moving_picture.svg(), "Run: python -m scripts.pictures"
    visitor = visit("/")
    source = visitor.page.locator(".st-key-welcome img").evaluate("picture => picture.src")
    visitor.page.get_by_role("link", name="Take the tour").click()
    visitor.page.wait_for_url("**/tour*")
    visitor.page.goto(source)
    assert visitor.page.evaluate("document.getAnimations().length") > 0
    visitor.page.emulate_media(reduced_motion="reduce")
    visitor.page.wait_for_function("document.getAnimations().length === 0")
    expect(visitor.page.locator(".vote.first")).to_have_css("opacity", "1")
