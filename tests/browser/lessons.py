"""Using a lesson as a person would."""

from playwright.sync_api import expect

PLOT = ".pg-canvas .surface"


def at_step(visitor, number):
    """Wait until the server has drawn this step."""
    visitor.page.wait_for_selector(f'.pg-lesson[data-step="{number}"]')
    visitor.page.wait_for_selector(".pg-canvas[data-settled]")
    visitor.settle()
    expect(visitor.page.locator(".pg-lesson")).to_have_attribute("data-step", str(number))
    assert visitor.page.evaluate("location.search").endswith(f"step={number}")
    return visitor


def key(visitor, *keys):
    for each in keys:
        visitor.page.keyboard.press(each)
    return visitor.settle()


def scores(visitor):
    return visitor.settle().page.locator(".st-key-lesson-scores b").all_inner_texts()


def open_file(visitor, text):
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": text}
    visitor.page.locator("input[type=file]").set_input_files(file)
    return visitor
