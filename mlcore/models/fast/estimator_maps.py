"""Finds the exact, quick map of a scikit-learn classifier, for the kinds that have one.

Each module named here has `predict_grid(estimator, grid, threshold)`, as in `decision_map.py`.
A threshold other than one half is for the second of two classes' probability.
"""

from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from mlcore.models.pixel_grid import Integers, PixelGrid

_MODULES = {  # By name, so that nothing here loads scikit-learn.
    "DecisionTreeClassifier": "tree_maps",
    "ExtraTreeClassifier": "tree_maps",
    "RandomForestClassifier": "tree_maps",
    "ExtraTreesClassifier": "tree_maps",
    "GradientBoostingClassifier": "tree_maps",
    "GaussianNB": "gaussian_maps",
    "LinearDiscriminantAnalysis": "gaussian_maps",
    "QuadraticDiscriminantAnalysis": "gaussian_maps",
    "SVC": "svm_maps",
}


def quick_map(estimator: Any, grid: PixelGrid, threshold: float = 0.5) -> Integers | None:
    """None for any other kind, or a subclass, which may predict in its own way."""
    kind = type(estimator)
    if not kind.__module__.startswith("sklearn.") or kind.__name__ not in _MODULES:
        return None
    if not isinstance(getattr(estimator, "classes_", None), np.ndarray):
        return None  # It is not fitted, or it predicts several labels for each row.
    try:
        grid = replace(grid, through=grid.through.astype(float))
    except (TypeError, ValueError):
        return None
    if len(estimator.classes_) < 2 or not np.isfinite(grid.through).all():
        return None
    module = import_module(f"mlcore.models.fast.{_MODULES[kind.__name__]}")
    if len(estimator.classes_) > 2 or not hasattr(estimator, "predict_proba"):
        threshold = 0.5
    image: Integers | None = module.predict_grid(estimator, grid, threshold)
    return image
