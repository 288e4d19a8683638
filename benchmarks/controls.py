"""Every kind of control on every page, at default sizes, beside an empty rerun."""

from collections.abc import Callable, Sequence
from itertools import count
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.servers import EMPTY, OURS, SHOWN, opened, server
from benchmarks.stopwatch import Action, lap
from benchmarks.timing import markdown
from tests.browser.driver import ROOT, Server, Visitor, launch_chromium

PLOTS = "Math.min(...[...document.querySelectorAll('[data-run]')].map(plot => plot.dataset.run))"
PAGE = "document.documentElement.dataset.playgroundRun"


class Control(NamedTuple):
    path: str
    action: Action
    answer: str = PLOTS  # The plots if it changes them, and otherwise the whole page.
    prepare: Callable[[Visitor], object] = Visitor.settle


def slide(label: str, shares: Sequence[float] = (0.2, 0.42, 0.12, 0.3, 0.62, 0.08)) -> Action:
    """A click at each share of the slider's length in turn."""

    def action(page: Page, turn: int) -> None:
        track = page.locator("[data-testid=stSlider]").filter(has_text=label).first
        box: Any = track.bounding_box()
        hidden: Any = track.get_by_role("slider").bounding_box()  # Its top is on the track.
        share = shares[turn % len(shares)]
        page.mouse.click(box["x"] + share * box["width"], hidden["y"])

    return action


def _click(*names: str, role: Any = "button") -> Action:
    return lambda page, turn: page.get_by_role(
        role, name=names[turn % len(names)], exact=True
    ).first.click()


def _steps(*keys: str) -> Action:
    return lambda page, turn: page.locator(f".st-key-step-{keys[turn % len(keys)]} button").click()


def _pick(*names: str) -> Action:
    def action(page: Page, turn: int) -> None:
        choices = page.locator("[data-testid=stButtonGroup], [data-testid=stCheckbox]")
        choices.get_by_text(names[turn % len(names)], exact=True).first.click()

    return action


def _choose(label: str, *options: str) -> Action:
    def action(page: Page, turn: int) -> None:
        page.get_by_role("combobox", name=label).first.click()
        _click(*options, role="option")(page, turn)

    return action


def _type(label: str, *values: str) -> Action:
    def action(page: Page, turn: int) -> None:
        box = page.get_by_label(label, exact=True).first
        box.fill(values[turn % len(values)])
        box.press("Enter")

    return action


def _on_plot(page: Page, turn: int) -> None:
    box: Any = page.locator(".pg-canvas .figure").first.bounding_box()
    across, down = 0.3 + 0.037 * (turn % 13), 0.2 + 0.07 * (turn % 7)
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def _hand_ins(visitor: Visitor) -> None:
    files = sorted((ROOT / "tests" / "workshop" / "golden").glob("v1-*.json"))
    visitor.page.locator("input[type=file]").set_input_files(files)
    visitor.sees("Download CSV")


def _adding(visitor: Visitor) -> None:
    visitor.press("Add")


def _tabs(*names: str) -> Action:
    return _click(*names, role="tab")


KNN, NORMS = "/knn?data=moons", "/workshop?step=norms"
CONTROLS = {
    "kNN: query": Control(KNN, _on_plot),
    "kNN: add a sample": Control(KNN, _on_plot, prepare=_adding),
    "kNN: type k": Control(KNN, _type("Type k", "7", "12")),
    "kNN: norm": Control(KNN, _pick("Manhattan", "Chebyshev", "Euclidean")),
    "kNN: votes": Control(KNN, _pick("By distance", "Equal")),
    "kNN: standardise": Control(KNN, _pick("Standardise")),
    "kNN: data": Control(KNN, _choose("Data", "Circles", "Moons")),
    "kNN: noise": Control(KNN, slide("Noise")),
    "kNN: zoom": Control(KNN, _click("Zoom in", "Zoom out")),
    "kNN: k, on wine": Control("/knn?data=wine", slide("Neighbours")),
    "kNN: new points, Samples open": Control(f"{KNN}&tab=samples", _click("New points")),
    "kNN: new points, Which k? open": Control(f"{KNN}&tab=tune", _click("New points")),
    "kNN: k, Code open": Control(f"{KNN}&tab=code", slide("Neighbours")),
    "kNN: test share": Control(f"{KNN}&tab=scores", slide("Test share")),
    "kNN: setting to tune": Control(f"{KNN}&tab=tune", _pick("Distance, p", "Neighbours, k"), PAGE),
    "kNN: library": Control(f"{KNN}&tab=code", _pick("mlcore", "scikit-learn"), PAGE),
    "kNN: change tab": Control(KNN, _tabs("Scores", "Data and code", "Which k?"), PAGE),
    "Logistic: query": Control("/logistic", _on_plot),
    "Logistic: noise": Control("/logistic", slide("Noise")),
    "Logistic: new line": Control("/logistic", _click("New line")),
    "Logistic: start": Control("/logistic", _pick("Random", "Zero")),
    "Logistic: a weight by hand": Control("/logistic?solver=hand", slide("w₁")),
    "Logistic: L2, Weights open": Control("/logistic?tab=weights", slide("L2")),
    "Logistic: new line, Tune open": Control("/logistic?tab=tune", _click("New line")),
    "Logistic: learning rate": Control("/logistic?solver=gradient", slide("Learning")),
    "Logistic: threshold": Control("/logistic?tab=scores", slide("Threshold")),
    "Compare: query": Control("/compare", _on_plot),
    "Compare: a model's k": Control(
        "/compare", slide("Neighbours"), prepare=lambda visitor: visitor.pick("1")
    ),
    "Compare: new points": Control("/compare", _click("New points")),
    "Compare: whose settings": Control("/compare", _pick("1", "Data"), PAGE),
    "Iris: step": Control("/iris", _click("Next", "Back")),
    "Iris: k": Control("/iris?step=accuracy", slide("Neighbours")),
    "Workshop: query": Control(NORMS, _on_plot),
    "Workshop: check": Control(NORMS, _click("Check"), PAGE),
    "Workshop: another exercise": Control(NORMS, _steps("distance", "norms")),
    "Facilitator: change tab": Control(
        "/facilitator", _tabs("Most common mistakes", "Predictions", "Learners"), PAGE, _hand_ins
    ),
}


def _race(browser: Browser, ours: Server, empty: Page, laps: int) -> str:
    """Each control takes turns with the empty rerun. Its first two laps are not counted."""
    rows, answers, wholes, turns = [], [], [], count()
    for name, control in CONTROLS.items():
        visitor = Visitor(browser, ours).open(control.path)
        control.prepare(visitor)
        times = [
            (
                *lap(visitor.page, control.action, turn, control.answer),
                lap(empty, slide("Neighbours"), next(turns), SHOWN[EMPTY]).first,
            )
            for turn in range(laps + 2)
        ]
        visitor.context.close()
        first, whole, floor = (median(each) for each in zip(*times[2:], strict=True))
        answer = first if control.answer == PLOTS else whole
        answers.append(answer / floor)
        wholes.append(whole / floor)
        rows.append(
            [name, "plot" if control.answer == PLOTS else "page"]
            + [f"{ms:.0f}" for ms in (answer, whole, floor)]
            + [f"{ms / floor:.1f}×" for ms in (answer, whole)]
        )
    header = ["Control", "answer", "answer, ms", "whole page, ms", "empty rerun, ms"]
    return (
        f"{markdown([*header, 'answer ÷ empty', 'page ÷ empty'], rows)}\n\nGeometric means: "
        f"answer {geometric_mean(answers):.1f}×, whole page {geometric_mean(wholes):.1f}×."
    )


def run(quick: bool = False) -> dict[str, str]:
    with sync_playwright() as playwright, server(OURS) as ours, server(EMPTY) as floor:
        browser = launch_chromium(playwright)
        return {"Controls": _race(browser, ours, opened(browser, floor, EMPTY), 2 if quick else 9)}
