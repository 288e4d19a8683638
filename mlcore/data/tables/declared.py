"""Formats that declare their columns: ARFF, libsvm, Stata, Orange."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np

from mlcore.data.tables.delimited import parse
from mlcore.data.tables.grid import Grid, check_size
from mlcore.data.tables.layout import Layout
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_ROWS
from mlcore.progress import report

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(\{.*\}|relational)?""")
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|numeric|categorical|string|text|time|.+ .+")
_ORANGE_NAME = re.compile(r"(?s)^(?:([cmi]?)([CDST]?)#)?(.*)")
_ORANGE_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*")


def read_arff(text: bytes) -> tuple[Grid, Layout]:
    from sklearn.externals import _arff  # liac-arff, which has no wheel of its own

    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        for line in map(bytes.decode, io.BytesIO(text)):
            number += 1
            yield _for_liac(line.strip())

    try:
        file = _arff.load(lines(), return_type=_arff.DENSE_GEN)
        names, kinds = zip(*file["attributes"], strict=True)
        nominal = [at for at, kind in enumerate(kinds) if isinstance(kind, list)]
        rows = ((number, ["?" if x is None else str(x) for x in row]) for row in file["data"])
        return _table(names, rows, nominal, label=max(nominal, default=None))
    except InputError:
        raise
    except (_arff.ArffException, ValueError, LookupError) as error:
        raise InputError(
            f"Line {number:,} is not valid ARFF, or does not fit the attributes declared above "
            "it. Fix that line, or save the table as CSV."
        ) from error


def _for_liac(line: str) -> str:
    """Numbers and dates are declared as strings, so that they stay as they were written."""
    if found := _ATTRIBUTE.match(line):
        return f"@attribute {found[1]} {found[2] or 'string'}"
    if line.lower().startswith("@relation"):
        return "@relation table"
    if any(sign in line for sign in "'\"{"):
        return line
    return ",".join(line.partition("%")[0].replace(",", " ").split())  # Weka parts cells so.


def read_libsvm(text: bytes) -> tuple[Grid, Layout]:
    from sklearn.datasets import load_svmlight_file

    lines = (line.partition(b"#")[0].strip() for line in io.BytesIO(text))
    samples = dict(islice(((n, line) for n, line in enumerate(lines, 1) if line), MAX_ROWS + 1))
    with _refusing("libsvm"):
        X = load_svmlight_file(io.BytesIO(b"\n".join(samples.values())), zero_based=True)[0]
    check_size(columns=X.shape[1], cells=X.shape[0] * (X.shape[1] - 1))
    first = 0 if 0 in X.indices else 1  # Most files count their features from 1.
    names = ["label", *(f"feature {at}" for at in range(first, X.shape[1]))]
    rows = (
        (number, [line.split()[0].decode(), *map(_spelled, row.tolist())])
        for (number, line), row in zip(samples.items(), X[:, first:].toarray(), strict=True)
    )
    return _table(names, rows, [0], label=0)


def read_stata(data: bytes) -> tuple[Grid, Layout]:
    import pandas as pd

    with _refusing("Stata"):
        with pd.read_stata(io.BytesIO(data), iterator=True) as file:
            check_size(columns=len(file.variable_labels()))
        try:
            frame = pd.read_stata(io.BytesIO(data))
        except ValueError:  # pandas refuses a label that two values share.
            frame = pd.read_stata(io.BytesIO(data), convert_categoricals=False)
    labelled = [  # A column with a label for some values only, such as 99, still holds numbers.
        at
        for at, kind in enumerate(frame.dtypes)
        if isinstance(kind, pd.CategoricalDtype) and kind.categories.inferred_type == "string"
    ]
    rows = zip(*(column.array for _, column in frame.items()), strict=True)
    cells = (["" if pd.isna(x) else _spelled(x) for x in row] for row in rows)
    return _table(list(frame.columns), enumerate(cells, 1), labelled, label=None)


def orange_layout(grid: Grid, named: bool) -> Layout | None:
    """Orange puts rows of types and flags below the names, or letters before them: cD#kind."""
    if len(grid.rows) < 2 or grid.rows[0] != 1:
        return None
    top = {int(row): grid.row(at) for at, row in enumerate(grid.rows[:3]) if row <= 3}
    names, types, flags = (top.get(number, [""] * len(grid.columns)) for number in (1, 2, 3))
    parts = [_ORANGE_NAME.findall(name)[0] for name in names]
    if named and any(flag or kind for flag, kind, _ in parts):
        flags, types, names = map(list, zip(*parts, strict=True))
        top, types = {1: names}, [kind.lower() for kind in types]
    words = " ".join(flags).split()
    typed = all(map(_ORANGE_TYPE.fullmatch, types)) and all(map(_ORANGE_FLAG.fullmatch, words))
    if not typed or not (named or {"class", "meta"} & {*words} or "continuous" in types):
        return None
    layout = Layout(dict(enumerate(names)), np.arange(len(top), len(grid.rows)), header_row=1)
    for at, (kind, flag) in enumerate(zip(types, flags, strict=True)):
        roles = {word[0] for word in flag.split() if "=" not in word}
        if kind not in ("", "c", "continuous", "numeric"):
            layout.categorical.append(at)
        if "c" in roles and layout.label is None:
            layout.label = at
        elif roles:  # meta, ignore, weight, or a second class
            layout.no_features.append(at)
    return layout


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else str(value).removesuffix(".0") if value else "0"


def _table(
    names: Sequence[str], rows: Iterable[tuple[int, list[str]]], text: list[int], label: int | None
) -> tuple[Grid, Layout]:
    """These formats leave out zeros, and store a text once, so a small file can hold much."""
    file, numbers, size = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", ""), [], 0
    writer = csv.writer(file)
    for count, (number, cells) in enumerate(rows, 1):
        size += sum(map(len, cells))
        check_size(rows=count, columns=len(names), cells=count * len(names), characters=size)
        numbers.append(number)
        writer.writerow(cells)
        report(count / MAX_ROWS)
    file.seek(0)
    grid = parse(file.buffer.read(), ",", len(names) or 1)
    layout = Layout(dict(enumerate(names)), np.arange(len(grid.rows)), True, None, label, text)
    return grid._replace(rows=np.array(numbers)[grid.rows - 1]), layout


@contextmanager
def _refusing(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged file can break these readers in any way.
        raise InputError(
            f"This cannot be read as a {kind} file ({quoted(str(error).strip(), 120)}). "
            "Save the table as CSV."
        ) from error
