"""The script for a user's table: its columns by name, through a scikit-learn `Pipeline`."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from textwrap import indent

import numpy as np

from mlcore.analysis.model_code import (
    MOST_INLINE,
    Download,
    FoldLoop,
    ModelCode,
    Script,
    bracketed,
    listed,
)
from mlcore.analysis.table_code import TableCode
from mlcore.arrays import Indices
from mlcore.data.samples import MISSING, Column
from mlcore.data.spreadsheet import to_csv
from mlcore.scene import sources

SPLIT_FILE = "playground_split.csv"

_MEDIAN = 'median = SimpleImputer(strategy="median", keep_empty_features=True)'
_ONE_HOT = '''def one_hot(levels):
    """A 0/1 column for each level{but}. Any other level gets 0 in all of them."""
{drop}    {then}OneHotEncoder(
        categories=[levels], {dropping}handle_unknown="ignore", sparse_output=False
    ){fill}'''
_DROP = '    drop = "first" if len(levels) > 1 else None\n'
_FILL = f"""
    fill = SimpleImputer(strategy="constant", fill_value={MISSING!r}, keep_empty_features=True)
    return Pipeline([("fill", fill), ("encode", encode)])"""
_SEEN = f"""seen = {{name: set(X.loc[rows, name].fillna({MISSING!r})) for name in levels}}
known = {{name: [level for level in levels[name] if level in seen[name]] for name in levels}}"""

_IN_PROPORTION = """# Spread equal rows evenly through the order, as the page does.
cells = pd.concat([X.loc[rows], y[rows]], axis=1, ignore_index=True)
kinds = y[rows].groupby(cells.groupby(list(cells), dropna=False).ngroup())
along = (kinds.cumcount() + 0.5) / kinds.transform("size")
rows = rows[np.argsort(along.to_numpy(), kind="stable")]"""

_TEST_SPLIT = f"""split = pd.read_csv("{SPLIT_FILE}")
train, test = (split.loc[split["test"] == part, "row"].to_numpy() for part in (0, 1))"""
_FOLD_SPLIT = f"""split = pd.read_csv("{SPLIT_FILE}")
train, fold = split["row"].to_numpy(), split["fold"].to_numpy()"""


@dataclass(frozen=True, eq=False)
class PipelineScript(Script):
    """Rows are picked by their numbers in the user's file."""

    from_copy: bool = False

    row_count = "len(rows)"
    train = "train"
    predictor = "pipeline"

    @cached_property
    def reading(self) -> TableCode:
        samples, key = self.fitted.samples, (self.scene.features, self.from_copy)
        return samples.memo(
            "table code", key, lambda: TableCode(samples, self._features, self.from_copy)
        )

    def fit_call(self, argument: str = "") -> str:
        steps = [*self._first_steps, '("model", model)']
        more = argument and f", model__{argument}={argument}"
        y = "y[rows].to_numpy()" if self.flavour == "mlcore" else "y[rows]"
        return f"{bracketed('pipeline = Pipeline([', steps, '])')}\n" + (
            f"return pipeline.fit(X.loc[rows], {y}{more})"
        )

    def around(self, model: ModelCode) -> ModelCode:
        imports = [*model.imports, "import pandas as pd", "from sklearn.pipeline import Pipeline"]
        imports.append("from sklearn.compose import make_column_transformer")
        lines = [*([_IN_PROPORTION] if self._reorders else []), *self._preparation(), *model.lines]
        if model.by_hand:
            lines.append(bracketed("before = Pipeline([", self._first_steps, "]).fit(X.loc[rows])"))
            lines.append('return Pipeline([*before.steps, ("model", model)])')
        if self.fitted.spec.standardise:
            imports.append("from sklearn.preprocessing import StandardScaler")
        if self._levels:
            imports.append("from sklearn.preprocessing import OneHotEncoder")
        if self._has_missing_level or len(self._levels) < len(self._features):
            imports.append("from sklearn.impute import SimpleImputer")
        definitions = "\n\n\n".join(
            filter(None, [self._data(), model.definitions, self._one_hot()])
        )
        return replace(model, imports=imports, lines=lines, definitions=definitions)

    def _data(self) -> str:
        lines = [listed("classes = [", self.classes, "]")]
        lines.append("y = labels.dropna().map(classes.index)")
        if self._levels:
            each = (listed(f"{name!r}: [", known, "],") for name, known in self._levels.items())
            lines += ["levels = {", indent("\n".join(each), "    "), "}"]
        return f"{self.reading.text}\n\n" + "\n".join(lines)

    def seen(self, rows: str | None) -> str:
        return f"X.loc[{rows}]" if rows else "query"

    def main_fit(self) -> str:
        values = sources.query_of(self.scene)[sources.features_of(self.scene)].tolist()
        query = [
            f"{column.name!r}: {column.levels[int(value)] if column.levels else value!r}"
            for column, value in zip(self._features, values, strict=True)
        ]
        asked = bracketed("query = pd.DataFrame([{", query, "}])")
        return f"{self._split()}\npipeline = fit(train)\n\n{asked}"

    def fold_loop(self) -> FoldLoop:
        loop = "for rest, held in ((train[fold != n], train[fold == n]) for n in np.unique(fold)):"
        return FoldLoop(loop, "rest", "refitted = fit(rest)", "refitted")

    @property
    def downloads(self) -> list[Download]:
        split = [] if self._inline else [Download("split", SPLIT_FILE, self._split_csv)]
        return [*self.reading.downloads, *split]

    # The steps before the model

    @property
    def _features(self) -> list[Column]:
        return [self.fitted.samples.columns[place] for place in sources.features_of(self.scene)]

    @property
    def _first_steps(self) -> list[str]:
        scale = ['("scale", StandardScaler())'] if self.fitted.spec.standardise else []
        return ['("prepare", prepare)', *scale]

    @cached_property
    def _levels(self) -> dict[str, list[str]]:
        return self._levels_in(self.fitted.train)

    def _levels_in(self, rows: Indices) -> dict[str, list[str]]:
        """The levels that these rows have, of each category."""
        X, places = self.fitted.samples.X, sources.features_of(self.scene)
        return {
            column.name: [column.levels[int(code)] for code in np.unique(X[rows, place])]
            for place, column in zip(places, self._features, strict=True)
            if column.levels
        }

    @property
    def _has_missing_level(self) -> bool:
        return any(MISSING in column.levels for column in self._features)

    def _one_hot(self) -> str:
        if not self._levels:
            return ""
        drops, fills = self.fitted.spec.drops_first_level, self._has_missing_level
        return _ONE_HOT.format(
            but=" but the first" if drops else "",
            drop=_DROP if drops else "",
            dropping="drop=drop, " if drops else "",
            then="encode = " if fills else "return ",
            fill=_FILL if fills else "",
        )

    def _preparation(self) -> list[str]:
        """The model's inputs stand in the page's order, on which a seeded model depends."""
        lines = [_MEDIAN] if len(self._levels) < len(self._features) else []
        levels = "levels"
        if any(self._levels_in(rows) != self._levels for rows, _ in self.folds):
            lines.append(_SEEN)
            levels = "known"
        parts = []
        for is_category, run in groupby(self._features, key=lambda column: bool(column.levels)):
            names = [column.name for column in run]
            if is_category:
                parts += [f"(one_hot({levels}[{name!r}]), [{name!r}])," for name in names]
            elif len(names) + len(self._levels) == len(self._features):
                parts.append("(median, numbers),")
            else:
                parts.append(listed("(median, [", names, "]),"))
        return [*lines, "prepare = make_column_transformer(", indent("\n".join(parts), "    "), ")"]

    # The rows

    @cached_property
    def _reorders(self) -> bool:
        """Must each fit order its own rows? Only folds can need that, as one order is listed."""
        parts = [sources.training_rows(self.scene), *(rows for rows, _ in self.folds)]
        moved = ((sources.in_training_order(self.scene, rows) != rows).any() for rows in parts)
        return bool(self.folds) and any(moved)

    @property
    def _listed(self) -> Indices:
        return sources.training_rows(self.scene) if self.folds else self.fitted.train

    @property
    def _inline(self) -> bool:
        return len(self.fitted.train) + len(self.fitted.test) <= MOST_INLINE

    def _split(self) -> str:
        says = "# The page's rows, by their numbers in the table. Their order settles ties."
        if sources.dropped_mask(self.scene).any():
            says += "\n# Rows with a gap are left out."
        if not self._inline:
            return f"{says}\n{_TEST_SPLIT if self.tested else _FOLD_SPLIT}"
        numbers, train = self.fitted.samples.row_numbers, self._listed
        lists = {"train": numbers[train]}
        if self.tested:
            lists["test"] = np.sort(numbers[self.fitted.test])
        elif self.folds:
            lists["fold"] = self.parts[train]
        lines = (listed(f"{name} = np.array([", v.tolist(), "])") for name, v in lists.items())
        return "\n".join([says, *lines])

    def _split_csv(self) -> bytes:
        rows = np.concatenate([self._listed, self.fitted.test])
        table = np.column_stack([self.fitted.samples.row_numbers, self.parts])[rows]
        return to_csv(["row", "test" if self.tested else "fold"], table.tolist())
