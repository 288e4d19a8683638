"""Rows of a table as the user knows them: by number and name, with their own values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore import words
from mlcore.analysis.rows import Mistakes
from mlcore.arrays import Vector
from mlcore.data.samples import Samples
from mlcore.figures import markup, style
from mlcore.figures.markup import Html
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

MOST_MISTAKES = 30
MOST_MATCHES = 20
LONGEST_CELL = 24  # characters in a list of rows, so that one feature leaves room for the others


def feature_values(
    samples: Samples, columns: Sequence[int], values: Vector, digits: int = 10
) -> dict[str, str]:
    """Each feature's value in words, for one row of `X`."""
    written: dict[str, str] = {}
    for place in columns:
        column = samples.columns[place]
        if column.level is None:
            written[column.source] = column.written(values[place], digits)
        elif values[place] > 0.5 or column.source not in written:
            written[column.source] = column.level if values[place] > 0.5 else "other"
    return written


def short_cell(value: str) -> str:
    """A long name or level loses its middle, as such texts often differ only at the end."""
    if len(value) <= LONGEST_CELL:
        return value
    return Html('<span title="{}">{}</span>').format(
        value, style.shortened(value, LONGEST_CELL, 0.5)
    )


def short_headings(names: Sequence[str]) -> list[str]:
    """Columns' names, each short and yet unlike the others."""
    return [
        name if short == name else Html('<span title="{}">{}</span>').format(name, short)
        for name, short in zip(names, style.told_apart(names, LONGEST_CELL), strict=True)
    ]


def box_size(samples: Samples, columns: Sequence[int]) -> str:
    """How wide the card's boxes must be for these features' names and levels."""
    features = [samples.columns[place] for place in columns]
    name = max(len(each.source) for each in features)
    level = max(len(level) for each in features for level in (*each.levels, each.level or ""))
    return "wide" if name > 36 or level > 16 else "medium" if level > 10 else "narrow"


def cited(samples: Samples, row: int) -> Html:
    """A row's number and name, for a cell."""
    return Html('<span class="cited" title="{}"><span class="quiet">{}</span> {}</span>').format(
        samples.row_name(row), samples.row_numbers[row], samples.id_of(row)
    )


def card_title(scene: Scene) -> Html:
    """Which row ★ was taken from, its actual class, and the part that it plays."""
    samples, row = sources.samples_of(scene), scene.row
    if row is None:
        return markup.paragraph(
            "★ is not a row of the table. Find a real one, or click a point.", "quiet"
        )
    title = Html("<b>★ is row {}</b>").format(samples.row_name(row))
    if changes := changed_features(scene):
        return markup.paragraph(title + f", except for {words.listed(changes, 3)}.")
    part = "It is a training row."
    if sources.dropped_mask(scene)[row]:
        part = "It is left out, because it has missing values."
    elif sources.held_mask(scene)[row]:
        part = "It is a test row."
    if gaps := [
        samples.names[at] for at in sources.features_of(scene) if np.isnan(samples.X[row, at])
    ]:
        part += f" It has no {words.listed(gaps, 3)}, so the training median is used."
    actual = markup.class_tag(samples, int(samples.y[row]))
    return markup.paragraph(
        title + Html(". Actual {}: {}. {}").format(samples.target, actual, part)
    )


def changed_features(scene: Scene) -> list[str]:
    """Those in which ★ differs from the row that it was taken from."""
    if scene.row is None:
        return []
    moved = np.flatnonzero(sources.query_of(scene) != sources.row_values(scene, scene.row))
    return list(dict.fromkeys(sources.samples_of(scene).columns[at].source for at in moved))


def matches_table(scene: Scene, rows: Sequence[int]) -> Html:
    """The rows that a search found, to choose from."""
    samples = sources.samples_of(scene)
    body = [
        _asking(scene, row, [cited(samples, row), markup.class_tag(samples, int(samples.y[row]))])
        for row in rows[:MOST_MATCHES]
    ]
    header = [f"{len(rows):,} rows match", samples.target]
    return markup.table("The rows that match", header, body, "rows matches")


def mistakes_table(scene: Scene, fitted: Fitted[Any], mistakes: Mistakes) -> Html:
    samples, spec, features = fitted.samples, fitted.spec, sources.features_of(scene)
    among = words.counted(mistakes.checked, "test row" if len(fitted.test) else "training row")
    if not len(mistakes.rows):
        return markup.paragraph(f"The model makes no mistake on {among}.")
    says = f"It is wrong on {len(mistakes.rows):,} of {among}."
    if spec.gives_shares:
        says += " Where it was most confident, look for a wrong label or a missing feature."
    body = []
    for row, slot, share in zip(
        mistakes.rows[:MOST_MISTAKES], mistakes.predicted, mistakes.shares, strict=False
    ):
        predicted = markup.class_tag(samples, slot)
        predicted += f" ({spec.percent(share)})" if spec.gives_shares else ""
        values = map(short_cell, feature_values(samples, features, samples.X[row]).values())
        actual = markup.class_tag(samples, int(samples.y[row]))
        body.append(_asking(scene, row, [cited(samples, row), actual, predicted, *values]))
    names = short_headings(list(sources.named_features(scene)))
    how = "Choose a row to put ★ on it." if scene.shows("query") else ""
    if len(mistakes.rows) > MOST_MISTAKES:
        how += f" The first {MOST_MISTAKES} are listed."
    return (
        markup.paragraph(says)
        + markup.table(
            "The most confident mistakes", ["Row", "Actual", "Predicted", *names], body, "rows"
        )
        + markup.paragraph(how, "quiet")
    )


def _asking(scene: Scene, row: int, cells: Sequence[str]) -> Html:
    """A line that puts ★ on its row when it is chosen."""
    asks = Html(' tabindex="0" data-ask="{}"').format(row) if scene.shows("query") else Html()
    return markup.row(cells, asks, "chosen" if row == scene.row else "")
