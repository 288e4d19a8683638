"""The start page: what a classifier is, one way in, and then all the others."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl

import streamlit as st

from mlcore.families import FAMILIES
from mlcore.families.custom import Custom
from mlcore.families.switching import opening
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.formats.links import write_link
from mlcore.scene.spec import Family
from pages.runtime import assets, session
from pages.widgets import text


@dataclass(frozen=True)
class Card:
    path: str
    title: str
    about: str
    link: str = ""  # To the scene in its picture, if it has one.


MOVING = "penguins-vote"  # The picture that moves.
MORE = (
    Card("lessons", "Lessons", "A first course, one live picture at a time."),
    Card("workshop", "Take the workshop", "Short exercises that check your answers."),
    Card("compare", "Compare models", "Side by side, and where they disagree."),
    Card("iris", "Walk through iris", "The classic lecture, in six steps."),
    Card("facilitator", "Run a workshop", "See who is stuck, live, with no accounts."),
)
_WHAT = (
    "A classifier is a program that learns from examples to sort new things into groups: "
    "spam or not, ill or healthy, this kind of penguin or that."
)
_PICTURED = "Penguins of three species. A new one, the star, gets the species of those nearest it."


def page() -> None:
    with st.container(key="start"):
        _welcome()
        text.show(markup.heading("Or play with a model"))
        _cards("families", map(card_of, FAMILIES.values()))
        text.show(markup.heading("Learn and teach"))
        _cards("more", MORE)


def _welcome() -> None:
    with st.container(key="welcome"):
        with st.container(key="welcome-words"):
            text.show(
                Html("<h1>Classifier Playground</h1>"),
                markup.paragraph("See how a classifier thinks.", "lead"),
                markup.paragraph(_WHAT),
            )
            st.page_link(session.visit().pages["tour"], label="**Take the tour →**")
            text.show(markup.paragraph("A few minutes, with real penguins and no maths.", "quiet"))
        text.show(_picture(MOVING, _PICTURED))


def _cards(key: str, cards: Iterable[Card]) -> None:
    with st.container(key=key):
        for card in cards:
            _show(card)


def _picture(name: str, says: str = "") -> Html:
    file = picture_file(name).relative_to(assets.STATIC).as_posix()
    return Html('<img alt="{}" src="{}/{}">').format(says, assets.FOLDER, file)


def picture_file(name: str) -> Path:
    """`python -m scripts.pictures` makes these, so that no visitor waits for a fit."""
    return assets.STATIC / "pictures" / f"{name}.svg"


def picture_link(family: Family) -> str:
    return family.picture or write_link(opening(family.name))


def card_of(family: Family) -> Card:
    """A registered model has no picture, even if it took the name of one of ours."""
    pictured = not issubclass(family, Custom) and picture_file(family.name).exists()
    link = picture_link(family) if pictured else ""
    return Card(family.name, family.title, family.description, link)


def _show(card: Card) -> None:
    with st.container(key=f"start-card-{card.path}", gap=None):
        if card.link:
            text.show(_picture(card.path))
        label, page = f"**{text.label(card.title)} →**", session.visit().pages[card.path]
        st.page_link(page, label=label, query_params=parse_qsl(card.link))
        text.show(markup.paragraph(card.about, "quiet"))
