"""Edits the sample table as a person would. Rows and columns count from 0."""

FIELD = ".pg-table input"


def cell(visitor, row, column):
    """Column −1 holds the row numbers."""
    return visitor.page.locator(f'.pg-table tr[data-row="{row}"] > :nth-child({column + 2})')


def click_cell(visitor, row, column, **options):
    cell(visitor, row, column).click(force=True, **options)  # The text field may lie over it.
    return visitor


def shown_rows(visitor):
    """The text of the rows that are drawn, without their numbers or the blank row."""
    visitor.settle().page.wait_for_selector('.pg-table[data-settled="true"]')
    rows = visitor.page.locator(".pg-table tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return [cells for number, *cells in rows if number != "+"]


def type_cell(visitor, row, column, text):
    return type_row(click_cell(visitor, row, column), text)


def type_row(visitor, *texts):
    """From the current cell on, with Tab between the cells and Enter at the end."""
    for text, key in zip(texts, [*["Tab"] * (len(texts) - 1), "Enter"], strict=True):
        visitor.page.keyboard.type(text)
        visitor.page.keyboard.press(key)
    return visitor


def copy(visitor, text):
    """Copy the text from a box of its own, which needs no clipboard API."""
    visitor.page.evaluate(
        """text => {
            const box = Object.assign(document.createElement("textarea"), { value: text })
            const before = document.activeElement
            document.body.append(box)
            box.select()
            document.execCommand("copy")
            box.remove()
            before.focus()
        }""",
        text,
    )
    return visitor


def paste(visitor, text):
    copy(visitor, text).page.keyboard.press("ControlOrMeta+v")
    return visitor.settle()


def paste_cells(visitor, row, column, text):
    return paste(click_cell(visitor, row, column), text)


def delete_row(visitor, row):
    click_cell(visitor, row, -1).page.keyboard.press("Delete")
    return visitor.settle()
