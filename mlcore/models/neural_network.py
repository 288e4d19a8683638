"""The neural network as a model: its settings, its checks and its predictions.

The algorithm is in `net.py`.
"""

from copy import copy, deepcopy
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from mlcore import progress
from mlcore.arrays import Indices, Matrix
from mlcore.errors import InputError
from mlcore.models import net
from mlcore.models.base import Classifier
from mlcore.models.batches import batches
from mlcore.models.fast import net_maps
from mlcore.models.inputs import Rules, check_settings, training_set
from mlcore.models.pixel_grid import Integers, PixelGrid

RULES: Rules = {
    "layers": (Integral, lambda n: 0 <= n <= 20, "Make it a whole number from 0 to 20."),
    "units": (Integral, lambda n: 1 <= n <= 1000, "Make it a whole number from 1 to 1,000."),
    "activation": (
        str,
        lambda name: name in net.ACTIVATIONS,
        "Make it “tanh”, “relu” or “sigmoid”.",
    ),
    "learning_rate": (Real, lambda r: 0 < r <= 1000, "Make it a number above 0, up to 1,000."),
    "l2": (Real, lambda l2: 0 <= l2 <= 1000, "Make it a number from 0 to 1,000."),
    "epochs": (Integral, lambda n: 0 <= n <= 1e9, "Make it a whole number from 0 to 1e9."),
    "threshold": (Real, lambda p: 0 <= p <= 1, "Make it a probability from 0 to 1."),
    "random_state": (
        object,
        lambda s: isinstance(s, RandomState) or (isinstance(s, Integral) and 0 <= int(s) < 2**32),
        "Make it a whole number from 0 to 2³² − 1, or a numpy RandomState.",
    ),
}
TOO_LARGE = "These values are so large that the network's sums overflow. Standardise the features."

Checkpoints = dict[int, net.State | None]  # by epoch; None until training has reached it


class NeuralNetwork(Classifier):
    """A fully connected network with `layers` hidden layers of `units` units each.

    `weights_` has (W, b) for each layer, the output layer last. A row of W belongs to one unit.
    """

    def __init__(
        self,
        layers: int = 2,
        units: int = 8,
        activation: str = "tanh",
        learning_rate: float = 0.03,
        l2: float = 0.0003,
        epochs: int = 300,
        threshold: float = 0.5,
        random_state: int | RandomState = 0,
    ) -> None:
        self.layers = layers
        self.units = units
        self.activation = activation
        self.learning_rate = learning_rate
        self.l2 = l2
        self.epochs = epochs
        self.threshold = threshold
        self.random_state = random_state

    @np.errstate(all="ignore")  # Overflow is looked for at the end.
    def fit(self, X: Any, y: Any, checkpoints: Checkpoints | None = None) -> Self:
        """Learn the weights. A failed fit changes nothing in the model.

        The states at the epochs named in `checkpoints` are kept there. Given them again, with the
        same samples and only `epochs` changed, training goes on from the latest that it can use.
        """
        check_settings(vars(self), RULES)
        samples, classes, codes = training_set(X, y)
        if len(classes) < 2:
            raise InputError("All the samples are of one class. Add a sample of another class.")
        sizes = [samples.shape[1], *[int(self.units)] * int(self.layers), len(classes)]
        # Libraries' scalers differ in the last digit, and training can magnify that. So round.
        x, t = np.ascontiguousarray(samples.T.round(7)), one_hot(codes, len(classes))
        activation = net.ACTIVATIONS[self.activation]
        kept = {} if checkpoints is None else checkpoints
        state = self._start(sizes, kept)
        while state.epoch < self.epochs:
            progress.report(state.epoch / self.epochs)
            gradients = net.backward(net.unflattened(state.theta, sizes), activation, x, t, self.l2)
            state = net.adam_step(state, net.flattened(gradients), self.learning_rate)
            if state.epoch in kept:
                kept[state.epoch] = state
        if not np.isfinite(state.v).all():
            raise InputError(TOO_LARGE)

        self.classes_, self.sizes_, self.activation_ = classes, sizes, self.activation
        self.n_features_in_, self._columns = sizes[0], list(getattr(X, "columns", []))
        self.weights_ = net.unflattened(state.theta, sizes)
        self.n_iter_, self.checkpoints_ = state.epoch, kept
        return self

    def _start(self, sizes: list[int], kept: Checkpoints) -> net.State:
        if usable := [state for state in kept.values() if state and state.epoch <= self.epochs]:
            return max(usable, key=lambda state: state.epoch)
        seed = self.random_state
        random = deepcopy(seed) if isinstance(seed, RandomState) else RandomState(seed)
        theta = net.flattened(net.random_layers(sizes, random))
        state = net.State(0, theta, np.zeros_like(theta), np.zeros_like(theta))
        if 0 in kept:
            kept[0] = state
        return state

    def at_epoch(self, epoch: int) -> Self:
        """The model as it was at one of its checkpoints."""
        self._check_fitted()
        if epoch == self.n_iter_:
            return self
        if (state := self.checkpoints_.get(epoch)) is None:
            raise InputError(f"Epoch {epoch} was not kept. Name it in the checkpoints of the fit.")
        earlier = copy(self)
        earlier.weights_ = net.unflattened(state.theta, self.sizes_)
        earlier.epochs = earlier.n_iter_ = epoch
        return earlier

    @np.errstate(all="ignore")
    def activations(self, X: Any) -> list[Matrix]:
        """[row, unit] for the inputs, each hidden layer, and the classes' scores."""
        x = self._queries(X).T
        values = net.forward(self.weights_, net.ACTIVATIONS[self.activation_], x)
        if not np.isfinite(np.ptp(values[-1], axis=0)).all():
            raise InputError(TOO_LARGE)
        return [layer.T for layer in values]

    def class_scores(self, X: Any) -> Matrix:
        """[row, class] scores, before softmax."""
        rows = self._queries(X)
        runs = batches(len(rows), max(self.sizes_))
        return np.concatenate([self.activations(rows[run])[-1] for run in progress.tracked(runs)])

    def predict_proba(self, X: Any) -> Matrix:
        return net.softmax(self.class_scores(X).T).T

    def predict_index(self, X: Any) -> Indices:
        return self.chosen(self.class_scores(X))

    def chosen(self, scores: Matrix) -> Indices:
        """The likeliest class. Of two, the second where its probability is above `threshold`."""
        if len(self.classes_) > 2:
            return np.asarray(scores.argmax(axis=1))
        check_settings({"threshold": self.threshold}, RULES)
        return np.asarray(net.softmax(scores.T)[1] > self.threshold, dtype=np.intp)

    def predict_grid(self, grid: PixelGrid) -> Integers | None:
        check_settings({"threshold": self.threshold}, RULES)
        return net_maps.classes_on(self.weights_, self.activation_, self.threshold, grid)


def one_hot(codes: Indices, classes: int) -> Matrix:
    """A column for each sample, with 1 in the row of its class."""
    return np.asarray(np.arange(classes)[:, None] == codes, dtype=np.float64)
