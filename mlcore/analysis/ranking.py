"""Tunes and ranks every family by nested cross-validation. Test rows are not used.

The best of many settings gets some of its score by chance. So each fold is scored by a model that
was both tuned and fitted without it, and a family gains nothing from having more settings.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlcore import words
from mlcore.analysis.comparison import Share, points, unshared, untuned
from mlcore.analysis.fold_scores import LEVEL, FoldScores
from mlcore.analysis.fresh import FreshScore, fresh_score, scored_pattern
from mlcore.analysis.scoring import fold_hits, folds_of
from mlcore.analysis.tuning import USUAL_ROWS, best_value, sampled, tunings
from mlcore.arrays import Indices
from mlcore.errors import InputError
from mlcore.memo import Memo
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit, fit_key
from mlcore.scene.scene import Scene
from mlcore.scene.spec import Family, ModelSpec

FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Ranked:
    """A family's model, tuned on all the ranking's rows, and how well such tuning scores."""

    spec: ModelSpec
    scores: FoldScores
    fresh: FreshScore | None = None  # of that one model, where the samples are a pattern's


class Ranking:
    """Filled one family at a time. It keeps no samples, so `add` is given the scene again."""

    def __init__(self, scene: Scene, families: Iterable[Family]) -> None:
        self.families = list(families)
        self._key = self._key_of(scene)
        training, y = sources.training_rows(scene), sources.samples_of(scene).y
        self.training_count = len(training)
        self.rows = sampled(scene, training, USUAL_ROWS)
        if len(self.rows) < FEWEST_ROWS:
            raise InputError(
                f"Ranking needs {FEWEST_ROWS} or more training samples, and these data have "
                f"{len(self.rows)}. Add samples, or lower the test share."
            )
        self.folds = folds_of(scene, self.rows)
        if not np.ptp(y[self.rows]):
            raise InputError("Every training sample is of one class. Add some of another class.")
        commonest = np.bincount(y[self.rows]).argmax()
        self.baseline = FoldScores([y[held] == commonest for _, held in self.folds])
        self.pattern = scored_pattern(scene)
        new = sources.fresh_samples(scene) if self.pattern else None
        self.fresh_baseline = FreshScore(new.y == commonest) if new else None
        self.refused: dict[Family, str] = {}  # each with the reason
        self._ranked: dict[Family, Ranked] = {}
        self._chosen = Memo()  # So that work which was interrupted goes on where it stopped.

    def is_for(self, scene: Scene) -> bool:
        """Are its data, features and split this scene's? The scene's own models do not matter."""
        return self._key == self._key_of(scene)

    def _key_of(self, scene: Scene) -> object:
        return fit_key(untuned(scene, self.families[0])), scored_pattern(scene)

    @property
    def waiting(self) -> list[Family]:
        return [each for each in self.families if each not in {*self._ranked, *self.refused}]

    @property
    def ranked(self) -> list[Ranked]:
        """The best first."""
        return sorted(self._ranked.values(), key=lambda each: -round(each.scores.mean, 12))

    def add(self, scene: Scene, family: Family, share: Share = unshared) -> None:
        """Tune and score a family, or note why it refuses."""
        scene = untuned(scene, family)
        key = "ranked", fit_key(scene), self.pattern
        try:
            self._ranked[family] = share(scene, key, partial(self._scored, scene))
        except InputError as error:
            self.refused[family] = str(error)

    def _scored(self, scene: Scene) -> Ranked:
        parts = [self.rows, *(train for train, _ in self.folds)]
        final, *tuned = in_turn(lambda at: self._tuned(scene, at, parts[at]), range(len(parts)))
        right = list(map(fold_hits, tuned, self.folds))
        fresh = fresh_score(final, fit(final, self.rows)) if self.pattern else None
        return Ranked(final.spec, FoldScores(right), fresh)

    def _tuned(self, scene: Scene, part: int, rows: Indices) -> Scene:
        """Each setting in turn takes its best value, if it has an effect beside the others."""
        left = [name for name, tuning in tunings(scene.spec).items() if tuning.ranked != ()]

        def tune_next(_: Any) -> None:
            nonlocal scene
            if name := next((name for name in left if name in scene.spec.in_use()), None):
                left.remove(name)
                best = partial(best_value, scene, name, rows)
                scene = scene.but(**{name: self._chosen(f"{scene.page} {part} {name}", (), best)})

        if np.ptp(sources.samples_of(scene).y[rows]):
            in_turn(tune_next, range(len(left)))
        return scene

    def verdict(self) -> str:
        """What the ranking shows, and no more. It is for when no family is waiting."""
        if not self.ranked:
            return "No model could be scored on these data."
        return f"{self._by_folds()} {self._on_fresh()}".strip()

    def _by_folds(self) -> str:
        best, *rest = self.ranked
        guessing = f"always guessing the most common class ({words.percent(self.baseline.mean)})"
        useful = [each for each in self.ranked if self._beats(each, None)]
        if not useful:
            if best.scores.mean < self.baseline.mean + 1e-12:
                return f"No model beats {guessing}{' on these samples' if self.pattern else ''}."
            return f"No model clearly beats {guessing}: the difference could be chance."
        if len(useful) == 1:
            winners = f"{'Only ' if rest else ''}{useful[0].spec.title} clearly beats"
        elif len(useful) <= len(rest):
            winners = f"{len(useful)} of the {len(self.ranked)} models clearly beat"
        else:
            winners = "Every model beats"
        return f"{self._lead(best, rest)} {winners} {guessing}."

    def _lead(self, best: Ranked, rest: list[Ranked]) -> str:
        """It names the models that are level with the best, or else the fewer that are behind."""
        title = best.spec.title
        if not rest:
            return f"{title} is the only model that could be scored."
        level = [each.spec.title for each in rest if not self._beats(best, each)]
        behind = [each.spec.title for each in rest if each.spec.title not in level]
        if not level:
            return f"{title} is clearly ahead on these samples."
        by_folds = sum(self._leads(best.scores, each.scores) for each in rest)
        evidence = "with the fresh points," if by_folds > len(behind) else "on these samples"
        opening = f"No clear winner: {evidence} {title}"
        if 0 < len(behind) < len(level):
            return f"{opening} is clearly ahead of only {words.listed(behind)}."
        rivals = "the others" if len(level) == len(rest) > 1 else words.listed(level)
        return f"{opening} cannot be told apart from {rivals}."

    def _on_fresh(self) -> str:
        """What the fresh points say against the order, or against there being no useful model."""
        scored = [(each.spec.title, each.fresh) for each in self.ranked if each.fresh]
        if not (scored and self.fresh_baseline):
            return ""
        rivals = [scored[0]]
        if not any(self._beats(each, None) for each in self.ranked):
            rivals.insert(0, ("guessing", self.fresh_baseline))
        for rival, theirs in rivals:
            better = [pair for pair in scored if pair[1].beats(theirs, self._candidates)]
            if better:
                title, ours = max(better, key=lambda pair: pair[1].accuracy)
                lead = points(ours.lead(theirs))
                return (
                    f"These training samples are misleading: on fresh points {title} beats "
                    f"{rival} by {lead}."
                )
        return ""

    def _beats(self, first: Ranked, second: Ranked | None) -> bool:
        """Both the folds and any fresh points must show the lead. None stands for guessing."""
        scores = second.scores if second else self.baseline
        fresh = second.fresh if second else self.fresh_baseline
        if first.fresh and fresh and not first.fresh.beats(fresh, self._candidates):
            return False
        return self._leads(first.scores, scores)

    def _leads(self, first: FoldScores, second: FoldScores) -> bool:
        """Each family is one more chance of a lucky lead, so they share the level (Bonferroni)."""
        return first.p_value(second) < LEVEL / max(len(self._ranked), 2)

    @property
    def _candidates(self) -> int:
        """The ranked models, and guessing."""
        return len(self._ranked) + 1
