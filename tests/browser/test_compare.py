import pytest
from playwright.sync_api import expect

from mlcore.families.knn import NearestNeighbours
from tests.browser.driver import LAPTOP, PHONE


def test_models_are_added_changed_and_removed_and_zoom_together(visit):
    visitor = visit("/compare")
    plots = visitor.page.locator(".pg-canvas")
    expect(plots).to_have_count(4)
    visitor.press("Add a model").choose("Model", "Nearest neighbours").type("Type k", 7)
    visitor.sees("Model 4: kNN, k = 7")
    box = visitor.page.locator(".st-key-comparison").bounding_box()
    assert box["y"] + box["height"] <= 768

    visitor.click(1, -1).page.mouse.wheel(0, -100)
    scene = visitor.scene()
    for index in range(5):
        assert visitor.plot("gd.layout.xaxis.range", index) == list(scene.view[:2])
        assert visitor.shape("query", index)["xanchor"] == scene.query[0]

    visitor.page.get_by_label("Samples on which the models disagree").locator(
        "tbody tr"
    ).first.click()
    visitor.page.wait_for_function(
        "[...document.querySelectorAll('.figure')].every(gd => gd.data.at(-1).uid === 'picked')"
    )
    visitor.pick("1").press("Remove")
    assert [(model.name, model.k) for model in visitor.scene().models[::2]] == [
        ("knn", 15),
        ("knn", 7),
    ]
    assert visitor.press("Undo").scene().models[0] == NearestNeighbours(k=1)

    visitor.pick("3").page.get_by_role("combobox", name="Solver").click()
    expect(visitor.page.get_by_role("option")).to_have_text(
        ["Safeguarded Newton", "Plain Newton", "Gradient descent"]
    )


def test_a_model_that_cannot_be_fitted_leaves_the_others_their_scores(visit):
    visitor = visit("/compare?data=cancer&models=knn:k:1,logistic:degree:6,knn:k:9")
    cards = visitor.page.locator(".st-key-models > *")
    expect(cards.nth(1).get_by_role("alert")).to_contain_text("egree")
    expect(cards.get_by_role("alert")).to_have_count(1)
    visitor.sees("In cross-validation")
    visitor.sees("of the 171 test samples")
    visitor.choose("Data", "Your drawing").sees("There are no samples yet")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_clicking_remove_twice_removes_one_model_and_nothing_else(visit, viewport):
    link = "/compare?models=knn:k:1,knn:k:2,knn:k:3,knn:k:4"
    visitor = visit(link, viewport=viewport)
    page, before = visitor.page, visitor.scene()
    for answered in (False, True):  # The second click comes before the server's answer, or after.
        remove = visitor.pick("2").page.get_by_role("button", name="Remove", exact=True)
        remove.scroll_into_view_if_needed()
        box = remove.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.click(*spot)
        if answered:
            page.wait_for_selector(".st-key-removed")
        page.mouse.click(*spot)
        visitor.sees("Removed: kNN, k = 2.")
        assert visitor.scene() == before.but(
            models=[NearestNeighbours(k=1), NearestNeighbours(k=3), NearestNeighbours(k=4)]
        )
        assert visitor.press("Undo").scene() == before


def test_the_compare_button_brings_the_model_and_names_one_that_made_room(visit):
    visitor = visit("/knn?data=moons&k=7&threshold=0.3").press("Compare")
    visitor.sees("Model 4: kNN, k = 7, threshold 0.3")
    visitor.sees("vote share is above 30%")
    visitor.go("Logistic regression").sees("(probability ")
    visitor.slide("Degree", "ArrowRight").press("Compare").sees("yours replaced “kNN, k = 1”")
    models = visitor.scene().models
    assert [model.degree for model in models if model.name == "logistic"] == [1, 2]
    assert models[-1].degree == 2


def test_a_double_click_adds_one_model_though_the_first_half_was_answered(visit):
    visitor = visit("/compare?models=knn:k:1,knn:k:2").press("Add a model")
    visitor.page.get_by_role("button", name="Add a model").hover()
    visitor.page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)
    assert len(visitor.settle().pick("Data").scene().models) == 3
    assert len(visitor.press("Add a model").scene().models) == 4


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_models_column_of_disputes_is_in_view(visit, viewport):
    link = "/compare?data=cancer&models=knn:k:1,knn:k:15,knn:k:99,logistic"
    table = visit(link, viewport=viewport).page.get_by_role(
        "region", name="Samples on which the models disagree"
    )
    expect(table.locator("th")).to_have_text(
        ["row", "actual", "Model 1", "Model 2", "Model 3", "Model 4"]
    )
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")
    for row in table.locator("tbody tr").all():
        assert len(set(row.locator("td").all_text_contents()[2:])) == 2
