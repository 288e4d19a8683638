"""The Predict tab: the model's answers for a second, unlabelled table."""

from typing import TYPE_CHECKING

from mlcore.errors import quoted
from mlcore.scene import words
from mlcore.scene.fitted import fit_key
from pages.parts import downloads, intake, text, threshold
from pages.parts.desk import Desk
from pages.parts.text import Html

if TYPE_CHECKING:
    from mlcore.scene.drafts import Draft
    from mlcore.scene.predictions import Predictions

FIRST_ROWS = 20
_PLACE = "predict"


def show(desk: Desk) -> None:
    """The table stays for the visit, so that other settings can be tried on it."""
    fitted = desk.fitted()
    needed = dict.fromkeys(quoted(fitted.samples.columns[at].source) for at in fitted.columns)
    text.show(
        text.paragraph(
            f"Give new rows, and get this model's class for each. They need "
            f"{words.listed(list(needed), 12)}; other columns are carried along."
        )
    )
    threshold.note(desk, _PLACE)
    draft = intake.table(desk, _PLACE)
    if draft is None:
        desk.memo("predictions", None, lambda: None)  # Lets go of the last table.
        text.show(text.paragraph(intake.PRIVACY, "quiet"))
    elif not draft.problem:
        _answers(desk, draft)


def _answers(desk: Desk, draft: "Draft") -> None:
    from mlcore.scene.predictions import predict

    fitted, reading = desk.fitted(), draft.table()
    key = fit_key(desk.scene), reading
    made = desk.memo("predictions", key, lambda: predict(fitted, reading.frame))
    counts = Html(", ").join(
        Html("{} ({:,})").format(text.class_tag(fitted.samples, slot), count)
        for slot, count in made.counts.items()
    )
    rows, done = len(made.slots), sum(made.counts.values())
    summary = Html("<b>{:,} of {} predicted</b>").format(done, words.counted(rows, "row"))
    unusable = (
        f"{words.counted(rows - done, 'row')} cannot be used. The download keeps and marks "
        f"{'it' if rows - done == 1 else 'them'}."
    )
    text.show(
        text.paragraph(summary + (Html(": {}.").format(counts) if done else ".")),
        intake.remarks([unusable * (done < rows), *made.notes, *reading.notes]),
        _first_rows(draft, made),
        text.paragraph(
            f"Percentages are each class's {made.share_name}."
            + f" The first {FIRST_ROWS} rows are shown." * (rows > FIRST_ROWS),
            "quiet",
        ),
    )
    downloads.button("Download predictions", made.csv, "predictions.csv", type="primary")


def _first_rows(draft: "Draft", made: "Predictions") -> Html:
    names, rows = draft.first_rows(FIRST_ROWS)
    percent = words.probability if made.share_name == "probability" else words.percent
    body = [
        text.row([text.class_tag(made.fitted.samples, slot), *map(percent, shares), *cells])
        if slot >= 0
        else text.row(["not predicted", *["–"] * len(shares), *cells], kind="faint")
        for cells, slot, shares in zip(rows, made.slots, made.shares, strict=False)
    ]
    header = ["predicted", *made.fitted.class_names, *names]
    return text.table("The first predictions", header, body, "log")
