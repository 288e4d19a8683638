"""Take the start page's pictures from the real app. Needs the test dependencies."""

import base64
import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from mlcore.families import FAMILIES
from pages.start import MOVING, picture_file, picture_link
from scripts import moving_picture
from tests.browser.driver import Server, Visitor, launch_chromium

SIDE = 480
# With grey lines and no paper, one picture suits the light and the dark theme.
GREY_INK = "--theme.light.textColor=#70757e"
# The first shape is the card behind the star's caption.
_BARE = """* { background: none !important }
    .shapelayer path[data-index="0"] { visibility: hidden }
    .pg-canvas :is(.zoom, .gridlayer, .zerolinelayer, text) { visibility: hidden }"""


def picture_of(visitor: Visitor) -> Image.Image:
    """What lies between the axes of the plot on screen."""
    area = visitor.settle().page.locator(".pg-canvas .nsewdrag")
    taken = area.screenshot(omit_background=True, style=_BARE)
    whole = Image.open(io.BytesIO(taken)).convert("RGBA")
    inside = (2, 2, whole.width - 2, whole.height - 2)
    return whole.resize((SIDE, SIDE), Image.Resampling.LANCZOS, inside)


def save(picture: Image.Image, file: Path) -> None:
    """As WebP inside an SVG, since Hugging Face refuses a push with a binary file."""
    picture.save(packed := io.BytesIO(), "WEBP", alpha_quality=70)
    size, data = f'width="{SIDE}" height="{SIDE}"', base64.b64encode(packed.getvalue()).decode()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" {size}>'
    file.write_text(f'{svg}<image {size} href="data:image/webp;base64,{data}"/></svg>', "ascii")


def load(file: Path) -> Image.Image:
    data = file.read_text("ascii").partition("base64,")[2].partition('"')[0]
    return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGBA")


def main() -> None:
    picture_file(MOVING).write_text(moving_picture.svg(), "utf-8")
    with Server(GREY_INK) as server, sync_playwright() as playwright:
        visitor = Visitor(launch_chromium(playwright), server)
        for name, family in FAMILIES.items():
            file = picture_file(name)
            save(picture_of(visitor.open(f"/{name}?{picture_link(family)}")), file)
            print(f"{file.name}: {file.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
