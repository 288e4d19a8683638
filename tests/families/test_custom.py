"""`mlcore.register`, and the file that calls it."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LinearRegression, SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mlcore
from mlcore import InputError
from mlcore.analysis import scoring
from mlcore.analysis.export import Export
from mlcore.analysis.grid_search import grid_search, pair_of
from mlcore.analysis.learning_curve import learning_curve
from mlcore.analysis.tuning import sweep
from mlcore.analysis.useless_features import useless_curve
from mlcore.families import custom
from mlcore.formats.links import read_url, write_link
from mlcore.scene.fitted import fit
from mlcore.workshop import verify
from tests.analysis.test_export import page_shows, printed
from tests.families.test_contract import drawn_page

pytestmark = pytest.mark.usefixtures("load")
MINE = """
import mlcore

class Mine:
    def fit(self, X, y):
        {fit}

    def predict(self, X):
        {predict}

mlcore.register("mine", "Mine", Mine)
"""


def test_the_page_fits_the_classifier_that_the_link_describes(examples):
    scene = mlcore.open_scene("/extra?data=spirals&n_estimators=7&criterion=Entropy")
    peer = ExtraTreesClassifier(7, criterion="entropy", random_state=0)
    peer.fit(scene.X_train, scene.y_train)
    assert (scene.model.predict_proba(scene.X_test) == peer.predict_proba(scene.X_test)).all()


def test_a_control_starts_at_the_models_own_value_or_else_the_first():
    mlcore.register(
        "svm", "SVM", SVC(C=10), C=[100, 0.1, 10], degree=range(5, 9), gamma=["auto", 2]
    )
    assert "&c=10&degree=5&gamma=auto&" in write_link(read_url("/svm"))
    model = fit(read_url("/svm?C=0.1&gamma=2")).estimator
    assert (model.C, model.gamma) == (0.1, 2)


@pytest.mark.parametrize("link", ["n_estimators=201", "criterion=log_loss", "max_depth=3", "k=3"])
def test_a_link_can_ask_only_for_what_is_listed(examples, link):
    with pytest.raises(InputError, match=link.partition("=")[0]):
        read_url(f"/extra?{link}")


def test_a_pipeline_and_values_of_any_type_reach_the_model_and_its_script(tmp_path):
    net = make_pipeline(StandardScaler(), MLPClassifier(solver="lbfgs", max_iter=30))
    sizes, centred = [(4,), (4, 4)], [True, False]
    mlcore.register(
        "net",
        "Net",
        net,
        mlpclassifier__hidden_layer_sizes=sizes,
        standardscaler__with_mean=centred,
    )
    scene = read_url("/net?mlpclassifier__hidden_layer_sizes=4-4&standardscaler__with_mean=false")
    with pytest.warns(match="converge"):
        scaler, model = fit(scene).estimator
        assert printed(scene, "sklearn", tmp_path) == page_shows(scene)
    assert (model.hidden_layer_sizes, scaler.with_mean) == ((4, 4), False)
    assert not hasattr(net[1], "coefs_")


def test_a_link_gives_a_number_as_it_is_shown_and_the_model_gets_it_whole():
    mlcore.register("svm", "SVM", SVC, C=np.logspace(-1, 1, 5), coef0=np.linspace(0, 1, 11))
    model = fit(read_url("/svm?c=0.316228&coef0=0.3")).estimator
    assert (model.C, model.coef0) == (np.logspace(-1, 1, 5)[1], 3 * 0.1)


def test_a_step_of_a_pipeline_can_be_swapped():
    pipeline = make_pipeline(StandardScaler(), SVC())
    mlcore.register("svm", "SVM", pipeline, standardscaler=[StandardScaler(), "passthrough"])
    assert fit(read_url("/svm?standardscaler=passthrough")).estimator[0] == "passthrough"


def test_a_slow_class_gets_a_coarser_map(load, monkeypatch):
    load(MINE.format(fit="pass", predict="return [0] * len(X)"))
    fitted = fit(read_url("/mine"))
    monkeypatch.setattr(custom, "thread_time", iter([0, 0.08]).__next__)  # 2,500 rows a second
    assert fitted.spec.map_side(fitted) == 50


def test_a_model_without_probabilities_is_never_given_any():
    mlcore.register("sgd", "SGD", SGDClassifier, loss=["hinge", "log_loss"])
    for tab in ("why", "scores", "code"):
        app, text = drawn_page(read_url(f"/sgd?threshold=0.2&tab={tab}"))
        shown = text + " ".join(each.label for each in app.slider)
        assert "probability" not in shown and "Threshold" not in shown
    assert "ROC curve" in drawn_page(read_url("/sgd?tab=scores"))[1]
    assert "probability" in drawn_page(read_url("/sgd?loss=log_loss"))[1]


def test_tune_tries_a_few_of_many_values_and_all_of_a_few():
    mlcore.register("svm", "SVM", SVC(kernel="poly"), degree=range(1, 4), max_iter=range(900, 2001))
    scene = read_url("/svm?n=30")
    assert sweep(scene, "degree").values == (1, 2, 3)
    values = sweep(scene, "max_iter").values
    assert (values[0], values[-1]) == (900, 2000) and 10 < len(values) <= 15


@pytest.mark.parametrize(
    ("fit_line", "predict_line", "message"),
    [
        ("1 / 0", "pass", "Mine.fit raised ZeroDivisionError in my_models.py, line 6: division"),
        ("pass", "X.nothing", "Mine.predict raised AttributeError in my_models.py, line 9"),
        ("pass", "raise SystemExit", "Mine.predict raised SystemExit"),
        ("pass", "pass", "Mine.predict gave “None”. It should give a list or array of numbers"),
        ("pass", "return [0]", "gave shape (1,)"),
        ("pass", "return X[:, 0]", "one of the labels in y: 0, 1"),
    ],
)
def test_a_faulty_model_shows_its_error_in_place_of_its_plot(load, fit_line, predict_line, message):
    load(MINE.format(fit=fit_line, predict=predict_line))
    text = drawn_page(read_url("/mine"))[1]
    assert message in text and "bug in the app" not in text


def test_a_model_that_overwrites_its_inputs_spoils_nothing(load):
    load(MINE.format(fit="X[:], y[:] = 0, 1", predict="X[:] = 0; return [1] * len(X)"))
    scene = mlcore.open_scene("/mine")
    assert scene.model.score(scene.X_test, scene.y_test) == np.mean(scene.y_test == "b")
    assert scene.X_train.equals(mlcore.open_scene("/knn?data=moons").X_train)


def test_the_script_of_a_learners_class_says_which_file_it_needs(examples):
    scene = read_url("/mean?p=inf")
    export = Export(scene, fit(scene), "mlcore")
    assert "NearestMean(p=np.inf)" in export.text() and "imports my_models" in export.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def (", r"my_models.py cannot be used. SyntaxError.*line 1"),
        ("\nimport no_such_thing", "ModuleNotFoundError in my_models.py, line 2"),
        ("import mlcore\nmlcore.register('knn', 'Mine', dict)", "line 2: /knn is taken"),
        ("x = 1", "my_models.py adds no model"),
    ],
)
def test_a_faulty_file_is_reported_by_name(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


class Forgetful:
    def __init__(self, k=3):
        self.neighbours = k

    fit = predict = print


@pytest.mark.parametrize(
    ("name", "model", "settings", "message"),
    [
        ("My SVM", SVC, {}, "becomes an address"),
        ("compare", SVC, {}, "is taken"),
        ("tour", SVC, {}, "is taken"),
        ("svm", StandardScaler(), {}, "has no predict"),
        ("svm", LinearRegression(), {}, "not a classifier"),
        ("svm", SVC, {"depth": [1, 2]}, "unexpected keyword argument 'depth'"),
        ("svm", SVC, {"C": 1}, "Give a range or a list"),
        ("svm", SVC, {"kernel": "rbf"}, "Give a range or a list"),
        ("svm", SVC, {"C": [1, 1.0]}, "read the same"),
        ("svm", SVC, {"seed": [1, 2]}, "uses the name seed"),
        ("svm", SVC, {"title": [1, 2]}, "uses the name title"),
        ("svm", Forgetful(7), {}, "Give the class itself"),
    ],
)
def test_a_wrong_call_names_its_cause(name, model, settings, message):
    with pytest.raises(InputError, match=message):
        mlcore.register(name, "Title", model, **settings)


def test_an_exercise_can_be_about_a_registered_model(examples, tmp_path):
    (tmp_path / "more-trees.toml").write_text("""
        title = "More trees"
        track = "Forests"
        start = "/extra?n_estimators=1"
        controls = ["n_estimators"]
        prompt = "One tree gets {test_accuracy}. Add some."
        lesson = "Trees vote."
        goals = [{ need = "n_estimators >= 9", otherwise = "More." }]
        solution = { text = "Nine.", set = { n_estimators = 9 } }
    """)
    assert verify.main(tmp_path) == 0


def test_an_own_class_on_scikit_learns_base_needs_no_classes_attribute(load, tmp_path):
    text = MINE.format(fit="pass", predict="return (X[:, 1] < 0).astype(int).tolist()")
    text += "Mine.decision_function = lambda self, X: -X[:, 1]"
    load("from sklearn.base import BaseEstimator" + text.replace("Mine:", "Mine(BaseEstimator):"))
    scene = read_url("/mine")
    assert printed(scene, scene.spec.flavours[0], tmp_path) == page_shows(scene)


def test_a_registered_model_has_a_heat_map_and_curves():
    mlcore.register("mine", "Mine", SVC, C=[0.1, 1, 10], gamma=["auto", 2])
    scene = read_url("/mine?data=moons&n=60&c=1&gamma=2")
    validated = scoring.fold_accuracies(scene).mean()
    grid = grid_search(scene, pair_of(scene))
    assert grid.validated.shape == (3, 2)
    assert grid.validated[grid.cell_of(scene)] == pytest.approx(validated)
    assert useless_curve(scene, counts=[0, 5]).validated[0] == pytest.approx(validated)
    assert learning_curve(scene, sizes=[10, 500]).fresh.accuracy[-1] > 0.9
