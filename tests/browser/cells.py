"""Edits the sample table as a person would."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout


def _click_cell(visitor, row, column):
    """The sample table is painted on a canvas. Column −1 holds the rows' tick boxes."""
    box = visitor.page.locator("[data-testid=data-grid-canvas]:visible").bounding_box()
    across = 15 if column < 0 else 32 + (box["width"] - 32) * (column + 0.5) / 3
    visitor.page.mouse.click(box["x"] + across, box["y"] + 31 + 28 * (row + 0.5))


def type_cell(visitor, row, column, text):
    editor = visitor.page.locator(".gdg-input")

    def opened():
        _click_cell(visitor, row, column)
        with suppress(PlaywrightTimeout):
            editor.wait_for(timeout=300)
        return editor.count()

    assert any(opened() for _ in range(40)), "The cell did not open"
    editor.fill(text)
    editor.press("Enter")
    editor.wait_for(state="detached")
    return visitor


def paste_cells(visitor, row, column, text):
    visitor.settle().page.evaluate("text => navigator.clipboard.writeText(text)", text)
    _click_cell(visitor, row, column)
    visitor.settle().page.keyboard.press("Control+v")
    visitor.page.wait_for_url(lambda url, before=visitor.page.url: url != before)
    return visitor.settle()


def delete_row(visitor, row):
    before = visitor.page.url
    _click_cell(visitor, row, -1)
    visitor.settle().page.keyboard.press("Delete")
    visitor.page.wait_for_url(lambda url: url != before)
    return visitor.settle()
