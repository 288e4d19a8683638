"""The lines of a script that read a user's table with pandas: from their file, or a clean copy.

The file itself is not kept, so the lines cannot be tried on it. They end by checking what they
read against a fingerprint of what the page read, and stop if the two differ.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mlcore.analysis.column_spelling import Swaps, spelling_of
from mlcore.analysis.model_code import DATA_FILE, Download, bracketed, listed
from mlcore.data.samples import Column, Samples
from mlcore.data.spreadsheet import guarded, to_csv
from mlcore.data.tables.columns import UNNAMED
from mlcore.data.tables.grid import content
from mlcore.data.tables.table import Table
from mlcore.errors import quoted

_DELIMITED = ("csv", "orange")
_WORKBOOKS = ("xlsx", "xls", "ods")
_TYPED = (*_WORKBOOKS, "stata")  # Their dates and times have no one spelling.
_USUAL_GAPS = {  # What `read_csv` takes for a gap unless it is told otherwise.
    *("", "NA", "N/A", "n/a", "#NA", "#N/A", "#N/A N/A", "<NA>", "None", "NULL", "null"),
    *("NaN", "-NaN", "nan", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"),
}
_CONVERTED = re.compile(r"(?i)[-+.,e0-9]*[0-9][.,]?|[-+]?inf(inity)?|true|false")  # by `read_csv`
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-|([0-9]+ days?, )?[0-9]+:[0-9]{2}:")

_READ_STATA = """table = pd.read_stata(file).iloc[:, list(columns)].set_axis(list(columns), axis=1)
table = table.apply(lambda cells: cells.astype(str).str.removesuffix(".0").where(cells.notna()))"""
_CHECK = """# Row numbers pick the training rows, so this must be the table that the page read.
cells = {cells}.join(labels)
if len(table) != {rows} or pd.util.hash_pandas_object(cells).sum() != {fingerprint}:
    raise SystemExit(
        f"{{file}} does not hold the table that the page read. "
        "{advice}"
    )"""
_FILE_ADVICE = "If it has changed, upload it again. If not, choose 'From a clean copy' there."
_COPY_ADVICE = "Download the script and the data again."


class TableCode:
    """`text` leaves the features in `X` and the label's texts in `labels`, by row number."""

    def __init__(self, samples: Samples, features: Sequence[Column], from_copy: bool) -> None:
        assert samples.table is not None
        self._table: Table = samples.table
        self._source, self._label = self._table.source, samples.target
        self._numbers = [column.name for column in features if not column.levels]
        self._categories = [column.name for column in features if column.levels]
        self._id = samples.named_by
        used = (*features, Column(samples.target))
        self._spellings = {each.name: spelling_of(samples, self._table, each) for each in used}
        self._swaps = {name: self._spellings[name].swaps or () for name in self._numbers}
        self.obstacle = self._obstacle()
        self.own_file = "" if self.obstacle or from_copy else self._source.name
        self._is_workbook = bool(self.own_file) and self._source.format in _WORKBOOKS
        self.libraries = ["pandas", "python_calamine"] if self._is_workbook else ["pandas"]
        self.downloads = [] if self.own_file else [Download("data", DATA_FILE, self._copy)]

    def _obstacle(self) -> str:
        """Why a few lines of pandas cannot be trusted with the user's file, if they cannot."""
        source = self._source
        if source.edited:
            return "The table has been edited here"
        if not source.name:
            return "The table did not come from a file"
        if re.search(r"[/\\:]", source.name):  # A scene file can name anything, even a URL.
            return "The file's name is not a plain one"
        placed = len(source.places) == len(self._table.names)
        if source.format not in (*_DELIMITED, *_TYPED) or not placed:
            return f"pandas would not read {quoted(source.name)} as the page does"
        for name, each in self._spellings.items():
            dated = source.format in _TYPED and any(map(_DATE.match, each.texts))
            if each.swaps is None or dated:
                return f"pandas would not read the cells of {quoted(name)} as the page does"
        return ""

    @cached_property
    def text(self) -> str:
        if not self.own_file:
            reading, count = self._read_copy(), len(self._table)
        elif self._is_tidy():
            reading, count = self._read_by_name(), len(self._table)
        else:
            reading, count = self._read_by_place(), len(self._frame().dropna(how="all"))
        lines = [f"file = {self.own_file or DATA_FILE!r}", *reading, ""]
        parts, cells = [], "X"
        if self._numbers:
            lines.append(listed("numbers = [", self._numbers, "]"))
            parts.append("table[numbers].astype(float)")
            cells = 'X.astype(dict.fromkeys(numbers, "float32"))'
        if self._categories:
            lines.append(listed("categories = [", self._categories, "]"))
            parts.append("table[categories]")
        X = parts[0] if len(parts) == 1 else "{}.join({})".format(*parts)
        lines += [f"X = {X}", f"labels = table[{self._label!r}]", ""]
        check = _CHECK.format(
            cells=cells,
            rows=count,
            fingerprint=self._fingerprint(count),
            advice=_FILE_ADVICE if self.own_file else _COPY_ADVICE,
        )
        return "\n".join([*lines, check])

    def _frame(self) -> pd.DataFrame:
        """What the lines should read."""
        names = [*self._numbers, *self._categories, self._label]
        columns = {name: self._spellings[name].values for name in names}
        return pd.DataFrame(columns, index=self._table.rows.astype(np.int64))

    def _fingerprint(self, count: int) -> int:
        """Seven digits of each number, as versions of pandas differ in the last ones."""
        with np.errstate(over="ignore"):
            frame = self._frame().astype(dict.fromkeys(self._numbers, "float32"))
        frame = frame.dropna(how="all") if count < len(frame) else frame
        return int(pd.util.hash_pandas_object(frame).sum())

    # A file that holds only the table

    def _is_tidy(self) -> bool:
        """Is the file just its names and cells? Any padding or extra row adds to its size."""
        table, source = self._table, self._source
        named = [name for name in table.names if source.header and not UNNAMED.fullmatch(name)]
        texts = ["".join(named).encode(), *map(content, table.columns.values())]
        size = sum(len(text) - text.count(b'"') - text.count(b"\n") for text in texts)
        size += (len(table) + source.header) * (len(table.names) - 1)
        return (
            size == source.size
            and np.array_equal(table.rows, np.arange(len(table)) + 1 + source.header)
            and (not source.header or self._spellings.keys() <= set(named))
        )

    def _read_by_name(self) -> list[str]:
        options = self._text_options(self._source.separator)
        if not self._source.header:
            options["names"] = self._table.names
        swaps = self._swaps
        has_points = (b"." in content(self._table.columns[name]) for name in self._numbers)
        if set(swaps.values()) - {()} == {((",", "."),)} and not any(has_points):
            options["decimal"], swaps = ",", dict.fromkeys(swaps, ())
        as_text = [name for name in swaps if swaps[name] or self._has_minus_zero(name)]
        options |= self._type_options(as_text, {n: s.gaps for n, s in self._spellings.items()})
        return [
            _call("read_csv", options),
            f"table.index += {self._table.rows[0]}  # Rows are numbered as in the file.",
            *_swapping(swaps),
        ]

    def _has_minus_zero(self, name: str) -> bool:
        """Among whole numbers pandas would drop its sign, which the fingerprint sees."""
        return bool(pc.any(pc.equal(self._table.columns[name], "-0")).as_py())

    def _text_options(self, separator: str | None) -> dict[str, object]:
        given = {"sep": separator, "encoding": self._source.encoding}
        return {name: v for name, v in given.items() if v not in (None, ",", "utf-8", "utf-8-sig")}

    def _type_options(
        self, as_text: Sequence[str], gaps: Mapping[str, list[str]]
    ) -> dict[str, object]:
        """What keeps `read_csv` from taking a text for a number or a gap, and adds our gaps."""
        options: dict[str, object] = {}
        for name in (*self._categories, self._label):
            texts = self._spellings[name].texts
            if not texts or any(map(_CONVERTED.fullmatch, texts)):
                as_text = [*as_text, name]
        if as_text:
            options["dtype"] = dict.fromkeys(as_text, "str")
        shared = self._shared(gaps)
        if isinstance(shared, dict) or self._texts & _USUAL_GAPS:
            options["keep_default_na"] = False
        else:
            shared = [text for text in shared if text not in _USUAL_GAPS]
        return options | ({"na_values": shared} if shared else {})

    @property
    def _texts(self) -> set[str]:
        return {text for each in self._spellings.values() for text in each.texts}

    def _shared(self, gaps: Mapping[str, list[str]]) -> list[str] | dict[str, list[str]]:
        """One list of gaps for all the columns, unless one's gap is another's level."""
        every = {text for texts in gaps.values() for text in texts}
        if every & self._texts:
            return {name: texts for name, texts in gaps.items() if texts}
        return sorted(every)

    # A workbook, or a file with titles, padding or empty rows

    def _read_by_place(self) -> list[str]:
        table, source = self._table, self._source
        places = zip(source.places, table.names, strict=True)
        columns = {place: name for place, name in places if name in self._spellings}
        lines = [
            bracketed("columns = {", [f"{at}: {name!r}" for at, name in columns.items()], "}"),
            self._read_cells(max(columns) + 1),
            "table.index += 1  # Rows are numbered as in the file.",
            f"table = table.loc[{table.rows[0]}:].rename(columns=columns)",
        ]
        if source.last_row > table.rows[-1]:
            below = f"range({table.rows[-1] + 1}, {source.last_row + 1})"
            lines.append(f'table = table.drop({below}, errors="ignore")  # totals or footnotes')
        accents = "" if all(map(str.isascii, self._texts)) else '.str.normalize("NFC")'
        lines.append(f"table = table.apply(lambda cells: cells.str.strip(){accents})")
        truths = self._texts & {"TRUE", "FALSE"} if self._is_workbook else ()
        lines += _replacing({text.title(): text for text in sorted(truths)} | self._unguarding)
        gaps = self._shared({name: sorted({"", *s.gaps}) for name, s in self._spellings.items()})
        lines.append(f'table = table.mask(table.isin({gaps!r})).dropna(how="all")')
        return lines + _swapping(self._swaps)

    def _read_cells(self, width: int) -> str:
        """Every row's cells as text, in the places that `columns` lists."""
        if self._source.format == "stata":
            return _READ_STATA
        options: dict[str, object] = {"header": None, "dtype": "str", "keep_default_na": False}
        if self._is_workbook:
            options = {"sheet_name": self._source.sheet, "engine": "calamine"} | options
            return _call("read_excel", options, "usecols=list(columns)")
        options = self._text_options(self._loose_separator()) | options
        options |= {"index_col": False, "skip_blank_lines": False, "skipinitialspace": True}
        return _call("read_csv", options, f"names=range({width})", "usecols=list(columns)")

    def _loose_separator(self) -> str | None:
        """People line columns up with spare tabs, which are harmless if no cell is empty."""
        table, separator = self._table, self._source.separator
        if separator == "\t" and self._source.places == tuple(range(len(table.names))):
            spaced = (pc.match_substring_regex(each, r"^$|\s") for each in table.columns.values())
            separator = "\t" if any(pc.any(each).as_py() for each in spaced) else " "
        return r"\s+" if separator == " " else separator

    # A clean copy

    def _copy(self) -> bytes:
        frame = self._frame()
        if self._id:
            frame[self._id] = self._table.columns[self._id].to_pylist()
        frame = frame[self._copied]
        return to_csv(["" if "row" in frame else "row", *self._copied], frame.itertuples())

    @property
    def _copied(self) -> list[str]:
        return [name for name in self._table.names if name in (self._id, *self._spellings)]

    def _read_copy(self) -> list[str]:
        """The copy has an apostrophe before any text that a spreadsheet would run."""
        options: dict[str, object] = {"index_col": 0}
        if any(guarded(name) != name for name in self._copied):
            options |= {"header": 0, "names": ["", *self._copied]}
        options |= self._type_options([], {name: [""] for name in self._spellings})
        return [_call("read_csv", options), *_replacing(self._unguarding)]

    @property
    def _unguarding(self) -> dict[str, str]:
        return {guarded(text): text for text in sorted(self._texts) if guarded(text) != text}


def _call(reader: str, options: Mapping[str, object], *more: str) -> str:
    given = ["file", *(f"{name}={value!r}" for name, value in options.items()), *more]
    return bracketed(f"table = pd.{reader}(", given, ")")


def _replacing(texts: Mapping[str, str]) -> list[str]:
    pairs = [f"{old!r}: {new!r}" for old, new in texts.items()]
    return [bracketed("table = table.replace({", pairs, "})")] if pairs else []


def _swapping(swaps: Mapping[str, Swaps]) -> list[str]:
    """The lines that leave plain numbers, with one loop for the columns that are spelled alike."""
    lines = []
    for these in dict.fromkeys(filter(None, swaps.values())):
        names = [name for name in swaps if swaps[name] == these]
        calls = "".join(f".str.replace({old!r}, {new!r})" for old, new in these)
        lines += [listed("for name in [", names, "]:"), f"    table[name] = table[name]{calls}"]
    return lines
