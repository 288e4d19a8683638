"""Every page works unstyled too, so only geometry shows that the styles are in force."""

import re
from itertools import accumulate, pairwise

import pytest

from mlcore.families import FAMILIES
from mlcore.formats.links import write_link
from tests.browser.driver import LAPTOP, PHONE, ROOT
from tests.browser.screens import AT_REST, CLIPPING
from tests.engines.browsers import wait_for
from tests.scene.tables import passengers, table_scene

CONTROLS, PLOT, PANEL = ".st-key-controls", ".pg-canvas .surface", ".st-key-panel"
MAPS = ".st-key-models .surface"
CARDS, FIRST_CARDS = ".st-key-families > *", ".st-key-families > :nth-child(-n + 4)"
GALLERY = [PLOT, ".pg-gallery"]

# For each page: what stands side by side on a laptop, and what is stacked on a phone.
PAGES = {
    "/": ([FIRST_CARDS], [CARDS]),
    **{f"/{name}": ([CONTROLS, PLOT, PANEL], [PLOT, CONTROLS, PANEL]) for name in FAMILIES},
    "/compare": ([CONTROLS, MAPS], [".st-key-models", CONTROLS]),
    "/compare?tab=gallery": ([CONTROLS, *GALLERY], [*GALLERY, CONTROLS]),
    "/iris": ([PLOT, ".st-key-iris-controls"], [PLOT, ".st-key-iris-controls"]),
    "/workshop": ([".st-key-open-classify", ".st-key-open-standardise"], [".st-key-tracks > *"]),
    "/workshop?step=norms": ([CONTROLS, PLOT, PANEL], [".st-key-card h1", PLOT, CONTROLS, PANEL]),
    "/facilitator": ([".st-key-ways > *"], [".st-key-ways > *", ".how-it-goes > *"]),
    "/facilitator?class=sample": (
        [".board li:only-child > *", ".st-key-room-progress"],
        [".board li", ".st-key-room-progress"],
    ),
}
PICTURES = {
    "/logistic?balance=9&weighting=balanced&tab=scores": ["Folds", "Resample", "Reliability"],
    "/logistic?tab=landscape": ["Why this answer"],
    "/knn?data=moons&truth=1&tab=tune": ["Two settings", "More samples", "Useless features"],
}


def in_order(visitor, selectors, start, end):
    """Does each box end before the next one starts?"""
    boxes = []
    for selector in selectors:
        boxes += wait_for(lambda selector=selector: visitor.boxes(selector), selector)
    return len(boxes) > 1 and all(one[end] <= two[start] for one, two in pairwise(boxes))


def check_fit(visitor, path, viewport):
    """The page uses the screen's width and no more, plotly fills each plot, and no text is cut."""
    overflow = """const main = document.querySelector("[data-testid=stMain]")
    return [main, document.documentElement].map(node => node.scrollWidth - node.clientWidth)"""
    assert visitor.run(overflow) == [0, 0], path
    [content] = visitor.boxes("[data-testid=stMainBlockContainer] > *")
    assert content["left"] < 25 and content["top"] < 60, path  # Streamlit's own are 70 and 84.
    assert content["right"] > viewport["width"] - 40, path
    for plot in visitor.boxes(PLOT):
        assert plot["width"] == pytest.approx(plot["height"], abs=1), path
    visitor.wait(
        """return [...document.querySelectorAll(".pg-canvas .figure")].every(gd =>
            gd.layout?.width === gd.clientWidth && gd.layout.height === gd.clientHeight)"""
    )
    visitor.wait(AT_REST)
    assert visitor.run(CLIPPING) == [], path


def test_every_page_is_in_columns_on_a_laptop_and_stacked_on_a_phone(visit):
    visitor = visit("/")
    for path, (columns, rows) in PAGES.items():
        visitor.browser.resize(**LAPTOP)
        assert in_order(visitor.open(path), columns, "left", "right"), path
        check_fit(visitor, path, LAPTOP)
        for plot in visitor.boxes(PLOT):
            assert plot["width"] > 240 and plot["bottom"] <= LAPTOP["height"], path

        visitor.browser.resize(**PHONE)
        assert in_order(visitor.settle(), rows, "top", "bottom"), path
        check_fit(visitor, path, PHONE)

    # An engine drops a rule whose selector it does not know.
    known = "[...document.styleSheets].find(sheet => sheet.href?.endsWith('/all.css')).cssRules"
    sheets = (ROOT / "pages" / "static").glob("*.css")
    assert visitor.run(f"return {known}.length") == sum(map(count_rules, sheets))


def test_each_picture_fits_a_laptop(visit):
    visitor = visit("/")

    def check(name):
        check_fit(visitor, name, LAPTOP)
        for part in (PLOT, PANEL):
            assert visitor.boxes(part)[0]["bottom"] <= LAPTOP["height"], name

    for path, tabs in PICTURES.items():
        visitor.open(path)
        check(path)
        for tab in tabs:
            visitor.press(tab)
            check(tab)


def test_the_first_models_are_on_the_first_screen_and_the_menus_group_follows_two_of_them(visit):
    visitor = visit("/")
    visitor.browser.resize(**LAPTOP)
    visitor.wait(f"""const pictures = [...document.querySelectorAll("{CARDS} img")]
        return pictures.filter(each => each.naturalWidth).length === {len(FAMILIES)}""")
    assert visitor.boxes(f"{CARDS} a")[0]["bottom"] <= LAPTOP["height"]
    menu = ["[href$=logistic]", ":not([inert]) > [data-testid=stTopNavSection]", "[href$=compare]"]
    assert in_order(visitor, [f"header {each}" for each in menu], "left", "right")


def test_a_table_with_long_names_keeps_its_screens_readable(visit):
    regions = [f"Autonomous region of the far north, number {row % 20}" for row in range(120)]
    frame = passengers(120).assign(port=regions)
    frame = frame.rename(columns={"port": "In which region of the country do you live?"})
    scene = table_scene(frame, "logistic").but(public=True, axes=(4, 2), l2=0.1)
    visitor = visit(f"/logistic?{write_link(scene)}")
    for viewport in (LAPTOP, PHONE):
        visitor.browser.resize(**viewport)
        check_fit(visitor.press("Why this answer").press("Why this row?"), "row", viewport)
        [title], names = (
            visitor.boxes(".pg-canvas .xtitle"),
            visitor.boxes(".pg-canvas .xtick text"),
        )
        assert max(name["bottom"] for name in names) <= title["top"] + 1
        assert visitor.boxes(".st-key-row-card [data-testid=stSelectbox]")[-1]["width"] > 240
        for value in visitor.boxes(".waterfall bdi + bdi"):
            assert value["width"] > 0 and value["right"] < visitor.boxes(".bar")[0]["left"]
        for name, part in [("Which features?", ".importance"), ("Weights", ".odds")]:
            visitor.press(name).wait(f"return !!document.querySelector('{part} .scale')")
            assert visitor.boxes(f"{part} .scale")[0]["width"] > 80, name
            check_fit(visitor, name, viewport)


def count_rules(sheet):
    braces = re.findall("[{}]", sheet.read_text(encoding="utf-8"))
    return list(accumulate(1 if brace == "{" else -1 for brace in braces)).count(0)


def test_a_button_that_opens_more_controls_shows_its_whole_label(visit):
    cut = """const text = document.querySelector(".st-key-complications p"), box = text.parentNode
    return getComputedStyle(box).overflowX !== "visible"
        && text.getBoundingClientRect().width > box.getBoundingClientRect().width"""
    assert visit("/knn?data=moons").sees("Harder data").run(cut) is False
