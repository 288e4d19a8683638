"""The lines of an exported script that fit a scene's model and ask it, in either library."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent
from typing import Any, Literal

import numpy as np

from mlcore.analysis import scoring
from mlcore.analysis.code_notes import has_ties
from mlcore.analysis.code_ties import neighbours_class
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, start_weights
from mlcore.scene.settings import Scene

Library = Literal["mlcore", "sklearn"]
WIDTH = 96

_IMPORTS = {  # A line is imported if the fit has these words.
    "mlcore.": "import mlcore",
    " Scaler.": "from mlcore.data.scaling import Scaler",
    "cdist(": "from scipy.spatial.distance import cdist",
    "KNeighborsClassifier(": "from sklearn.neighbors import KNeighborsClassifier",
    " LogisticRegression(": "from sklearn.linear_model import LogisticRegression",
    "make_pipeline(": "from sklearn.pipeline import make_pipeline",
    "PolynomialFeatures(": "from sklearn.preprocessing import PolynomialFeatures",
    "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
}


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """Items between brackets: on one line if they fit, and otherwise as many a line as do."""
    if len(line := f"{opening}{', '.join(items)}{closing}") <= WIDTH:
        return line
    lines = [opening]
    for item in items:
        if len(lines) == 1 or len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([*lines, closing])


@dataclass(frozen=True, eq=False)
class ModelCode:
    """The script calls its fitted model `model`, and its scaler, if it has one, `scale`."""

    scene: Scene
    fitted: Fitted[Any]
    library: Library

    @cached_property
    def _trained_on(self) -> list[Any]:
        """The classes of the rows of each fit that the script makes, the main one first."""
        fitted = self.fitted
        folds = [] if len(fitted.test) or len(fitted.train) < 2 else scoring.folds_of(self.scene)
        return [fitted.samples.y[rows] for rows in (fitted.train, *(train for train, _ in folds))]

    @cached_property
    def _settles_ties(self) -> bool:
        """Does the script need a kNN class of its own?"""
        theirs = self.library == "sklearn" and self.scene.page != "logistic"
        return theirs and has_ties(self.scene, self.fitted)

    @property
    def class_counts(self) -> list[int]:
        """How many classes each fit sees."""
        return [len(np.unique(y)) for y in self._trained_on]

    @property
    def fitted_names(self) -> str:
        return "model, scale" if self.scene.standardise else "model"

    def imports(self) -> list[str]:
        body = self.fit_function()
        return [line for words, line in _IMPORTS.items() if words in body]

    def seen(self, rows: str) -> str:
        """Rows as the model must be given them."""
        return f"scale({rows})" if self.scene.standardise else rows

    def predict(self, rows: str) -> str:
        if self.fitted.threshold is None:
            return f"model.predict({self.seen(rows)})"
        return f"predict(model, {self.seen(rows)})"

    def strength(self, rows: str) -> str:
        """What the curves rank the rows by."""
        if self.scene.page == "logistic":
            return f"model.decision_function({self.seen(rows)})"
        shares = f"model.predict_proba({self.seen(rows)})[:, 1]"
        return f"{shares}.round(12)" if self.scene.weights == "distance" else shares

    def fit_function(self) -> str:
        """`fit(rows)`, with any class that it needs, and `predict(model, X)` for a threshold."""
        lines = ['"""Learn from these rows alone."""']
        if self.scene.standardise:
            scaler = "Scaler" if self.library == "mlcore" else "StandardScaler()"
            lines.append(f"scale = {scaler}.fit(X[rows]).transform")
        if self.scene.page != "logistic":
            lines += self._knn()
        else:
            lines += self._our_logistic() if self.library == "mlcore" else self._their_logistic()
        lines.append(f"return {self.fitted_names}")
        code = "def fit(rows):\n" + indent("\n".join(lines), "    ")
        if self._settles_ties:
            code = f"{neighbours_class(self.scene.weights)}\n\n\n{code}"
        if self.fitted.threshold:
            exact = "" if self.scene.page == "logistic" else ".round(12)"
            code += (
                "\n\n\ndef predict(model, X):\n"
                '    """The second class, where its share is above the threshold."""\n'
                f"    above = model.predict_proba(X)[:, 1]{exact} > {self.scene.threshold!r}\n"
                "    return model.classes_[above.astype(int)]"
            )
        return code

    def _fit_call(self, more: str = "") -> str:
        return f"model.fit({self.seen('X[rows]')}, y[rows]{more})"

    def _knn(self) -> list[str]:
        scene, k = self.scene, str(self.fitted.model.k)
        if self.fitted.model.k > min(map(len, self._trained_on)):
            k = f"min({k}, rows.sum())"
        p = "np.inf" if scene.p == math.inf else repr(scene.p).removesuffix(".0")
        settings = f'{k}, p={p}, weights="{scene.weights}"'
        if self.library == "mlcore":
            return [f"model = mlcore.KNNClassifier(k={settings})", self._fit_call()]
        if self._settles_ties:
            return [f"model = NearestNeighbours(k={k}, p={p})", self._fit_call()]
        if scene.p == 2 and not scene.standardise:  # Its other way loses digits far from 0.
            settings += ', algorithm="kd_tree"'
        return [f"model = KNeighborsClassifier(n_neighbors={settings})", self._fit_call()]

    def _our_logistic(self) -> list[str]:
        scene, classes = self.scene, self.class_counts
        settings = f"l2={scene.l2!r}, degree={scene.degree}"
        if scene.solver == "hand":
            settings = "max_iter=0"
        elif scene.solver != "newton":
            settings += f', solver="{scene.solver}"'
            settings += f", learning_rate={scene.rate!r}" * (scene.solver == "gradient")
        lines = [f"model = mlcore.LogisticRegression({settings})"]
        start = start_weights(scene, classes[0], len(self.fitted.columns))
        if start is None:
            return [*lines, self._fit_call()]
        why = "Set by hand, so the solver takes no step" if scene.solver == "hand" else "At random"
        lines.append(f"# {why}. The intercept comes first.")
        lines.append(bracketed("start = [", list(map(repr, start.ravel().tolist())), "]"))
        if any(1 < count < classes[0] for count in classes):  # A fold lacks a class.
            lines.append(f"start = start[: {start.shape[1]} * (len(set(y[rows])) - 1)]")
        return [*lines, self._fit_call(", start")]

    def _their_logistic(self) -> list[str]:
        scene = self.scene
        if scene.solver == "hand":
            return [
                "model = LogisticRegression()  # Its weights are set by hand.",
                "model.classes_ = np.unique(y[rows])",
                f"model.intercept_ = np.array([{scene.w0!r}])",
                f"model.coef_ = np.array([[{scene.w1!r}, {scene.w2!r}]])",
            ]
        alpha = f"{scene.l2!r} * rows.sum()" if scene.l2 else "0"
        C = f"1 / ({alpha})" if scene.l2 else "np.inf"
        penalty = [
            'recent = hasattr(LogisticRegression(), "alpha")  # Version 1.10 replaces C.',
            f'penalty = {{"alpha": {alpha}}} if recent else {{"C": {C}}}',
        ]
        model = 'LogisticRegression(**penalty, solver="newton-cholesky", tol=1e-10)'
        steps = [f"PolynomialFeatures({scene.degree}, include_bias=False),"] * (scene.degree > 1)
        if not scene.l2 and (steps or (sources.is_table(scene) and not scene.standardise)):
            steps.append("StandardScaler(),  # Eases the solver's work, and changes no answer.")
        if steps:
            model = "\n    ".join(["make_pipeline(", *steps, f"{model},"]) + "\n)"
        return [*penalty, f"model = {model}", self._fit_call()]
