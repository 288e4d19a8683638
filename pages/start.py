"""The start page: what is here, and the way into it."""

from dataclasses import dataclass

import streamlit as st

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


PLAYGROUNDS = (
    Card(
        "knn",
        "Explore nearest neighbours",
        "Ask the nearest samples, and let them vote. Drag the star, change what “near” means, "
        "and follow every number to the answer.",
        "/knn?data=spirals&classes=3&n=150&k=5&p=2&test=0",
    ),
    Card(
        "logistic",
        "Explore logistic regression",
        "Learn a boundary, and how sure to be on each side. Watch Newton's method find it step "
        "by step, then add noise and try to lose it.",
        "/logistic?data=moons&n=150&noise=0.3&degree=3&l2=0.003&test=0",
    ),
)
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
        for cards in (PLAYGROUNDS, MORE):
            for column, card in zip(st.columns(len(cards), border=True), cards, strict=True):
                with column:
                    _card(card)


def _card(card: Card) -> None:
    if card.picture:
        text.show(Html('<img alt="" src="{}">').format(thumbnail(read_url(card.picture))))
    st.page_link(session.visit().pages[card.path], label=f"**{card.invitation} →**")
    text.show(markup.paragraph(card.about))
