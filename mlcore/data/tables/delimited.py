"""Splits text into rows of cells, with the csv module."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mlcore.data.tables.grid import TOP, Row, too_many
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS, MAX_ROWS
from mlcore.progress import report
from mlcore.typed_numbers import numeral

SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Spaces"}

_ODDS = {"\t": 16, ";": 4, ",": 1, "|": 2, " ": 0.25}  # Cells often hold a space, seldom a tab.
_QUOTED = re.compile(r'(^|[\t;,| ])"[^"]*(?:""[^"]*)*"', re.MULTILINE)
_PADDING = re.compile(r" (?=[\t;,|])|(?<=[\t;,|]) ")
_DECLARED = re.compile(r'(?i)"?sep=([\t;,| ])"?[;,]*(?=[\r\n])')  # Excel's way, on the first line
_MOST = 2**20  # lines, empty ones too, and characters in a line


def lines(text: str) -> Iterator[str]:
    """Each line, ending in \\n whatever the file's line ends are."""
    data = text.encode(errors="replace")
    file = io.BytesIO(data)
    for number, line in enumerate(io.TextIOWrapper(file, "utf-8")):
        if number % 2_000 == 0:
            report(file.tell() / len(data))
        if number > _MOST:
            too_many("rows", MAX_ROWS)
        if len(line) > _MOST:
            too_many("columns", MAX_COLUMNS)
        yield line


def split(text: str, separator: str | None) -> tuple[Iterable[Row], str]:
    """The rows of a file, and the separator between their cells."""
    if declared := _DECLARED.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or find_separator(text)
    found = rows(text, separator)
    return _closed_up(found) if separator == "\t" else found, separator


def rows(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Rows are numbered as in a spreadsheet: a line break inside quotes starts no new one."""
    taken: list[str] = []

    def source() -> Iterator[str]:
        for line in lines(text):
            taken.append(line.replace("\t", " ").strip(" \n") + "\n" if separator == " " else line)
            yield taken[-1]

    def parse(some: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(some, delimiter=separator, skipinitialspace=True, strict=strict)

    number = 1
    try:
        for cells in parse(source(), strict):
            if len(taken) > 1:  # A stray quote must not swallow the rows below it.
                next(parse(taken, strict=True))
            taken.clear()
            yield number, cells
            number += 1
    except csv.Error as error:
        raise InputError(
            f'Row {number:,} has a quote (") that is never closed, or a very long cell. '
            "Mend that row, or choose another separator."
        ) from error


def find_separator(text: str) -> str:
    """The likeliest separator that gives even rows."""
    sample = _QUOTED.sub(r"\1text", text[:32_000].replace("\r", "\n")).split("\n")
    sample = [line for line in sample[: -1 if len(text) > 32_000 else None] or sample if line]
    sample = [_PADDING.sub("", re.sub(" +", " ", line).strip(" ")) for line in sample[:TOP]]
    top, *below = sample = [line for line in sample if line] or [""]
    named = not numeral(top) and not re.search(r"[\t;,|]", top)
    if named and all(numeral(line) and " " not in line for line in below):
        return ";" if "," in "".join(below) else ","  # A lone column's commas separate nothing.
    counts = {mark: [line.count(mark) for line in sample] for mark in SEPARATORS}
    body = {mark: Counter(filter(None, each[len(each) // 2 :])) for mark, each in counts.items()}
    marks = [mark for mark in SEPARATORS if body[mark]]
    with_commas = (word for word in re.split(r"[\s;|]", "\n".join(sample)) if "," in word)
    if "," in marks and len(marks) > 1 and all(map(numeral, with_commas)):
        marks.remove(",")  # They are all decimal commas.
    if any(len(set(counts[mark])) == 1 for mark in marks if mark != " "):
        marks = [mark for mark in marks if mark in top]  # Then the top line is no title.

    def merit(mark: str) -> float:
        return _ODDS[mark] * counts[mark].count(body[mark].most_common(1)[0][0]) ** 3

    return max(marks, key=merit, default=next((mark for mark in "\t;" if mark in top), ","))


def _closed_up(found: Iterator[Row]) -> Iterator[Row]:
    """People double a tab to line a column up. That shows as a full row with cells to spare."""
    top = list(islice(found, TOP))
    width = max((len(cells) - cells.count("") for _, cells in top), default=0)
    aligned = any(len(cells) == width and all(cells) for _, cells in top)
    for number, cells in chain(top, found):
        spare = aligned and len(cells) > width == len(cells) - cells.count("")
        yield number, [cell for cell in cells if cell] if spare else cells
