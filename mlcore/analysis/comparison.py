"""Several models on the same data and split: their scores, and where they disagree."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from mlcore import words
from mlcore.analysis.fresh import FreshScore
from mlcore.analysis.scorecard import Scorecard, scorecard
from mlcore.analysis.scoring import fold_accuracies, for_folds
from mlcore.arrays import Indices, Vector
from mlcore.errors import InputError
from mlcore.evaluation import Scores
from mlcore.memo import Memo
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, Fitter, fit_key, training_key
from mlcore.scene.scene import FEWEST_MODELS, Scene
from mlcore.scene.spec import USUAL_THRESHOLD, Family
from mlcore.scene.weighting import is_weighted

NAMES = ("Model 1", "Model 2", "Model 3", "Model 4")


@dataclass(frozen=True, eq=False)
class Folds:
    """A model's accuracy on each fold."""

    accuracies: Vector

    @property
    def mean(self) -> float:
        return float(self.accuracies.mean())

    @property
    def spread(self) -> float:
        """The sample standard deviation."""
        return float(self.accuracies.std(ddof=1))


@dataclass
class Training:
    """The fits that models share if they differ only in their number of trees, rounds or epochs."""

    whole: Fitter = field(default_factory=Fitter)
    folds: dict[int, Fitter] = field(default_factory=dict)


Share = Callable[[Scene, Hashable, Callable[[], Any]], Any]  # Finds a result by key, or makes it.


def unshared(scene: Scene, key: Hashable, compute: Callable[[], Any]) -> Any:
    return compute()


class Results:
    """One compared model's results. Each is worked out once, when it is first asked for."""

    def __init__(
        self, scene: Scene, training: Training | None = None, share: Share = unshared
    ) -> None:
        self._scene, self._training, self._share = scene, training or Training(), share
        self._memo = Memo()
        self.fitted: Fitted[Any] = self._training.whole.of(scene)

    @property
    def card(self) -> Scorecard:
        """Its answers for the rows that models are compared on: the test rows, or else all."""
        fitted = self.fitted
        if len(fitted.test):
            return scorecard(fitted)
        return fitted.memo("training scorecard", (), partial(scorecard, fitted, fitted.train))

    @property
    def scores(self) -> Scores | None:
        """On the test rows, if there are any."""
        return self.card.scores if len(self.fitted.test) else None

    @property
    def has_folds(self) -> bool:
        """Is `folds` ready, so that asking for it costs nothing?"""
        return "folds" in self._memo

    @property
    def folds(self) -> Folds | str:
        """Its cross-validation, or why there can be none."""
        scene = self._scene
        kept = self._training.folds if scene.spec.length_setting else None
        ask = partial(self._share, scene, ("folds", fit_key(scene)), partial(_folds, scene, kept))
        folds: Folds | str = self._memo("folds", (), ask)
        return folds


def _folds(scene: Scene, kept: dict[int, Fitter] | None) -> Folds | str:
    try:
        return Folds(fold_accuracies(scene, kept))
    except InputError as error:
        return str(error)


class ResultsCache:
    """Remembers each model for as long as it is in the comparison, whatever its place there."""

    def __init__(self, fitter: type[Fitter] = Fitter, share: Share = unshared) -> None:
        self._fitter, self._share = fitter, share
        self._kept: dict[object, Results | str] = {}
        self._trainings: dict[object, Training] = {}

    def keep_only(self, scenes: Sequence[Scene]) -> None:
        keys = set(map(fit_key, scenes))
        self._kept = {key: each for key, each in self._kept.items() if key in keys}
        keys = set(map(training_key, scenes))
        self._trainings = {key: each for key, each in self._trainings.items() if key in keys}

    def of(self, scene: Scene) -> Results:
        """The results of a one-model scene. Raises `InputError` if it cannot be fitted."""
        key = fit_key(scene)
        if key not in self._kept:
            training = self._trainings.setdefault(training_key(scene), Training(self._fitter()))
            try:
                self._kept[key] = Results(scene, training, self._share)
            except InputError as error:
                self._kept[key] = str(error)
        if isinstance(kept := self._kept[key], str):
            raise InputError(kept)
        return kept


def untuned(scene: Scene, family: Family) -> Scene:
    """The scene's data under a family's usual model, which is standardised on a table."""
    return scene.with_model(family(standardise=sources.is_table(scene)))


def title(scene: Scene) -> str:
    """A one-model scene's model, with any setting that is out of the ordinary."""
    spec = scene.spec.for_rows(sources.training_count(scene))
    parts = [spec.short_title or spec.title, *spec.summary()]
    if for_folds(scene).spec.threshold != USUAL_THRESHOLD and spec.gives_shares:
        parts.append(f"threshold {spec.threshold:g}")
    if is_weighted(spec):
        parts.append("class weights")
    if spec.standardise != sources.is_table(scene):
        parts.append("standardised" if spec.standardise else "not standardised")
    return ", ".join(parts)


def disputed(compared: Sequence[Results]) -> Indices:
    """The places in the cards' `rows` at which they do not all give the same answer.

    They are in the order of the samples.
    """
    places = np.flatnonzero(np.ptp([each.card.predicted for each in compared], axis=0))
    return places[np.argsort(compared[0].card.rows[places])]


def verdict(folds: Mapping[str, Folds], fresh: Mapping[str, FreshScore] | None = None) -> str:
    """Does the best cross-validated mean lead the next by more than either's spread?

    Where there are scores on fresh points, those decide.
    """
    if len(folds) < FEWEST_MODELS:
        return "A comparison needs two models that can be cross-validated."
    leaders = _best(folds)
    fresh = {name: fresh[name] for name in folds} if fresh else {}
    if len(leaders) > 1:
        if fresh:
            return f"{words.listed(leaders)} are tied in cross-validation. {_on_fresh(fresh)}"
        none = "neither is" if len(leaders) == 2 else "none of them is"
        return f"{words.listed(leaders)} are tied in cross-validation, so {none} ahead."
    (first,) = leaders
    rivals = _best({name: each for name, each in folds.items() if name != first})
    gap = folds[first].mean - folds[rivals[0]].mean
    spread = max(folds[name].spread for name in (first, *rivals))
    lead = f"In cross-validation {first} leads {words.listed(rivals)} by {points(gap)}"
    clear, by_folds = gap > spread + 1e-12, f"the spread over folds ({points(spread)})"
    if not fresh:
        if clear:
            sign = f"a sign that {first} suits these data better, though not a proof"
            return f"{lead}, more than {by_folds}: {sign}."
        return f"{lead}, within {by_folds}: too close to tell them apart."
    if better := [name for name in fresh if _beats(fresh, name, first)]:
        best = max(better, key=lambda name: fresh[name].accuracy)
        margin = points(fresh[best].lead(fresh[first]))
        return (
            f"These training samples are misleading. {lead}, but on fresh points {best} beats "
            f"{first} by {margin}."
        )
    return f"{lead}, {'more than' if clear else 'within'} {by_folds}. {_on_fresh(fresh)}"


def _on_fresh(fresh: Mapping[str, FreshScore]) -> str:
    best, *rest = sorted(fresh, key=lambda name: -fresh[name].accuracy)
    if level := [name for name in rest if not _beats(fresh, best, name)]:
        names = words.listed(sorted([best, *level]))
        return f"On fresh points {names} are within sampling error: too close to tell them apart."
    return f"On fresh points {best} beats {rest[0]} by {points(fresh[best].lead(fresh[rest[0]]))}."


def _beats(fresh: Mapping[str, FreshScore], first: str, second: str) -> bool:
    return fresh[first].beats(fresh[second], among=len(fresh))


def _best(folds: Mapping[str, Folds]) -> list[str]:
    """The models that share the highest mean."""
    top = max(each.mean for each in folds.values())
    return [name for name, each in folds.items() if each.mean > top - 1e-12]


def points(share: float) -> str:
    """A difference between two accuracies, in percentage points."""
    if 0 < share < 0.0005:
        return "under 0.1 points"
    return f"{100 * share:.1f} points"
