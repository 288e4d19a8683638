"""Uses the app as a person would, in any of the three engines, with real mouse and key events."""

import re

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from mlcore.formats.links import read_url
from tests.browser.driver import LAPTOP
from tests.engines.browsers import wait_for
from tests.engines.room import ROOM

# WebDriver does not report uncaught errors, so each page is asked to collect its own.
COLLECT_ERRORS = """if (!window.uncaught) {
    window.uncaught = []
    addEventListener("error", event => uncaught.push(`${event.message} in ${event.filename}`))
    addEventListener("unhandledrejection", event => uncaught.push(String(event.reason)))
}
return uncaught.splice(0)"""

SETTLED = """const idle = () => document.querySelector('[data-test-script-state="notRunning"]')
    && document.documentElement.dataset.playgroundBusy === "false"
    && !document.querySelector('.pg-canvas:not([data-settled="true"]), [data-testid=stSkeleton]')
for (let frame = 0; frame < 6; frame++) {
    if (!idle()) return false
    await new Promise(requestAnimationFrame)
}
return true"""

# The middle of the first match that is enabled, at rest and not covered. It is scrolled into view.
TARGET = """const [selector, name] = arguments
const names = node => [node.getAttribute("aria-label"), ...node.innerText.split("\\n")]
for (const node of document.querySelectorAll(selector)) {
    if (node.disabled || (name !== null && !names(node).includes(name))) continue
    const middle = () => {
        const { left, right, top, bottom } = node.getBoundingClientRect()
        return [(left + right) / 2, (top + bottom) / 2].map(Math.round)
    }
    const exposed = () => node.contains(document.elementFromPoint(...middle()))
    if (!exposed()) node.scrollIntoView({ block: "center", behavior: "instant" })
    const before = String(middle())
    await new Promise(requestAnimationFrame)
    await new Promise(requestAnimationFrame)
    if (exposed() && String(middle()) === before) return middle()
}"""


class Visitor:
    """One person in one browser. With `room`, they reach the server on an insecure origin."""

    def __init__(self, browser, server, viewport=LAPTOP, room=False):
        self.browser, self.driver, self.server = browser, browser.driver, server
        self.origin = server.url.replace("127.0.0.1", ROOM) if room else server.url
        self._errors = []
        browser.resize(**viewport)

    def run(self, script, *arguments):
        """Run the body of an async JavaScript function in the page."""
        wrapped = f"return (async function () {{ {script} }}).apply(null, arguments)"
        return self.driver.execute_script(wrapped, *arguments)

    def wait(self, script, *arguments):
        return wait_for(lambda: self.run(script, *arguments), arguments or script)

    def errors(self):
        """The uncaught errors of every page so far, each from its load event on."""
        self._errors += self.run(COLLECT_ERRORS)
        return self._errors

    def open(self, path):
        self.errors()
        self.driver.get(path if "://" in path else self.origin + path)
        return self.arrive()

    def open_frame(self, url):
        """Open another site's page, and go on inside its frame."""
        self.errors()
        self.driver.get(url)
        self.driver.switch_to.frame(0)
        return self.arrive()

    def reload(self):
        self.errors()
        self.driver.refresh()
        return self.arrive()

    def arrive(self):
        self.errors()
        if re.search(r"/(knn|logistic|compare|iris)\b", self.address()):
            self.wait("return !!document.querySelector('.main-svg')")
        return self.settle()

    def settle(self):
        """Wait until the server is idle, and has answered and painted every edit."""
        self.wait(SETTLED)
        return self

    def address(self):
        return self.run("return location.href")

    def scene(self):
        """The scene in the address bar."""
        return read_url(self.settle().address())

    def until(self, holds):
        """Wait for a scene for which `holds` is true, and return it."""
        wait_for(lambda: holds(self.scene()), "the scene to change")
        return self.scene()

    def sees(self, text):
        self.wait("return document.body.innerText.includes(arguments[0])", text)
        return self.settle()

    def boxes(self, selector):
        """The rectangle of each match on the screen."""
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(f"{script}.map(node => node.getBoundingClientRect().toJSON())", selector)

    def _mouse(self, *places):
        """Press at the first place, move through the others, and let go."""
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*places[0]).pointer_down()
        for place in places[1:]:
            actions.pointer_action.move_to_location(*place).pause(0.02)
        actions.pointer_action.pointer_up()
        actions.perform()
        return self

    def click_on(self, selector, name=None):
        return self._mouse(self.wait(TARGET, selector, name))

    def press(self, name):
        return self.click_on("button, summary, [role=tab]", name).settle()

    def choose(self, label, option):
        self.click_on(f'[role=combobox][aria-label*="{label}"]')
        return self.click_on("[role=option]", option).settle()

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        return self

    def control(self, key):
        held = ActionChains(self.driver).key_down(Keys.CONTROL)
        held.send_keys(key).key_up(Keys.CONTROL).perform()
        return self

    def fill(self, label, value):
        """Type over a field's text, without Enter."""
        return self.click_on("input", label).control("a").keys(str(value))

    def type(self, label, value):
        return self.fill(label, value).keys(Keys.ENTER).settle()

    def copy(self, text):
        """Put text on the clipboard, as from a spreadsheet."""
        self._through_field(text, lambda: self.control("a").control("c"))
        return self

    def clipboard(self):
        """What Ctrl+V gives."""

        def paste():
            self.control("v").wait("return !!document.querySelector('#scratch').value")

        return self._through_field("", paste)

    def _through_field(self, text, act):
        self.run(
            """const field = Object.assign(document.createElement("textarea"), { id: "scratch" })
            field.style = "position: fixed; top: 0; left: 0; z-index: 9999999"
            field.value = arguments[0]
            document.body.append(field)""",
            text,
        )
        self.click_on("#scratch")
        act()
        return self.run("const field = window.scratch; field.remove(); return field.value")

    def upload(self, path):
        self.wait("return document.querySelector('input[type=file]')").send_keys(str(path))
        return self

    def download(self, button):
        """Press a button, and return the file that the browser saves."""

        def finished():  # An unfinished file has another ending, or is empty.
            files = list(self.browser.downloads.iterdir())
            whole = len(files) == 1 and files[0].suffix in (".json", ".csv", ".png")
            return whole and files[0].stat().st_size and files[0]

        self.click_on("button", button)
        file = wait_for(finished, f"the file from {button}")
        return file.replace(self.browser.home / file.name)  # WebKit refuses a name that is taken.

    def plot(self, expression):
        """Evaluate JavaScript about the first plot, which is `gd`."""
        figure = "document.querySelector('.pg-canvas .figure')"
        return self.run(f"const gd = {figure}; return {expression}")

    def pixel(self, x, y):
        """Where plotly draws this point on the screen."""
        box = self.boxes(".pg-canvas .figure")[0]
        across = self.plot(f"gd._fullLayout.xaxis._offset + gd._fullLayout.xaxis.d2p({x})")
        down = self.plot(f"gd._fullLayout.yaxis._offset + gd._fullLayout.yaxis.d2p({y})")
        return round(box["left"] + across), round(box["top"] + down)

    def click(self, x, y):
        return self.drag((x, y))

    def drag(self, *points):
        return self._mouse(*[self.pixel(*point) for point in points]).settle()
