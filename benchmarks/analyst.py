"""An analyst's visit with a table of their own: each step's wait, and the peak of memory."""

import re
from collections.abc import Iterator
from time import perf_counter

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.servers import Peak
from benchmarks.timing import markdown
from tests.browser.driver import Server, Visitor, launch_chromium


def survey(rows: int) -> bytes:
    """Five questions with 20 answers each, of which two bear on the label."""
    draws = np.random.RandomState(0)
    codes = draws.randint(0, 20, (rows, 5))
    frame = pd.DataFrame(np.array([*"abcdefghijklmnopqrst"])[codes]).add_prefix("q")
    label = np.where(codes[:, 0] + codes[:, 1] + draws.normal(0, 6, rows) > 19, "y", "n")
    return frame.assign(label=label).to_csv(index=False).encode()


def _steps(visitor: Visitor, content: bytes) -> Iterator[str]:
    """Takes each step, and then yields its name."""
    file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": content}
    visitor.press("Upload").page.locator("input[type=file]").set_input_files(file)
    visitor.sees("Use this table")
    yield "Upload"
    visitor.press("Use this table")
    yield "First plot"
    visitor.tab("Why").type("Find a row", "row 7")
    yield "Find a row"
    visitor.tab("Scores")
    yield "Scores"
    visitor.tab("Why").pick("Confident mistakes")
    yield "Confident mistakes"
    visitor.pick("Which features?")
    yield "Which features?"
    visitor.pick("Why this row?").tab(re.compile("Which k|Tune"))
    yield "Tune"
    visitor.tab("Code")
    yield "Code"


def _visit(browser: Browser, page: str, rows: int) -> str:
    """A small table on a new server, and then a large one."""
    lines = []
    with Server() as server:
        visitor = Visitor(browser, server).open(f"/{page}")
        start = server.memory()
        for size in (1_000, rows):
            before, clock = server.memory(), perf_counter()
            with Peak(server) as peak:
                for step in _steps(visitor, survey(size)):
                    visitor.settle()
                    added = (f"{(peak.nbytes - base) / 1e6:.0f}" for base in (before, start))
                    lines.append([f"{size:,}", step, f"{perf_counter() - clock:.1f}", *added])
                    clock = perf_counter()
        visitor.context.close()
    return markdown(["Rows", "Step", "Wait, s", "Peak for this table, MB", "In all, MB"], lines)


def run(quick: bool = False) -> dict[str, str]:
    with sync_playwright() as playwright:
        browser, rows = launch_chromium(playwright), 10_000 if quick else 100_000
        return {f"A survey on /{page}": _visit(browser, page, rows) for page in ("knn", "logistic")}
