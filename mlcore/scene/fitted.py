"""A scene's model, fitted on its training rows, and asked in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Matrix
from mlcore.data.encoding import Encoding
from mlcore.data.samples import Samples
from mlcore.data.scaling import Scaler
from mlcore.errors import InputError, quoted
from mlcore.memo import Memo
from mlcore.models.any_classifier import AnyClassifier
from mlcore.models.base import Classifier
from mlcore.models.batches import batches
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.scene import Scene
from mlcore.scene.spec import USUAL_THRESHOLD, ModelSpec

M = TypeVar("M", bound=Classifier | AnyClassifier)
BATCH = 2**19  # values


@dataclass(frozen=True, eq=False)
class Fitted(Generic[M]):
    """The model's classes are slots in `samples.classes`, and it sees `encoding.inputs`."""

    spec: ModelSpec
    samples: Samples
    train: Indices
    test: Indices
    encoding: Encoding
    scaler: Scaler
    model: M
    memo: Memo = field(default_factory=Memo)  # For what is computed from this fit.

    @property
    def columns(self) -> list[int]:
        """The samples' column behind each of the model's inputs. A category is behind several."""
        return self.encoding.columns

    @property
    def estimator(self) -> Any:
        """The model itself, without any adapter."""
        return self.model.estimator if isinstance(self.model, AnyClassifier) else self.model

    @property
    def slots(self) -> Indices:
        """The classes that the model has seen."""
        return self.model.classes_

    @property
    def class_names(self) -> list[str]:
        return [self.samples.classes[slot] for slot in self.slots]

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.encoding.inputs]

    @property
    def takes_threshold(self) -> bool:
        return len(self.slots) == 2 and self.spec.gives_shares

    @property
    def threshold(self) -> float | None:
        """The threshold, if it acts and is not the usual one half."""
        threshold = self.spec.threshold
        return threshold if threshold != USUAL_THRESHOLD and self.takes_threshold else None

    def inputs(self, X: Matrix) -> Matrix:
        """What the model sees of rows that have all the samples' columns."""
        encoded = self.encoding.transform(X)
        return self.scaler.transform(encoded, out=encoded) if self.spec.standardise else encoded

    def predict(self, X: Matrix) -> Indices:
        """Each row's predicted slot."""
        return self.in_batches(self.model.predict, X)

    def probabilities(self, X: Matrix) -> Matrix:
        """Each row's share for each slot; 0 for a class with no training rows."""
        shares = np.zeros((len(X), len(self.samples.classes)))
        shares[:, self.slots] = self.in_batches(self.model.predict_proba, X)
        return shares

    def in_batches(self, ask: Callable[[Matrix], NDArray[Any]], X: Matrix) -> NDArray[Any]:
        """Ask the model about these rows. Encoded all at once, they could take much memory."""
        runs = batches(len(X), len(self.columns), BATCH)
        return np.concatenate(in_turn(lambda run: ask(self.inputs(X[run])), runs))


def fit_key(scene: Scene) -> tuple[object, ...]:
    """Scenes with the same key have the same fit."""
    return sources.samples_of(scene).digest, scene.models, scene.seed, sources.split_key(scene)


def input_count(scene: Scene) -> int:
    """How many numbers the scene's model is given for each row."""
    return len(_encoding(scene, sources.training_rows(scene)).inputs)


def _encoding(scene: Scene, train: Indices) -> Encoding:
    samples, chosen = sources.samples_of(scene), sources.features_of(scene)
    return Encoding(samples, train, chosen, scene.spec.drops_first_level)


def fit(scene: Scene, train: Indices | None = None, earlier: Any = None) -> Fitted[Any]:
    """Fit the scene's model, on the rows `train` if they are given. `Fitter` gives `earlier`."""
    samples = sources.samples_of(scene)
    train = sources.training_rows(scene) if train is None else train
    if not len(train):
        if sources.dropped_mask(scene).any():
            raise InputError(
                "Every training row has a missing value. Fill in the missing values, or use "
                "fewer features."
            )
        left = "training samples" if len(samples) else "samples"
        raise InputError(f"There are no {left}. Add some on the plot, or in the Samples table.")
    train = sources.in_training_order(scene, train)
    spec, y = scene.spec.for_rows(len(train)), samples.y[train]
    if spec.needs_two_classes and y.min() == y.max():
        raise InputError(
            f"Every training sample is of class {quoted(samples.classes[y[0]])}. Add a point of "
            "another class, because this model needs two classes."
        )
    encoding = _encoding(scene, train)
    X = encoding.transform(samples.X.take(train, axis=0))
    scaler = Scaler.fit(X) if spec.standardise else Scaler.identity(X.shape[1])
    if spec.standardise:
        X = scaler.transform(X, out=X)
    if earlier is None:
        model = spec.fit(X, y, scene.seed)
    else:
        model = spec.resumed(earlier, X, y, scene.seed)
    return Fitted(spec, samples, train, sources.held_rows(scene), encoding, scaler, model)


class Fitter:
    """Keeps the last fit. For more or fewer trees, rounds or epochs, it goes on from that one."""

    def __init__(self, train: Indices | None = None) -> None:
        self._train = train
        self._last = Memo()
        self._resumable: tuple[object, Any] = None, None  # a training's key, and its model

    def of(self, scene: Scene) -> Fitted[Any]:
        return self._last("fit", fit_key(scene), lambda: self._resumed(scene))

    def fit(self, scene: Scene, earlier: Any) -> Fitted[Any]:
        return fit(scene, self._train, earlier)

    def _resumed(self, scene: Scene) -> Fitted[Any]:
        key = training_key(scene)
        if self._resumable[0] != key:
            self._resumable = None, None
        fitted = self.fit(scene, self._resumable[1])
        if scene.spec.length_setting:
            self._resumable = key, fitted.model
        return fitted


def training_key(scene: Scene) -> tuple[object, ...]:
    """Scenes with the same key have the same training, though one may stop sooner."""
    if not (length := scene.spec.length_setting):
        return fit_key(scene)
    usual = type(scene.spec).model_fields[length].default
    return fit_key(scene.but(**{length: usual}, threshold=USUAL_THRESHOLD))
