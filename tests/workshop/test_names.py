"""Telling an amended name from another person's."""

import pytest

from mlcore.workshop.names import People, alike

FIRST = "0" * 16


@pytest.mark.parametrize(
    "pair",
    [
        ("Ana", "Ana Silva"),
        ("Silva, Ana", "ana  silva"),
        ("Dan S.", "Daniel Silva"),
        ("Zoe", "Zoë"),
        ("Aan", "Ana Silva"),
        ("Anna", "Ana"),
        ("Sarag", "Sarah"),
        ("Ana Selva", "Ana Silva"),
        ("No name", "Ana"),
    ],
)
def test_a_completed_or_mended_name_is_alike(pair):
    assert alike(*pair) and alike(*pair[::-1])


@pytest.mark.parametrize(
    "pair",
    [
        ("Ana", "Bo"),
        ("Ana Silva", "Ana Costa"),
        ("Ana Silva", "Bo Silva"),
        ("Maria Rossi", "Mario Rossi"),
        ("Mark", "Mary"),
        ("Student 1", "Student 12"),
        ("李明", "李华"),
        ("🙂", "Ana"),
    ],
)
def test_other_names_are_not(pair):
    assert not alike(*pair) and not alike(*pair[::-1])


def test_people_who_take_turns_at_one_browser_each_keep_an_id():
    people = People()
    ids = [people.sign(name, FIRST) for name in ("Ana", "Bo", "ana", "Bo Li", "Ana Silva")]
    assert ids == [FIRST, ids[1], FIRST, ids[1], FIRST] and ids[1] != FIRST


def test_the_learners_word_overrules_the_likeness_and_is_remembered():
    people = People({"Julia": FIRST})
    julian = people.sign("Julian", FIRST, same=False)
    assert people.sign("Julian", FIRST) == julian != FIRST
    people = People({"Bob": FIRST})
    assert people.sign("Robert", FIRST, same=True) == people.sign("Robert", FIRST) == FIRST
    assert people.formerly("Robert") == ("Bob",)
