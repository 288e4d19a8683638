"""Why this answer: the vote, and the distances behind it."""

import math
import re
from collections.abc import Iterator

from mlcore import words
from mlcore.arrays import Indices
from mlcore.families.knn import neighbours
from mlcore.families.knn.working import Working, working
from mlcore.figures import markup
from mlcore.figures.answer import prediction
from mlcore.figures.blocks import Block, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.models.knn import Explanation, KNNClassifier
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.words import number

KNN = Fitted[KNNClassifier]
RUNNERS_UP = 5  # Rows shown below the k that vote.
MOST_ROWS = 60


def explanation(scene: Scene, fitted: KNN) -> Explanation:
    query = sources.query_of(scene)[None]
    return fitted.memo("why", query.tobytes(), lambda: fitted.model.explain(fitted.inputs(query)))


def verdict(fitted: KNN, why: Explanation) -> Html:
    """Such as "Predicted: label = b (3 of 3 neighbours)"."""
    return prediction(fitted.samples, why.label, _reason(fitted, why))


def _reason(fitted: KNN, why: Explanation) -> str:
    if len(why.votes) == 1:
        return "the only class so far; add a sample of another"
    shares = {slot: votes / sum(why.votes.values()) for slot, votes in why.votes.items()}
    if fitted.threshold:
        second = max(shares)
        return (
            f"{fitted.samples.classes[second]} has {words.percent(shares[second])} of the vote, "
            f"threshold {words.percent(fitted.threshold)}"
        )
    if why.tied_classes:
        return "a tied vote, so the nearest neighbour decides"
    neighbours = words.counted(len(why.neighbors), "neighbour")
    reason = f"{round(why.votes[why.label]):,} of {neighbours}"
    if fitted.model.weights == "distance":
        reason = f"{words.percent(shares[why.label])} of the vote of {neighbours}"
    return f"{reason}, after a tie in distance" if _tie_matters(fitted, why) else reason


def blocks(scene: Scene, fitted: KNN) -> Iterator[Block]:
    """The vote comes first, and the arithmetic is one click below it."""
    why = explanation(scene, fitted)
    yield threshold_remarks(scene, fitted)
    nearest = words.counted(len(why.neighbors), "nearest neighbour")
    rule = (
        "A nearer neighbour has a larger vote. The class with the largest total is predicted."
        if fitted.model.weights == "distance"
        else "Each neighbour has one vote, for its own class."
    )
    yield Html().join(
        [
            markup.heading(f"The vote of the {nearest} of ★"),
            markup.paragraph(explained(rule)),
            vote_bars(fitted, why),
            neighbours.table(scene, fitted, why),
            *remarks_on(scene, fitted, why),
            markup.details("The calculation, step by step", _calculation(fitted, why)),
        ]
    )


def _calculation(fitted: KNN, why: Explanation) -> Html:
    k, p = len(why.neighbors), fitted.model.p
    ranks = list(range(min(len(why.order), k + RUNNERS_UP)))
    if len(ranks) > MOST_ROWS:
        ranks = [*ranks[: MOST_ROWS - 2 * RUNNERS_UP], *ranks[-2 * RUNNERS_UP :]]
    steps = [working(why, int(why.order[rank]), p) for rank in ranks]
    how = "Choose a row to see its point."
    if fitted.samples.table is None:
        how += " Rows count from 0."
    if fitted.spec.standardise:
        how += " Differences are in standard deviations."
    if left_out := len(why.order) - len(ranks):
        how += f" {words.counted(left_out, 'other row is', 'other rows are')} not listed."
    first = worked(steps[0], _numbers(fitted, why.order[:1])[0], p)
    return Html().join(
        [
            markup.heading("1. Measure the distance to every sample"),
            markup.paragraph(formula(fitted, p) + first, "formula"),
            markup.paragraph(
                "Δ is the difference from ★. The power p sets the shape of “near”: 1 gives a "
                "diamond, 2 a circle and ∞ a square.",
                "quiet",
            ),
            markup.heading(f"2. Sort them, and let the nearest {k} vote"),
            ranking(fitted, why, ranks, steps, p),
            markup.paragraph(explained(how), "quiet"),
        ]
    )


def _numbers(fitted: KNN, places: Indices) -> list[int]:
    """How the page numbers these of the model's samples."""
    return list(fitted.samples.row_numbers[fitted.train[places]].tolist())


def _tie_matters(fitted: KNN, why: Explanation) -> bool:
    return len(set(fitted.model.y_[why.tied_rows].tolist())) > 1


def remarks_on(scene: Scene, fitted: KNN, why: Explanation) -> list[Html]:
    k, remarks = scene.settings["k"], []
    if k > len(fitted.train):
        there = words.counted(len(fitted.train), "sample")
        remarks.append(
            f"k is {k}, but the data has only {there}, so k = {len(fitted.train)} is used. Add "
            "samples, or lower k."
        )
    if fitted.model.p < 1:
        remarks.append(
            "Below p = 1 this is not a true norm: a path through a third point can be shorter "
            "than the direct path."
        )
    if len(why.tied_rows):
        rows = words.listed(_numbers(fitted, why.tied_rows))
        rule = "The earlier row comes first."
        if fitted.samples.table is not None:
            rule = "A sample of them votes, with the classes in proportion where rows are equal."
        remarks.append(f"Rows {rows} tie for the last place, at {number(why.radius)}. {rule}")
    if why.tied_classes:
        names = words.listed([fitted.samples.classes[slot] for slot in why.tied_classes])
        remarks.append(
            f"The vote is tied between {names}. The class with the nearest sample breaks the tie."
        )
    if fitted.model.weights == "distance" and not why.distances[why.order[0]]:
        remarks.append("The query is on a sample. Samples at distance 0 share the whole vote.")
    return [markup.note(remark) for remark in remarks]


def feature_titles(fitted: KNN) -> list[str]:
    """Standardised features are no longer in the units that their names may end with."""
    names = fitted.feature_names
    bare = [re.sub(r"(?<=\S) \([^()]*\)$", "", name) for name in names]
    standardised = (fitted.scaler.scale != 1).any()
    return bare if standardised and len(set(bare)) == len(names) else names


def _power(base: str, exponent: str) -> Html:
    """A number with a sign or a power of ten of its own is bracketed: (8e−4)², not 8e−4²."""
    if re.fullmatch(r"−[\d.]+|−?[\d.]+e−?\d+", base):
        base = f"({base})"
    return Html("{}<sup>{}</sup>").format(base, exponent)


def _combined(terms: list[str], p: float) -> Html:
    if len(terms) > 4:
        terms = [*terms[:2], "…", terms[-1]]
    if p == math.inf:
        return Html("max({})").format(Html(", ").join(terms))
    if p == 1:
        return Html(" + ").join(terms)
    powers = Html(" + ").join(_power(term, number(p)) for term in terms)
    return Html("({})<sup>1/{}</sup>").format(powers, number(p))


def formula(fitted: KNN, p: float) -> Html:
    return "distance = " + _combined([f"|Δ{name}|" for name in feature_titles(fitted)], p)


def worked(step: Working, row: int, p: float) -> Html:
    total = "" if p in (1, math.inf) else " = " + _power(step.total, f"1/{number(p)}")
    return Html("<br>row {}: {}{} = <b>{}</b>").format(
        row, _combined(step.differences, p), total, step.distance
    )


def ranking(
    fitted: KNN, why: Explanation, ranks: list[int], steps: list[Working], p: float
) -> Html:
    """With many features the calculation is wide, so the distance and vote come before it."""
    names, powered = feature_titles(fitted), p not in (1, math.inf)
    wide = len(names) > 2
    gaps = [f"|Δ{name}|" for name in names]
    powers = [*(_power(gap, number(p)) for gap in gaps), "sum"] if powered else []
    work, result = [*gaps, *powers], ["distance", "vote"]
    rows = []
    for rank, step in zip(ranks, steps, strict=True):
        row = int(fitted.train[why.order[rank]])
        votes = rank < len(why.neighbors)
        cells = [*step.differences, *step.powers, step.total] if powered else step.differences
        outcome = [
            Html("<b>{}</b>").format(step.distance),
            number(why.weights[rank], 3) if votes else "",
        ]
        tag = markup.class_tag(fitted.samples, int(fitted.samples.y[row]))
        lead = [rank + 1, fitted.samples.row_numbers[row], tag]
        body = [*outcome, *cells] if wide else [*cells, *outcome]
        rows.append(
            markup.row([*lead, *body], markup.pointing([row]), "chosen" if votes else "faint")
        )
    header = ["rank", "row", "class", *([*result, *work] if wide else [*work, *result])]
    return markup.table("Samples by distance from the query", header, rows)


def vote_bars(fitted: KNN, why: Explanation) -> Html:
    return markup.bars(fitted.samples, why.votes, lambda votes: number(votes, 3))
