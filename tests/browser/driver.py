"""Starts the app and uses it in Chromium as a person would. The benchmarks use this too."""

import atexit
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from mlcore.families import FAMILIES, pages
from mlcore.formats.links import read_url
from mlcore.scene.tabs import GROUPS, SHARED_TABS

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
LAG = """const send = WebSocket.prototype.send
WebSocket.prototype.send = function (data) {
    const copy = data.slice()
    setTimeout(() => send.call(this, copy), %d)
}"""
GROUP_OF = {
    tab.title: re.compile(
        {"why": "^Why", "tune": "Tune|Which k", "data": "^Data"}.get(tab.group, GROUPS[tab.group])
    )
    for tabs in (SHARED_TABS, *(family.tabs for family in FAMILIES.values()))
    for tab in tabs.values()
}
PATIENCE_MS = 30_000
_PORTS = range(20_000, 32_768)  # Below those that a system hands out by itself.
expect.set_options(timeout=PATIENCE_MS)


def launch_chromium(playwright):
    """The Chromium or Chrome on PATH, or else Playwright's own, which is fetched if need be."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def free_port():
    """A port that stays this process's, even while its server starts or restarts.

    Other test processes pass it over, because this one holds the UDP port of the same number.
    """
    for port in _PORTS:
        with ExitStack() as on_failure, socket.socket() as probe, suppress(OSError):
            claim = on_failure.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            claim.bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            atexit.register(on_failure.pop_all().close)
            return port
    raise RuntimeError("No port is free")


class Server:
    """`streamlit run` on a loopback port, started from another folder."""

    def __init__(self, *flags, script=ROOT / "app.py", env=None, prefix=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        self.command = [sys.executable, "-m", "streamlit", "run", str(script), *flags]
        self.command += [f"--server.port={self.port}", "--server.headless=true"]
        self.folder = tempfile.TemporaryDirectory()
        atexit.register(self.folder.cleanup)
        self.database = Path(self.folder.name) / "rooms.sqlite"
        self.env = os.environ | {"PLAYGROUND_DATABASE": f"sqlite:///{self.database}"} | (env or {})
        self.log = Path(self.folder.name) / "server.log"
        self._read = 0

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder.name, env=self.env, stdout=log, stderr=log
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def stop(self):
        workers = []
        with suppress(psutil.Error):
            children = psutil.Process(self.process.pid).children()
            workers = [each for each in children if "popen_loky" in " ".join(each.cmdline())]
        self.process.kill()
        for worker in workers:  # One that is still starting would log that its server has gone.
            with suppress(psutil.Error):
                worker.kill()
        self.process.wait()

    def memory(self):
        """Resident bytes, of the server and its children together."""
        server, total = psutil.Process(self.process.pid), 0
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    @contextmanager
    def frozen(self):
        """The server answers nothing until the block ends."""
        psutil.Process(self.process.pid).suspend()
        try:
            yield
        finally:
            psutil.Process(self.process.pid).resume()

    def new_faults(self):
        """The log since the last call, if it has an error in it."""
        text = self.log.read_text()
        new, self._read = text[self._read :], len(text)
        new = re.sub(".*resource_tracker.*", "", new)  # It tidies up after a server that is killed.
        return new if re.search("Traceback|Unexpected|Warning", new) else ""

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


def server_with_models(source, folder):
    """A server that loads the host's own models from `source`, saved as a file in `folder`."""
    file = folder / "models.py"
    file.write_text(source)
    return Server(env={"PLAYGROUND_MODELS": str(file)})


class Visitor:
    """One person, with a browser profile of their own."""

    def __init__(self, browser, server, viewport=LAPTOP, lag_ms=0, **options):
        self.server = server
        self.context = browser.new_context(
            viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options
        )
        self.context.set_default_timeout(PATIENCE_MS)
        if lag_ms:
            self.context.add_init_script(LAG % lag_ms)
        self.page = self.context.new_page()
        self.errors, self.foreign_requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._note_request)

    def _note_request(self, request):
        parts = urlsplit(request.url)
        if parts.scheme in ("http", "https") and parts.hostname != "127.0.0.1":
            self.foreign_requests.append(request.url)

    def open(self, path):
        self.page.goto(path if "://" in path else self.server.url + path)
        if re.search(rf"/({'|'.join(pages())})\b", path):
            self.page.wait_for_selector(".pg-canvas[data-settled]")
        return self.settle()

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("html[data-playground-busy]", state="attached")
        return self.settle()

    def settle(self):
        """Wait until the server is idle, and has answered and painted every edit."""
        self.page.wait_for_function(
            """async () => {
                const idle = () => document.querySelector('[data-test-script-state="notRunning"]')
                    && document.documentElement.dataset.playgroundBusy === "false"
                    && !document.querySelector('.pg-canvas:not([data-settled="true"])')
                for (let calm = 0; calm < 6; calm = idle() ? calm + 1 : 0) {
                    await new Promise(requestAnimationFrame)
                    if (performance.now() > (window.giveUp ??= performance.now() + 60000)) break
                }
                window.giveUp = undefined
                if (!idle()) throw Error("The page did not settle")
                return true
            }"""
        )
        return self

    def scene(self):
        """The scene in the address bar."""
        return read_url(self.settle().page.evaluate("location.href"))

    def until(self, holds):
        """Wait for the address bar to hold a scene for which `holds` is true."""
        if not holds(self.scene()):
            self.page.wait_for_url(lambda url: holds(read_url(url)))

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button, exact=True).first.click()
        return Path(started.value.path()).read_bytes()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        return self.settle()

    def pick(self, name):
        """Choose from a row of options, such as the norms."""
        self.page.locator("[data-testid=stButtonGroup]").get_by_text(name, exact=True).first.click()
        return self.settle()

    def tab(self, name):
        """Open a tab, which may be inside a group."""
        own = self.page.get_by_role("tab", name=name, exact=name in GROUP_OF and name != "Why")
        group = self.page.get_by_role("tab", name=GROUP_OF.get(name, name))
        expect(own.or_(group).first).to_be_visible()
        if own.count():
            own.click()
            return self.settle()
        group.click()
        self.settle().page.locator(".st-key-tab-switch").get_by_text(name, exact=True).click()
        return self.settle()

    def step(self, key):
        """Go to an exercise of this track, by its id."""
        self.page.locator(f".st-key-step-{key} button").click()
        return self.settle()

    def go(self, title):
        """Follow the navigation bar."""
        header = self.page.locator("header")
        if (link := header.get_by_role("link", name=title)).count() == 0:
            header.get_by_role("button", name="More models").click()
            link = self.page.get_by_role("menuitem", name=title)
        link.click()
        expect(self.page).to_have_title(re.compile(f"^{title}"))
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def type(self, label, value):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input")).first
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def slide(self, label, *keys):
        for key in keys:
            self.page.get_by_role("slider", name=label).first.press(key)
        return self.settle()

    def plot(self, expression, index=0):
        """Evaluate JavaScript about the plot, which is `gd`."""
        return self.page.locator(".pg-canvas .figure").nth(index).evaluate(f"gd => {expression}")

    def trace(self, uid):
        return self.plot(f"gd.data.find(trace => trace.uid === '{uid}') ?? null")

    def shape(self, name, index=0):
        """The star and the lines that move with it or with the model."""
        return self.plot(f"gd.layout.shapes.find(shape => shape.name === '{name}') ?? null", index)

    def view(self):
        return self.plot("[...gd.layout.xaxis.range, ...gd.layout.yaxis.range]")

    def pixel(self, x, y, figure=".pg-canvas .figure"):
        """Where plotly draws this point on the screen."""
        return self.page.locator(figure).first.evaluate(
            f"""gd => {{ const box = gd.getBoundingClientRect(), {{ xaxis, yaxis }} = gd._fullLayout
            return [box.left + xaxis._offset + xaxis.d2p({x}),
                    box.top + yaxis._offset + yaxis.d2p({y})] }}"""
        )

    def sees_mark(self, uid, index, place, figure=".pg-canvas .figure"):
        """Wait until a point's mark is centred on `place`, to within two pixels."""
        self.page.wait_for_function(
            """([selector, index, [x, y]]) => {
                const marks = document.querySelectorAll(selector)
                const { left, right, top, bottom } = marks[index].getBoundingClientRect()
                return Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y) < 2
            }""",
            arg=[f"{figure} .trace{uid} .point", index, self.pixel(*place, figure)],
        )

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))
        return self

    def drag(self, *points, release=True):
        first, *rest = [self.pixel(*point) for point in points]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in rest:
            self.page.mouse.move(*place, steps=8)
        if release:
            self.page.mouse.up()
        return self
