"""Text and tables as HTML. All that a user wrote passes through here, and stays text.

`Html("<b>{}</b>").format(name)` escapes its arguments.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from markupsafe import Markup, escape

from mlcore.data.samples import Samples
from mlcore.figures import style

Html = Markup
Tone = Literal["error", "warning", "info", "success"]
Kind = Literal["", "quiet", "formula", "headline", "lead", "about", "try"]


def paragraph(text: str, kind: Kind = "") -> Html:
    return Html('<p class="{}"><span>{}</span></p>').format(kind, text)


def heading(text: str) -> Html:
    return Html("<h2>{}</h2>").format(text)


def note(text: str, tone: Tone = "info") -> Html:
    role = "alert" if tone == "error" else "status"
    return Html('<p class="note {}" role="{}">{}</p>').format(tone, role, text)


def details(title: str, body: Html) -> Html:
    """A part that opens and closes on a click. `details.js` keeps it open through reruns."""
    return Html('<details data-part="{0}"><summary>{0}</summary>{1}</details>').format(title, body)


def class_tag(samples: Samples, slot: int) -> Html:
    """A class's marker, in its colour, and its name."""
    return Html(
        '<span class="class"><i aria-hidden="true" style="color:{}">{}</i>{}</span>'
    ).format(style.colour(slot), style.glyph(slot), samples.classes[slot])


def bars(samples: Samples, amounts: Mapping[int, float], written: Callable[[float], str]) -> Html:
    """A bar for each slot's share of the amounts. Of many classes, those with none are left out."""
    total = sum(amounts.values())
    bar = Html(
        '<span>{}</span><span class="bar"><i style="width:{:.1f}%;background:{}"></i></span>'
        "<b>{}</b>"
    )
    rows = [
        bar.format(
            class_tag(samples, slot), 100 * (amount / total), style.colour(slot), written(amount)
        )
        for slot, amount in amounts.items()
        if amount or len(amounts) <= 6
    ]
    return Html('<div class="votes">{}</div>').format(Html(" ").join(rows))


def tiles(items: Iterable[tuple[str, str]], kind: str = "") -> Html:
    """Figures side by side, each with what it is."""
    each = (Html("<div><b>{}</b> <span>{}</span></div>").format(*item) for item in items)
    return Html('<div class="tiles {}">{}</div>').format(kind, Html().join(each))


def live(name: str, text: str) -> Html:
    """Text that the player replaces with each frame's `texts[name]`."""
    return Html('<span data-live="{}">{}</span>').format(name, text)


def following(texts: Sequence[str], at: int) -> Html:
    """A text without | for each stage, which the player chooses among. Place `at` shows first."""
    return Html('<span data-frames="{}">{}</span>').format("|".join(texts), texts[at])


def pointing(rows: Iterable[int]) -> Html:
    """Attributes for a row or cell that highlights these samples on the plot when chosen."""
    return Html(' tabindex="0" data-rows="{}"').format(",".join(map(str, rows)))


def focusing(part: int | None) -> Html:
    """Attributes for something that sets the scene's `focus` when chosen. None clears it."""
    return Html(' tabindex="0" role="button" data-focus="{}"').format("" if part is None else part)


def row(cells: Iterable[object], attributes: str = Html(), kind: str = "") -> Html:
    body = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
    return Html(f'<tr class="{escape(kind)}"{escape(attributes)}>{body}</tr>')


def table(says: str, header: Sequence[str], rows: Iterable[Html], kind: str = "") -> Html:
    """A table of `row`s that scrolls if it must. `says` names it for screen readers."""
    head = Html().join(
        Html('<th scope="col" title="{}">{}</th>').format(escape(name).striptags(), name)
        for name in header
    )
    return Html(
        '<div class="scroll {}" tabindex="0" role="region" aria-label="{}">'
        "<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>"
    ).format(kind, says, head, Html().join(rows))
