"""The user's choices about a table's columns, at an upload or later, and the scene they give."""

from collections.abc import Collection, Sequence
from copy import copy
from typing import Self

import numpy as np

from mlcore.analysis.axes import best_axes
from mlcore.data.proposal import Proposal, propose
from mlcore.data.remarks import doubtful_classes, remarks
from mlcore.data.samples import NO_LABEL, Samples
from mlcore.data.table_samples import assembled, samples_from
from mlcore.data.tables.table import Table
from mlcore.errors import InputError, quoted
from mlcore.memo import Memo
from mlcore.scene import sources
from mlcore.scene.changes import with_data
from mlcore.scene.scene import Scene


class ColumnChoices:
    """Whatever the user has not chosen follows the proposal."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.no_label: tuple[str, ...] = NO_LABEL
        self.gaps = "fill"
        self._label: str | None = None
        self._is_feature: dict[str, bool] = {}  # In the order in which they were chosen.
        self._is_category: dict[str, bool] = {}
        self._before: Samples | None = None  # The samples whose columns are being changed.
        self._switched_off: list[str] = []  # Those of their columns that the model does not use.
        self._memo = Memo()

    @classmethod
    def of(cls, scene: Scene) -> Self:
        """The choices behind a scene's table."""
        samples = sources.samples_of(scene)
        if samples.table is None:
            raise InputError("These samples do not keep their table. Upload it again.")
        choices = cls(samples.table)
        choices._before, choices._label = samples, samples.target
        choices.no_label, choices.gaps = samples.no_label, scene.gaps
        choices.pick_features([samples.names[at] for at in sources.features_of(scene)])
        choices._switched_off = [name for name in samples.names if name not in choices.features]
        choices._is_category = {column.source: bool(column.levels) for column in samples.columns}
        # For when another label is chosen. The user may have renamed this one's numbers to words.
        choices._is_feature[samples.target] = True
        if not all(name.lstrip("+-").isdigit() for name in samples.classes if name):
            choices._is_category[samples.target] = True
        return choices

    def on(self, table: Table) -> Self:
        """The same choices for another reading of the file, as far as its names allow."""
        choices = copy(self)
        choices.table, choices._memo = table, Memo()
        return choices

    @property
    def proposal(self) -> Proposal:
        return self._memo("proposal", (), lambda: propose(self.table))

    @property
    def label(self) -> str | None:
        """None until the user has answered `proposal.question`."""
        return self._label if self._label in self.table.columns else self.proposal.label

    @property
    def features(self) -> list[str]:
        label, poor = self.label, self.proposal.left_out
        return [
            name
            for name in dict.fromkeys([*self._is_feature, *self.table.names])
            if name in self.table.columns and name != label
            if self._is_feature.get(name, name not in poor)
        ]

    @property
    def categories(self) -> list[str]:
        """The features that are categories. The others are numbers."""
        features = self.features
        names = dict.fromkeys([*self._is_category, *features])
        return [name for name in names if name in features and self._has_levels(name)]

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column is not in use."""
        used = self.label, *self.features
        unused = (name for name in self.table.names if name not in used)
        return {name: self.proposal.left_out.get(name, "not chosen") for name in unused}

    def pick_label(self, label: str) -> None:
        """The previous label becomes a feature, unless it would be a poor one."""
        if label != self.label:
            old = self._before
            self.no_label = old.no_label if old and old.target == label else NO_LABEL
        self._label = label

    def pick_features(self, features: Sequence[str]) -> None:
        others = [name for name in self.table.names if name != self.label]
        self._is_feature = _marked(self._is_feature, features, others)

    def leave_out(self, names: Collection[str]) -> None:
        self.pick_features([name for name in self.features if name not in names])

    def pick_categories(self, categories: Sequence[str]) -> None:
        self._is_category = _marked(self._is_category, categories, self.features)

    def mark_missing(self, text: str, missing: bool = True) -> None:
        """Say whether one of the `doubtful_classes` means that a row has no label."""
        others = set(self.no_label).difference(NO_LABEL, [text])
        self.no_label = (*NO_LABEL, *sorted({*others, text} if missing else others))

    @property
    def doubtful_classes(self) -> list[str]:
        """The texts in the label that may mean "missing", such as NA."""
        if (label := self.label) is None:
            return []
        texts = self._memo("doubtful", label, lambda: doubtful_classes(self.table, label))
        return sorted({*texts, *self.no_label}.difference(NO_LABEL))

    @property
    def samples(self) -> Samples:
        """Raises `InputError` if the choices give none, or if the label must be asked for."""
        if not len(self.table):
            raise InputError("The table has no rows left. Undo brings them back.")
        if (label := self.label) is None:
            raise InputError(self.proposal.question)
        used = {*self.features, *self._switched_off} - {label}
        names = [name for name in self.table.names if name in used] if self.features else []
        categories = list(filter(self._has_levels, names))
        key = label, tuple(names), tuple(categories), self.no_label
        return self._memo("samples", key, lambda: self._derived(label, names, categories))

    @property
    def remarks(self) -> list[str]:
        """Remarks on cells that may not mean what their writer meant."""
        samples, used = self.samples, self._used()
        return self._memo("remarks", (samples, *used), lambda: remarks(self.table, samples, used))

    def preview(self, scene: Scene) -> Scene:
        """The scene with these samples, features and gaps. Its axes and view are not adjusted."""
        samples, used = self.samples, self._used()
        features = used if len(used) < len(samples.columns) else None
        scene = scene.but(samples=samples, features=features, gaps=self.gaps)
        if sources.dropped_mask(scene).all():
            raise InputError(
                "Every row has a missing value, so none would be left. Fill in the missing "
                "values, or choose other features."
            )
        return scene

    def opened_in(self, scene: Scene) -> Scene:
        """The scene with this table as new data."""
        scene = self.preview(with_data(scene, "upload", self.samples))
        return scene.but(axes=best_axes(self.samples))

    def applied_to(self, scene: Scene) -> Scene:
        """The scene of this table with other columns. All that still fits them is kept."""
        old, new = sources.samples_of(scene), self.samples
        changed = self.preview(scene)
        if changed == scene:
            return scene
        places = {at: new.names.index(n) for at, n in enumerate(old.names) if n in new.names}
        same = {at for at, place in places.items() if old.columns[at] == new.columns[place]}
        axes = _axes([places.get(at) for at in scene.axes], new)
        log = [places[at] for at in scene.log if at in same]
        changed = changed.but(axes=axes, log=log, iteration=None)
        if [places[at] for at in scene.axes if at in same] != axes:
            changed = changed.but(view=None)
        if old.columns != new.columns or not np.array_equal(old.origin, new.origin):
            changed = changed.but(query=None, row=None)
            if scene.row is not None and old.origin[scene.row] in new.origin:
                row = int(np.argmax(new.origin == old.origin[scene.row]))
                changed = changed.but(row=row, query=sources.row_values(changed, row).tolist())
        if (old.target, old.no_label) != (new.target, new.no_label):
            changed = changed.but(held=None)
        return sources.checked(changed)

    def _has_levels(self, name: str) -> bool:
        return self._is_category.get(name, name not in self.table.formats)

    def _used(self) -> list[int]:
        features = self.features
        return [at for at, name in enumerate(self.samples.names) if name in features]

    def _derived(self, label: str, names: list[str], categories: list[str]) -> Samples:
        samples = samples_from(self.table, label, names, categories, self.no_label)
        if len(samples.classes) == 1:
            raise InputError(
                f"{quoted(label)} is {quoted(samples.classes[0])} in every row, so there is "
                "nothing to predict. Choose another label."
            )
        for name, values in zip(samples.names, samples.X.T, strict=True):
            if name not in self.table.formats and np.isnan(values).all():
                raise InputError(f"{quoted(name)} holds no numbers. Make it a category again.")
        old = self._before
        if old is None or (old.target, old.no_label) != (label, self.no_label):
            return samples
        # Classes and levels keep their places, and so their colours, which edits may have set.
        kept = {(column.source, bool(column.levels)): column for column in old.columns}
        columns = [kept.get((each.source, bool(each.levels)), each) for each in samples.columns]
        return assembled(self.table, label, old.classes, columns, self.no_label)


def _marked(marks: dict[str, bool], chosen: Sequence[str], among: list[str]) -> dict[str, bool]:
    """The chosen names are marked True, and come first. The others among these are False."""
    others = marks | dict.fromkeys(among, False)
    return dict.fromkeys(chosen, True) | {n: mark for n, mark in others.items() if n not in chosen}


def _axes(kept: list[int | None], samples: Samples) -> list[int]:
    """An axis whose column is gone takes one of the best pair."""
    if len(samples.columns) == 1:
        return [0, 0]
    across, up = kept
    if up == across:
        up = None
    if across is not None and up is not None:
        return [across, up]
    spare = [at for at in best_axes(samples) if at not in kept]
    return [spare.pop(0) if at is None else at for at in (across, up)]
