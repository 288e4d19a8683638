"""A scene as a short script, which prints the answer and the scores that the page shows.

A user's text enters the script only through `repr`, and never enters a comment.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from mlcore.analysis import scoring
from mlcore.analysis.code_model import WIDTH, Library, ModelCode, bracketed
from mlcore.analysis.scorecard import has_curves
from mlcore.arrays import Matrix
from mlcore.data.spreadsheet import to_csv
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import KINDS, Scene

DATA_FILE = "playground_data.csv"
MOST_INLINE = 1_000  # numbers

_READ = f"""with open("{DATA_FILE}", encoding="utf-8-sig", newline="") as file:
    next(csv.reader(file))  # the header
    data = np.loadtxt(file, delimiter=",", ndmin=2)"""

_QUERY = """point = np.array([list(query.values())])
print("Query:", classes[{predict}[0]])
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

_MEASURE: dict[Library, str] = {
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
_MEASURE_IMPORTS: dict[Library, list[str]] = {
    "mlcore": ["from mlcore import evaluation"],
    "sklearn": ["from scipy.stats import binomtest", "from sklearn import metrics"],
}

_CURVES = """positive, strength = truth == model.classes_[1], {strength}
print(f"ROC area: {{{roc}:.3f}}")
print(f"Average precision: {{{precision}:.3f}}")"""
_AREAS: dict[Library, tuple[str, str]] = {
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


@dataclass(frozen=True, eq=False)
class Export:
    """A scene and its fit, as a script and, if it needs one, a data file."""

    scene: Scene
    fitted: Fitted[Any]

    @property
    def inline(self) -> bool:
        """Is the data in the script? If not, it is in `csv()`, to be saved as `DATA_FILE`."""
        return len(self.fitted.samples) * (len(self.fitted.columns) + 2) <= MOST_INLINE

    def csv(self) -> bytes:
        header = [*self.fitted.feature_names, "class number", self._last_column]
        rows = ([*row[:-2].tolist(), int(row[-2]), int(row[-1])] for row in self._table())
        return to_csv(header, rows)

    def script(self, library: Library, notes: Sequence[str] = ()) -> str:
        """`notes` are our own sentences, and become comments at the top."""
        model = ModelCode(self.scene, self.fitted, library)
        tested = bool(len(self.fitted.test))
        imports = _merged([*model.imports(), *(_MEASURE_IMPORTS[library] if tested else [])])
        title = KINDS["logistic" if self.scene.page == "logistic" else "knn"]
        top = [
            f'"""{title}, as set up in Classifier Playground."""',
            *(fill(note, WIDTH, initial_indent="# ", subsequent_indent="# ") for note in notes),
            "import csv\n\n" * (not self.inline) + "\n".join(["import numpy as np", *imports]),
        ]
        everyone = "~test" if tested else "fold >= 0"
        query = _QUERY.format(predict=model.predict("point"), point=model.seen("point"))
        body = [
            self._data(),
            f"{model.fitted_names} = fit({everyone})" + "  # every sample" * (not tested),
            query,
            self._test_scores(model) if tested else self._fold_scores(model),
        ]
        blocks = ["\n\n".join(top), model.fit_function(), "\n\n".join(filter(None, body))]
        return "\n\n\n".join(blocks) + "\n"

    @property
    def _last_column(self) -> str:
        return "test" if len(self.fitted.test) else "fold"

    def _table(self) -> Matrix:
        """The model's features, the class's place among those with rows, and the row's part."""
        samples, part = self.fitted.samples, np.zeros(len(self.fitted.samples))
        part[self.fitted.test] = 1
        if not len(self.fitted.test) and len(samples) > 1:
            for number, (_, held) in enumerate(scoring.folds_of(self.scene)):
                part[held] = number
        codes = np.unique(samples.y, return_inverse=True)[1]
        return np.column_stack([samples.X[:, self.fitted.columns], codes, part])

    def _data(self) -> str:
        samples, tested = self.fitted.samples, bool(len(self.fitted.test))
        classes = [repr(samples.classes[slot]) for slot in np.unique(samples.y)]
        values = sources.query_of(self.scene)[self.fitted.columns].tolist()
        query = [f"{n!r}: {v!r}" for n, v in zip(self.fitted.feature_names, values, strict=True)]
        table = _READ
        if self.inline:
            rows = [
                ", ".join(repr(v).removesuffix(".0") for v in row) for row in self._table().tolist()
            ]
            table = bracketed("data = np.array([", [f"[{row}]" for row in rows], "], dtype=float)")
        last = "1 if it is a test row" if tested else "its fold"
        return "\n".join(
            [
                bracketed("classes = [", classes, "]"),
                bracketed("query = {", query, "}"),
                f"# Each row: the features as in `query`, its place in `classes`, and {last}.",
                table,
                f"X, y, {self._last_column} = data[:, :-2], data[:, -2].astype(int), data[:, -1]"
                + " == 1" * tested,
            ]
        )

    def _test_scores(self, model: ModelCode) -> str:
        scores = _TEST.format(predict=model.predict("X[test]"), measure=_MEASURE[model.library])
        if not has_curves(self.fitted):
            return scores
        roc, precision = (area.format("positive, strength") for area in _AREAS[model.library])
        curves = _CURVES.format(strength=model.strength("X[test]"), roc=roc, precision=precision)
        return f"{scores}\n{curves}"

    def _fold_scores(self, model: ModelCode) -> str:
        if len(self.fitted.train) < 2:
            return ""
        lone = min(model.class_counts) == 1
        return _FOLDS.format(
            lone=_LONE * lone, fitted=model.fitted_names, predict=model.predict("X[held]")
        )


def _merged(imports: list[str]) -> list[str]:
    """In the usual order, with one line for each module."""
    names: dict[str, list[str]] = {}
    for line in sorted(imports, key=lambda line: (line.startswith("from"), line)):
        source, _, name = line.rpartition(" ")
        names.setdefault(source, []).append(name)
    return [f"{source} {', '.join(wanted)}" for source, wanted in names.items()]
