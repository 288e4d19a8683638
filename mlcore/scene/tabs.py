"""The tabs that every model has. Each is a value of `scene.tab`, and belongs to a group.

A page with many tabs shows one for each group, with a switch for the tabs inside it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mlcore.scene import sources
from mlcore.scene.scene import Scene

Group = Literal["why", "fit", "scores", "tune", "data"]
WHY = "Why this answer"
GROUPS: dict[Group, str] = {
    "why": WHY,
    "fit": "Fit",
    "scores": "Scores",
    "tune": "Tune",
    "data": "Data and code",
}


@dataclass(frozen=True)
class TabName:
    title: str
    group: Group
    inside: str = ""  # Its name on its group's switch, if not the title.
    applies: Callable[[Scene], bool] = lambda scene: True
    part: str = ""  # The tab that it is hidden with, if it cannot be hidden alone.


def _has_two_tunings(scene: Scene) -> bool:
    declared = scene.spec.declared()
    return sum(declared[name].tuning is not None for name in scene.spec.in_use()) > 1


SHARED_TABS = {
    "importance": TabName("Which features?", "why", applies=sources.is_table, part="why"),
    "mistakes": TabName("Confident mistakes", "why", applies=sources.is_table, part="why"),
    "scores": TabName("Scores", "scores", "Accuracy"),
    "folds": TabName("Folds", "scores"),
    "resample": TabName("Resample", "scores"),
    "reliability": TabName("Reliability", "scores", applies=lambda scene: scene.spec.gives_shares),
    "tune": TabName("Tune", "tune", "One setting"),
    "grid": TabName("Two settings", "tune", applies=_has_two_tunings),
    "learning": TabName("More samples", "tune"),
    "dimensions": TabName("Useless features", "tune"),
    "samples": TabName("Samples", "data"),
    "predict": TabName("Predict", "data"),
    "code": TabName("Code", "data"),
}
