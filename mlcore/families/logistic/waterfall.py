"""From the base rate to the probability at the query, one feature at a time."""

from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Vector
from mlcore.families.logistic.boundary import LogisticFit, against_rest, followed_class
from mlcore.figures import markup, style
from mlcore.figures.blocks import finished_note
from mlcore.figures.markup import Html
from mlcore.figures.rows import feature_values, short_cell
from mlcore.models.batches import batches
from mlcore.models.logistic import softmax
from mlcore.scene import sources
from mlcore.scene.scene import Scene

MOST_STEPS = 10


@dataclass(frozen=True)
class Waterfall:
    slot: int  # The class whose probability is followed.
    base_rate: float  # Its share of the training rows.
    average: float  # Its probability for a row whose every input is at its training mean.
    steps: list[tuple[list[str], float]]  # Features that take the query's values, and the result.


def waterfall(fitted: LogisticFit, query: Vector) -> Waterfall:
    """The features come in the order of how far each one alone moves the log-odds."""
    model, target = fitted.model, fitted.inputs(query[None])[0]
    mean = fitted.memo("mean input", (), lambda: _mean_input(fitted))
    subject = followed_class(fitted, query)
    owners = np.array([column.source for column in fitted.encoding.inputs], dtype=object)
    names = list(dict.fromkeys(owners))
    alone = np.array([owners == name for name in names])

    scores = model.scores_along([mean, *np.where(alone, target, mean)], [model.weights_])[0]
    odds = against_rest(scores, subject)
    order = np.argsort(-np.abs(odds[1:] - odds[0]), kind="stable")
    groups = np.split(order, range(1, min(len(order), MOST_STEPS)))  # The last takes the rest.
    so_far = np.logical_or.accumulate([alone[group].any(axis=0) for group in groups])
    shares = model.predict_proba(np.where(so_far, target, mean))[:, subject]

    slot = int(fitted.slots[subject])
    return Waterfall(
        slot,
        float(np.mean(fitted.samples.y[fitted.train] == slot)),
        float(softmax(scores)[0, subject]),
        [([names[at] for at in group], share) for group, share in zip(groups, shares, strict=True)],
    )


def _mean_input(fitted: LogisticFit) -> Vector:
    parts = (fitted.train[run] for run in batches(len(fitted.train), len(fitted.columns)))
    shares = ((fitted.inputs(fitted.samples.X[rows]) / len(fitted.train)) for rows in parts)
    return np.asarray(np.sum([share.sum(axis=0) for share in shares], axis=0))


def html(scene: Scene, fitted: LogisticFit) -> Html:
    query, samples, percent = sources.query_of(scene), fitted.samples, fitted.spec.percent
    found = waterfall(fitted, query)
    values = feature_values(samples, sources.features_of(scene), query)
    rivals = [slot for slot in fitted.slots if slot != found.slot]
    up, down = (
        style.colour(found.slot),
        style.colour(rivals[0]) if len(rivals) == 1 else style.MUTED,
    )

    def line(title: str, start: float, end: float, colour: str = "") -> Html:
        moves = "still" if percent(end) == percent(start) else "↑ to" if end > start else "↓ to"
        return Html(
            '<span>{0}</span><span class="bar"><i style="margin-left:{1:.1f}%;'
            'width:{2:.1f}%;background:{3}"></i></span><b>{4}</b>'
        ).format(
            title,
            100 * min(start, end),
            100 * abs(end - start),
            colour or (up if end > start else down),
            percent(end) if colour else f"{moves} {percent(end)}",
        )

    lines = [
        line("Base rate", 0, found.base_rate, style.MUTED),
        line("An average row", found.base_rate, found.average),
    ]
    before = found.average
    for names, share in found.steps:
        one = Html("<bdi>{}</bdi> = <bdi>{}</bdi>").format(names[0], short_cell(values[names[0]]))
        lines.append(
            line(one if len(names) == 1 else f"{len(names)} other features", before, share)
        )
        before = share
    lines.append(line("At ★", 0, before, up))
    tag = markup.class_tag(samples, found.slot)
    says = (
        "The base rate is that class's share of the training rows. An average row has every "
        "feature at its mean, and each in turn then takes ★'s value. In another order the steps "
        "would differ in size, but end at the same place."
    )
    return (
        finished_note(scene, fitted)
        + markup.heading(Html("The probability that {} is {}").format(samples.target, tag))
        + Html('<div class="votes waterfall">{}</div>').format(Html(" ").join(lines))
        + markup.paragraph(says, "quiet")
    )
