"""Lessons: a press of Next to the new step's plot in Chromium, and reading and verifying a file."""

from functools import partial
from statistics import median
from timeit import repeat

from playwright.sync_api import Page, sync_playwright

from benchmarks.servers import OURS, server
from benchmarks.stopwatch import Lap, lap
from benchmarks.timing import markdown
from mlcore.formats.links import read_url
from mlcore.lessons import verify
from mlcore.lessons.draft import Draft
from mlcore.lessons.reading import read_lesson, shipped, shipped_files
from tests.browser.driver import Visitor, launch_chromium

_PAINTED = "document.querySelector('.pg-canvas')?.dataset.run"


def _next(page: Page, turn: int) -> None:
    page.get_by_role("button", name="Next", exact=True).click()


def _stepping(keys: list[str]) -> str:
    """The first visitor pays for imports and fits, which the second finds done."""
    rows = []
    with sync_playwright() as playwright, server(OURS) as running:
        browser = launch_chromium(playwright)
        for key in keys:
            row = [key]
            for _ in range(2):
                visitor = Visitor(browser, running).open(f"/lessons?lesson={key}")
                visitor.page.wait_for_selector(".pg-canvas[data-settled]")
                turns = range(len(shipped(key).steps) - 1)
                laps: list[Lap] = [lap(visitor.page, _next, turn, _PAINTED) for turn in turns]
                times = [each.first for each in laps]
                row += [f"{median(times):,.0f}", f"{max(times):,.0f}"]
                visitor.context.close()
            rows.append(row)
    header = ["Lesson", "first visitor: median, ms", "worst", "second: median, ms", "worst"]
    return markdown(header, rows)


def _lesson(steps: int, samples: int) -> bytes:
    draft = Draft()
    for seed in range(steps):
        scene = read_url(f"/knn?data=moons&n={samples}&seed={seed}")
        draft = draft.with_scene(scene, caption="It gets {test_accuracy}.", controls=["k"])
    return draft.write()


def _verify(file: bytes) -> list[str]:
    return list(verify.faults(read_lesson(file)))


def _files() -> str:
    files = {
        "the tour": shipped_files()["tour"].read_bytes(),
        "5 steps of 200 samples": _lesson(5, 200),
        "50 steps of 200 samples": _lesson(50, 200),
        "50 steps of 2,000 samples": _lesson(50, 2000),
    }
    rows = []
    for name, file in files.items():
        times = (min(repeat(partial(job, file), number=1)) for job in (read_lesson, _verify))
        rows.append([name, *(f"{1000 * each:,.0f}" for each in times)])
    return markdown(["File", "read, ms", "read and verify, ms"], rows)


def run(quick: bool = False) -> dict[str, str]:
    keys = ["tour"] if quick else list(shipped_files())
    return {"Next to the new step's plot": _stepping(keys), "Lesson files": _files()}
