"""What the page says of a fit and its answer."""

from mlcore import words
from mlcore.families.svm.model import Svm
from mlcore.families.svm.pulls import TOLERANCE, Explanation, Support
from mlcore.families.svm.settings import settings_of
from mlcore.figures.answer import prediction
from mlcore.figures.markup import Html


def signed(value: float, decimals: int = 3) -> str:
    """With a plus or a minus, and with fixed decimals, so that a column of them lines up."""
    if abs(value) >= 1e12:  # Up to here, a float has the digits for a column to add up.
        return ("+" if value > 0 else "") + words.number(value)
    return f"{value + 0.0:+.{decimals}f}".replace("-", "−")


def headline(fitted: Svm, why: Explanation) -> Html:
    if why.overflows:
        reason = "too far from the samples to have a score"
    elif len(why.votes) == 2:
        reason = f"score {signed(why.score, 2)}"
        if abs(abs(why.score) - 1) < TOLERANCE:
            reason += ", on the margin"
        elif abs(why.score) < 1:
            reason += ", inside the margin"
    elif why.tied:
        reason = f"first of {len(why.tied)} tied at {words.counted(why.votes.max(), 'vote')}"
    else:
        reason = f"wins {why.votes.max()} of its {len(why.votes) - 1} pairs"
    return prediction(fitted.samples, int(fitted.slots[why.winner]), reason)


def under_plot(fitted: Svm, support: Support, lines: bool, rings: bool) -> str:
    said = ["The background shows the prediction."]
    marks = [name for name, drawn in (("lines", lines), ("rings", rings)) if drawn]
    if len(fitted.slots) > 2 and marks:
        first, second = (fitted.samples.classes[slot] for slot in support.slots)
        said.append(f"The {words.listed(marks)} are for classes {first} and {second}.")
    if not rings:
        said.append(f"The {len(support.rows):,} support vectors are too many to mark.")
    elif not fitted.model.stopped_early:
        said.append("A bold ring is on the margin; a faint one is inside it or on the wrong side.")
    return " ".join(filter(None, [*said, caveat(fitted)]))


def sample_note(fitted: Svm) -> str:
    if not fitted.model.sampled:
        return ""
    used, rows = len(fitted.model.used), len(fitted.train)
    return f"It was fitted on a sample of {used:,} of the {rows:,} training rows."


def caveat(fitted: Svm) -> str:
    stopped = "The solver stopped early." if fitted.model.stopped_early else ""
    return f"{sample_note(fitted)} {stopped}".strip()


def stop_note(fitted: Svm) -> str:
    spec = settings_of(fitted)
    lower = "C, γ or the degree" if spec.kernel == "poly" else "C"
    return (
        f"The solver stopped at its limit of {fitted.estimator.max_iter:,} steps, so this may be "
        f"far from the best boundary. Lower {lower}"
        + ("." if spec.standardise else ", or turn on Standardise.")
    )
