"""A room's results as tables: marks, mistakes and predictions."""

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.workshop import roster
from mlcore.workshop.folder import Exercises
from mlcore.workshop.grading import STATUSES
from mlcore.workshop.marks import Mark, Result
from pages.widgets import text
from pages.workshop.workshop_layout import MARKS

_MARKS = MARKS | {"blank": "–"}  # An empty cell would look like a fault.
_CELL = Html('<span class="mark {}" role="img" aria-label="{}">{}</span>')
_CELLS = {status: _CELL.format(status, STATUSES[status], _MARKS[status]) for status in MARKS}


def marks(exercises: Exercises, learners: list[Result], order: list[str] | None = None) -> None:
    """Learners by exercises, or by those in `order`."""
    order = exercises.order if order is None else order
    shares = [sum(each.solved([key]) for each in learners) / len(learners) for key in order]
    rows = [markup.row(["Solved by", "", *(f"{share:.0%}" for share in shares), ""], kind="chosen")]
    rows += [
        markup.row(
            [_name(each), each.solved(order), *map(_cell, map(each.mark, order)), len(each.files)]
        )
        for each in learners
    ]
    titles = [
        Html('<abbr title="{}">{}</abbr>').format(exercises.title(key), exercises.number(key))
        for key in order
    ]
    key = "   ".join(f"{_MARKS[status]} {word}" for status, word in STATUSES.items())
    text.show(
        markup.paragraph(f"{key}   * saw the solution", "quiet"),
        markup.table("Marks", ["Learner", "Solved", *titles, "Files"], rows, "roster marks"),
        markup.paragraph("   ".join(map(exercises.title, order)), "quiet"),
    )


def _name(learner: Result) -> str:
    if not learner.formerly:
        return learner.name
    return Html("{} <small>(formerly {})</small>").format(learner.name, ", ".join(learner.formerly))


def _cell(mark: Mark) -> Html:
    return _CELLS[mark.status] + "*" if mark.saw_solution else _CELLS[mark.status]


def mistakes(exercises: Exercises, learners: list[Result]) -> None:
    rows = [
        markup.row([exercises.title(key), name, made, stuck])
        for key, name, made, stuck in roster.mistakes(exercises, learners)
    ]
    header = ["Exercise", "Mistake", "Learners", "Of those, still unsolved"]
    says = "Each mistake counts once for each learner, even if they corrected it later."
    text.show(
        markup.paragraph(says if rows else "Nobody has made a mistake.", "quiet"),
        markup.table("The most common mistakes", header, rows, "roster worded") if rows else "",
    )


def predictions(exercises: Exercises, learners: list[Result]) -> None:
    rows = []
    for key in exercises.order:
        made = roster.guesses(exercises, learners, key)
        if (asked := exercises[key].prediction) and (total := sum(made.values())):
            for place, (choice, count) in enumerate(made.items()):
                right = choice == asked.answer
                guess = f"{asked.choices[choice]} ✓" if right else asked.choices[choice]
                title = exercises.title(key) if place == 0 else ""
                cells = [title, guess, count, words.percent(count / total)]
                rows.append(markup.row(cells, kind="chosen" if right else ""))
    says = "What the room expected before it saw the model. A wrong majority is worth a discussion."
    header = ["Exercise", "Guess", "Learners", "Share"]
    text.show(
        markup.paragraph(says if rows else "Nobody has made a prediction.", "quiet"),
        markup.table("Predictions", header, rows, "roster worded") if rows else "",
    )
