"""Why this answer: the support vectors' pulls, which add up to the score."""

from collections.abc import Iterator

import numpy as np

from mlcore import words
from mlcore.families.svm import sentences, votes, working
from mlcore.families.svm.model import Svm
from mlcore.families.svm.plot import has_lines
from mlcore.families.svm.pulls import TOLERANCE, Explanation, explanation, support_scores
from mlcore.families.svm.sentences import signed
from mlcore.families.svm.settings import AUTO, settings_of
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Diagram, Remark
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.scene import Scene

_HOW = (
    "The contributions add up to the score, which is not a probability. The largest are drawn as "
    "lines from ★. Choose a row to find its samples."
)
_SLICE = (
    " The plot shows only two features, so a sample on the margin need not lie on a dashed line."
)
_MOST_POINTED = 300  # samples, for one row of the table


def blocks(scene: Scene, fitted: Svm) -> Iterator[Block]:
    why = explanation(scene, fitted)
    yield _remarks(scene, fitted, why)
    if why.overflows:
        yield markup.note("★ is so far from the samples that its score overflows. Move it closer.")
        return
    if len(why.votes) > 2:
        yield Diagram(_vote(scene, fitted, why), "The vote between each pair of classes.")
    sliced = not set(fitted.columns) <= set(scene.axes)
    yield (
        _opening(scene, fitted, why)
        + _scale(fitted, why)
        + _table(fitted, why)
        + markup.paragraph(explained(_HOW + (_SLICE if sliced else "")), "quiet")
        + markup.details("The formula, with these numbers", working.steps(scene, fitted, why))
    )


def _remarks(scene: Scene, fitted: Svm, why: Explanation) -> list[Remark]:
    spec, model, remarks = settings_of(fitted), fitted.model, []
    if model.sampled:
        why_so = "with the classes in proportion, as an SVM is slow on more."
        remarks.append(Remark(f"{sentences.sample_note(fitted)[:-1]}, {why_so}"))
    if model.stopped_early:
        remarks.append(Remark(sentences.stop_note(fitted), "warning"))
    elif spec.kernel == "rbf" and _is_out_of_reach(why):
        offer = spec.gamma != AUTO and scene.shows("gamma")
        says = "No support vector is near ★, so the score is almost only the intercept."
        remarks.append(Remark(says, button="Use auto γ" if offer else "", settings={"gamma": AUTO}))
    return remarks


def _is_out_of_reach(why: Explanation) -> bool:
    """Under a large C, a tiny similarity can still contribute a lot."""
    faint = why.kernels.max() < 0.001
    return bool(faint and np.abs(why.pulls).sum() <= 0.1 * abs(why.support.pair.intercept))


def _vote(scene: Scene, fitted: Svm, why: Explanation) -> Html:
    says = explained(
        "Each pair of classes has its own SVM, and one vote. Choose a win (✓) to see why."
    )
    shown = markup.paragraph(says) + votes.table(fitted, why) + votes.tie_note(fitted, why)
    if scene.focus == why.support.place:  # Below the table, which then stays under the pointer.
        back = Html('<a id="pair-back" class="svm-back"{}>Back to the closest pair</a>')
        shown += markup.paragraph(back.format(markup.focusing(None)))
    return shown


def _opening(scene: Scene, fitted: Svm, why: Explanation) -> Html:
    count = len(why.support.rows)
    if len(why.votes) > 2:
        first, second = (markup.class_tag(fitted.samples, slot) for slot in why.support.slots)
        title = Html("{} against {}: {} support vectors decide the score at ★")
        return markup.heading(title.format(first, second, f"{count:,}"))
    how = "or away from it where their similarity is negative"
    if settings_of(fitted).kernel == "rbf":
        how = "less strongly from further away"
    says = explained(
        Html(
            "An SVM leaves a wide <b>margin</b>{} between the classes. Only the samples that "
            "reach it count: the <b>support vectors</b>, here {:,} of {:,}. Each moves the score "
            "at ★ towards its own class, {}."
        )
    )
    dashed = " (dashed)" if has_lines(scene) else ""
    return markup.paragraph(says.format(dashed, count, len(fitted.model.used), how))


def _scale(fitted: Svm, why: Explanation) -> Html:
    """The plot's three lines, straightened out, with the query at its score."""
    reach = max(2.0, 1.15 * abs(why.score))
    first, second = why.support.slots
    ticks = Html('<span class="edge" style="left:{:.1f}%;border-color:{}">{}</span>')
    marks = [ticks.format(50, "currentColor", "0")]
    for side, slot in ((-1, first), (1, second)):
        text = signed(side, 0) if reach < 8 else ""
        marks.append(ticks.format(50 + 50 * side / reach, style.colour(slot), text))
    return Html(
        '<div class="svm-scale" role="img" aria-label="{says}" style="--first:{first};'
        '--second:{second};--margin:{margin:.1f}%">{left}<div>{marks}'
        '<b style="left:{at:.1f}%">★<small>{score}</small></b></div>{right}</div>'
    ).format(
        says=f"The score is {signed(why.score)}. The margin runs from −1 to +1.",
        first=style.colour(first),
        second=style.colour(second),
        margin=50 / reach,
        left=markup.class_tag(fitted.samples, first),
        right=markup.class_tag(fitted.samples, second),
        marks=Html().join(marks),
        at=50 + 50 * (why.score / reach),
        score=signed(why.score, 2),
    )


def _table(fitted: Svm, why: Explanation) -> Html:
    support, pulls, listed = why.support, why.pulls, why.strongest
    samples, weights = fitted.samples, support.pair.weights
    lines: list[tuple[list[object], float, list[int]]] = []
    for at, lies in zip(listed, _places(fitted, why), strict=True):
        row = int(support.rows[at])
        name = Html("{} row {}").format(_marker(fitted, samples.y[row]), samples.row_numbers[row])
        factors = (words.significant(each, 4) for each in (weights[at], why.kernels[at]))
        lines.append(([name, lies, " × ".join(factors)], pulls[at], [row]))
    rest = np.delete(np.arange(len(pulls)), listed)
    for slot in support.slots:
        if len(these := rest[samples.y[support.rows[rest]] == slot]):
            name = Html("{} {} more").format(_marker(fitted, slot), f"{len(these):,}")
            lines.append(([name, "", ""], pulls[these].sum(), support.rows[these].tolist()))
    lines.append((["intercept", "", ""], support.pair.intercept, []))
    longest = max(abs(why.score), *(abs(pull) for _, pull, _ in lines)) or 1.0

    def bar(pull: float) -> Html:
        width = 50 * (abs(pull) / longest)
        colour = style.colour(support.slots[int(pull >= 0)])
        return Html('<i style="margin-left:{:.1f}%;width:{:.1f}%;background:{}"></i>').format(
            50 - width if pull < 0 else 50, width, colour
        )

    rows = [
        markup.row(
            [*cells, signed(pull), bar(pull)],
            markup.pointing(points) if 0 < len(points) <= _MOST_POINTED else Html(),
        )
        for cells, pull, points in lines
    ]
    winner = markup.class_tag(samples, support.slots[int(why.score >= 0)])
    total = ["score", Html("so {}").format(winner), "", signed(why.score), bar(why.score)]
    rows.append(markup.row(total, kind="chosen"))
    header = ["sample", "position", "weight × similarity", "contribution", ""]
    return markup.table("The contributions, which add up to the score", header, rows, "svm-pulls")


def _marker(fitted: Svm, slot: int) -> Html:
    return Html(
        '<span role="img" aria-label="{0}" title="{0}" style="color:{1}">{2}</span>'
    ).format(fitted.samples.classes[slot], style.colour(slot), style.glyph(slot))


def _places(fitted: Svm, why: Explanation) -> list[str]:
    """Where each of the listed support vectors lies."""
    leads = support_scores(fitted, why.support, why.strongest)
    free = why.support.on_margin[why.strongest] & (not fitted.model.stopped_early)
    on = free | (np.abs(leads - 1) < TOLERANCE)
    places = ["on the margin", "wrong side", "inside the margin"]
    return list(np.select([on, leads < 0, leads < 1], places, "beyond the margin").tolist())
