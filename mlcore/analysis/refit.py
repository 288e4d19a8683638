"""The scene's model, fitted again on other rows: a fold, a bootstrap or a fresh sample."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, Fitter, fit
from mlcore.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Refit:
    """A model that has seen one class can only answer with it. It then needs no `fitted`."""

    train: Indices
    slots: Indices  # the classes that it has seen
    fitted: Fitted[Any] | None

    @classmethod
    def on(cls, scene: Scene, train: Indices, fitter: Fitter | None = None) -> Self:
        """A `fitter` must be for the rows `train`."""
        slots = np.unique(sources.samples_of(scene).y[train])
        if len(slots) == 1:
            return cls(train, slots, None)
        return cls(train, slots, fitter.of(scene) if fitter else fit(scene, train))

    def predict(self, X: Matrix) -> Indices:
        return self.fitted.predict(X) if self.fitted else np.full(len(X), self.slots[0])

    def probabilities(self, X: Matrix, classes: int) -> Matrix:
        return self.fitted.probabilities(X) if self.fitted else np.eye(classes)[self.predict(X)]
