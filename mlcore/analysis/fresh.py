"""A model's accuracy on new points of a pattern, which does not depend on a lucky test set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore import words
from mlcore.analysis.trials import known_pattern, largest
from mlcore.arrays import Indices, Mask
from mlcore.data.pattern import Pattern
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

SECONDS = 0.5  # for one model. It is an estimate, so every machine uses the same points.
COUNTS = (1_000, 2_000, 5_000, sources.FRESH_POINTS)
LEVEL = 0.05  # The accepted chance of a false claim.
BEST = "best possible (Bayes accuracy)"


@dataclass(frozen=True, eq=False)
class FreshScore:
    """Which of a pattern's fresh points got the right answer. All models get them in one order."""

    right: Mask

    @property
    def count(self) -> int:
        return len(self.right)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    def lead(self, other: "FreshScore") -> float:
        """The gap in accuracy, on the points that both have predicted."""
        wins, losses = self._disagreements(other)
        return (wins - losses) / min(self.count, other.count)

    def beats(self, other: "FreshScore", among: int = 2) -> bool:
        """Is it ahead by more than sampling error? This is McNemar's exact test, two-sided.

        Each pair `among` so many models is a chance of a lucky lead, so they share the level.
        """
        from scipy.special import bdtr  # Only now: a model's own page never needs it.

        wins, losses = self._disagreements(other)
        return wins > losses and bool(
            2 * bdtr(losses, wins + losses, 0.5) < LEVEL / math.comb(among, 2)
        )

    def _disagreements(self, other: "FreshScore") -> tuple[int, int]:
        """How many points only this model gets right, and how many only the other."""
        ours, theirs = self.right[: other.count], other.right[: self.count]
        return int((ours & ~theirs).sum()), int((theirs & ~ours).sum())


def scored_pattern(scene: Scene) -> Pattern | None:
    """The pattern to score on. Edited samples no longer come from it, and a link can hide it."""
    return known_pattern(scene) if scene.shows("fresh") else None


def fresh_score(scene: Scene, fitted: Fitted[Any], count: int | None = None) -> FreshScore | None:
    """On the first `count` fresh points, or as many as are quick to predict."""
    if (pattern := scored_pattern(scene)) is None:
        return None
    count = count or quick_count([fitted])
    truth = pattern.fresh(sources.FRESH_POINTS).y[:count]
    return FreshScore(predictions(pattern, fitted, count) == truth)


def quick_count(models: Sequence[Fitted[Any]]) -> int:
    """How many fresh points the slowest of these models has time for."""
    each = max((fitted.spec.prediction_seconds(fitted) for fitted in models), default=0)
    return largest(COUNTS, lambda count: count * each <= SECONDS)


def predictions(pattern: Pattern, fitted: Fitted[Any], count: int) -> Indices:
    """The model's slot for each of the first `count` fresh points."""

    def predicted() -> Indices:
        return fitted.predict(pattern.fresh(sources.FRESH_POINTS).X[:count])

    return fitted.memo("fresh", (pattern, count), predicted)


def bayes_agreement(pattern: Pattern, fitted: Fitted[Any]) -> float:
    """The share of fresh points to which the model gives the Bayes classifier's answer."""
    X = pattern.fresh(sources.FRESH_POINTS).X
    return float(np.mean(predictions(pattern, fitted, len(X)) == pattern.posterior(X).argmax(1)))


def exceeds_bayes(score: float, best: float | None) -> bool:
    """Does it read higher than the Bayes accuracy, if there is one?"""
    return best is not None and round(score, 3) > round(best, 3)


def above_bayes_note(scores: dict[str, float], best: float | None) -> str:
    """Names the scores that read higher than the Bayes accuracy, if any do."""
    above = [name for name, score in scores.items() if exceeds_bayes(score, best)]
    if not above:
        return ""
    subject = f"The {words.listed(above)} {'score is' if len(above) == 1 else 'scores are'}"
    return f"{subject} above the Bayes accuracy only by chance."
