"""Says in plain sentences how a logistic fit went."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mlcore.errors import quoted
from mlcore.models.numerics.conditioning import Groups
from mlcore.models.numerics.fitting import Problem, Run
from mlcore.models.polynomial import term_count, term_names

SEPARATED = (
    "The classes are separated: a boundary can leave no sample on its wrong side, for all of them "
    "or for some. Larger weights then always lower the loss, so they would grow without end."
)
MOST_NAMED = 6


def reason(run: Run) -> str:
    """Why the solver stopped."""
    count = len(run.steps) - 1
    after = f"after {count} iteration{'' if count == 1 else 's'}"
    if run.separation and run.ending != "diverged":
        return f"Stopped {after}, at {run.separation} separation. {SEPARATED}"
    if run.ending == "diverged":
        advice = "lower the learning rate" if run.solver == "gradient" else "use safeguarded Newton"
        return f"Diverged {after}: the steps overshoot and the loss has grown, so {advice}."
    if run.ending == "max_iter":
        if any(b.objective > a.objective * (1 + 1e-9) for a, b in pairwise(run.steps[-10:])):
            return (
                f"Stopped at the limit, {after}, with steps so large that the loss still goes up "
                "and down."
            )
        return f"Stopped at the limit, {after}, before the weights had converged."
    return f"Converged {after}: the gradient is zero, so no other weights fit better."


def remarks(run: Run, problem: Problem, columns: Sequence[object]) -> tuple[str, ...]:
    """What else a reader of the weights should know."""
    sentences, (rows, features), degree, l2 = [], problem.X.shape, problem.degree, problem.l2
    if groups := run.units.collinear:
        terms = term_count(features, degree)
        if rows <= terms:
            sentences.append(f"{rows:,} samples are too few to determine {terms + 1:,} weights.")
        names = ["the intercept", *_names(columns, features, degree)]
        sentences += _dependences(groups, names, l2)
        if degree > 1 and rows > terms:
            sentences.append(
                "If a feature is far from zero, standardise it to keep its powers apart."
            )
    if restarts := [step.iteration for step in run.steps if step.restarted]:
        sentences.append(
            f"Iteration {restarts[0]} went back to zero weights: the probabilities were so close "
            "to 0 and 1 that Newton's step was of no use."
        )
    if run.ending == "max_iter" and degree > 1 and not (run.separation or l2):
        sentences.append(
            "Such a flexible model can take long to converge. Add L2, or lower the degree."
        )
    if run.separation:
        sentences.append(
            "Separation leaves no standard errors. Add L2 to get weights that converge."
        )
    return tuple(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _dependences(groups: Groups, names: list[str], l2: float) -> Iterator[str]:
    constant = [group for group in groups if len(group) == 2 and group[0] == 0]
    if constant:
        verb = "does" if len(constant) == 1 else "do"
        listed = _listed([names[term] for _, term in constant])
        yield f"{listed} {verb} not vary, adding nothing to the intercept."
    outcome = (
        "the penalty decides how they share their effect"
        if l2
        else "other weights on them fit equally well, and they have no standard errors"
    )
    for group in groups:
        if group not in constant:
            listed = _listed([names[term] for term in group])
            if len(group) == 1:
                yield f"{listed} varies too little for its size to tell it from other terms."
            else:
                yield f"{listed} are collinear (one follows from the rest), so {outcome}."


def _names(columns: Sequence[object], features: int, degree: int) -> list[str]:
    if columns:
        return term_names([quoted(column) for column in columns], degree)
    plain = [f"column {number}" for number in range(features)]
    return plain + term_names([f"({name})" for name in plain], degree)[features:]


def _listed(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more terms"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
