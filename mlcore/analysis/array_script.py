"""The script for samples that are only numbers: they go into it, or beside it, as one array."""

from dataclasses import replace

import numpy as np

from mlcore.analysis.model_code import (
    DATA_FILE,
    MOST_INLINE,
    Download,
    Flavour,
    FoldLoop,
    ModelCode,
    Script,
    bracketed,
    listed,
)
from mlcore.arrays import Matrix
from mlcore.data.spreadsheet import to_csv
from mlcore.scene import sources

_READ = f"""with open("{DATA_FILE}", encoding="utf-8-sig", newline="") as file:
    next(csv.reader(file))  # the header
    data = np.loadtxt(file, delimiter=",", ndmin=2)"""

_SCALERS: dict[Flavour, tuple[str, str]] = {
    "mlcore": ("from mlcore.data.scaling import Scaler", "Scaler"),
    "sklearn": ("from sklearn.preprocessing import StandardScaler", "StandardScaler()"),
}


class ArrayScript(Script):
    """Rows are picked by masks."""

    row_count = "rows.sum()"
    train = "~test"
    predictor = "model"

    def fit_call(self, argument: str = "") -> str:
        return f"model.fit({self.seen('rows')}, y[rows]{argument and f', {argument}'})"

    def around(self, model: ModelCode) -> ModelCode:
        imports = [*model.imports, *([] if self._inline else ["import csv"])]
        lines = [*model.lines, f"return {self._fitted_names}"]
        if self.fitted.spec.standardise:
            line, scaler = _SCALERS[self.flavour]
            imports.append(line)
            lines.insert(0, f"scale = {scaler}.fit(X[rows]).transform")
        return replace(model, imports=imports, lines=lines)

    def _data(self) -> str:
        values = sources.query_of(self.scene)[self.fitted.columns].tolist()
        query = [f"{n!r}: {v!r}" for n, v in zip(self.fitted.feature_names, values, strict=True)]
        table = _READ
        if self._inline:
            rows = [
                ", ".join(repr(v).removesuffix(".0") for v in row) for row in self._table().tolist()
            ]
            table = bracketed("data = np.array([", [f"[{row}]" for row in rows], "], dtype=float)")
        last, part = ("1 if it is a test row", " == 1") if self.tested else ("its fold", "")
        return "\n".join(
            [
                listed("classes = [", self.classes, "]"),
                bracketed("query = {", query, "}"),
                f"# Each row: the features as in `query`, its place in `classes`, and {last}.",
                table,
                f"X, y, {self._last_column} = data[:, :-2], data[:, -2].astype(int), data[:, -1]"
                + part,
            ]
        )

    def seen(self, rows: str | None) -> str:
        X = f"X[{rows}]" if rows else "point"
        return f"scale({X})" if self.fitted.spec.standardise else X

    def main_fit(self) -> str:
        rows = "fit(~test)" if self.tested else "fit(fold >= 0)  # every sample"
        point = "point = np.array([list(query.values())])"
        return f"{self._data()}\n\n{self._fitted_names} = {rows}\n\n{point}"

    def fold_loop(self) -> FoldLoop:
        loop = "for held in (fold == number for number in np.unique(fold)):"
        return FoldLoop(loop, "~held", f"{self._fitted_names} = fit(~held)", "model")

    @property
    def downloads(self) -> list[Download]:
        return [] if self._inline else [Download("data", DATA_FILE, self._csv)]

    @property
    def _inline(self) -> bool:
        return len(self.fitted.samples) * (len(self.fitted.columns) + 2) <= MOST_INLINE

    @property
    def _fitted_names(self) -> str:
        return "model, scale" if self.fitted.spec.standardise else "model"

    @property
    def _last_column(self) -> str:
        return "test" if self.tested else "fold"

    def _csv(self) -> bytes:
        header = [*self.fitted.feature_names, "class number", self._last_column]
        rows = ([*row[:-2].tolist(), int(row[-2]), int(row[-1])] for row in self._table())
        return to_csv(header, rows)

    def _table(self) -> Matrix:
        """The model's features, the class's place among those with rows, and the row's part."""
        samples = self.fitted.samples
        codes = np.unique(samples.y, return_inverse=True)[1]
        return np.column_stack([samples.X[:, self.fitted.columns], codes, self.parts])
