from playwright.sync_api import expect

from mlcore.data.bundled import LECTURE_TEST_ROWS


def test_the_lecture_reaches_42_of_45_and_opens_in_the_playground(visit):
    learner = visit("/iris")
    learner.sees("Keep 105 flowers to learn from, and hide 45")
    for headline in (
        "on one scale",
        "each of the 105",
        "keep the nearest 3",
        "(2 of 3 neighbours)",
    ):
        learner.press("Next").sees(headline)
    learner.press("Next").sees("Accuracy with k = 3: 42/45 = 0.9333")
    learner.slide("Neighbours, k", "Home").sees("Accuracy with k = 1: 42/45 = 0.9333")
    learner.page.get_by_text("Standardise", exact=True).click()
    learner.sees("Accuracy with k = 1: 44/45 = 0.9778")

    learner.settle().press("Open in the playground").sees("Why this answer")
    scene = learner.scene()
    assert (scene.page, scene.spec.k, scene.spec.standardise) == ("knn", 1, False)
    assert scene.held == LECTURE_TEST_ROWS


def test_flowers_are_chosen_on_the_plot_and_the_step_survives_a_reload(visit):
    learner = visit("/iris?step=nonsense")
    learner.pick("5 Vote").sees("the model is right")
    learner.press("Next mistake").sees("Row 133 is really")
    learner.sees("the model is wrong")
    learner.click(5.7, 1.3).sees("Row 134 is really")
    assert learner.settle().shape("query")["xanchor"] == 5.6

    learner.press("Next").page.reload()
    learner.sees("Accuracy with k = 3")
    learner.settle().page.go_back()
    learner.sees("Each neighbour votes")


def test_k_and_the_flower_survive_a_reload(visit):
    learner = visit("/iris?step=vote").slide("Neighbours, k", "Home").press("Next mistake")
    before = learner.page.locator(".st-key-iris").inner_text()
    expect(learner.reload().page.locator(".st-key-iris")).to_have_text(before, use_inner_text=True)
