"""The samples as rows of text, with whatever was typed in them and is not yet a sample's value."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.scene.edits import (
    Sample,
    Value,
    check_editable,
    editable_samples,
    header_of,
    rows_of,
    with_rows,
)
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Frozen
from mlcore.typed_numbers import read_number
from mlcore.words import counted, listed

Cells = tuple[str, ...]
Changes = Mapping[int, Cells | None]  # The new cells for each row. None deletes the row.

TOOLS = {  # What each drawing tool stands for in the table.
    "add": "add samples",
    "move": "change a sample's numbers",
    "relabel": "change a sample's class",
    "erase": "delete samples",
}


class Draft(Frozen):
    """A row with a mistake or an empty cell. `sample` is None if the row is new."""

    row: int
    sample: Sample | None
    cells: Cells
    faults: dict[int, str]  # What is wrong in each column. Empty text marks an empty cell.
    # The samples above and below a new row.
    between: tuple[Sample | None, Sample | None] = (None, None)


class Sheet:
    """The samples in order, with each unfinished new row where it was typed.

    A `row` is a place on the screen, from 0. Only samples have a number, which is their place
    among the samples. In a user's table, a sample may have empty cells.
    """

    def __init__(self, scene: Scene, drafts: Sequence[Draft] = ()) -> None:
        self.scene, self.samples = scene, editable_samples(scene)
        self.header, self.texts = header_of(self.samples), text_columns(self.samples)
        self.blank = ("",) * len(self.header)
        fitting = [draft for draft in drafts if len(draft.cells) == len(self.header)]
        merged = _merged(rows_of(self.samples), fitting)
        self.rows = [sample for sample, _ in merged]
        self.drafts = {
            row: draft.model_copy(update={"row": row})
            for row, (_, draft) in enumerate(merged)
            if draft
        }
        with_sample = (row for row, sample in enumerate(self.rows) if sample)
        self.numbers = {row: number for number, row in enumerate(with_sample)}

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, row: int) -> Cells:
        """What a row shows. Past the last, rows are blank."""
        if row in self.drafts:
            return self.drafts[row].cells
        sample = self._sample(row)
        return _as_text(sample) if sample else self.blank

    def find(self, seen: Mapping[int, Cells], count: int) -> list[int]:
        """Where rows are now that were `seen` under these numbers, in a table of `count` rows.

        Other edits may have arrived since, so a row is known by its content. If that has changed
        but the count has not, it is known by its number. A row that has gone is left out.
        """
        places = _places(
            self._content(self.drafts[row].cells) if row in self.drafts else sample
            for row, sample in enumerate(self.rows)
        )
        found = []
        for row, cells in seen.items():
            if alike := places.get(self._content(cells)):
                found.append(_take_nearest(alike, row))
            elif count == len(self) and 0 <= row < count:
                found.append(row)
        return found

    def edited(self, changes: Changes) -> tuple[Scene, list[Draft]]:
        """The scene with all that is good among the changes, and the drafts that hold the rest."""
        check_editable(max(changes, default=0) + 1, len(self.samples.columns))
        samples: list[tuple[int | None, Sample]] = []
        unfinished = []
        new_rows = 0  # that stay unfinished
        for row in sorted({*range(len(self)), *changes}):
            old = sample = self._sample(row)
            draft = self.drafts.get(row)
            cells, faults = (draft.cells, draft.faults) if draft else (self.blank, {})
            if row in changes:
                cells = changes[row] or self.blank
                sample, faults = self._read(cells, old) if any(cells) else (None, {})
                if sample != old:
                    self._check_allowed(old, sample)
            if faults:
                draft = Draft(
                    row=len(samples) + new_rows, sample=sample, cells=cells, faults=faults
                )
                unfinished.append((len(samples), draft))
            if sample:
                samples.append((self.numbers.get(row), sample))
            elif faults:
                new_rows += 1
        padded = [None, *(sample for _, sample in samples), None]
        drafts = []
        for at, draft in unfinished:
            if draft.sample is None:
                draft = draft.model_copy(update={"between": (padded[at], padded[at + 1])})
            drafts.append(draft)
        return with_rows(self.scene, samples, keep_classes=not self.scene.shows("naming")), drafts

    def messages(self, most: int = 3) -> list[str]:
        """What the first drafts lack, and how many more there are."""
        drafts = list(self.drafts.values())
        messages = [self._message(draft) for draft in drafts[:most]]
        if len(drafts) > most:
            messages.append(f"Also unfinished: {counted(len(drafts) - most, 'more row')}.")
        return messages

    def cited(self, row: int) -> int:
        """The number that is shown beside a sample."""
        return int(self.samples.row_numbers[self.numbers[row]])

    def _sample(self, row: int) -> Sample | None:
        return self.rows[row] if row < len(self) else None

    def _name(self, row: int) -> str:
        """As the table's first column has it, where unfinished rows are "new 1", "new 2"..."""
        if row in self.numbers:
            return f"Row {self.cited(row)}"
        return f"New row {self.rows[: row + 1].count(None)}"

    def _read(self, cells: Cells, old: Sample | None) -> tuple[Sample | None, dict[int, str]]:
        """A cell with a fault keeps its old value. A new row with a fault is no sample yet."""
        values: list[Value] = list(old[0]) if old else [0.0] * (len(cells) - 1)
        label = old[1] if old else ""
        faults = {}
        for column, cell in enumerate(cells):
            try:
                if not cell and (column == len(values) or self.samples.table is None):
                    faults[column] = ""
                elif column < len(values):
                    values[column] = self._value(column, cell)
                else:
                    label = self._class_named(cell)
            except InputError as error:
                faults[column] = str(error)
        if faults and not old:
            return None, faults
        return (tuple(values), label), faults

    def _value(self, column: int, cell: str) -> Value:
        """A number may carry its column's unit."""
        if column in self.texts or not cell:
            return cell
        table = self.samples.table
        written = table.formats.get(self.header[column]) if table else None
        unit = written.unit if written else ""
        return read_number(cell.removeprefix(unit).removesuffix(unit) or cell)

    def _content(self, cells: Cells) -> Sample:
        """The same for every spelling of a row's numbers, and equal to the row as a sample."""
        *texts, label = cells or ("",)
        values: list[Value] = [*texts]
        for column, cell in enumerate(texts[: len(self.header)]):
            with suppress(InputError):
                values[column] = self._value(column, cell)
        return tuple(values), label

    def _class_named(self, name: str) -> str:
        if self.samples.table is not None and name in self.samples.no_label:
            raise InputError(f"{quoted(name)} marks a row with no label. Type a class.")
        if name not in self.samples.classes and not self.scene.shows("naming"):
            classes = listed([quoted(each) for each in self.samples.classes if each])
            raise InputError(f"There is no class {quoted(name)}. The classes are {classes}.")
        return name

    def _check_allowed(self, old: Sample | None, new: Sample | None) -> None:
        if old and new:
            used = {"move": old[0] != new[0], "relabel": old[1] != new[1]}
        else:
            used = {"add": not old, "erase": not new}
        for tool, needed in used.items():
            if needed and not self.scene.shows(tool):
                raise InputError(f"This link or exercise does not let you {TOOLS[tool]}.")

    def _message(self, draft: Draft) -> str:
        names = {quoted(name): draft.faults.get(at) for at, name in enumerate(self.header)}
        if wrong := next((name for name, fault in names.items() if fault), None):
            problem = f"{self._name(draft.row)}, column {wrong}: {names[wrong]}"
        else:
            empty = [name for name, fault in names.items() if fault == ""]
            problem = f"{self._name(draft.row)} still needs {listed(empty)}."
        if draft.sample:
            return f"{problem} The last good value is used for now."
        return f"{problem} The row is left out for now."


def text_columns(samples: Samples) -> list[int]:
    """The places in the header of ids and categories."""
    texts = {samples.named_by, *(column.name for column in samples.columns if column.levels)}
    return [at for at, name in enumerate(header_of(samples)[:-1]) if name in texts - {""}]


def _merged(samples: list[Sample], drafts: list[Draft]) -> list[tuple[Sample | None, Draft | None]]:
    """Each row's sample and draft.

    A draft follows its sample, or is dropped with it. A new row keeps its place.
    """
    places = _places(samples)
    free = {draft.sample: [*places.get(draft.sample, [])] for draft in drafts}
    rows: list[tuple[Sample | None, Draft | None]] = [(sample, None) for sample in samples]
    new_rows: list[tuple[int, Draft]] = []
    place = 0
    for draft in drafts:
        number = draft.row - len(new_rows)
        if draft.sample is None:
            place = min(max(place, _place_between(draft, places, number)), len(samples))
            new_rows.append((place, draft))
        elif alike := free[draft.sample]:
            rows[_take_nearest(alike, number)] = draft.sample, draft
    for place, draft in reversed(new_rows):
        rows.insert(place, (None, draft))
    return rows


def _places(contents: Iterable[object]) -> dict[object, list[int]]:
    """Where each content occurs."""
    places: dict[object, list[int]] = {}
    for place, content in enumerate(contents):
        places.setdefault(content, []).append(place)
    return places


def _take_nearest(rows: list[int], row: int) -> int:
    """Remove from the sorted `rows` the one nearest to `row`, and return it."""
    after = bisect_left(rows, row)
    either = range(max(after - 1, 0), min(after + 1, len(rows)))
    return rows.pop(min(either, key=lambda at: abs(rows[at] - row)))


def _place_between(draft: Draft, places: Mapping[object, list[int]], before: int) -> int:
    """How many samples are above a new row, which had `before`. Its neighbours may have gone."""
    above, below = draft.between
    if above in places:
        return _take_nearest([*places[above]], before - 1) + 1
    if below in places:
        return _take_nearest([*places[below]], before)
    return before


def _as_text(sample: Sample) -> Cells:
    values, label = sample
    cells = (each if isinstance(each, str) else repr(each).removesuffix(".0") for each in values)
    return *cells, label
