"""The settings of a Gaussian classifier."""

from typing import Annotated, Any, cast

import numpy as np

from mlcore import words
from mlcore.arrays import Indices, Vector
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import Tuning, choice, number
from mlcore.scene.spec import ModelSpec

METHODS = {"nb": "Naive Bayes", "lda": "LDA", "qda": "QDA"}
_METHOD = choice(
    "Method",
    METHODS,
    "Each fits a bell curve (a Gaussian) to every class. Naive Bayes assumes that the features "
    "are independent within a class, so its ellipses cannot tilt. Linear discriminant analysis "
    "(LDA) gives all classes one shape, so its boundaries are straight. Quadratic discriminant "
    "analysis (QDA) lets each class have its own.",
    buttons=True,
    tuning=Tuning(tuple(METHODS), "QDA is the most flexible", ("lda", "nb", "qda").index),
)
_PRIORS = choice(
    "Priors",
    {"data": "From data", "equal": "Equal", "hand": "By hand"},
    "How likely each class is before looking at the features. From data, it is the class's share "
    "of the training samples.",
    buttons=True,
)
_PRIOR = number(
    "Prior of the second class",
    0.01,
    0.99,
    "Raise it, and that class's region grows. The other classes share the rest, in proportion to "
    "their training samples.",
    step=0.01,
    hideable=False,
)


class GaussianSettings(ModelSpec):
    method: Annotated[str, _METHOD] = "lda"
    priors: Annotated[str, _PRIORS] = "data"
    prior: Annotated[float, _PRIOR] = 0.5

    def own_in_use(self) -> list[str]:
        return ["method", "priors", "prior"] if self.priors == "hand" else ["method", "priors"]

    def summary(self) -> list[str]:
        priors = {"equal": ["equal priors"], "hand": [f"prior {words.percent(self.prior)}"]}
        return [METHODS[self.method], *priors.get(self.priors, [])]

    def priors_for(self, y: Indices) -> Vector:
        """The prior of each class that these training rows have."""
        counts = np.unique(y, return_counts=True)[1]
        if self.priors == "equal":
            return np.full(len(counts), 1 / len(counts))
        if self.priors == "data":
            return counts / len(y)
        priors = counts * (1 - self.prior) / (len(y) - counts[1])
        priors[1] = self.prior
        return np.asarray(priors)


def settings_of(fitted: Fitted[Any]) -> GaussianSettings:
    return cast(GaussianSettings, fitted.spec)
