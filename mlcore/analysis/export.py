"""A scene as a short script, which prints the answer and the scores that the page shows.

A user's text enters the script only through `repr`, and never enters a comment.
"""

import json
from functools import cached_property
from textwrap import fill, indent

import numpy as np

from mlcore.analysis.model_code import WIDTH, CodeWriter, Flavour, ModelCode, Script, bracketed
from mlcore.analysis.scorecard import has_curves, ranking_method
from mlcore.arrays import Matrix
from mlcore.data.spreadsheet import to_csv
from mlcore.scene import sources

DATA_FILE = "playground_data.csv"
MOST_INLINE = 1_000  # numbers

_READ = f"""with open("{DATA_FILE}", encoding="utf-8-sig", newline="") as file:
    next(csv.reader(file))  # the header
    data = np.loadtxt(file, delimiter=",", ndmin=2)"""

_EXTREME = "Some values are so large, small or close that scikit-learn may lose them, or refuse."
_SCALERS: dict[Flavour, tuple[str, str]] = {
    "mlcore": ("from mlcore.data.scaling import Scaler", "Scaler"),
    "sklearn": ("from sklearn.preprocessing import StandardScaler", "StandardScaler()"),
}
_THRESHOLD = '''def predict(model, X):
    """The second class, where its share is above the threshold."""
    above = model.predict_proba(X)[:, 1].round(12) > {threshold!r}
    return model.classes_[above.astype(int)]'''

_QUERY = """point = np.array([list(query.values())])
print("Query:", classes[{predict}[0]])"""
_SHARES = """
for code, share in zip(model.classes_, model.predict_proba({point})[0]):
    print(f"  {{classes[code]}}: {{share:.1%}}")"""

_TEST = """truth, predicted = y[test], {predict}
right, total = int((predicted == truth).sum()), len(truth)
{measure}
print(f"Test accuracy: {{right}}/{{total}} = {{right / total:.1%}}")
print(f"95% interval: {{low:.1%}} to {{high:.1%}}")
print(f"Always guessing the commonest: {{np.mean(truth == np.bincount(y[~test]).argmax()):.1%}}")
print("Confusion matrix (a row for each true class):", confusion, sep="\\n")
for name, p, r, f in zip(classes, precision, recall, f1):
    print(f"{{name}}: precision {{p:.1%}}, recall {{r:.1%}}, F1 {{f:.1%}}")"""

_MEASURE: dict[Flavour, str] = {
    "mlcore": """scores = evaluation.score(truth, predicted, len(classes), y[~test])
low, high = scores.interval
confusion, precision, recall, f1 = scores.confusion, scores.precision, scores.recall, scores.f1""",
    "sklearn": """low, high = binomtest(right, total).proportion_ci(method="wilson")
codes = np.arange(len(classes))
confusion = metrics.confusion_matrix(truth, predicted, labels=codes)
precision, recall, f1, _ = metrics.precision_recall_fscore_support(
    truth, predicted, labels=codes, average=None, zero_division=np.nan
)""",
}
_MEASURE_IMPORTS: dict[Flavour, list[str]] = {
    "mlcore": ["from mlcore import evaluation"],
    "sklearn": ["from scipy.stats import binomtest", "from sklearn import metrics"],
}

_CURVES = """positive, strength = truth == model.classes_[1], {strength}
print(f"ROC area: {{{roc}:.3f}}")
print(f"Average precision: {{{precision}:.3f}}")"""
_AREAS: dict[Flavour, tuple[str, str]] = {
    "mlcore": ("evaluation.roc_curve({}).area", "evaluation.precision_recall_curve({}).area"),
    "sklearn": ("metrics.roc_auc_score({})", "metrics.average_precision_score({})"),
}

_FOLDS = """accuracies = []
for held in (fold == number for number in np.unique(fold)):
{lone}    {fitted} = fit(~held)
    accuracies.append(np.mean({predict} == y[held]))
print(f"Cross-validated accuracy: {{np.mean(accuracies):.1%}}")"""
_LONE = """    if len(set(y[~held])) == 1:  # With one class left, it is the only answer.
        accuracies.append(np.mean(y[~held][0] == y[held]))
        continue
"""


class Export(Script):
    """A scene and its fit, as a script and, if it needs one, a data file."""

    @property
    def inline(self) -> bool:
        """Is the data in the script? If not, it is in `csv()`, to be saved as `DATA_FILE`."""
        return len(self.fitted.samples) * (len(self.fitted.columns) + 2) <= MOST_INLINE

    def csv(self) -> bytes:
        header = [*self.fitted.feature_names, "class number", self._last_column]
        rows = ([*row[:-2].tolist(), int(row[-2]), int(row[-1])] for row in self._table())
        return to_csv(header, rows)

    @property
    def notes(self) -> list[str]:
        """What the reader should know, such as where the script's results can differ."""
        extreme = self.flavour == "sklearn" and self.fitted.memo("extreme", (), self._is_extreme)
        return [*([_EXTREME] if extreme else []), *self._model.notes]

    def text(self) -> str:
        fitted, tested = self.fitted, self.tested
        imports = [*self._model.imports, *(_MEASURE_IMPORTS[self.flavour] if tested else [])]
        if fitted.spec.standardise:
            imports.append(_SCALERS[self.flavour][0])
        top = [
            f'"""{json.dumps(fitted.spec.title, ensure_ascii=False)[1:-1]}, as set up in '
            'Classifier Playground."""',
            *(
                fill(note, WIDTH, initial_indent="# ", subsequent_indent="# ")
                for note in self.notes
            ),
            "" if self.inline else "import csv",
            "\n".join(["import numpy as np", *_merged(imports)]),
        ]
        query = _QUERY.format(predict=self._predict("point"))
        if fitted.spec.gives_shares:
            query += _SHARES.format(point=self.seen("point"))
        rows = "fit(~test)" if tested else "fit(fold >= 0)  # every sample"
        scores = self._test_scores() if tested else self._fold_scores()
        body = [self._data(), f"{self._fitted_names} = {rows}", query, scores]
        blocks = [
            "\n\n".join(filter(None, top)),
            self._model.definitions,
            self._fit_function(),
            _THRESHOLD.format(threshold=fitted.threshold) if fitted.threshold else "",
            "\n\n".join(filter(None, body)),
        ]
        return "\n\n\n".join(filter(None, blocks)) + "\n"

    @cached_property
    def _model(self) -> ModelCode:
        writer, fitted = CodeWriter(), self.fitted
        return fitted.spec.code(self) or writer.code(self, writer.value(fitted.estimator))

    @property
    def _fitted_names(self) -> str:
        return "model, scale" if self.fitted.spec.standardise else "model"

    def _fit_function(self) -> str:
        lines = ['"""Learn from these rows alone."""']
        if self.fitted.spec.standardise:
            lines.append(f"scale = {_SCALERS[self.flavour][1]}.fit(X[rows]).transform")
        lines += [*self._model.lines, f"return {self._fitted_names}"]
        return "def fit(rows):\n" + indent("\n".join(lines), "    ")

    def _predict(self, rows: str) -> str:
        rows = self.seen(rows)
        return f"predict(model, {rows})" if self.fitted.threshold else f"model.predict({rows})"

    @property
    def _last_column(self) -> str:
        return "test" if self.tested else "fold"

    def _table(self) -> Matrix:
        """The model's features, the class's place among those with rows, and the row's part."""
        samples, part = self.fitted.samples, np.zeros(len(self.fitted.samples))
        part[self.fitted.test] = 1
        for number, (_, held) in enumerate(self.folds):
            part[held] = number
        codes = np.unique(samples.y, return_inverse=True)[1]
        return np.column_stack([samples.X[:, self.fitted.columns], codes, part])

    def _data(self) -> str:
        samples = self.fitted.samples
        classes = [repr(samples.classes[slot]) for slot in np.unique(samples.y)]
        values = sources.query_of(self.scene)[self.fitted.columns].tolist()
        query = [f"{n!r}: {v!r}" for n, v in zip(self.fitted.feature_names, values, strict=True)]
        table = _READ
        if self.inline:
            rows = [
                ", ".join(repr(v).removesuffix(".0") for v in row) for row in self._table().tolist()
            ]
            table = bracketed("data = np.array([", [f"[{row}]" for row in rows], "], dtype=float)")
        last, part = ("1 if it is a test row", " == 1") if self.tested else ("its fold", "")
        return "\n".join(
            [
                bracketed("classes = [", classes, "]"),
                bracketed("query = {", query, "}"),
                f"# Each row: the features as in `query`, its place in `classes`, and {last}.",
                table,
                f"X, y, {self._last_column} = data[:, :-2], data[:, -2].astype(int), data[:, -1]"
                + part,
            ]
        )

    def _test_scores(self) -> str:
        scores = _TEST.format(predict=self._predict("X[test]"), measure=_MEASURE[self.flavour])
        if not has_curves(self.fitted):
            return scores
        method = ranking_method(self.fitted)
        strength = f"model.{method}({self.seen('X[test]')})"
        if method == "predict_proba":
            strength += "[:, 1].round(12)"
        roc, precision = (area.format("positive, strength") for area in _AREAS[self.flavour])
        return f"{scores}\n{_CURVES.format(strength=strength, roc=roc, precision=precision)}"

    def _fold_scores(self) -> str:
        if not self.folds:
            return ""
        lone = _LONE if any(not np.ptp(y) for y in self.trained_on) else ""
        return _FOLDS.format(lone=lone, fitted=self._fitted_names, predict=self._predict("X[held]"))

    def _is_extreme(self) -> bool:
        """Do squares overflow or vanish in a column, or its values differ only in late digits?"""
        X = self.fitted.samples.X[:, self.fitted.columns]
        size, reach = np.abs(X).max(axis=0), np.ptp(X / 2, axis=0)
        close = (reach > 0) & (reach < np.maximum(size * 1e-6, 1e-30))
        return bool(((size > 1e30) | close).any())


def _merged(imports: list[str]) -> list[str]:
    """In the usual order, with one line for each module."""
    names: dict[str, list[str]] = {}
    for line in sorted(set(imports), key=lambda line: (line.startswith("from"), line)):
        source, _, name = line.rpartition(" ")
        names.setdefault(source, []).append(name)
    return [f"{source} {', '.join(wanted)}" for source, wanted in names.items()]
