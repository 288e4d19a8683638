"""axe-core, and the search for clipped text, in the tabs and dialogs. See also test_screens.py."""

import pytest

from tests.browser.driver import LAPTOP, PHONE
from tests.browser.rooms import bring, join, open_room
from tests.browser.screens import clipped, inaccessible
from tests.scene.tables import passengers
from tests.workshop.built_in import title

TOURS = {
    "/knn?data=moons&k=4": ["Scores", "Folds", "Resample", "Reliability", "Predict", "Code"],
    "/knn?data=moons&n=50&truth=1&tab=tune": ["Two settings", "More samples", "Useless features"],
    "/logistic?noise=0": ["Step", "Landscape", "Why this answer", "Weights", "Tune"],
    "/iris?step=accuracy": [],
    "/facilitator?class=sample": ["Predictions", "Marks"],
}


def serious_violations(visitor):
    visitor.page.wait_for_selector(".pg:visible")
    found = clipped(visitor.settle()) + inaccessible(visitor)
    return [(visitor.page.url[:80], fault) for fault in found]


@pytest.mark.parametrize(
    ("scheme", "viewport"), [("light", LAPTOP), ("dark", PHONE)], ids=["light", "dark"]
)
def test_no_serious_violation_and_nothing_clipped(visit, scheme, viewport):
    visitor, violations = visit("/", color_scheme=scheme, viewport=viewport), []
    for path, tabs in TOURS.items():
        violations += serious_violations(visitor.open(path))
        for tab in tabs:
            violations += serious_violations(visitor.tab(tab))
    violations += serious_violations(visitor.open("/knn").press("Share"))
    assert violations == []


def test_a_rooms_screens_have_no_serious_violation(visit):
    host, learner = visit("/", color_scheme="dark"), visit("/", viewport=PHONE)
    code = open_room(host)
    violations = serious_violations(host)
    violations += serious_violations(learner.open(f"/workshop?room={code}"))
    violations += serious_violations(join(learner, code, "Aiko"))
    violations += serious_violations(bring(host, title("flip")).tab("Projector"))
    violations += serious_violations(learner.press("Class a wins"))
    assert violations + serious_violations(host.tab("Settings")) == []


def test_a_tables_screens_have_no_serious_violation(visit, tmp_path):
    passengers(90).to_csv(tmp_path / "voyage.csv", index=False)
    visitor = visit("/logistic", color_scheme="dark", viewport=PHONE).press("Upload")
    visitor.page.locator("input[type=file]").set_input_files(tmp_path / "voyage.csv")
    visitor.sees("Choose another")
    violations = serious_violations(visitor)
    violations += serious_violations(visitor.press("Use this table").type("Find a row", "mx 04"))
    for question in ("Which features?", "Confident mistakes"):
        violations += serious_violations(visitor.pick(question))
    violations += serious_violations(visitor.tab("Weights"))
    visitor.open("/compare?n=40").page.get_by_role("button", name="Rank all models").click()
    visitor.page.locator(".st-key-ranked .rank").first.wait_for()
    visitor.press("Stop").sees("Close")
    assert violations + serious_violations(visitor) == []


@pytest.mark.parametrize(
    "path", ["/knn", "/logistic", "/knn?data=wine", "/logistic?data=blobs&solver=gradient", "/net"]
)
def test_plot_and_controls_fit_a_projector(visit, path):
    page = visit(path).page
    for part in (".st-key-plot", ".st-key-controls"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"], part
