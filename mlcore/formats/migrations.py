"""Brings what earlier releases saved up to date. Each name here is part of format 1 for good.

Up to 1.2, a scene held the settings of both its models, and a comparison held them as well.
"""

from collections.abc import Mapping
from typing import Any

from mlcore.scene.scene import COMPARE

FIRST_FAMILY = "knn"  # of a scene file, or a model in one, that names none
_KNN = {"k": 3, "p": 2.0, "weights": "uniform"}
_LOGISTIC = {"solver": "newton", "rate": 1.0, "start": "zero", "l2": 0.0, "degree": 1}
_LOGISTIC |= {"w0": 0.0, "w1": 1.0, "w2": 0.0}
STILL_MEASURED = {"knn": _LOGISTIC, "logistic": _KNN}  # An exercise could ask for these defaults.
_NO_EFFECT = {  # The settings that each page saved but did not use.
    "knn": {*_LOGISTIC, "models"},
    "logistic": {*_KNN, "models"},
    COMPARE: {*_KNN, *_LOGISTIC, "threshold", "standardise"},
}


def migrated(page: str, settings: Mapping[str, Any], table: bool = False) -> dict[str, Any]:
    """Without the settings that had no effect on this page, or on a model of this family."""
    unused = _NO_EFFECT.get(page, ())
    kept = {name: value for name, value in settings.items() if name not in unused}
    if page == COMPARE and "standardise" in settings:  # If unusual, it marked the user's choice.
        standardised = str(settings["standardise"]).lower() in ("1", "true")
        kept.setdefault("keep_scale", str(standardised != table))
    return kept
