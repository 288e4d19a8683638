"""From input to painted picture in Chromium, beside the baseline app and an empty rerun."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.servers import BASELINE, EMPTY, OURS, TUNED, scene, server
from benchmarks.timing import markdown
from tests.browser.driver import LAPTOP, Server, Visitor, launch_chromium

Action = Callable[[Page, int], object]

# What each app shows of its latest answer. The clock stops when the frame that changes it is done.
_CONTOUR = (
    "document.querySelector('.contourfill path')"
    " && document.querySelector('.js-plotly-plot')._fullData[0].name"
)
SHOWN = {
    OURS: "document.querySelector('.pg-canvas image')?.getAttribute('href')",
    BASELINE: _CONTOUR,
    TUNED: _CONTOUR,
    EMPTY: "document.querySelector('[data-testid=stText]')?.textContent",
}
_ANSWERED = (
    "Math.min(...[...document.querySelectorAll('[data-run]')].map(plot => plot.dataset.run))"
)
_STOPWATCH = """([shown, whole]) => {
    const read = new Function(`return ${shown}`), before = read()
    const app = document.querySelector('.stApp')
    const page = document.documentElement.dataset, run = page.playgroundRun
    const over = new AbortController()
    let start
    // The last of an action's events starts the clock, unless an earlier one asked the server.
    const send = WebSocket.prototype.send
    let asked = false
    WebSocket.prototype.send = function (data) { asked = true; return send.call(this, data) }
    for (const type of ["pointerdown", "pointerup", "pointermove", "keydown"])
        addEventListener(type, event => { if (!asked) start = event.timeStamp },
            { capture: true, signal: over.signal })
    const finished = () => app.dataset.testScriptState === 'notRunning'
        && page.playgroundRun !== run && !document.querySelector('[data-settled=false]')
    window.lap = new Promise(resolve => {
        const frame = () => requestAnimationFrame(() => {
            if (!start || read() === before || (whole && !finished())) return frame()
            const stop = () => resolve(performance.now() - start)
            scheduler.postTask(stop, { priority: 'user-blocking' })
            over.abort()
            WebSocket.prototype.send = send
        })
        frame()
        setTimeout(resolve, 20000, null)
    })
}"""
_BYTES = (
    "['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))"
    ".reduce((sum, entry) => sum + entry.transferSize, 0)"
)


def _lap(page: Page, action: Action, turn: int, shown: str, whole: bool = False) -> float:
    """Milliseconds until `shown` changes and, if `whole`, all of the rerun is on screen."""
    page.evaluate(_STOPWATCH, [shown, whole])
    action(page, turn)
    time = page.evaluate("window.lap")
    if time is None:
        raise RuntimeError(f"The page at {page.url} did not answer.")
    page.wait_for_timeout(250)  # Let the rest finish, so that it does not slow the next lap.
    return float(time)


def _slide(label: str, page: Page, turn: int) -> None:
    track = page.locator("[data-testid=stSlider]").filter(has_text=label).first
    box: Any = track.bounding_box()
    thumb: Any = track.get_by_role("slider").bounding_box()
    share = (0.2, 0.42, 0.12, 0.3, 0.58, 0.06)[turn % 6]
    page.mouse.click(box["x"] + share * box["width"], thumb["y"] + thumb["height"] / 2)


def _click(*names: str, role: Any = "button") -> Action:
    return lambda page, turn: page.get_by_role(
        role, name=names[turn % len(names)], exact=True
    ).first.click()


def _text(*names: str) -> Action:
    return lambda page, turn: page.get_by_text(names[turn % len(names)], exact=True).first.click()


def _on_plot(page: Page, turn: int) -> None:
    box: Any = page.locator(".pg-canvas .figure").first.bounding_box()
    across, down = 0.3 + 0.037 * (turn % 13), 0.2 + 0.07 * (turn % 7)
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def _drag(page: Page, turn: int) -> None:
    """One move of a sample that is held. It is far enough to change the map."""
    box: Any = page.locator(".pg-canvas .figure").bounding_box()
    page.mouse.move(
        box["x"] + (0.25 + 0.05 * (turn % 11)) * box["width"], box["y"] + 0.62 * box["height"]
    )


MOONS = "data=moons&n=200"
CONTROLS: dict[str, tuple[str, Action]] = {
    "kNN: query": (f"/knn?{MOONS}", _on_plot),
    "kNN: norm": (f"/knn?{MOONS}", _text("Manhattan", "Chebyshev", "Euclidean")),
    "kNN: votes": (f"/knn?{MOONS}", _text("By distance", "Equal")),
    "kNN: noise": (f"/knn?{MOONS}", partial(_slide, "Noise")),
    "kNN: zoom": (f"/knn?{MOONS}", _click("Zoom in", "Zoom out")),
    "kNN: k, on wine": ("/knn?data=wine", partial(_slide, "Neighbours")),
    "kNN: new points, Samples open": (f"/knn?{MOONS}&tab=samples", _click("New points")),
    "kNN: test share, Scores open": (f"/knn?{MOONS}&tab=scores", partial(_slide, "Test share")),
    "kNN: new points, Which k? open": (f"/knn?{MOONS}&tab=tune", _click("New points")),
    "kNN: k, Code open": (f"/knn?{MOONS}&tab=code", partial(_slide, "Neighbours")),
    "kNN: change tab": (f"/knn?{MOONS}", _click("Scores", "Why this answer", role="tab")),
    "Logistic: probe": ("/logistic", _on_plot),
    "Logistic: noise": ("/logistic", partial(_slide, "Noise")),
    "Logistic: new line": ("/logistic", _click("New line")),
    "Logistic: L2, Weights open": ("/logistic?tab=weights", partial(_slide, "L2")),
    "Logistic: threshold, Scores open": ("/logistic?tab=scores", partial(_slide, "Threshold")),
    "Logistic: new line, Tune open": ("/logistic?tab=tune", _click("New line")),
    "Logistic: learning rate (100 frames)": (
        "/logistic?solver=gradient",
        partial(_slide, "Learning"),
    ),
    "Compare: query": ("/compare", _on_plot),
    "Compare: new points": ("/compare", _click("New points")),
    "Iris: step": ("/iris", _click("Next", "Back")),
    "Iris: k": ("/iris?step=accuracy", partial(_slide, "Neighbours")),
}


def _open(browser: Browser, running: Server, name: str, megabits: int = 0) -> Page:
    page = browser.new_page(viewport=LAPTOP)
    if megabits:
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 125_000)
        line = page.context.new_cdp_session(page)
        line.send("Network.enable")
        line.send("Network.emulateNetworkConditions", {"offline": False, "latency": 20, **speeds})
    page.goto("{}/{}?{}".format(running.url, *scene(name)))
    page.wait_for_function(SHOWN[name], polling="raf", timeout=120_000)
    return page


def _first_visits(browser: Browser, rounds: int) -> str:
    """Each visit has an empty browser cache. Cold is the first visit after the server is up."""
    found: dict[str, list[tuple[float, ...]]] = {OURS: [], BASELINE: [], TUNED: []}
    for name in [*found] * rounds:
        with server(name) as running:
            visits = []
            for megabits in (0, 0, 30):
                page = _open(browser, running, name, megabits)
                visits.append(page.evaluate(f"[performance.now(), {_BYTES}]"))
                page.close()
            found[name].append((visits[0][0], visits[1][0], visits[2][0], visits[1][1] / 1000))
    rows = [
        [name, *(f"{median(each):,.0f}" for each in zip(*runs, strict=True))]
        for name, runs in found.items()
    ]
    return markdown(
        ["App", "cold server, ms", "warm server, ms", "warm at 30 Mbit/s, ms", "kB"], rows
    )


def _maps(browser: Browser, running: dict[str, Server], laps: int) -> str:
    pages = {name: _open(browser, each, name) for name, each in running.items()}
    times: dict[str, list[float]] = {name: [] for name in pages}
    for turn in range(laps + 2):
        for name, page in pages.items():
            times[name].append(_lap(page, partial(_slide, "Neighbours"), turn, SHOWN[name]))
    for page in pages.values():
        page.close()

    visitor = Visitor(browser, running[OURS]).open("/knn?data=moons&test=0&k=1").press("Move")
    held = visitor.trace("class0")
    visitor.drag((held["x"][0], held["y"][0]), release=False)
    times["ours, dragging a sample"] = [
        _lap(visitor.page, _drag, turn, SHOWN[OURS]) for turn in range(laps + 2)
    ]
    visitor.context.close()

    medians = {name: median(each[2:]) for name, each in times.items()}
    rows = [
        [name, f"{time:.0f}", f"{medians[BASELINE] / time:.1f}×", f"{time / medians[EMPTY]:.1f}×"]
        for name, time in medians.items()
    ]
    return markdown(["App", "ms", "sooner than baseline", "of an empty rerun"], rows)


def _controls(browser: Browser, running: dict[str, Server], laps: int) -> str:
    """Laps take turns: until the plot has the server's answer, the whole page, an empty rerun."""
    empty, rows, turns = _open(browser, running[EMPTY], EMPTY), [], count()
    for name, (path, action) in CONTROLS.items():
        visitor = Visitor(browser, running[OURS]).open(path)
        visitor.page.wait_for_selector("[data-run]")
        times = [
            (
                _lap(visitor.page, action, 2 * lap, _ANSWERED),
                _lap(visitor.page, action, 2 * lap + 1, _ANSWERED, whole=True),
                _lap(empty, partial(_slide, "Neighbours"), next(turns), SHOWN[EMPTY]),
            )
            for lap in range(laps + 1)
        ]
        plot, whole, floor = (median(each) for each in zip(*times[1:], strict=True))
        rows.append(
            [
                name,
                *(f"{ms:.0f}" for ms in (plot, whole, floor)),
                *(f"{ms / floor:.1f}×" for ms in (plot, whole)),
            ]
        )
        visitor.context.close()
    return markdown(
        [
            "Control",
            "plot, ms",
            "whole page, ms",
            "empty rerun, ms",
            "plot ÷ empty",
            "page ÷ empty",
        ],
        rows,
    )


def run(quick: bool = False) -> dict[str, str]:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = launch_chromium(playwright)
        first = _first_visits(browser, 1 if quick else 3)
        running = {
            name: stack.enter_context(server(name)) for name in (OURS, BASELINE, TUNED, EMPTY)
        }
        return {
            "Control to painted map": _maps(browser, running, 6 if quick else 24),
            "Other controls": _controls(browser, running, 2 if quick else 5),
            "First visit": first,
        }
