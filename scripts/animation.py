"""Record the README's animation from the real app. Needs the test dependencies."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Visitor, launch_chromium

TARGET = Path(__file__).parents[1] / "docs" / "playground.gif"
WIDTH = 1024


def record(visitor: Visitor) -> list[tuple[Image.Image, int]]:
    """Each frame, and the milliseconds for which it stays."""
    frames = []

    def keep(milliseconds: int) -> None:
        picture = Image.open(io.BytesIO(visitor.settle().page.screenshot())).convert("RGB")
        picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        frames.append((picture, milliseconds))

    visitor.open("/")
    keep(1800)
    visitor.open("/knn")
    keep(1600)
    for step in range(1, 6):
        visitor.click(3 - 0.2 * step, 2 + 0.2 * step + 0.05)
        keep(220)
    for norm in ("Manhattan", "Chebyshev", "Euclidean"):
        visitor.pick(norm)
        keep(700)
    visitor.press("+ Class").press("Brush").drag((2.9, 4.5), release=False)
    for place in ((3.3, 4.2), (3.7, 3.9), (4.1, 3.6), (4.5, 3.4)):
        visitor.page.mouse.move(*visitor.pixel(*place), steps=2)
        visitor.page.mouse.up()
        keep(300)
        visitor.page.mouse.down()
    visitor.page.mouse.up()
    keep(1200)
    visitor.open("/logistic?data=moons&noise=0.3&degree=3&l2=0.001&iteration=0")
    for _ in range(7):
        visitor.press("Step forward")
        keep(500)
    keep(1500)
    return frames


def main() -> None:
    with Server() as server, sync_playwright() as playwright:
        frames = record(Visitor(launch_chromium(playwright), server, reduced_motion="reduce"))
    first, *rest = (
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        for picture, _ in frames
    )
    first.save(
        TARGET, save_all=True, append_images=rest, duration=[time for _, time in frames], loop=0
    )
    print(f"{TARGET.name}: {len(frames)} frames, {TARGET.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
