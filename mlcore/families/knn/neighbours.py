"""The neighbours of the query, by name and with their own values."""

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.rows import cited, feature_values, short_cell, short_headings
from mlcore.models.knn import Explanation, KNNClassifier
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

MOST_LISTED = 50


def table(scene: Scene, fitted: Fitted[KNNClassifier], why: Explanation) -> Html:
    """The query comes first, and a value that differs from its own is in bold."""
    samples, features = fitted.samples, sources.features_of(scene)
    own = feature_values(samples, features, sources.query_of(scene))
    lines = [markup.row(["★", "", "", *map(short_cell, own.values())], kind="chosen")]
    for place in why.neighbors[:MOST_LISTED]:
        row = int(fitted.train[place])
        values = [
            Html("{}" if value == own[name] else "<b>{}</b>").format(short_cell(value))
            for name, value in feature_values(samples, features, samples.X[row]).items()
        ]
        tag, distance = markup.class_tag(samples, int(samples.y[row])), why.distances[place]
        cells = [cited(samples, row), tag, words.number(distance, 3), *values]
        lines.append(markup.row(cells, markup.pointing([row])))
    header = ["Row", short_cell(samples.target), "Distance", *short_headings(list(own))]
    more = len(why.neighbors) - MOST_LISTED
    return markup.table("The nearest rows", header, lines, "rows") + markup.paragraph(
        f"{words.counted(more, 'more neighbour')} also voted." if more > 0 else "", "quiet"
    )
