import psutil
import pytest
from playwright.sync_api import expect

from mlcore.families import FAMILIES
from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic import Logistic
from tests.browser.driver import LAPTOP, PHONE, server_with_models

GALLERY = "/compare?tab=gallery"
MODELS = """
import pathlib, time
import numpy as np
import mlcore

class Slow:
    def fit(self, X, y):
        self.label = y[0]
        while not pathlib.Path(__file__).with_name("go").exists():
            mlcore.progress.report(0.5)
            time.sleep(0.02)

    def predict(self, X):
        return np.full(len(X), self.label)

mlcore.register("slow", "Slow", Slow)
"""
WATCH = """() => {
    const maps = [...document.querySelectorAll(".pg-gallery .map img:first-child")]
    window.seen = maps.map(() => ({ images: new Set(), boxes: new Set() }))
    const look = () => {
        maps.forEach((map, at) => {
            seen[at].images.add(map.src)
            seen[at].boxes.add(JSON.stringify(map.getBoundingClientRect()))
        })
        requestAnimationFrame(look)
    }
    look()
}"""


def tiles(visitor):
    """Once all are up to date."""
    found = visitor.page.locator(".pg-gallery li[aria-busy=false]")
    expect(found).to_have_count(len(FAMILIES))
    return found


def tile(visitor, family):
    return visitor.page.locator(f".pg-gallery [data-family={family}]")


def test_every_map_follows_a_stroke_in_its_place_and_the_drawing_is_kept(visit):
    visitor = visit("/compare?n=60").pick("Gallery")
    page, before = visitor.page, tiles(visitor).all_inner_texts()
    for part in (".st-key-gallery .pg-canvas", ".pg-gallery"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.evaluate(WATCH)
    visitor.press("Brush").drag((-2, -3), (3, -3), (3, -1), release=False)
    page.wait_for_function("seen.every(each => each.images.size > 1)")  # The brush sprays on.
    page.mouse.up()
    drawn = visitor.scene()
    after = tiles(visitor).all_inner_texts()
    assert after != before
    assert page.evaluate("seen.map(each => each.boxes.size)") == [1] * len(FAMILIES)

    assert visitor.press("Undo").scene().samples is None
    assert tiles(visitor).all_inner_texts() == before
    assert visitor.press("Redo").reload().scene() == drawn
    assert tiles(visitor).all_inner_texts() == after


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_tile_joins_the_comparison_or_opens_its_page(visit, viewport):
    visitor = visit(f"{GALLERY}&data=iris&models=knn:k:1,knn:k:9", viewport=viewport)
    page, scene = visitor.page, visitor.scene()
    assert all(each.bounding_box()["x"] < viewport["width"] - 100 for each in tiles(visitor).all())
    score = tile(visitor, "logistic").locator(".score b").inner_text()
    page.get_by_role("button", name="Compare Logistic regression").dblclick()
    expect(page.get_by_role("row", name="Model 3: Logistic").locator("td").nth(1)).to_have_text(
        score
    )
    assert visitor.scene().models == (*scene.models, Logistic(standardise=True))
    expect(page.locator(".pg-gallery")).to_have_count(0)

    visitor.pick("Gallery").page.get_by_role("button", name="Open Nearest neighbours").dblclick()
    page.wait_for_url("**/knn?*")
    assert visitor.scene() == scene.with_model(NearestNeighbours(standardise=True))
    visitor.press("Compare").sees("Model 4: kNN, k = 3")


def test_a_drawing_from_nothing_gets_reasons_and_then_training_scores(visit):
    visitor = visit(GALLERY).press("Clear")
    visitor.sees("There are no training samples yet")
    visitor.click(-1, 0).settle()
    expect(tile(visitor, "logistic")).to_contain_text("Add a point of another class")
    visitor.press("Class b").click(1, 0).settle()
    expect(tile(visitor, "logistic").locator(".score")).to_have_text("100% training")
    visitor.sees("accuracy on the training samples")


def test_a_hidden_gallery_costs_nothing_and_a_slow_family_holds_up_nothing(visit, tmp_path):
    with server_with_models(MODELS, tmp_path) as server:
        visitor = visit("/compare?data=cancer", at=server)
        page, process = visitor.page, psutil.Process(server.process.pid)
        if hasattr(process, "memory_maps"):
            assert not any("sklearn" in each.path for each in process.memory_maps())
        page.get_by_text("Gallery", exact=True).click()
        expect(tiles(visitor).first).to_contain_text("test")
        expect(tile(visitor, "slow").get_by_text("Working…")).to_be_visible()
        expect(page.locator(".st-key-gallery").get_by_role("progressbar")).to_be_visible()
        expect(page.locator(".pg-canvas")).to_have_count(1)

        page.get_by_role("slider", name="Test share").press("ArrowRight")
        visitor.sees("on the 199 test samples")
        expect(page.locator(".pg-gallery li[aria-busy=false]").first).to_be_visible()
        (tmp_path / "go").touch()
        expect(tile(visitor, "slow").locator(".score")).to_contain_text("test")
        visitor.settle()
