"""The error as one bar of three parts, and the words around it."""

import math
from typing import NamedTuple

from mlcore import words
from mlcore.analysis.bias_variance import Split
from mlcore.analysis.resampling import MODELS, Resamples
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene import sources
from mlcore.scene.scene import Scene

NOISE, BIAS, BOTH, VARIANCE = "Noise", "Bias", "Bias and noise", "Variance"
_MEANINGS = {
    NOISE: "The error of the best possible boundary. No model can avoid it.",
    BIAS: "How much more error the average of the models has than the best boundary.",
    BOTH: "The error of the average. Nobody knows the best boundary for these samples, so the two "
    "cannot be told apart.",
    VARIANCE: "How much more error one model has than the average of them all.",
}


class Part(NamedTuple):
    name: str
    tenths: int  # of one per cent


def parts(split: Split) -> list[Part]:
    """The three errors are rounded, and then subtracted. So the parts on screen add up too."""
    vote, error = round(1000 * split.vote_error), round(1000 * split.error)
    if math.isnan(split.noise):
        return [Part(BOTH, vote), Part(VARIANCE, error - vote)]
    noise = round(1000 * split.noise)
    return [Part(NOISE, noise), Part(BIAS, vote - noise), Part(VARIANCE, error - vote)]


def written(tenths: int) -> str:
    return f"{tenths / 10:.1f}%".replace("-", "−")


def stacked_bar(split: Split) -> Html:
    """The scale stays put while settings change. A negative variance lies over the bar's end."""
    shown = parts(split)
    error, variance = sum(part.tenths for part in shown), shown[-1].tenths
    end = next(end for end in (300, 600, 1000) if max(error, error - variance) <= end)
    piece = Html('<i class="{}" style="width:{:.2f}%;margin-left:{:.2f}%"></i>')
    pieces = [
        piece.format(_kind(part), 100 * abs(part.tenths) / end, 100 * min(part.tenths, 0) / end)
        for part in shown
    ]
    row = Html('<dt><i class="{}"></i>{}</dt><dd><b>{}</b></dd><dd class="quiet">{}</dd>')
    rows = [row.format(_kind(p), p.name, written(p.tenths), _MEANINGS[p.name]) for p in shown]
    total = "Their sum: how often one model is wrong."
    rows.append(row.format("", "Error", written(error), total))
    return Html(
        '<div class="error-bar" aria-hidden="true">{}</div>'
        '<div class="error-scale quiet" aria-hidden="true"><span>0%</span><span>{}%</span>'
        '<span>{}%</span></div><dl class="error-parts">{}</dl>'
    ).format(Html().join(pieces), end // 20, end // 10, Html().join(rows))


def _kind(part: Part) -> str:
    return "negative" if part.tenths < 0 else part.name.split()[0].lower()


def conclusion(split: Split) -> str:
    *_, (name, bias), (_, variance) = parts(split)
    if variance < 0:
        return (
            "The variance is negative here: models that differ from the average are right more "
            "often than it is."
        )
    if name == BOTH:
        if not variance:
            return "One model does as well as the average of them all."
        error = written(bias + variance)
        return f"Averaging the models cuts the error from {error} to {written(bias)}."
    if bias + variance < 10:
        return "Bias and variance are both small, so this model is near the best possible."
    if bias > 2 * variance:
        return "Bias is larger than variance: most of the avoidable error remains after averaging."
    if variance > 2 * bias:
        return "Variance is larger than bias: averaging removes most of the avoidable error."
    return "Bias and variance both add to the error, and neither is more than twice the other."


def method(scene: Scene, found: Resamples, split: Split | None) -> Html:
    """How the models were made and measured, with anything that was left out."""
    count, size = len(found.models), words.counted(found.size, "sample")
    if found.pattern:
        said = f"Each of {count} models learnt from {size} newly drawn from the pattern."
        if split:
            said += f" They are measured on {split.points:,} fresh points."
    else:
        said = (
            f"Each of {count} models learnt from a bootstrap sample: {size} drawn from your "
            "training samples, with repeats."
        )
        if any(about.at_most_rows for about in scene.spec.declared().values()):
            said += " Each repeat counts as a neighbour."
        if split:
            said += (
                f" Each of {split.points:,} samples is predicted only by models that did not "
                "train on it."
            )
    said += " Their average is their majority vote."
    return markup.paragraph(explained(said), "quiet") + Html().join(
        map(markup.note, _notes(scene, found))
    )


def _notes(scene: Scene, found: Resamples) -> list[str]:
    notes, rows = [], sources.training_count(scene)
    if found.size < rows:
        notes.append(
            f"To save time, each has fewer samples than your {rows:,}, so your own model may do "
            "better."
        )
    elif len(found.models) + len(found.refused) < MODELS:
        notes.append(f"This model is slow to fit, so there are fewer than the usual {MODELS}.")
    if found.refused:
        left_out = words.counted(len(found.refused), "more model")
        notes.append(f"{left_out} could not be fitted. {found.refused[0]}")
    return notes
