import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from mlcore.scene.sources import samples_of
from tests.browser.cells import type_cell
from tests.browser.driver import PHONE

NASTY = ["![x](http://example.invalid/y)", "<b>", "=1+1", '<a href="//x.invalid">%{x}</a>']


def test_twenty_clicks_30_ms_apart_add_twenty_samples(visit):
    visitor = visit("/knn").press("Add")
    for place in [visitor.pixel(0.3 + 0.2 * step, 2.5) for step in range(20)]:
        visitor.page.mouse.click(*place)
        visitor.page.wait_for_timeout(30)
    visitor.sees("26 samples")
    assert len(samples_of(visitor.scene())) == 26


def test_a_stroke_is_one_undo_step(visit):
    visitor = visit("/knn").press("Brush").press("+ Class")
    sprayed = samples_of(visitor.drag((0.5, 0.5), (2.5, 2.5), (4.5, 4.5)).scene())
    assert len(sprayed) > 26 and set(sprayed.labels[6:]) == {"c"}
    visitor.page.keyboard.press("Control+z")
    assert len(samples_of(visitor.scene())) == 6
    visitor.page.keyboard.press("Control+y")
    assert samples_of(visitor.scene()) == sprayed
    visitor.page.keyboard.press("l")
    visitor.click(1, 4)
    assert samples_of(visitor.scene()).labels[1] == "c"


def test_dragged_point_follows_at_once_and_the_map_follows_during_the_drag(visit):
    visitor = visit("/knn").press("Move")
    before, view = visitor.plot("gd.layout.images[0].source"), visitor.view()
    with visitor.server.frozen():
        visitor.drag((2, 4), (3, 2.5), release=False)
        visitor.sees_mark("class0", 2, (3, 2.5))
    visitor.sees("label = b (2 of 3 neighbours)")
    assert visitor.settle().plot("gd.layout.images[0].source") != before
    visitor.page.mouse.up()
    assert samples_of(visitor.scene()).X[2] == pytest.approx([3, 2.5], abs=0.02)
    assert visitor.view() == view


def test_interleaved_table_and_plot_edits_are_all_kept_on_a_slow_server(visit):
    visitor = visit("/knn?tab=samples", lag_ms=300).press("Add")
    for row in range(6):
        visitor.click(0.5 + 0.7 * row, 0.4)
        type_cell(visitor, row, 0, f"{row}.25")
    visitor.sees("12 samples")
    visitor.until(lambda scene: samples_of(scene).X[:6, 0].tolist() == [r + 0.25 for r in range(6)])
    assert len(samples_of(visitor.scene())) == 12


def test_touch_adds_drags_and_pinches(visit):
    visitor = visit("/knn", viewport=PHONE, has_touch=True, is_mobile=True)
    visitor.page.get_by_role("button", name="Add", exact=True).tap()
    visitor.page.touchscreen.tap(*visitor.pixel(2, 2))
    visitor.sees("7 samples")
    session = visitor.context.new_cdp_session(visitor.page)

    def touch(*moments):
        pixels = [[visitor.pixel(*finger) for finger in fingers] for fingers in moments]
        for index, fingers in enumerate([*pixels, []]):
            kind = "touchEnd" if not fingers else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    visitor.press("Move")
    touch([(2, 2)], [(2, 1.5)], [(2, 1)])
    assert samples_of(visitor.scene()).X[6] == pytest.approx([2, 1], abs=0.03)
    visitor.press("Add")
    touch([(2, 2.5), (3, 2.5)], [(1.5, 2.5), (3.5, 2.5)])
    scene = visitor.scene()
    assert scene.view[1] - scene.view[0] == pytest.approx(2.5, abs=0.1)
    assert len(samples_of(scene)) == 7


def test_labels_stay_text_in_the_page_the_plot_and_a_spreadsheet(visit):
    visitor = visit("/knn?k=1")
    for index, label in enumerate(NASTY):
        visitor.press("+ Class").press("Rename").type("Class name", label).click(1 + index, 0.4)
        visitor.press("Query").click(1 + index, 0.5).sees(f"Predicted: label = {label}")
        visitor.page.mouse.move(*visitor.pixel(1 + index, 0.4))
        hover = visitor.page.locator(".hovertext")
        hover.wait_for()
        assert hover.text_content().startswith(label)
    assert visitor.page.locator(".st-key-playground :is(img, a)").count() == 0
    svg = ElementTree.fromstring(visitor.download("SVG"))
    assert set(NASTY) <= set(svg.itertext()) and svg.find(".//{*}a") is None
    assert Image.open(io.BytesIO(visitor.download("PNG"))).size == (1880, 1440)
    assert '"\'=1+1"' in visitor.tab("Samples").download("Download CSV").decode()
