"""Who leads a challenge, and what its final ranking teaches."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from mlcore import words
from mlcore.analysis.fresh import exceeds_bayes
from mlcore.data.spreadsheet import to_csv
from mlcore.evaluation import wilson
from mlcore.rooms.challenge import BOARD_POINTS, FINAL_POINTS, challenge_of, data_of, model_title
from mlcore.rooms.records import Room, ScoredEntry


@dataclass(frozen=True)
class Standing:
    member: str
    name: str
    entry: ScoredEntry
    board_place: int
    final_place: int | None  # None until the end.


def place(score: float, scores: Iterable[float]) -> int:
    """Equal scores share a place, and the next place is skipped: 1, 1, 3."""
    return 1 + sum(other > score for other in scores)


def final_percent(score: float) -> str:
    """In full, so that two scores look equal only if they share a place."""
    return f"{score:.2%}"


def standings(room: Room) -> list[Standing]:
    """The best first: by the board's score, and after the end by the final one."""
    scores, finals = [entry.score for entry in room.entries.values()], room.final_scores
    found = [
        Standing(
            key,
            room.names[key],
            entry,
            place(entry.score, scores),
            place(entry.final_score, finals) if finals else None,
        )
        for key, entry in room.entries.items()
    ]
    return sorted(found, key=lambda each: (each.final_place or 0, each.board_place))


def ranking_csv(room: Room) -> bytes:
    """The final columns are empty until the end."""
    header = ["Name", "Model", "Tries", "Board accuracy", "Board place"]
    rows = [
        [
            each.name,
            model_title(data_of(room), each.entry.link),
            each.entry.tries,
            each.entry.score,
            each.board_place,
            each.entry.final_score if challenge_of(room).ended else None,
            each.final_place,
        ]
        for each in standings(room)
    ]
    return to_csv([*header, "Final accuracy", "Final place"], rows)


def conclusions(room: Room) -> list[str]:
    """What the two hidden sets show, in this room's own numbers."""
    entries, best = list(room.entries.values()), data_of(room).best_accuracy
    top = max((entry.final_score for entry in entries), default=best)
    limit = f"The best possible accuracy in the long run (Bayes accuracy) is {words.percent(best)}."
    if any(exceeds_bayes(max(each.score, each.final_score), best) for each in entries):
        limit += " A score above that is due to chance."
    return [_on_choosing(entries), _on_margins(top), limit]


def _on_choosing(entries: list[ScoredEntry]) -> str:
    if not entries:
        return "Nobody entered a model, so there is no ranking."
    top, tries = max(entry.score for entry in entries), sum(entry.tries for entry in entries)
    finals = [entry.final_score for entry in entries if entry.score == top]
    final = fmean(finals)
    who = (
        f"The top {len(finals)} on the leaderboard"
        if len(finals) > 1
        else "The top model on the leaderboard"
    )
    facts = (
        f"{who} scored {words.percent(top)} on its {BOARD_POINTS} points, and "
        f"{'on average ' if len(finals) > 1 else ''}{final_percent(final)} on {FINAL_POINTS:,} "
        "new ones."
    )
    if tries == 1:
        return f"{facts} There was only one try, so any difference is chance."
    if round(final, 4) < top:
        return (
            f"{facts} The room had {tries:,} tries at the same points, and a score that is used "
            "to choose a model tends to be too high."
        )
    return (
        f"{facts} A score that is used to choose a model tends to be too high, but not this time."
    )


def _on_margins(accuracy: float) -> str:
    share = round(accuracy, 2)
    small, large = (
        " to ".join(map(words.percent, wilson(round(share * n), n)))
        for n in (BOARD_POINTS, FINAL_POINTS)
    )
    return (
        f"A small test set has a wide margin of error: {words.percent(share)} has a 95% interval "
        f"of {small} on {BOARD_POINTS} points, but {large} on {FINAL_POINTS:,}."
    )
