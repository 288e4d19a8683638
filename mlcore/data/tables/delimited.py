"""Splits text into a grid of cells, with Arrow's CSV parser."""

import re
from functools import reduce
from itertools import islice, zip_longest
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from mlcore.data.tables.grid import TOP, Cells, Grid, cells_of, check_size, codes, offsets, take
from mlcore.errors import InputError
from mlcore.limits import MAX_COLUMNS
from mlcore.typed_numbers import numeral

SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Spaces"}

_ODDS = {"\t": 16, ";": 4, ",": 1, "|": 2, " ": 0.25}  # Cells often hold a space, seldom a tab.
_QUOTED = re.compile(r'(^|[\t;,| ])"[^"]*+(?:""[^"]*+)*+"', re.MULTILINE)
_PADDING = re.compile(r" (?=[\t;,|])|(?<=[\t;,|]) ")
_DECLARED = re.compile(rb'(?i)"?sep=([\t;,| ])"?[;,]*(?=\n)')  # Excel's way, on the first line
_WIDEST = 2 * MAX_COLUMNS  # Empty columns do not count towards the limit.
_EMPTY_LINES = 1_000_000  # Nor do empty lines, of which Excel can save a sheet's worth.


def split(data: bytes, separator: str | None) -> tuple[Grid, str]:
    """The cells of UTF-8 text whose lines end in \\n, and the separator between them."""
    if declared := _DECLARED.match(data):
        separator, data = separator or declared[1].decode(), data[declared.end() :]
    separator = separator or find_separator(data)
    if separator == " " or (b'"' in data and re.search(rb'"(?<=[\n\t;,| ] ")', data)):
        data = _unpadded(data, separator)
    top = [line.split(separator) for line in _sample(data)]
    width, filled = mode(map(len, top)), max(len(cells) - cells.count("") for cells in top)
    aligned = separator == "\t" and any(len(cells) == filled and all(cells) for cells in top)
    return parse(data, separator, filled if aligned else width, aligned), separator


def find_separator(data: bytes) -> str:
    """The most likely separator that gives even rows."""
    sample = [_PADDING.sub("", re.sub(" +", " ", line).strip(" ")) for line in _sample(data)]
    top, *below = sample
    named = not numeral(top) and not re.search(r"[\t;,|]", top)
    if named and all(numeral(line) and " " not in line for line in below):
        return ";" if "," in "".join(below) else ","  # A lone column's commas separate nothing.
    counts = {mark: [line.count(mark) for line in sample] for mark in SEPARATORS}
    body = {mark: [n for n in each[len(each) // 2 :] if n] for mark, each in counts.items()}
    marks = [mark for mark in SEPARATORS if body[mark]]
    with_commas = (word for word in re.split(r"[\s;|]", "\n".join(sample)) if "," in word)
    if "," in marks and len(marks) > 1 and all(map(numeral, islice(with_commas, 300))):
        marks.remove(",")  # They are all decimal commas.
    if any(len(set(counts[mark])) == 1 for mark in marks if mark != " "):
        marks = [mark for mark in marks if mark in top]  # Then the top line is no title.

    def merit(mark: str) -> float:
        return _ODDS[mark] * counts[mark].count(mode(body[mark])) ** 3

    return max(marks, key=merit, default=next((mark for mark in "\t;" if mark in top), ","))


def _sample(data: bytes) -> list[str]:
    """The first filled lines, with a plain word for each quoted cell."""
    lines = _QUOTED.sub(r"\1text", data[:32_000].decode(errors="ignore")).split("\n")
    whole = lines[:-1] if len(data) > 32_000 and len(lines) > 1 else lines
    return [line for line in whole if line.strip()][:TOP] or [""]


def _unpadded(data: bytes, separator: str) -> bytes:
    """Without the spaces that would make empty cells, or hide an opening quote."""
    raw = np.frombuffer(bytearray(b"\n%b\n" % data), np.uint8)
    space = (raw == ord(" ")) | ((raw == ord("\t")) & (separator == " "))
    if b'"' in data:
        space &= ~np.logical_xor.accumulate(raw == ord('"'))
    before, last = np.flatnonzero(np.diff(space)).reshape(-1, 2).T  # of each run of spaces
    opens_line, after = raw[before] == ord("\n"), raw[last + 1]
    if separator == " ":
        whole = opens_line | (after == ord("\n"))
        raw[last] = ord(" ")
    else:
        whole = (opens_line | (raw[before] == ord(separator))) & (after == ord('"'))
        before, last, whole = before[whole], last[whole], whole[whole]
    edges = np.zeros(len(raw), bool)
    edges[before + 1] = True
    edges[last + whole] ^= True
    return raw[~np.logical_xor.accumulate(edges)][1:-1].tobytes()


def parse(data: bytes, separator: str, width: int, close_up: bool = False) -> Grid:
    """Arrow takes rows of one width. It hands back any others, which are padded and parsed apart.

    People double a tab to line a column up. `close_up` fixes full rows that have cells to spare.
    """
    lines, width = count(data, "\n") + (not data.endswith(b"\n")), min(width, _WIDEST)
    others: list[tuple[int, int, str]] = []  # each one's length, place and text

    def set_aside(row: csv.InvalidRow) -> str:
        length, text = row.actual_columns, row.text
        if close_up and len(cells := list(filter(None, text.split("\t")))) == width:
            length, text = width, "\t".join(cells)
        elif length > _WIDEST:
            spare = min(length - _WIDEST, len(text) - len(text.rstrip(separator)))
            length, text = length - spare, text[: len(text) - spare]
        others.append((length, row.number - 1, text))
        return "skip"

    _check_padding(lines, width, 0, len(data))
    columns = _columns(data or b"\n", separator, width, set_aside)
    if len(columns[0]) + len(others) != lines or (others and others[-1][2].count('"') % 2):
        _check_quotes(data, separator)
    lengths = np.full(len(columns[0]) + len(others), width)
    if others:
        counts, places, texts = map(list, zip(*others, strict=True))
        lengths[places] = counts
        widest = int(lengths.max(initial=width))
        _check_padding(lines, widest, int(lengths.argmax()), len(data))
        padded = (text + separator * (widest - n) for text, n in zip(texts, counts, strict=True))
        more = _columns(("\n".join(padded) + "\n").encode(), separator, widest)
        columns = _inserted(columns, more, places)
    columns = list(map(_trimmed, columns))
    rows = np.flatnonzero(np.diff(reduce(np.add, map(offsets, columns))))  # those with any text
    if not len(rows):
        raise InputError("There is nothing in this table. Check that it was saved with its rows.")
    check_size(rows=len(rows) - TOP)
    return Grid([take(cells, rows) for cells in columns], rows + 1, lengths[rows])


def _inserted(columns: list[Cells], more: list[Cells], places: list[int]) -> list[Cells]:
    """With more rows, which may be wider, at these places."""
    blank = cells_of([""] * len(columns[0])) if len(more) > len(columns) else None
    rest = np.delete(np.arange(len(columns[0]) + len(places)), places)
    order = np.append(rest, places).argsort(stable=True)
    return [take(pa.concat_arrays(p), order) for p in zip_longest(columns, more, fillvalue=blank)]


def count(data: bytes, character: str) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _columns(data: bytes, separator: str, width: int, on_other: object = None) -> list[Cells]:
    names = [str(place) for place in range(width)]
    dialect = {"delimiter": separator, "newlines_in_values": True, "ignore_empty_lines": False}
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(**dialect, invalid_row_handler=on_other),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:  # A row is longer than Arrow's blocks.
        _check_quotes(data, separator)
        raise InputError(
            f"A row is over 1 MB long. Keep to {MAX_COLUMNS} columns, and shorten long cells."
        ) from error
    return [pa.concat_arrays([cells_of([]), *column.chunks]) for column in table.columns]


def _trimmed(cells: Cells) -> Cells:
    has_no_space = codes(cells).view(np.int8).min(initial=127) > ord(" ")  # Past ASCII is below 0.
    return cells if has_no_space else pc.utf8_trim_whitespace(cells)


def _check_padding(lines: int, width: int, widest: int, size: int) -> None:
    check_size(rows=lines - _EMPTY_LINES, columns=width - MAX_COLUMNS)
    if lines * width > 2 * size + 2_000_000:  # Padding the short rows would take too much memory.
        raise InputError(
            f"Row {widest + 1:,} has far more cells than most. Give all rows the same columns."
        )


def _check_quotes(data: bytes, separator: str) -> None:
    """A stray quote must not take in the rows below it: a cell of several lines must end well."""
    edge = rb"[\r\n%b]" % separator.encode()
    one_line, several = rb'"[^"\n]*+(?:""[^"\n]*+)*+"', rb'"[^"]*+(?:""[^"]*+)*+"(?=%b)' % edge
    sound = re.match(rb'(?:[^"]++|(?<!%b)"|%b|%b)*+' % (edge, one_line, several), b"\n%b\n" % data)
    if sound and sound.end() <= len(data):
        row = sound[0].count(b"\n")
        raise InputError(
            f'Row {row:,} has a quote (") that is never closed. '
            "Fix that row, or choose another separator."
        )
