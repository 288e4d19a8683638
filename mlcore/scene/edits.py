"""Everything a person can do to a scene's samples, as values.

An edit names places and contents, not row numbers, so it still means the same thing when other
edits reach the scene first.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Annotated, Any

import numpy as np
from pydantic import Field, FiniteFloat

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.limits import MAX_CLASSES, MAX_EDITABLE, MAX_EDITABLE_CELLS
from mlcore.scene import curve, placing, sources
from mlcore.scene.changes import changed, with_data
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Frozen

Point = tuple[FiniteFloat, FiniteFloat]
Points = Annotated[tuple[Point, ...], Field(min_length=1, max_length=MAX_EDITABLE)]
Reach = Annotated[FiniteFloat, Field(gt=0)]
Slot = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]
Value = float | str  # In a user's table, an id or a level is text, and a gap is "".
Sample = tuple[tuple[Value, ...], str]  # values, label


class Edit(Frozen):
    @abstractmethod
    def apply(self, scene: Scene) -> Scene:
        """The scene after this edit."""


class Set(Edit):
    """Change settings."""

    values: dict[str, Any]

    def apply(self, scene: Scene) -> Scene:
        return changed(scene, **self.values)


class Query(Edit):
    """Put the query at a place on the plot. `row` is the sample there, if one was clicked."""

    at: Point
    row: int | None = None

    def apply(self, scene: Scene) -> Scene:
        if self.row is not None and sources.is_table(scene):
            return AskRow(row=self.row).apply(scene)
        query = sources.from_plane(scene, np.array([self.at]))[0]
        return changed(scene, query=query.tolist(), view=sources.pinned_view(scene))


class AskRow(Edit):
    """Give the query all the values of one sample."""

    row: int

    def apply(self, scene: Scene) -> Scene:
        if self.row not in range(len(sources.samples_of(scene))):
            return scene
        query = sources.row_values(scene, self.row).tolist()
        return changed(scene, query=query, row=self.row, view=sources.pinned_view(scene))


class FitView(Edit):
    """Bring every sample into view."""

    def apply(self, scene: Scene) -> Scene:
        return changed(scene, view=sources.view_of_all(scene))


class Add(Edit):
    """New training samples of one class."""

    points: Points
    slot: Slot

    def apply(self, scene: Scene) -> Scene:
        old, points = editable_samples(scene), np.array(self.points)
        new = placing.with_values_at(scene, sources.from_plane(scene, points), points)
        y = np.append(old.y, [self.slot] * len(points))
        return _changed(scene, X=np.vstack([old.X, new]), y=y)


class Move(Edit):
    """Move the sample that is at `start`. `row` says which, if several are there."""

    start: Point
    to: Point
    row: int = 0

    def apply(self, scene: Scene) -> Scene:
        old, at_start = editable_samples(scene), placing.is_at(scene, self.start)
        if not at_start.all(axis=1).any() and self.row in range(len(old)):
            # A log axis follows its smallest value, so the last move may have shifted it.
            at_start[self.row] |= [axis.shift is not None for axis in sources.axes_of(scene)]
        if not len(there := np.flatnonzero(at_start.all(axis=1))):
            return scene
        row = there[np.abs(there - float(self.row)).argmin()]
        X, moved = old.X.copy(), (~placing.is_at(scene, self.to)[row]).tolist()
        X[[row]] = placing.with_values_at(scene, X[[row]], np.array([self.to]), moved)
        return _changed(scene, X=X)


class PathEdit(Edit):
    """An edit to every sample within `reach` (along x, along y) of a path."""

    points: Points
    reach: tuple[Reach, Reach]

    def touched(self, scene: Scene) -> Mask:
        check_editable(*sources.samples_of(scene).X.shape)
        places = curve.sample_points(scene)
        touched = np.zeros(len(places), dtype=bool)
        with np.errstate(over="ignore"):
            for point in self.points:
                touched |= np.hypot(*((places - point) / self.reach).T) <= 1
        return touched


class Erase(PathEdit):
    def apply(self, scene: Scene) -> Scene:
        old, kept = editable_samples(scene), np.flatnonzero(~self.touched(scene))
        return _changed(scene, kept, X=old.X[kept], y=old.y[kept])


class Relabel(PathEdit):
    slot: Slot

    def apply(self, scene: Scene) -> Scene:
        old = editable_samples(scene)
        return _changed(scene, y=np.where(self.touched(scene), self.slot, old.y))


class NameClass(Edit):
    """Rename the class in `slot`, or add one there. An empty name removes an unused class."""

    slot: Slot
    name: str

    def apply(self, scene: Scene) -> Scene:
        old, name = editable_samples(scene), self.name.strip()
        if not name and self.slot in old.y:
            raise InputError(
                f"Class {quoted(old.classes[self.slot])} has samples, so it needs a name."
            )
        classes = [*old.classes, *[""] * (self.slot + 1 - len(old.classes))]
        classes[self.slot] = name
        return _changed(scene, classes=tuple(classes))


class Clear(Edit):
    """An empty plane to draw on."""

    def apply(self, scene: Scene) -> Scene:
        blank = with_data(scene, "drawn")
        if sources.is_table(scene):
            return blank
        classes = sources.samples_of(scene).classes
        scene = changed(scene, stretch=1, useless=0)  # A drawing has x and y, on equal scales.
        samples = None
        if classes != sources.BLANK.classes:
            samples = replace(sources.BLANK, classes=classes)
        return blank.but(
            samples=samples,
            view=sources.view_of(scene),
            query=sources.query_of(scene).tolist(),
            axes=scene.axes,
        )


class Reset(Edit):
    """Back to the samples that the data settings name."""

    def apply(self, scene: Scene) -> Scene:
        if scene.data == "upload":
            return scene
        return sources.checked(
            scene.but(samples=None, held=None, row=None, iteration=None, focus=None)
        )


EDITS: dict[str, type[Edit]] = {
    edit.__name__: edit
    for edit in (Set, Query, AskRow, FitView, Add, Move, Erase, Relabel, NameClass, Clear)
}  # The ones that the plot can send.


def header_of(samples: Samples) -> tuple[str, ...]:
    """The names of a row's values, then of its label. A table's ids or names come first."""
    header = *samples.names, samples.target
    return (samples.named_by, *header) if samples.named_by else header


def rows_of(samples: Samples, most: int | None = None) -> list[Sample]:
    """The samples, or the first of them, as the sample table holds them."""
    X = samples.X[:most]
    values = X.astype(object)
    for at, column in enumerate(samples.columns):
        if column.levels:
            values[:, at] = np.array(column.levels, dtype=object)[X[:, at].astype(np.intp)]
    values[samples.gaps[:most]] = ""
    if samples.named_by:
        values = np.column_stack([np.array([*map(samples.id_of, range(len(X)))], object), values])
    return list(zip(map(tuple, values.tolist()), samples.labels[:most].tolist(), strict=True))


def with_rows(
    scene: Scene, rows: Sequence[tuple[int | None, Sample]], keep_classes: bool = False
) -> Scene:
    """The scene with just these rows, each with the number it had, or None if it is new.

    `keep_classes` keeps even a class that loses its last row. In a user's table, new rows go last.
    """
    old = editable_samples(scene)
    if old.table is not None:
        rows = sorted(rows, key=lambda row: len(old) if row[0] is None else row[0])
    values, labels = [row[0] for _, row in rows], [row[1] for _, row in rows]
    if any(len(each) != len(header_of(old)) - 1 for each in values):
        raise InputError("That row was typed for data with other columns, so it is left out.")
    check_editable(len(rows), len(old.columns))
    classes = _classes_for(labels, old, keep_classes)
    y = np.array([classes.index(label) for label in labels], dtype=np.intp)
    was_held = sources.held_mask(scene)
    held = np.array([at is not None and was_held[at] for at, _ in rows], dtype=bool)
    if old.table is None:
        X: Matrix = np.array(values).reshape(-1, len(old.columns))
        return _edited(scene, replace(old, X=X, y=y, classes=classes), held)
    from mlcore.data import table_editing  # It loads pyarrow, which only a table needs.

    kept = np.array([at for at, _ in rows if at is not None], dtype=np.intp)
    new = table_editing.with_values(old, old.table, kept, values, y, classes)
    return _edited(scene, new, held)


def next_class(samples: Samples) -> tuple[int, str] | None:
    """The slot and a free name for one more class, if there is room."""
    slot = [*samples.classes, ""].index("")
    names = (name for name in ascii_lowercase if name not in samples.classes)
    return (slot, next(names)) if slot < MAX_CLASSES else None


def is_editable(samples: Samples) -> bool:
    return len(samples) <= MAX_EDITABLE and samples.X.size <= MAX_EDITABLE_CELLS


def editable_samples(scene: Scene) -> Samples:
    samples = sources.samples_of(scene)
    check_editable(*samples.X.shape)
    return samples


def check_editable(rows: int, columns: int) -> None:
    most = min(MAX_EDITABLE, MAX_EDITABLE_CELLS // columns)
    if rows > most:
        raise InputError(
            f"That is {rows:,} samples, and up to {most:,} can be edited here. "
            "Upload larger data as a table."
        )


def _classes_for(labels: Sequence[str], old: Samples, keep: bool) -> tuple[str, ...]:
    """Classes keep their slots. One that loses its last row, such as a typo, frees its slot."""
    wanted = dict.fromkeys(labels)
    if len(wanted) > MAX_CLASSES:
        raise InputError(f"That makes {len(wanted)} classes, and the limit is {MAX_CLASSES}.")
    crowded = len(wanted.keys() | set(old.classes)) > MAX_CLASSES
    classes = list(old.classes)
    for slot, name in enumerate(old.classes):
        if not keep and name not in wanted and (crowded or slot in old.y):
            classes[slot] = ""
    for name in wanted:
        if name not in classes:
            if "" in classes:
                classes[classes.index("")] = name
            else:
                classes.append(name)
    return tuple(classes)


def _changed(scene: Scene, kept: Indices | None = None, **changes: Any) -> Scene:
    """The scene with these fields of its samples changed. The rows that are `kept` come first."""
    old = sources.samples_of(scene)
    new = replace(old, **changes)
    held = None if kept is None else sources.held_mask(scene)[kept]
    if old.table is not None:
        from mlcore.data import table_editing

        kept = np.arange(len(old)) if kept is None else kept
        new = table_editing.rewritten(old, old.table, kept, new)
    return _edited(scene, new, held)


def _edited(scene: Scene, samples: Samples, held: Mask | None = None) -> Scene:
    """The scene with new samples. `held` marks the test rows, if their numbers have changed."""
    old = sources.samples_of(scene)
    if samples == old:
        return scene
    check_editable(*samples.X.shape)
    rows = np.flatnonzero(sources.held_mask(scene) if held is None else held).tolist()
    query = sources.query_of(scene).tolist()
    # The query keeps its categories, even if their levels are now numbered differently.
    relevelled = [at for at, column in enumerate(samples.columns) if column != old.columns[at]]
    for at in relevelled:
        level, levels = old.columns[at].written(query[at]), samples.columns[at].levels
        query[at] = levels.index(level) if level in levels else 0
    return scene.but(
        samples=samples,
        held=rows if scene.test or rows else None,
        view=None if set(relevelled) & set(scene.axes) else sources.pinned_view(scene),
        query=query if sources.is_table(scene) else scene.query,
        row=None,
        iteration=None,
        focus=None,
    )
