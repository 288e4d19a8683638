"""With more than two classes: who wins each pair, and so the vote."""

from mlcore import words
from mlcore.families.svm.model import Svm
from mlcore.families.svm.pulls import Explanation
from mlcore.figures import markup, style
from mlcore.figures.markup import Html

_MOST_NAMED = 4  # With more classes, a column has room only for a marker.


def table(fitted: Svm, why: Explanation) -> Html:
    """A row for each class, with a cell to choose for each pair that it wins."""
    samples, slots = fitted.samples, fitted.slots.tolist()
    tags = [markup.class_tag(samples, slot) for slot in slots]
    cells = [[Html("<td></td>")] * len(slots) for _ in slots]
    for place, pair in enumerate(fitted.model.machine.pairs):
        won, lost = pair[:2] if why.scores[place] < 0 else (pair.second, pair.first)
        says = f"{fitted.class_names[won]} beats {fitted.class_names[lost]}"
        shown = "true" if place == why.support.place else "false"
        cells[won][lost] = Html(
            '<td><span id="pair-{0}" title="{1}" aria-label="{1}" aria-pressed="{2}"{3}>✓</span>'
            "</td>"
        ).format(place, says, shown, markup.focusing(place))
    order = list(range(len(slots)))
    if len(slots) > _MOST_NAMED:  # The table may scroll, so the winner comes first.
        order.sort(key=lambda at: -why.votes[at])
    rows = [
        Html('<tr class="{}"><td>{}</td><td><b>{}</b></td>{}</tr>').format(
            "chosen" if at == why.winner else "", tags[at], why.votes[at], Html().join(cells[at])
        )
        for at in order
    ]
    marker = Html('<span title="{}" style="color:{}">{}</span>')
    rivals = [
        Html("beats {}").format(tag)
        if len(slots) <= _MOST_NAMED
        else marker.format(f"beats {samples.classes[slot]}", style.colour(slot), style.glyph(slot))
        for slot, tag in zip(slots, tags, strict=True)
    ]
    return markup.table("Who wins each pair", ["class", "votes", *rivals], rows, "svm-votes")


def tie_note(fitted: Svm, why: Explanation) -> Html:
    if not why.tied:
        return Html()
    names = [fitted.class_names[at] for at in why.tied]
    return markup.note(
        f"{words.listed(names)} tie. The scores do not break the tie: {names[0]} wins only "
        "because it comes first in the list of classes."
    )
