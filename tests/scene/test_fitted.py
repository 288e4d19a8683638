import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore.families.logistic import boundary, step_tab
from mlcore.formats.links import read_url
from mlcore.scene.fitted import fit


@pytest.mark.parametrize(
    ("link", "oracle"),
    [
        ("/knn?data=cancer&k=5&p=2&features=0,3,9", KNeighborsClassifier(5)),
        ("/logistic?data=wine&l2=0.1", LogisticRegression(C=1 / (125 * 0.1), tol=1e-12)),
    ],
)
def test_scene_equals_a_pipeline_that_sees_training_rows_only(link, oracle):
    fitted = fit(read_url(link))
    X, y = fitted.samples.X[:, fitted.columns], fitted.samples.y
    pipeline = make_pipeline(StandardScaler(), oracle).fit(X[fitted.train], y[fitted.train])
    ours = fitted.probabilities(fitted.samples.X[fitted.test])
    assert ours == pytest.approx(pipeline.predict_proba(X[fitted.test]), abs=1e-6)


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_threshold_moves_the_predictions(page):
    fitted = fit(read_url(f"/{page}?data=moons&noise=0.4&k=10&threshold=0.2"))
    shares = fitted.probabilities(fitted.samples.X)[:, 1]
    assert np.array_equal(fitted.predict(fitted.samples.X), shares > 0.2 + 1e-12)
    assert ((shares > 0.2) & (shares < 0.5)).any()


def test_a_threshold_leaves_the_fitted_line_at_one_half_and_moves_the_boundary():
    fitted = fit(read_url("/logistic?standardise=1&threshold=0.8"))
    a, b, c = boundary.fitted_line(fitted, fitted.model.steps_[-1])
    assert fitted.probabilities(np.array([[2, -(2 * a + c) / b]]))[0, 1] == pytest.approx(0.5)
    y = (boundary.cut(fitted) - 2 * a - c) / b
    assert fitted.probabilities(np.array([[2, y]]))[0, 1] == pytest.approx(0.8)


def test_angle_counts_the_sides():
    assert boundary.angle_between((1, 0, 5), (2, 2, 0)) == pytest.approx(45)
    assert boundary.angle_between((1, 0, 0), (-1, 0, 0)) == pytest.approx(180)


def test_shown_update_is_the_textbook_formula():
    fitted = fit(read_url("/logistic?start=random"))
    step = fitted.model.steps_[1]
    design = np.column_stack([np.ones(140), fitted.samples.X[fitted.train]])
    z = expit(design @ step.weights)
    gradient = design.T @ (z - fitted.samples.y[fitted.train])
    hessian = design.T @ np.diag(z * (1 - z)) @ design
    ours = fitted.model.derivatives(step.weights)
    assert ours[0] == pytest.approx(gradient) and ours[1] == pytest.approx(hessian)
    direction = step_tab.direction(step, fitted.model.steps_[2])
    assert direction == pytest.approx(np.linalg.solve(hessian, gradient))


def test_overshooting_is_not_blamed_on_separation():
    model = fit(read_url("/logistic?solver=plain&start=random&data=moons&degree=3")).model
    assert model.steps_[-1].loss > model.steps_[0].loss and "overshoot" in model.reason_
