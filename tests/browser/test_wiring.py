"""The shortcuts that put the plot first. Each leans on Streamlit or plotly, and fails silently."""

import pytest

from pages.runtime.assets import FOLDER
from tests.browser.driver import Visitor

WATCH = """
window.heard = []
window.asked = []
const { addEventListener, send } = WebSocket.prototype
WebSocket.prototype.addEventListener = function (type, listener) {
    const theirs = type === "message" && (this.listeners = (this.listeners ?? 0) + 1) === 3
    const noted = event => { heard.push(event.isTrusted ? "live" : "held"); listener(event) }
    addEventListener.call(this, type, theirs ? noted : listener)
}
WebSocket.prototype.send = function (data) {
    if (data.length === 3) return // A heartbeat, which a slow machine would send before the click.
    asked.push(window.event?.type)
    send.call(this, data)
}
const later = setTimeout
window.setTimeout = (job, delay, ...more) => later(job, delay === 150 ? 1e6 : delay, ...more)
"""
BOX = """{{ const {{ left, right, top, bottom }} = gd.querySelector(
    `.shapelayer path[data-index="${{gd.layout.shapes.findIndex(s => s.name === '{}')}}"]`
).getBoundingClientRect(); return [left, right, top, bottom] }}"""


@pytest.fixture
def newcomer(browser, server):
    visitor = Visitor(browser, server)
    yield visitor
    visitor.context.close()
    assert visitor.errors == []


def test_a_click_asks_at_once_and_streamlit_gets_the_rerun_when_it_has_ended(newcomer):
    newcomer.context.add_init_script(WATCH)  # It also stops the timer that would end a hold.
    page = newcomer.open("/knn").page
    page.evaluate("heard.length = asked.length = 0")
    newcomer.click(1, 3.5).sees("Predicted: label = a")
    assert page.evaluate("asked") == ["pointerdown"]
    assert page.evaluate("heard.slice(0, 30)") == ["held"] * 30


def test_the_page_works_on_a_host_that_serves_streamlits_own_html(newcomer):
    newcomer.context.route("**/knn", lambda route: route.continue_(headers={"Accept": "*/*"}))
    page = newcomer.open("/knn").page
    assert not page.locator(f"script[src='{FOLDER}/main.js']").count()
    newcomer.click(1, 3.5).sees("Predicted: label = a")
    assert newcomer.settle().shape("query")["xanchor"] == pytest.approx(1, abs=0.02)


def test_a_deep_link_asks_for_nothing_that_is_missing_and_plotly_starts_only_its_core(newcomer):
    statuses = set()
    newcomer.page.on("response", lambda response: statuses.add(response.status))
    page = newcomer.open("/logistic").page
    assert statuses == {200}
    assert page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)") == ["scatter"]


def test_moving_the_query_moves_its_marks_and_spares_the_samples(visit):
    visitor = visit("/knn?p=2&k=1&query=0.5,2")
    visitor.plot("gd.calcdata.before = true")
    x, y = visitor.click(2, 2.5).scene().query
    assert visitor.plot("gd.calcdata.before")
    radius = ((x - 1) ** 2 + (y - 3) ** 2) ** 0.5  # The nearest sample is (1, 3).
    (left, top), (right, bottom) = (visitor.pixel(x + r, y - r) for r in (-radius, radius))
    assert visitor.plot(BOX.format("ball")) == pytest.approx([left, right, top, bottom], abs=2)
    left, right, top, bottom = visitor.plot(BOX.format("query"))
    across, down = visitor.pixel(x, y)
    assert (left + right) / 2 == pytest.approx(across, abs=1) and top < down < bottom


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_a_held_sample_moves_alone_and_plotly_has_it_once_it_is_let_go(visit, page):
    visitor = visit(f"/{page}?data=moons&test=0").press("Move")
    before = visitor.trace("class1")
    start, neighbour = ((before["x"][index], before["y"][index]) for index in (7, 8))
    visitor.drag(start, (0.2, 0.3), release=False).settle().plot("gd.calcdata.before = true")
    with visitor.server.frozen():
        visitor.page.mouse.move(*visitor.pixel(1.5, 1), steps=5)
        visitor.sees_mark("class1", 7, (1.5, 1))
        assert visitor.plot("gd.calcdata.before")
    visitor.settle().sees_mark("class1", 7, (1.5, 1))
    assert visitor.plot("gd.calcdata.before")

    visitor.page.mouse.up()
    after = visitor.settle().trace("class1")
    assert (after["x"][7], after["y"][7]) == pytest.approx((1.5, 1), abs=0.02)
    visitor.sees_mark("class1", 7, (1.5, 1))
    visitor.sees_mark("class1", 8, neighbour)
    visitor.press("Undo").sees_mark("class1", 7, start)


def test_marks_far_outside_the_view_become_traces_and_leave_no_shape_behind(visit):
    visitor = visit("/knn")
    on_show = "gd.querySelectorAll('.shapelayer path').length"
    assert visitor.plot(on_show) == 4
    visitor.page.mouse.move(*visitor.pixel(0.2, 4.8))
    for _ in range(25):
        visitor.page.mouse.wheel(0, -150)
    visitor.settle()
    assert visitor.trace("ball") and visitor.trace("query") and visitor.plot(on_show) == 0
    assert visitor.press("Fit").plot(on_show) == 4
    assert visitor.press("Clear").plot(on_show) == 1
