"""A scene's model, fitted on its training rows, and asked in the user's units."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.data.samples import Samples
from mlcore.data.scaling import Scaler
from mlcore.data.seeds import Use, stream
from mlcore.errors import InputError, quoted
from mlcore.models.base import Classifier
from mlcore.models.knn import KNNClassifier
from mlcore.models.logistic import MAX_WEIGHTS, LogisticRegression
from mlcore.models.polynomial import term_count
from mlcore.scene import sources
from mlcore.scene.settings import MAX_ITERATIONS, USUAL_THRESHOLD, ModelSettings, Scene

M = TypeVar("M", bound=Classifier)


@dataclass(frozen=True, eq=False)
class Fitted(Generic[M]):
    """The model's classes are slots in `samples.classes`, and its features are `columns`."""

    samples: Samples
    train: Indices
    test: Indices
    columns: list[int]
    scaler: Scaler
    model: M

    @property
    def feature_names(self) -> list[str]:
        return [self.samples.columns[column].name for column in self.columns]

    @property
    def class_names(self) -> list[str]:
        """The names of the classes that the model has seen, in the order of its `classes_`."""
        return [self.samples.classes[slot] for slot in self.model.classes_]

    @property
    def threshold(self) -> float | None:
        """The threshold, if it acts: there are two classes, and it is not the usual one half."""
        threshold: float = vars(self.model)["threshold"]
        return threshold if len(self.model.classes_) == 2 and threshold != USUAL_THRESHOLD else None

    def inputs(self, X: Matrix) -> Matrix:
        """What the model sees of rows that have all the samples' columns."""
        return self.scaler.transform(X[:, self.columns])

    def predict(self, X: Matrix) -> Indices:
        """Each row's predicted slot."""
        return self.model.predict(self.inputs(X))

    def probabilities(self, X: Matrix) -> Matrix:
        """Each row's probability for each slot; 0 for a class with no training rows."""
        shares = np.zeros((len(X), len(self.samples.classes)))
        shares[:, self.model.classes_] = self.model.predict_proba(self.inputs(X))
        return shares


def fit_key(scene: Scene) -> tuple[object, ...]:
    """Scenes with the same key have the same fit."""
    names = (*ModelSettings.model_fields, "page", "seed", "features", "test", "split", "held")
    return (sources.samples_of(scene).digest, *(getattr(scene, name) for name in names))


def fit(scene: Scene, train: Indices | None = None) -> Fitted[Any]:
    """Fit the page's model, on the rows `train` if they are given."""
    return fit_logistic(scene, train) if scene.page == "logistic" else fit_knn(scene, train)


def fit_knn(scene: Scene, train: Indices | None = None) -> Fitted[KNNClassifier]:
    """If there are fewer than k training rows, they all vote."""
    model = KNNClassifier(scene.k, scene.p, scene.weights, scene.threshold)
    fitted = _unfitted(scene, train, sources.features_of(scene), model)
    model.set_params(k=min(scene.k, len(fitted.train)))
    model.fit(*_training_set(fitted))
    return fitted


def fit_logistic(scene: Scene, train: Indices | None = None) -> Fitted[LogisticRegression]:
    by_hand = scene.solver == "hand"
    model = LogisticRegression(
        l2=scene.l2,
        solver="newton" if by_hand else scene.solver,
        learning_rate=scene.rate,
        degree=scene.degree,
        max_iter=0 if by_hand else MAX_ITERATIONS,
    )
    fitted = _unfitted(scene, train, logistic_columns(scene), model)
    X, y = _training_set(fitted)
    slots = np.unique(y)
    if len(slots) < 2:
        raise InputError(
            f"Every training sample is of class {quoted(fitted.samples.classes[slots[0]])}. "
            "Add a point of another class, so that there is something to tell apart."
        )
    if len(slots) == 2:
        model.set_params(threshold=scene.threshold)
    model.fit(X, y, start=start_weights(scene, len(slots), X.shape[1]))
    return fitted


def logistic_columns(scene: Scene) -> list[int]:
    """The chosen features, less the first level of each text column: the intercept covers it."""
    chosen = sources.features_of(scene)
    groups = sources.level_groups(sources.samples_of(scene)).values()
    references = {group[0] for group in groups if len(group) > 1 and set(group) <= set(chosen)}
    return [column for column in chosen if column not in references]


def start_weights(scene: Scene, classes: int, features: int) -> Matrix | None:
    """Where the solver starts: None for zero. Weights set by hand are a start with no steps."""
    if scene.solver == "hand":
        if (classes, features, scene.degree) != (2, 2, 1):
            raise InputError(
                "A line can be set by hand for two classes, two features and degree 1. "
                "Choose another solver."
            )
        return np.array([scene.w0, scene.w1, scene.w2])
    if scene.start == "zero":
        return None
    terms = term_count(features, scene.degree) + 1
    if terms * (classes - 1) > MAX_WEIGHTS:  # The fit is about to refuse this.
        return None
    start = stream(scene.seed, Use.START).uniform(-1, 1, (classes - 1, terms))
    return start[0] if classes == 2 else start


def _unfitted(scene: Scene, train: Indices | None, columns: list[int], model: M) -> Fitted[M]:
    samples, held = sources.samples_of(scene), sources.held_mask(scene)
    train = np.flatnonzero(~held) if train is None else train
    if not len(train):
        left = "training samples" if len(samples) else "samples"
        raise InputError(f"There are no {left}. Add some on the plot, or in the Samples table.")
    X = samples.X[train[:, None], columns]
    scaler = Scaler.fit(X) if scene.standardise else Scaler.identity(len(columns))
    return Fitted(samples, train, np.flatnonzero(held), columns, scaler, model)


def _training_set(fitted: Fitted[Any]) -> tuple[Matrix, Indices]:
    X = fitted.samples.X[fitted.train][:, fitted.columns]  # The first copy is freed at once.
    return fitted.scaler.transform(X), fitted.samples.y[fitted.train]
