"""Starts Debian's Chromium, Firefox or WebKitGTK with an empty profile, for Selenium to drive."""

import json
import os
import sysconfig
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.browser.driver import QUIET, free_port
from tests.engines.marionette import Marionette
from tests.engines.room import Proxy, serving
from tests.tools import tool

PATIENCE_S = 60


def wait_for(read, what):
    """Call `read` until it gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := read()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return value


class Browser(ExitStack):
    """A running browser. Leaving the `with` block ends its processes and deletes its files."""

    def __init__(self, dark=False):
        super().__init__()
        with ExitStack() as on_failure:
            on_failure.push(self)
            self.home = Path(self.enter_context(tempfile.TemporaryDirectory()))
            self.log, self.downloads = self.home / "browser.log", self.home / "Downloads"
            self.downloads.mkdir()
            self.proxy = self.enter_context(serving(Proxy))
            self.driver = self.start(dark)
            self.driver.file_detector = UselessFileDetector()  # The browser can read our files.
            self.callback(self.driver.command_executor.close)
            on_failure.pop_all()

    def resize(self, width, height):
        """Give the page, rather than the window, this size."""
        run = self.driver.execute_script
        self.driver.set_window_rect(width=1000, height=700)
        wait_for(lambda: 900 < run("return innerWidth") <= 1000, "the window to change size")
        inner_width, inner_height = run("return [innerWidth, innerHeight]")
        self.driver.set_window_rect(
            width=width + 1000 - inner_width, height=height + 700 - inner_height
        )
        wait_for(lambda: run("return [innerWidth, innerHeight]") == [width, height], "the size")

    def _write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def _spawn(self, *command, env=None, **options):
        inherited = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
        env = inherited | {"HOME": str(self.home), "TMPDIR": str(self.home)} | (env or {})
        with self.log.open("ab") as log:
            process = psutil.Popen(command, env=env, stdout=log, stderr=log, **options)
        self.callback(_end, process)
        return process

    def _serve(self, port, *command, env=None):
        """Start a program, and wait until it listens on `port`."""
        process = self._spawn(*command, env=env)

        def listens():
            assert process.poll() is None, self.log.read_text()
            return any(each.laddr.port == port for each in process.net_connections("tcp"))

        wait_for(listens, f"{command[0]} to start")

    def _connect(self, program, options, env=None):
        """Start a WebDriver server, which starts the browser."""
        port = free_port()
        self._serve(port, program, f"--port={port}", env=env)
        url = f"http://127.0.0.1:{port}"
        direct = ClientConfig(url, proxy=webdriver.Proxy({"proxyType": "DIRECT"}), timeout=120)
        return webdriver.Remote(RemoteConnection(client_config=direct), options=options)


def _end(process):
    with suppress(psutil.NoSuchProcess):
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


class Chromium(Browser):
    def start(self, dark):
        options = webdriver.ChromeOptions()
        options.binary_location = tool("chromium")
        options.arguments.extend([*QUIET, "--headless", "--disable-dev-shm-usage"])
        options.add_argument(f"--proxy-server=socks5://127.0.0.1:{self.proxy}")
        options.add_argument(f"--blink-settings=preferredColorScheme={0 if dark else 1}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # It does not start as root otherwise.
        preferences = {"download.default_directory": str(self.downloads)}
        options.add_experimental_option("prefs", preferences)
        driver = self._connect(tool("chromedriver"), options)
        path = "/session/$sessionId/goog/cdp/execute"
        driver.command_executor.add_command("executeCdpCommand", "POST", path)
        return driver

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


class Firefox(Browser):
    NARROW = ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }"
    # Marionette itself turns off updates, telemetry and the like. These are the rest.
    PREFERENCES = (
        ("network.proxy.type", 1),
        ("network.proxy.socks", "127.0.0.1"),
        ("network.proxy.socks5_remote_dns", True),
        ("network.proxy.failover_direct", False),
        ("network.proxy.allow_bypass", False),
        ("network.trr.mode", 5),
        ("network.captive-portal-service.enabled", False),
        ("network.connectivity-service.enabled", False),
        ("services.settings.server", "data:,#remote-settings-dummy/v1"),
        ("browser.newtab.preload", False),
        ("browser.download.alwaysOpenPanel", False),
        ("browser.download.folderList", 2),
        ("dom.ipc.processPrelaunch.enabled", False),
        ("toolkit.legacyUserProfileCustomizations.stylesheets", True),
    )

    def start(self, dark):
        port, profile = free_port(), self.home / "profile"
        preferences = dict(self.PREFERENCES) | {
            "marionette.port": port,
            "network.proxy.socks_port": self.proxy,
            "browser.download.dir": str(self.downloads),
            "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
        }
        lines = [f"user_pref({json.dumps(item)[1:-1]});" for item in preferences.items()]
        self._write("profile/user.js", "\n".join(lines))
        self._write("profile/chrome/userChrome.css", self.NARROW)
        command = [tool("firefox-esr"), "--headless", "--marionette", "--profile", profile]
        self._serve(port, *command, env={"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        return webdriver.Remote(Marionette(port), options=webdriver.FirefoxOptions())


class WebKit(Browser):
    MINI_BROWSER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/webkit2gtk-4.1/MiniBrowser"
    NARROW = "* { padding: 0; min-width: 0; }"  # Or no window is as narrow as a phone.

    def start(self, dark):
        program = tool("WebKitWebDriver")
        self._write(".config/user-dirs.dirs", 'XDG_DOWNLOAD_DIR="$HOME/Downloads"')
        self._write(".config/gtk-3.0/gtk.css", self.NARROW)
        env = {
            "DISPLAY": self._display(),
            "GTK_THEME": "Adwaita:dark" if dark else "Adwaita",
            "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
            "NO_AT_BRIDGE": "1",
        }
        options = webdriver.WebKitGTKOptions()
        options.binary_location = tool(self.MINI_BROWSER)
        options.add_argument("--automation")
        options.add_argument(f"--proxy=socks5://127.0.0.1:{self.proxy}")
        for host in ("127.0.0.1", "localhost"):  # The others reach these directly unasked.
            options.add_argument(f"--ignore-host={host}")
        return self._connect(program, options, env)

    def _display(self):
        """WebKitGTK has no headless mode, so it gets a screen in memory."""
        reading, writing = os.pipe()
        screen = ["-screen", "0", "1600x1100x24", "-nolisten", "tcp"]
        self._spawn(tool("Xvfb"), "-displayfd", str(writing), *screen, pass_fds=[writing])
        os.close(writing)
        with open(reading) as number:
            return f":{number.readline().strip()}"


ENGINES = {"chromium": Chromium, "firefox": Firefox, "webkit": WebKit}
