"""The Predict tab: the model's answers for a second, unlabelled table."""

from functools import partial
from typing import TYPE_CHECKING

from mlcore import words
from mlcore.errors import quoted
from mlcore.figures import markup
from mlcore.figures.blocks import threshold_remarks
from mlcore.figures.markup import Html
from mlcore.scene.fitted import fit_key
from pages.runtime.work.shared_memo import on_own_rows
from pages.runtime.workspace import Workspace
from pages.tabs import blocks
from pages.widgets import downloads, table_input, text

if TYPE_CHECKING:
    from mlcore.analysis.predictions import Predictions
    from mlcore.formats.upload import Upload

FIRST_ROWS = 20
_PLACE = "predict"


def show(workspace: Workspace) -> None:
    """The table stays for the visit, so that other settings can be tried on it."""
    fitted = workspace.fitted()
    needed = dict.fromkeys(quoted(fitted.samples.columns[at].source) for at in fitted.columns)
    says = (
        "Give new rows, and get this model's class for each. They need "
        f"{words.listed(list(needed), 12)}; other columns are copied to the result."
    )
    text.show(markup.paragraph(says))
    blocks.remarks(workspace, threshold_remarks(workspace.scene, fitted))
    upload = table_input.table(workspace, _PLACE, asks=False)
    if upload is None:
        workspace.memo("predictions", None, lambda: None)  # Lets go of the last table.
        text.show(markup.paragraph(table_input.PRIVACY, "quiet"))
    elif upload.reading:
        _answers(workspace, upload)


def _answers(workspace: Workspace, upload: "Upload") -> None:
    from mlcore.analysis.predictions import answers, predict

    fitted, reading = workspace.fitted(), upload.table()
    scene, table = workspace.scene, reading.table
    make = partial(predict, fitted, table, scene.gaps, upload.marks, partial(on_own_rows, answers))
    made = workspace.memo("predictions", (fit_key(scene), reading), make)
    counts = Html(", ").join(
        Html("{} ({:,})").format(markup.class_tag(fitted.samples, slot), count)
        for slot, count in made.counts.items()
    )
    rows, done = len(made.slots), sum(made.counts.values())
    summary = Html("<b>{:,} of {} predicted</b>").format(done, words.counted(rows, "row"))
    unusable = (
        f"{words.counted(rows - done, 'row')} cannot be used. The download keeps and marks "
        f"{'it' if rows - done == 1 else 'them'}."
    )
    # What the reader says of a column takes no account of the training table.
    of_file = [note for note in upload.notes if not note.startswith((*map(quoted, table.names),))]
    told = [f"Percentages are each class's {fitted.spec.share_name}."] if made.share_classes else []
    if rows > FIRST_ROWS:
        told.append(f"{FIRST_ROWS} rows are shown, and the download has them all.")
    text.show(
        markup.paragraph(summary + (Html(": {}.").format(counts) if done else ".")),
        table_input.notes_box([unusable if done < rows else "", *made.notes, *of_file]),
        _first_rows(made),
        markup.paragraph(" ".join(told), "quiet"),
    )
    downloads.button("Download predictions", made.csv, "predictions.csv", type="primary")


def _first_rows(made: "Predictions") -> Html:
    table, rows, body = made.table, made.shown_rows(FIRST_ROWS), []
    percent = made.fitted.spec.percent
    for row, texts in zip(rows.tolist(), table.text(rows), strict=True):
        slot, shares, marks = made.slots[row], made.shares[row], made.marks(row)
        cells = [
            _marked(cell[:100], marks[name]) if name in marks else cell[:100]
            for name, cell in zip(table.names, texts, strict=True)
        ]
        number = _marked(str(table.rows[row]), made.note(row)) if marks else table.rows[row]
        if slot >= 0:
            answer = markup.class_tag(made.fitted.samples, slot), *map(percent, shares)
            body.append(markup.row([number, *answer, *cells]))
        else:
            dashes = ["–"] * len(shares)
            body.append(markup.row([number, "not predicted", *dashes, *cells], kind="faint"))
    header = ["row", "predicted", *made.share_classes, *table.names]
    return markup.table("The first predictions", header, body, "log predictions")


def _marked(cell: str, why: str) -> Html:
    return Html('<mark title="{}">{}</mark>').format(why, cell or "missing")
