"""The start page: what is here, and the way into it."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.thumbnails import thumbnail
from mlcore.formats.links import read_url
from pages.runtime import session
from pages.widgets import text


@dataclass(frozen=True)
class Card:
    path: str
    invitation: str
    about: str
    picture: str = ""  # A link to the scene that illustrates it.


CARDS_A_ROW = 4
MORE = (
    Card("iris", "Walk through iris", "The classic lecture in six steps, from split to score."),
    Card("workshop", "Take the workshop", "Short exercises that check your answers as you go."),
    Card("compare", "Compare models", "Up to four side by side, and where they disagree."),
    Card("facilitator", "Run a workshop", "Grade a room's hand-ins, with no accounts."),
)


def page() -> None:
    with st.container(key="start"):
        st.title("See how a classifier thinks", anchor=False)
        st.write("Draw some points or upload a table. Every scene is a link that you can pass on.")
        for cards in _rows():
            for column, card in zip(st.columns(len(cards), border=True), cards, strict=True):
                with column:
                    _card(card)


def _rows() -> list[Sequence[Card]]:
    """The families that have a picture lead, and any others follow them."""
    pictured, plain = [], []
    for name, family in FAMILIES.items():
        if family.picture:
            invitation, link = f"Explore {family.title.lower()}", f"/{name}?{family.picture}"
            pictured.append(Card(name, invitation, family.description, link))
        else:
            plain.append(Card(name, text.label(family.title), family.description))
    rows = [plain[first : first + CARDS_A_ROW] for first in range(0, len(plain), CARDS_A_ROW)]
    return [pictured, *rows, MORE]


def _card(card: Card) -> None:
    if card.picture:
        text.show(Html('<img alt="" src="{}">').format(thumbnail(read_url(card.picture))))
    st.page_link(session.visit().pages[card.path], label=f"**{card.invitation} →**")
    text.show(markup.paragraph(card.about))
