"""Clicks as people make them: without Enter first, slowly, and twice."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import cells


def centre(visitor, name):
    button = visitor.page.get_by_role("button", name=name, exact=True).first
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(
    ("link", "label", "name", "button", "held_ms"),
    [
        ("/logistic?data=line", "Seed", "seed", "Download the log", 0),
        ("/logistic?data=line&noise=0", "Seed", "seed", "Download the log", 600),
        ("/knn?data=moons&tab=code", "Type k", "k", "Download script", 0),
        ("/knn?data=moons&tab=samples", "Seed", "seed", "Download CSV", 600),
    ],
)
def test_a_download_has_what_was_typed_just_before(visit, link, label, name, button, held_ms):
    visitor = visit(link)
    page, before = visitor.page, visitor.download(button)
    page.get_by_label(label, exact=True).and_(page.locator("input")).first.fill("7")
    with page.expect_download() as started:
        page.mouse.click(*centre(visitor, button), delay=held_ms)
    got = Path(started.value.path()).read_bytes()
    assert got == visitor.open(f"{link}&{name}=7").download(button) != before


def test_a_download_does_not_overtake_edits_on_a_slow_line(visit):
    visitor = visit("/knn?tab=samples", lag_ms=300)
    cells.type_row(cells.type_cell(visitor, 0, 0, "7.25"), "8.25")
    assert b"8.25" in visitor.download("Download CSV")


def test_a_picture_waits_for_a_typed_value_on_a_slow_line(visit):
    visitor = visit("/knn", lag_ms=500)
    visitor.page.get_by_label("Type k", exact=True).fill("1")
    assert visitor.download("PNG") == visit("/knn?k=1").download("PNG")


def test_a_double_click_downloads_once_and_leaves_a_dialog_open(visit):
    visitor, files = visit("/knn?tab=samples"), []
    page = visitor.page
    page.on("download", lambda download: files.append(download.suggested_filename))
    for name in ("Download CSV", "Share"):
        page.mouse.move(*centre(visitor, name))
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            visitor.settle()
    expect(page.get_by_role("dialog")).to_be_visible()
    visitor.download("Save scene")
    assert files == ["samples.csv", "knn.scene.json"]


def test_a_quick_second_click_on_play_pauses(visit):
    visitor = visit("/logistic?noise=0")
    play = visitor.page.locator(".player .play")
    play.click()
    expect(play).to_have_text("Pause")
    visitor.page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)
    assert play.inner_text() == "Play"
