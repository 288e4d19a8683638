import pytest
from playwright.sync_api import expect

from mlcore.analysis.ranking import Ranking
from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic import Logistic
from mlcore.words import percent
from tests.browser.driver import LAPTOP, PHONE, server_with_models

RANK = "Rank all models"
RANKED = (NearestNeighbours, Logistic)
ONLY_THOSE = """
from mlcore.families import FAMILIES

for name in FAMILIES.keys() - {"knn", "logistic", "broken", "slow"}:
    del FAMILIES[name]
"""
MODELS = """
import pathlib, time
import numpy as np
import mlcore

class Broken:
    def fit(self, X, y):
        raise ValueError("<b>no</b>")

    def predict(self, X): ...

class Slow:
    def fit(self, X, y):
        self.label = y[0]
        while not pathlib.Path(__file__).with_name("go").exists():
            mlcore.progress.report(0.5)
            time.sleep(0.02)

    def predict(self, X):
        return np.full(len(X), self.label)

mlcore.register("broken", "Broken", Broken)
mlcore.register("slow", "Slow", Slow)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With every family, each ranking here would take many times as long."""
    with server_with_models(ONLY_THOSE, tmp_path_factory.mktemp("ranking")) as running:
        yield running


def rows(visitor):
    return visitor.page.locator(".st-key-ranked .rank")


def click(visitor, name):
    """Without waiting for the server, which is busy ranking."""
    visitor.page.get_by_role("button", name=name).first.click()


def open_best(visitor):
    visitor.page.locator(".st-key-ranked").get_by_role("button", name="Open").first.click()


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_one_button_ranks_every_family_in_view_and_a_result_opens(visit, viewport):
    visitor = visit("/compare?data=wine&split=3&features=0,1,2", viewport=viewport)
    page, scene = visitor.page, visitor.scene()
    expect(page.get_by_role("button", name=RANK)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name=RANK).dblclick()
    ranking = Ranking(scene, RANKED)
    for family in ranking.waiting:
        ranking.add(scene, family)
    expect(page.get_by_text(ranking.verdict())).to_be_in_viewport(ratio=1)
    assert page.evaluate(
        "[...document.querySelectorAll('.st-key-legend button')]"
        ".every(button => button.getBoundingClientRect().right <= innerWidth)"
    )
    for row, each in zip(rows(visitor).all(), ranking.ranked, strict=True):
        expect(row).to_contain_text(each.spec.title)
        expect(row).to_contain_text("({} to {})".format(*map(percent, each.scores.interval)))
        guess, span, dot = (row.locator(f".{n}").bounding_box() for n in ("guess", "span", "dot"))
        along = (dot["x"] + dot["width"] / 2 - guess["x"] - 1) / (span["x"] - guess["x"] - 1)
        low, baseline = each.scores.interval[0], ranking.baseline.mean
        assert along == pytest.approx((each.scores.mean - baseline) / (low - baseline), rel=0.03)

    best = ranking.ranked[0].spec
    open_best(visitor)
    page.wait_for_url(f"**/{best.name}?*")
    assert visitor.scene() == scene.with_model(best)
    page.go_back()
    visitor.sees(ranking.verdict())


def test_a_ranking_goes_stale_with_the_data_and_undo_brings_it_back(visit):
    visitor = visit("/compare?n=60")
    click(visitor, RANK)
    visitor.sees("always guessing")
    before = rows(visitor).all_inner_texts()
    visitor.slide("Test share", "ArrowRight").sees("The data, features or split have changed")
    expect(rows(visitor)).to_have_count(0)
    assert rows(visitor.press("Undo")).all_inner_texts() == before
    expect(rows(visitor.press("Close"))).to_have_count(0)
    click(visitor.choose("Data", "Six-point example"), RANK)
    visitor.sees("Ranking needs 10 or more training samples")


def test_results_come_one_by_one_while_the_page_stays_in_use(visit, tmp_path):
    with server_with_models(MODELS + ONLY_THOSE, tmp_path) as server:
        visitor = visit("/compare?n=60", at=server)
        page = visitor.page
        click(visitor, RANK)
        visitor.sees("Broken.fit raised ValueError in models.py, line 8: <b>no</b>")
        expect(page.locator(".st-key-ranking").get_by_role("progressbar")).to_be_visible()
        expect(rows(visitor)).to_have_count(len(RANKED))
        before = rows(visitor).all_inner_texts()

        visitor.click(1, -1)
        page.wait_for_url("**query=*")
        click(visitor, RANK)
        click(visitor, "Model 1: kNN")
        click(visitor, "Remove")
        expect(page.locator(".st-key-models .pg-canvas")).to_have_count(2)
        expect(page.get_by_role("button", name="Remove")).to_have_count(0)
        visitor.sees("Working…")
        assert rows(visitor).all_inner_texts() == before

        click(visitor, "Stop")
        visitor.sees("Not scored yet")
        (tmp_path / "go").touch()
        click(visitor.settle(), RANK)
        visitor.sees("always guessing")
        expect(rows(visitor)).to_have_count(len(RANKED) + 1)


def test_a_private_table_opens_on_the_models_page(visit, tmp_path):
    lines = [f"{n % 7},{n},{'high' if n > 20 else 'low'}" for n in range(40)]
    (tmp_path / "own.csv").write_text("\n".join(["width,height,label", *lines]))
    visitor = visit("/compare").press("Upload")
    visitor.page.locator("input[type=file]").set_input_files(tmp_path / "own.csv")
    visitor.press("Use this table")
    click(visitor, RANK)
    visitor.sees("on the 28 training samples")
    visitor.sees("always guessing")
    title = rows(visitor).first.locator("b").first.inner_text()
    open_best(visitor)
    visitor.page.wait_for_url(lambda url: "/compare" not in url)
    assert visitor.settle().page.title().startswith(title)
    visitor.sees("40 samples")
    assert visitor.plot("gd.layout.xaxis.title.text") in ("width", "height")
    assert "samples=" not in visitor.page.url
