import csv

import pytest
import statsmodels.api as sm

from mlcore.scene.fitted import fit
from mlcore.scene.scene import DATA
from mlcore.scene.sources import held_mask, query_of, samples_of


def test_downloaded_log_ends_at_the_statsmodels_fit(visit):
    visitor = visit("/logistic?seed=7&noise=0.2")
    visitor.sees("40 flipped")
    rows = list(csv.reader(visitor.download("Download the log").decode("utf-8-sig").splitlines()))
    samples, train = samples_of(visitor.scene()), ~held_mask(visitor.scene())
    oracle = sm.Logit(samples.y[train], sm.add_constant(samples.X[train])).fit(disp=0)
    assert [float(cell) for cell in rows[-1][1:4]] == pytest.approx(oracle.params, abs=1e-6)
    assert sum("textbook" in row[-1] for row in rows) == 1


def test_scrubbing_needs_no_server_and_keeps_everything_in_step(visit):
    visitor = visit("/logistic")
    page, line = visitor.page, visitor.shape("fitted")["path"]
    shading = visitor.plot("gd.layout.images[0].source")
    with visitor.server.frozen():
        page.get_by_role("slider", name="Iteration").fill("1")
        visitor.sees("iteration 1 of")
        loss = page.locator(".pg-chart").evaluate("gd => gd.data[0].y[1]")
        visitor.sees_mark("now", 0, (1, loss), ".pg-chart")
        assert visitor.shape("fitted")["path"] != line
        assert visitor.plot("gd.layout.images[0].source") != shading
    assert visitor.scene().iteration == 1
    visitor.tab("Step").sees("From iteration 1")
    visitor.press("Step back").sees("From iteration 0")
    visitor.sees("35")  # The Hessian at zero starts with 140 training points × 1/4.
    visitor.press("Play").sees("No step follows this one")
    assert visitor.shape("fitted")["path"] == line


def test_the_step_tab_follows_play_without_the_server(visit):
    visitor = visit("/logistic?tab=step&iteration=2")
    tables = visitor.page.locator(".pg .step")
    at_two = tables.all_text_contents()
    visitor.press("Step back").press("Step back").sees("From iteration 0")
    assert tables.all_text_contents() != at_two
    with visitor.server.frozen():
        visitor.page.get_by_role("button", name="Play", exact=True).click()
        seen = visitor.page.wait_for_function(
            """() => document.querySelector(".pg h2 [data-frames]").textContent === "2"
                && [...document.querySelectorAll(".pg .step")].map(table => table.textContent)"""
        )
        assert seen.json_value() == at_two
        visitor.sees("No step follows this one")


def test_the_step_tabs_columns_stand_still_from_one_iteration_to_the_next(visit):
    visitor = visit("/logistic?tab=step&noise=0")
    headers, places = visitor.page.locator(".pg .step th"), set()
    for iteration in (0, 1, 5, 12):
        visitor.page.get_by_role("slider", name="Iteration").fill(str(iteration))
        visitor.settle().sees(f"From iteration {iteration}")
        places.add(tuple(headers.evaluate_all("all => all.map(th => th.offsetLeft)")))
    assert len(places) == 1 and len(places.pop()) == 9


def test_each_sample_is_as_faint_as_its_label_is_unlikely_and_plotly_redraws_none(visit):
    visitor = visit("/logistic?seed=7&noise=0.2&test=0")
    samples, rows = samples_of(visitor.scene()), visitor.trace("class1")["customdata"]
    chances = sm.Logit(samples.y, sm.add_constant(samples.X)).fit(disp=0).predict()[rows]
    fades = "[...gd.querySelectorAll('.traceclass1 .point')].map(mark => +mark.style.opacity)"
    assert visitor.plot(fades) == pytest.approx(chances.clip(0.3), abs=1 / 255)

    visitor.plot("gd.calcdata.before = true")
    visitor.page.get_by_role("slider", name="Iteration").fill("0")
    assert visitor.settle().plot(fades) == pytest.approx([0.5] * len(rows), abs=1 / 255)
    assert visitor.plot("gd.calcdata.before")


def test_the_right_samples_fade_after_the_true_line_comes_in_beneath_them(visit):
    visitor = visit("/logistic?data=moons&test=0")
    visitor.page.get_by_role("combobox", name="Data").click()
    visitor.page.get_by_role("option", name=DATA["line"], exact=True).click()
    visitor.sees("true line")
    marks = visitor.settle().plot("gd.querySelectorAll('.traceclass0 .point').length")
    assert marks == (samples_of(visitor.scene()).y == 0).sum()


def test_the_dot_follows_a_loss_curve_on_a_logarithmic_axis(visit):
    visitor = visit("/logistic?noise=0")
    chart = visitor.page.locator(".pg-chart")
    assert chart.evaluate("gd => gd.layout.yaxis.type") == "log"
    for iteration, loss in enumerate(chart.evaluate("gd => gd.data[0].y.slice(0, 4)")):
        visitor.page.get_by_role("slider", name="Iteration").fill(str(iteration))
        visitor.settle().sees_mark("now", 0, (iteration, loss), ".pg-chart")


def test_the_caption_leaves_the_view_with_its_star(visit):
    visitor = visit("/logistic?query=4.6,1")
    assert "P(b)" not in visitor.plot("gd.textContent")
    assert "P(b)" in visitor.click(1, 1).settle().plot("gd.textContent")


def test_no_noise_separates_the_classes_and_l2_cures_it(visit):
    visitor = visit("/logistic").slide("Noise", "Home")
    visitor.sees("grow without end")
    visitor.sees("P(b) > 99.9%")
    assert visitor.shape("fitted")["path"]
    visitor.press("Add L2").sees("Converged")


def test_gradient_descent_is_drawn_beside_newton(visit):
    visitor = visit("/logistic").choose("Solver", "Gradient descent").pick("Random")
    visitor.sees("iteration 100 of 100")
    names = visitor.page.locator(".pg-chart .legendtext").all_text_contents()
    assert names == ["Gradient descent", "Newton"]


def test_one_class_asks_for_another(visit):
    visitor = visit("/logistic").press("Clear")
    visitor.click(-1, 0).click(-2, 1).sees("Add a point of another class")
    visitor.press("Class b").click(1, 0).sees("(probability ")


def test_a_line_by_hand_is_redrawn_between_two_weights_with_one_hash(visit):
    assert hash(-1.0) == hash(-2.0)
    visitor = visit("/logistic?solver=hand&w0=-1")
    line = visitor.shape("fitted")["path"]
    with visitor.server.frozen():  # So that no value between them is drawn.
        for _ in range(20):
            visitor.page.get_by_role("slider", name="Intercept").first.press("ArrowLeft")
    visitor.until(lambda scene: scene.spec.w0 == -2)
    assert visitor.settle().shape("fitted")["path"] != line


def test_the_landscape_follows_the_player_without_the_server_and_a_click_sets_the_start(visit):
    visitor = visit("/logistic?tab=landscape")
    steps = fit(visitor.scene()).model.steps_
    visitor.page.wait_for_selector(".pg-chart .tracebottom .point")
    with visitor.server.frozen():
        visitor.page.get_by_role("slider", name="Iteration").fill("1")
        visitor.sees("At iteration 1 Newton")
        visitor.sees_mark("newton-now", 0, steps[1].weights[1:], ".pg-chart")
        visitor.sees_mark("bottom", 0, steps[2].weights[1:], ".pg-chart")
    visitor.settle().page.mouse.click(*visitor.pixel(1, 2, ".pg-chart"))
    visitor.until(lambda scene: scene.spec.start == "chosen")
    assert fit(visitor.scene()).model.steps_[0].weights == pytest.approx([0, 1, 2], abs=0.03)


def test_the_start_can_be_typed(visit):
    visitor = (
        visit("/logistic")
        .pick("Chosen")
        .type("Start, horizontal axis", -1.5)
        .type("Start, vertical axis", 2)
    )
    assert fit(visitor.scene()).model.steps_[0].weights.tolist() == [0, -1.5, 2]


def test_with_one_feature_the_star_moves_along_the_curve(visit):
    visitor = visit("/logistic?data=cancer&features=2").click(100, 0.2)
    scene, star = visitor.scene(), visitor.shape("query")
    chance = fit(scene).probabilities(query_of(scene)[None])[0, 1]
    assert star["xanchor"] == pytest.approx(100, abs=0.5)
    assert star["yanchor"] == pytest.approx(chance)
