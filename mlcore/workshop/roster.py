"""A room's hand-ins, graded again and gathered by learner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain

from mlcore import progress
from mlcore.data.spreadsheet import to_csv
from mlcore.workshop.folder import Exercises
from mlcore.workshop.grading import STATUSES, UNLISTED, Status, Verdict
from mlcore.workshop.handin import HandIn, merged, read_hand_in
from mlcore.workshop.marks import Mark, Result, mistake_names
from mlcore.workshop.names import alike, folded, numbered

MAX_HAND_INS = 1_000


@dataclass(frozen=True, kw_only=True)
class Learner(HandIn):
    """One person's graded work, from one or more files."""

    files: tuple[str, ...]
    verdicts: dict[str, Verdict]
    unknown: frozenset[str]  # Exercises in the hand-in that this workshop does not have.

    def status(self, key: str) -> Status:
        return self.verdicts[key].status if key in self.verdicts else "blank"

    @property
    def solved(self) -> int:
        return sum(verdict.status == "right" for verdict in self.verdicts.values())

    def result(self, exercises: Exercises) -> Result:
        marks = {
            key: Mark.of(exercises[key], work, self.verdicts[key])
            for key, work in self.works.items()
        }
        return Result(self.name, self.saved, marks, self.formerly, self.files)


def graded(exercises: Exercises, file: str, data: bytes) -> Learner:
    """One file's results. Raises an `InputError` if it is no hand-in."""
    hand_in = read_hand_in(data)
    works = {key: work for key, work in hand_in.works.items() if key in exercises}
    marks = progress.in_turn(lambda key: works[key].mark(exercises[key]), list(works))
    return Learner(
        **vars(replace(hand_in, name=" ".join(hand_in.name.split()), works=works)),
        files=(file,),
        verdicts=dict(zip(works, marks, strict=True)),
        unknown=frozenset(hand_in.works.keys() - works.keys()),
    )


def gathered(exercises: Exercises, results: Iterable[Learner]) -> list[Learner]:
    """One entry a person, by their latest name. Their files are merged; namesakes are numbered."""
    people = sorted(_people(results), key=lambda files: (folded(files[0].name), files[0].learner))
    learners = [reduce(partial(_joined, exercises), files) for files in progress.tracked(people)]
    names = numbered([each.name for each in learners])
    return [replace(each, name=name) for each, name in zip(learners, names, strict=True)]


def _people(results: Iterable[Learner]) -> list[list[Learner]]:
    """Each person's files, the newest first.

    Release 1.1.0 gave one id to all who shared a browser, so the names must agree as well.
    """
    in_order = sorted(results, key=lambda result: (result.saved, len(result.formerly)))
    linked = _linked_ids(in_order)
    by_id: dict[frozenset[str], list[list[Learner]]] = {}
    for result in in_order:
        people = by_id.setdefault(linked[result.learner], [])
        names = {folded(name) for name in (result.name, *result.formerly)}
        named = [files for files in people if any(folded(each.name) in names for each in files)]
        amended = [files for files in people if alike(files[0].name, result.name)]
        own = named or amended[-1:]
        people[:] = [files for files in people if files not in own]
        earlier = sorted(chain(*own), key=lambda each: each.saved, reverse=True)
        people.append([result, *earlier])
    return list(chain(*by_id.values()))


def _linked_ids(results: Iterable[Learner]) -> dict[str, frozenset[str]]:
    """For each id, all the ids that the files declare to be the same person's."""
    linked: dict[str, frozenset[str]] = {}
    for result in results:
        ids = frozenset((result.learner, *result.former_ids))
        ids = ids.union(*(linked.get(each, ()) for each in ids))
        linked |= dict.fromkeys(ids, ids)
    return linked


def _joined(exercises: Exercises, newer: Learner, older: Learner) -> Learner:
    works, verdicts = older.works | newer.works, older.verdicts | newer.verdicts
    for key in newer.works.keys() & older.works.keys():
        works[key] = merged(exercises[key], newer.works[key], older.works[key])
        if works[key].checked is not newer.works[key].checked:
            verdicts[key] = older.verdicts[key]
    names = dict.fromkeys((*newer.formerly, older.name))
    return replace(
        newer,
        works=works,
        verdicts=verdicts,
        files=newer.files + older.files,
        unknown=newer.unknown | older.unknown,
        formerly=tuple(name for name in names if folded(name) != folded(newer.name)),
    )


def mistakes(exercises: Exercises, results: Sequence[Result]) -> list[tuple[str, str, int, int]]:
    """(exercise, mistake, learners who made it, those still wrong there), the most common first.

    Misses that have no name come last, since they give a facilitator nothing to discuss.
    """
    found = []
    for key, exercise in exercises.items():
        marks = [each.marks[key] for each in results if key in each.marks]
        for name in mistake_names(exercise):
            if made := [mark for mark in marks if name in mark.mistakes]:
                found.append((key, name, len(made), sum(mark.status != "right" for mark in made)))
    return sorted(found, key=lambda row: (row[1] == UNLISTED, -row[2]))


def guesses(exercises: Exercises, results: Sequence[Result], key: str) -> dict[str, int]:
    """How many learners made each of an exercise's predictions."""
    prediction = exercises[key].prediction
    made = Counter(each.mark(key).prediction for each in results)
    return {choice: made[choice] for choice in (prediction.choices if prediction else ())}


def roster_csv(
    exercises: Exercises, results: Sequence[Result], order: list[str] | None = None
) -> bytes:
    """A column for each exercise, or for those in `order`."""
    order = exercises.order if order is None else order
    header = ["name", "solved", *map(exercises.title, order)]
    header += ["checks", "hints", "solutions seen", "handed in", "files"]
    rows = (
        [
            each.name,
            each.solved(order),
            *(STATUSES[each.mark(key).status] for key in order),
            sum(mark.checks for mark in each.marks.values()),
            sum(mark.hints for mark in each.marks.values()),
            sum(mark.saw_solution for mark in each.marks.values()),
            each.saved.isoformat(),
            "; ".join(each.files),
        ]
        for each in results
    )
    return to_csv(header, rows)
