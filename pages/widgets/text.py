"""Text on the page. A plain string stays text, and `Html` is shown as it is."""

import re
from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.data.samples import Samples
from mlcore.figures import glossary, style
from mlcore.figures.markup import Html, class_tag

LONGEST_OPTION = 26
_PLAIN = r"[0-9A-Za-z\x80-\U0010ffff]"  # All of Markdown's own signs are ASCII.
_HARMLESS = re.compile(
    rf"{_PLAIN}(?:{_PLAIN}|[ ,()/%'?!;+]| = "  # ASCII signs that mean nothing to Markdown
    r"|(?<=[^\W_])[-_](?=[^\W_])"  # a hyphen or underscore inside a word
    r"|\.(?= |$)|(?<=\d)\.(?=\d+\b(?!\.)))*"  # a full stop that is no part of a web address
)


def label(text: str) -> str:
    """A user's text for a place where Streamlit reads Markdown: labels, tabs, pills, radios."""
    text = " ".join(text.split())
    if text.isprintable() and _HARMLESS.fullmatch(text) and not re.match(r"\d+[.)]( |$)", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def option_labels(names: Sequence[str]) -> dict[str, str]:
    """For a narrow list: names that start alike lose that start. No two labels may be the same."""
    short = style.told_apart(names, LONGEST_OPTION)
    labels = [cut if cut[:1] == "…" else name for name, cut in zip(names, short, strict=True)]
    return dict(zip(names, labels if len(set(labels)) == len(names) else names, strict=True))


def class_cell(samples: Samples, slot: int, shown: str = "") -> Html:
    """A class in a table: its tag, or else `shown`. The tooltip has its name uncut."""
    shown = shown or class_tag(samples, slot)
    return Html('<span title="{}">{}</span>').format(samples.classes[slot], shown)


def show(*parts: str) -> None:
    """Blocks of HTML as one element, which is cheaper than several."""
    st.html(Html('<div class="pg">{}</div>').format(glossary.first_uses(Html().join(parts))))


def beside(sentence: Html) -> DeltaGenerator:
    """Shows a sentence, and gives a place next to it for the control that it is about."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with row:
        show(Html('<div class="beside">{}</div>').format(sentence))
    return row
