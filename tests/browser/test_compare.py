from playwright.sync_api import expect

from mlcore.scene.settings import Model


def test_models_are_added_changed_and_removed_and_zoom_together(visit):
    visitor = visit("/compare")
    plots = visitor.page.locator(".pg-canvas")
    expect(plots).to_have_count(4)
    visitor.press("Add a model").choose("Model", "Nearest neighbours").type("Type k", 7)
    visitor.sees("D: kNN, k = 7")
    box = visitor.page.locator(".st-key-standings").bounding_box()
    assert box["y"] + box["height"] <= 768

    visitor.click(1, -1).page.mouse.wheel(0, -100)
    scene = visitor.scene()
    for index in range(5):
        assert visitor.plot("gd.layout.xaxis.range", index) == list(scene.view[:2])
        assert visitor.shape("query", index)["xanchor"] == scene.query[0]

    visitor.page.get_by_label("Disputed samples").locator("tbody tr").first.click()
    visitor.page.wait_for_function(
        "[...document.querySelectorAll('.figure')].every(gd => gd.data.at(-1).uid === 'picked')"
    )
    visitor.pick("A").press("Remove")
    assert [(model.kind, model.k) for model in visitor.scene().models][::2] == [
        ("knn", 15),
        ("knn", 7),
    ]
    assert visitor.press("Undo").scene().models[0] == Model(k=1)

    visitor.pick("C").page.get_by_role("combobox", name="Solver").click()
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
