"""The tour: a newcomer's first lesson, at an address of its own."""

from mlcore.lessons.reading import TOUR, shipped
from pages.lessons import player


def page() -> None:
    player.show(TOUR, shipped(TOUR))
