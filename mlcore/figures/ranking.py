"""The rows of a ranking as HTML: each has a name, a picture of its interval, and its numbers."""

import math
from dataclasses import dataclass
from typing import Self

from mlcore.analysis.fold_scores import FoldScores
from mlcore.analysis.fresh import FreshScore
from mlcore.analysis.ranking import Ranked, Ranking
from mlcore.figures.markup import Html
from mlcore.words import percent

_ROW = Html('<div class="rank {}"><span>{}</span> {} <span>{}</span></div>')
_FRESH = Html(' <span class="fresh">{}</span>')
_TRACK = Html(
    '<span class="track" aria-hidden="true"><i class="guess" style="left:{}"></i>{}</span>'
)


@dataclass(frozen=True)
class Axis:
    """The accuracies that every row's picture spans, in whole tenths."""

    low: float
    high: float
    baseline: float

    @classmethod
    def of(cls, ranking: Ranking) -> Self:
        baseline = ranking.baseline.mean
        ends = [baseline, *(end for each in ranking.ranked for end in each.scores.interval)]
        low, high = math.ceil(10 * min(ends) - 1.1) / 10, math.floor(10 * max(ends) + 1.1) / 10
        return cls(max(low, 0), min(high, 1) if ranking.ranked else 1, baseline)

    def place(self, share: float) -> str:
        return f"{100 * (share - self.low) / (self.high - self.low):.1f}%"

    def track(self, marks: Html) -> Html:
        return _TRACK.format(self.place(self.baseline), marks)


def header(axis: Axis, fresh: bool = False) -> Html:
    ends = Html('<span class="ends" aria-hidden="true"><span>{}</span> <span>{}</span></span>')
    scale = ends.format(percent(axis.low), percent(axis.high))
    numbers = "Accuracy (95% interval)" + (_FRESH.format("Fresh") if fresh else Html())
    return _ROW.format("head", "Model, with its best settings", scale, numbers)


def ranked_row(axis: Axis, each: Ranked) -> Html:
    name = Html("<b>{}</b> <small>{}</small>").format(
        each.spec.title, ", ".join(each.spec.summary())
    )
    low, high = map(percent, each.scores.interval)
    numbers = Html("<b>{}</b> ({} to {})").format(percent(each.scores.mean), low, high)
    if each.fresh:
        numbers += _FRESH.format(percent(each.fresh.accuracy))
    return _ROW.format("", name, axis.track(_interval(axis, each.scores)), numbers)


def baseline_row(axis: Axis, fresh: FreshScore | None = None) -> Html:
    name = "Always the most common class"
    numbers = percent(axis.baseline) + (_FRESH.format(percent(fresh.accuracy)) if fresh else Html())
    return _ROW.format("faint", name, axis.track(Html()), numbers)


def unranked_row(title: str, why: str) -> Html:
    row = Html('<div class="rank faint"><span>{}</span> <span class="why">{}</span></div>')
    return row.format(title, why)


def _interval(axis: Axis, scores: FoldScores) -> Html:
    low, high = map(axis.place, scores.interval)
    return Html(
        '<i class="span" style="left:{};right:calc(100% - {})"></i><i class="dot" style="left:{}">'
        "</i>"
    ).format(low, high, axis.place(scores.mean))
