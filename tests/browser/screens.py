"""What is wrong with a page on each size of screen: clipped text, and what axe-core finds."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.driver import LAPTOP, PHONE

SMALL = {"width": 1024, "height": 768}
SCREENS = [PHONE, SMALL, {"width": 1920, "height": 1080}, LAPTOP]
CLIPPING = Path(__file__).with_name("clipping.js").read_text(encoding="utf-8")
# The page has taken in a new size or theme once each figure fills its box, and nothing moves.
AT_REST = """const figures = [...document.querySelectorAll(".js-plotly-plot")]
return figures.every(gd => !gd.clientWidth || gd.layout.width === gd.clientWidth)
    && document.getAnimations().every(each => each.playState !== "running")
    && (innerWidth < 768) === !document.querySelector("[data-testid=stTopNav]")"""
_AXE = """async rules => {
    const found = await axe.run({ rules, resultTypes: ["violations"] })
    const serious = found.violations.filter(each => ["serious", "critical"].includes(each.impact))
    return serious.flatMap(each => each.nodes.map(node => `${each.id}: ${node.html.slice(0, 200)}`))
}"""


def resize(visitor, screen):
    visitor.page.set_viewport_size(screen)
    visitor.page.wait_for_function(f"() => {{ {AT_REST} }}")
    return visitor.settle()


def clipped(visitor):
    return visitor.page.evaluate(f"() => {{ {CLIPPING} }}")


def inaccessible(visitor, contrast=True):
    if not visitor.page.evaluate("'axe' in window"):
        visitor.page.evaluate(AXE_SCRIPT)
    return visitor.page.evaluate(_AXE, {"color-contrast": {"enabled": contrast}})


def faults(visitor):
    """Each fault of the page that is open, with the screens and themes that have it.

    axe-core is slow, so it sees each screen in one theme, and each theme's colours on one screen.
    """
    found = {}
    for theme, screens in (("dark", SCREENS[::-1]), ("light", SCREENS)):
        visitor.page.emulate_media(color_scheme=theme)
        visitor.page.wait_for_function(
            "theme => getComputedStyle(document.querySelector('.stApp')).colorScheme === theme",
            arg=theme,
        )
        for place, screen in enumerate(screens):
            here = clipped(resize(visitor, screen))
            if place >= 2:
                here += inaccessible(visitor, contrast=place == 3)
            for fault in here:
                found.setdefault(fault, []).append(f"{screen['width']} {theme}")
    return found
