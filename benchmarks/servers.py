"""The apps that the browser and the room benchmarks set side by side."""

import threading
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Page

from tests.browser.driver import LAPTOP, Server

_APPS = Path(__file__).with_name("apps")
_LOCAL = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
_OUR_FLAGS = (
    "--runner.postScriptGC=false",
    "--runner.fastReruns=false",
    "--server.fileWatcherType=none",
)
OURS, BASELINE, TUNED, EMPTY = "ours", "baseline", "baseline, our settings", "empty rerun"

# What each app shows of its latest answer.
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


def server(name: str) -> Server:
    """A server that is not started yet."""
    if name == OURS:
        return Server()
    if name == BASELINE:
        return Server(*_LOCAL, script=_APPS / "baseline.py")
    script = _APPS / ("empty.py" if name == EMPTY else "baseline.py")
    return Server(*_LOCAL, *_OUR_FLAGS, script=script, env={"OPENBLAS_NUM_THREADS": "1"})


class Peak:
    """The most memory that a server and its workers have held together, during a `with` block."""

    def __init__(self, running: Server) -> None:
        self.nbytes = 0
        self._running, self._ended = running, threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._ended.wait(0.02):
            self.nbytes = max(self.nbytes, self._running.memory())


def scene(name: str, seed: int = 1, samples: int = 200) -> tuple[str, str]:
    """The page and query string at which an app shows two moons."""
    link = f"n={samples}&seed={seed}"
    return ("knn", f"data=moons&test=0&{link}") if name == OURS else ("", link)


def opened(
    browser: Browser, running: Server, name: str, megabits: int = 0, samples: int = 200
) -> Page:
    """A new visitor's page, once it shows its first answer. `megabits` slows the line."""
    page = browser.new_page(viewport=LAPTOP)
    if megabits:
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 125_000)
        line = page.context.new_cdp_session(page)
        line.send("Network.enable")
        line.send("Network.emulateNetworkConditions", {"offline": False, "latency": 20, **speeds})
    page.goto("{}/{}?{}".format(running.url, *scene(name, samples=samples)))
    page.wait_for_function(SHOWN[name], polling="raf", timeout=120_000)
    return page
