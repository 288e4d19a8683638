"""Why this answer: from differences to the vote, with the live numbers."""

import math
import re
from collections.abc import Iterator

from mlcore import words
from mlcore.arrays import Indices
from mlcore.families.knn import neighbours
from mlcore.families.knn.working import Working, working
from mlcore.figures import markup
from mlcore.figures.blocks import Block, threshold_remarks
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
    """One sentence, such as "b wins, 3 votes to 0"."""
    winner, votes = markup.class_tag(fitted.samples, why.label), why.votes[why.label]
    rest = sorted((total for slot, total in why.votes.items() if slot != why.label), reverse=True)
    if not rest:
        return Html("{} is the only class. Add a sample of another.").format(winner)
    if fitted.threshold:
        second = max(why.votes)
        return Html("{} wins: {} has {} of the vote, and the threshold is {}.").format(
            winner,
            markup.class_tag(fitted.samples, second),
            words.percent(why.votes[second] / sum(why.votes.values())),
            words.percent(fitted.threshold),
        )
    if why.tied_classes:
        return Html("A tie at {} each: {} wins with the nearest sample.").format(
            number(votes, 2), winner
        )
    others = " to ".join(number(total, 2) for total in [rest[0], *filter(None, rest[1:3])])
    tie = ", after a tie in distance" if _tie_matters(fitted, why) else ""
    noun = "vote" if votes == 1 else "votes"
    return Html("{} wins, {} {} to {}{}.").format(winner, number(votes, 2), noun, others, tie)


def blocks(scene: Scene, fitted: KNN) -> Iterator[Block]:
    why = explanation(scene, fitted)
    k, p = len(why.neighbors), fitted.model.p
    ranks = list(range(min(len(why.order), k + RUNNERS_UP)))
    if len(ranks) > MOST_ROWS:
        ranks = [*ranks[: MOST_ROWS - 2 * RUNNERS_UP], *ranks[-2 * RUNNERS_UP :]]
    steps = [working(why, int(why.order[rank]), p) for rank in ranks]
    whole = fitted.samples.table is not None
    how = "Choose a row to see its point." + ("" if whole else " Rows count from 0.")
    if fitted.spec.standardise:
        how += " Differences are in standard deviations."
    if left_out := len(why.order) - len(ranks):
        how += f" {words.counted(left_out, 'other row is', 'other rows are')} not listed."
    yield threshold_remarks(scene, fitted)
    remarks = Html().join(remarks_on(scene, fitted, why))
    parts = [
        markup.paragraph(
            Html(
                "<b>k</b> is how many samples vote: more smooths the map. <b>p</b> shapes what "
                "counts as near: 1 is a diamond, 2 a circle, ∞ a square."
            ),
            "quiet",
        ),
        Html() if sources.is_table(scene) else remarks,
        markup.heading("1. Measure the distance to every sample"),
        markup.paragraph(
            formula(fitted, p) + worked(steps[0], _numbers(fitted, why.order[:1])[0], p), "formula"
        ),
        markup.heading(f"2. Rank them, and keep the nearest {k}"),
        ranking(fitted, why, ranks, steps, p),
        markup.paragraph(how, "quiet"),
        markup.heading("3. Count the votes"),
        vote_bars(fitted, why),
    ]
    if not sources.is_table(scene):
        yield Html().join(parts)
        return
    yield (
        markup.heading(f"Its {words.counted(k, 'nearest neighbour')}")
        + neighbours.table(scene, fitted, why)
        + remarks
        + markup.details("The working, step by step", Html().join(parts), shown=not whole)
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
            f"k is {k}, but with only {there} to ask, "
            f"k = {len(fitted.train)} is used. Add samples for more."
        )
    if fitted.model.p < 1:
        remarks.append(
            "Below p = 1 this is no true norm: a detour can be shorter than the direct way."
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
    """With many features the working is wide, so the distance and vote come before it."""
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
