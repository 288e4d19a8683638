"""The confusion matrix, with each class's precision, recall and F1 beside its row."""

from mlcore import words
from mlcore.analysis.scorecard import Scorecard
from mlcore.data.samples import Samples
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.plane import MAX_DRAWN, drawn_rows
from pages.widgets.text import class_cell

MOST_BESIDE = 4  # With more classes than this, their scores take a table of their own.
ROOM = 50  # characters, for the names across the top
_SCORES = [explained(name) for name in ("Precision", "Recall", "F1")]
_MEANING = (
    "Precision: the share of this prediction that is right. Recall: the share of this class that "
    "is found. F1 combines the two."
)


def tables(samples: Samples, card: Scorecard) -> Html:
    slots = card.slots
    beside, cells = len(slots) <= MOST_BESIDE, card.cells(drawn_rows(len(samples)))
    tags = [markup.class_tag(samples, slot) for slot in slots]
    short: list[str] = [*tags] if beside else [samples.classes[slot] for slot in slots]
    if not beside and max(map(len, short)) * len(slots) > ROOM:  # Narrow columns go by number.
        short = [str(number) for number in range(1, len(slots) + 1)]
        tags = [Html("{}. {}").format(*pair) for pair in zip(short, tags, strict=True)]
    heads = [class_cell(samples, slot, head) for slot, head in zip(slots, short, strict=True)]
    names = [class_cell(samples, slot, tag) for slot, tag in zip(slots, tags, strict=True)]
    scores = card.scores
    shares = [
        [words.percent(share[slot]) for share in (scores.precision, scores.recall, scores.f1)]
        for slot in slots
    ]
    rows = [
        Html('<tr><th scope="row">{}</th>{}{}</tr>').format(
            name,
            Html().join(_cell(samples, card, truth, predicted, cells) for predicted in slots),
            Html().join(Html("<td>{}</td>").format(share) for share in own if beside),
        )
        for truth, name, own in zip(slots, names, shares, strict=True)
    ]
    says = "Choose a count to mark its points on the plot"
    says += f", which draws {MAX_DRAWN:,} of the samples." if len(samples) > MAX_DRAWN else "."
    undefined = " A dash means undefined (0 out of 0)." if any("–" in own for own in shares) else ""
    header = ["Actual ↓ Predicted →", *heads, *(_SCORES if beside else ())]
    kind = "named confusion" if beside else "named confusion many"
    parts = [
        markup.heading(explained("Confusion matrix")),
        markup.table("Confusion matrix", header, rows, kind),
    ]
    if not beside:
        each = [markup.row([name, *own]) for name, own in zip(names, shares, strict=True)]
        parts += [
            markup.paragraph(says, "quiet"),
            markup.table("Scores by class", ["Class", *_SCORES], each, "named"),
        ]
    return Html().join(
        [*parts, markup.paragraph(f"{says if beside else ''} {_MEANING}{undefined}", "quiet")]
    )


def _cell(
    samples: Samples,
    card: Scorecard,
    truth: int,
    predicted: int,
    cells: dict[tuple[int, int], list[int]],
) -> Html:
    count = int(card.scores.confusion[truth, predicted])
    if not count:
        return Html('<td class="count none">0</td>')
    rows = cells.get((truth, predicted))
    return Html(
        '<td class="count {}" style="--share:{:.2f}" title="{:,} of {}, predicted as '
        '{}"{}>{:,}</td>'
    ).format(
        "right" if truth == predicted else "wrong",
        card.row_share(truth, predicted),
        count,
        samples.classes[truth],
        samples.classes[predicted],
        markup.pointing(rows) if rows else "",
        count,
    )
