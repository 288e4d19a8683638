"""Scoring, tuning and exporting, as a visitor does them."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from mlcore.analysis import scorecard
from mlcore.analysis.tuning import sweep
from mlcore.scene.fitted import fit
from tests.browser.driver import ROOT


def click_sweep(visitor, place):
    """Anywhere above or below a value will do."""
    chart = visitor.page.locator(".pg-chart:has(.scatterlayer .point)")
    x, y = chart.evaluate(
        f"""gd => {{ const box = gd.getBoundingClientRect(), {{ xaxis }} = gd._fullLayout
        return [box.left + xaxis._offset + xaxis.d2p({place}), box.top + box.height / 2] }}"""
    )
    visitor.page.mouse.move(x, y)
    expect(chart.locator(".hovertext")).to_be_visible()
    visitor.page.mouse.click(x, y)


def test_choose_k_read_the_matrix_and_run_the_code(visit, tmp_path):
    visitor = visit("/knn?data=cancer&tab=tune")
    click_sweep(visitor, 21)
    visitor.until(lambda scene: scene.spec.k == 21)
    best = sweep(visitor.scene(), "k").best
    visitor.press(f"Use k = {best}").until(lambda scene: scene.spec.k == best)
    visitor.page.get_by_role("tabpanel").get_by_text("Distance, p", exact=True).click()
    click_sweep(visitor.settle(), 10)
    visitor.until(lambda scene: scene.spec.p == float("inf"))

    card = scorecard.scorecard(fit(visitor.tab("Scores").scene()))
    accuracy = "{}/{} = ".format(*card.counts)
    visitor.sees(accuracy)
    cell = visitor.page.locator(".confusion .wrong").first
    cell.click()
    visitor.page.wait_for_function(
        """count => document.querySelector(".pg-canvas .figure").data
            .some(trace => trace.marker?.symbol === "circle-open" && trace.x.length === count)""",
        arg=int(cell.inner_text()),
    )

    visitor.tab("Code").pick("mlcore")
    (tmp_path / "playground.py").write_bytes(visitor.download("Download script"))
    (tmp_path / "playground_data.csv").write_bytes(visitor.download("Download data"))
    run = subprocess.run(
        [sys.executable, "playground.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert f"Test accuracy: {accuracy}" in run.stdout


def test_the_threshold_moves_the_scores_and_the_dot_on_the_curve(visit):
    visitor = visit("/logistic?noise=0.2&tab=scores")
    visitor.slide("Threshold", "End").until(lambda scene: scene.spec.threshold == 0.99)
    card = scorecard.scorecard(fit(visitor.scene()))
    visitor.sees("{}/{} = ".format(*card.counts))
    visitor.page.wait_for_function(
        """recall => document.querySelector(".pg-chart").data.at(-1).y[0] === recall""",
        arg=float(card.scores.recall[1]),
    )
    visitor.tab("Weights").sees("multiplies the odds of b against a")


def test_class_weights_bend_the_reliability_diagram(visit):
    visitor = visit("/logistic?data=moons&noise=0.5&balance=6&tab=reliability")
    visitor.page.get_by_text("Class weights", exact=True).click()
    visitor.until(lambda scene: scene.spec.weighting == "balanced")
    visitor.sees("Too high for")
    visitor.pick("Accuracy").sees("Probabilities are no longer calibrated")
    expect(visitor.page.get_by_label("Class weights", exact=True)).to_be_checked()
