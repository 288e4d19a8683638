"""Telling a corrected name from another person's."""

import re
import secrets
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

NO_NAME = "No name"


def new_id() -> str:
    return secrets.token_hex(8)


def folded(name: str) -> str:
    """The name without differences of case or spacing."""
    return " ".join(name.split()).casefold()


def numbered(names: list[str]) -> list[str]:
    """Namesakes become "Ana (1)" and "Ana (2)"."""
    counts, numbers, distinct = Counter(map(folded, names)), Counter[str](), []
    for name in names:
        if counts[same := folded(name)] > 1:
            numbers[same] += 1
            while f"{same} ({numbers[same]})" in counts:
                numbers[same] += 1
            name = f"{name} ({numbers[same]})"
        distinct.append(name)
    return distinct


def alike(first: str, second: str) -> bool:
    """Does one name look like the other, completed or with a typo corrected?"""
    if NO_NAME in (first, second):
        return True
    if re.findall(r"\d+", first) != re.findall(r"\d+", second):  # Student 1 and Student 2
        return False
    short, long = sorted((_words(first), _words(second)), key=len)
    if not short:
        return folded(first) == folded(second)
    return set(short) <= set(long) or _completed(short, long) or _one_typo(short, long)


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c)))


def _completed(short: list[str], long: list[str]) -> bool:
    """As from "Dan S." to "Daniel Silva"."""
    return all(a.startswith(b) or b.startswith(a) for a, b in zip(short, long, strict=False))


def _one_typo(short: list[str], long: list[str]) -> bool:
    """A letter too many, two letters swapped, or one wrong letter. Added words do not count."""
    a, b = sorted((" ".join(short), " ".join(long[: len(short)])), key=len)
    if len(a) < len(b):
        return len(a) > 2 and a in map("".join, combinations(b, len(b) - 1))
    wrong = [at for at in range(len(a)) if a[at] != b[at]]
    if len(wrong) == 1:  # Mark and Mary are two people, and so are Maria and Mario.
        at = wrong[0]
        return " " in a[:at] or (len(a) > 4 and not {a[at], b[at]} <= set("aeiou"))
    return len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(a) == sorted(b)


@dataclass
class People:
    """The names under which one browser has handed in, oldest first, each with its learner id."""

    ids: dict[str, str] = field(default_factory=dict)
    replaced: dict[str, str] = field(default_factory=dict)  # former id: the same person's id now

    def id_of(self, name: str) -> str | None:
        return next((self.ids[each] for each in self.ids if folded(each) == folded(name)), None)

    def before(self, name: str) -> str | None:
        """The other name that most likely belongs to the same person, if there is any other."""
        others = self._besides(name)
        likely = [each for each in others if self.are_one(name, each)] or others
        return likely[-1] if likely else None

    def are_one(self, name: str, other: str) -> bool:
        """What the last hand-in under `name` said, or for a new name, whether they are alike."""
        known = self.id_of(name)
        return known == self.ids[other] if known else alike(name, other)

    def sign(self, name: str, first_id: str, same: bool | None = None) -> str:
        """Record a hand-in, and return its id. `same` says if `before(name)` is this person."""
        learner, other = self.id_of(name), self.before(name)
        if other is None:
            learner = learner or first_id
        elif self.are_one(name, other) if same is None else same:
            learner = self.ids[other]
        elif learner in (None, self.ids[other]):
            learner = new_id()
        self.ids = {each: self.ids[each] for each in self._besides(name)} | {name: learner}
        return learner

    def formerly(self, name: str) -> tuple[str, ...]:
        """The other names of the same person."""
        return tuple(each for each in self._besides(name) if self.ids[each] == self.id_of(name))

    def replace_id(self, old: str, new: str) -> None:
        """Record that two ids are one person's, who goes by `new` from now on."""
        self.replaced[old] = new
        self.replaced.pop(new, None)
        for ids in (self.ids, self.replaced):
            ids.update({each: new for each in ids if ids[each] == old})

    def former_ids(self, learner: str) -> tuple[str, ...]:
        return tuple(old for old, new in self.replaced.items() if new == learner)

    def _besides(self, name: str) -> list[str]:
        return [each for each in self.ids if folded(each) != folded(name)]
