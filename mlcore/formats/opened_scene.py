"""A link or a scene file in Python: its data, its fitted model and its figure."""

from functools import cached_property
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd

from mlcore import words
from mlcore.analysis import comparison
from mlcore.analysis.table_model import TableModel, class_values
from mlcore.arrays import Indices
from mlcore.data.samples import MISSING
from mlcore.errors import InputError, quoted
from mlcore.families.custom import load_named_file
from mlcore.families.switching import opening
from mlcore.figures import standalone
from mlcore.figures.playground import still_figure
from mlcore.formats import files, links
from mlcore.formats.upload import Upload
from mlcore.limits import MAX_FILE_BYTES, MAX_SCENE_BYTES
from mlcore.scene import sources
from mlcore.scene.scene import Scene

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Table = str | PathLike[str] | bytes | pd.DataFrame
_TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".arff", ".libsvm", ".svm", ".svmlight"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".dta", ".sav", ".jasp", ".parquet"),
)


class OpenedScene:
    """Rows are indexed by the numbers that the page shows. Categories are text, and gaps NaN."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._samples = scene, sources.samples_of(scene)
        self.label = self._samples.target
        self.features = list(sources.named_features(scene))
        train = sources.in_training_order(scene, sources.training_rows(scene))
        self.X_train, self.y_train = self._rows(train)
        self.X_test, self.y_test = self._rows(np.sort(sources.held_rows(scene)))

    def __repr__(self) -> str:
        rows = f"{len(self.X_train):,} training and {len(self.X_test):,} test rows"
        return f"<scene of {'; '.join(map(comparison.title, self._scene.per_model()))}, on {rows}>"

    @cached_property
    def models(self) -> list[TableModel]:
        """Every model, fitted on the training rows. Only a comparison has several."""
        return [TableModel(scene, self.features) for scene in self._scene.per_model()]

    @property
    def model(self) -> TableModel:
        """The fitted model, or a comparison's first."""
        return self.models[0]

    def figure(self) -> "Figure":
        """The page's plot, or a comparison's plots side by side."""
        pairs = zip(self._scene.per_model(), self.models, strict=True)
        figures = [still_figure(scene, model.fitted) for scene, model in pairs]
        return standalone.plotly_figure(
            figures, list(map(comparison.title, self._scene.per_model()))
        )

    def _rows(self, rows: Indices) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
        samples = self._samples
        X, groups, index = samples.X[rows], sources.level_groups(samples), samples.row_numbers[rows]

        def column(name: str) -> Any:
            if name in groups:
                levels = np.array([samples.columns[at].level for at in groups[name]], dtype=object)
                return levels[X[:, groups[name]].argmax(axis=1)]
            place = samples.names.index(name)
            texts = [np.nan if each == MISSING else each for each in samples.columns[place].levels]
            return np.array(texts, dtype=object)[X[:, place].astype(int)] if texts else X[:, place]

        frame = pd.DataFrame({name: column(name) for name in self.features}, index=index)
        return frame, pd.Series(class_values(samples)[samples.y[rows]], index, name=self.label)


def open_scene(
    source: str | PathLike[str], table: Table | None = None, label: str | None = None
) -> OpenedScene:
    """Open a link, a whole URL or a scene file's path, on its own data or on `table`.

    `table` is read as the Upload dialog would read it, and `label` overrules its choice of column.
    """
    load_named_file()
    if not isinstance(source, str | PathLike):
        raise InputError(f"The source is {quoted(source)}. Give a link, or a scene file's path.")
    if table is None and label is not None:
        raise InputError("label names a column of a table. Give the table too, as table=.")
    upload = None if table is None else _upload(table, label)
    if _is_file(source):
        if Path(source).suffix.lower() in _TABLE_SUFFIXES:
            raise InputError("That is a table, not a scene file. Give a link, and this as table=.")
        scene = files.read_scene(_bytes_of(source, MAX_SCENE_BYTES))
    else:
        page, query = links.split_url(fspath(source))
        if upload and dict(parse_qsl(query.lower())).get("data", "upload") == "upload":
            return OpenedScene(links.read_settings(upload.opened_in(opening(page)), query))
        scene = links.read_link(page, query)
    return OpenedScene(upload.opened_in(scene) if upload else scene)


def _is_file(source: str | PathLike[str]) -> bool:
    if not isinstance(source, str):
        return True
    return "?" not in source and (source.lower().endswith(".json") or isfile(source))


def _upload(table: Table, label: str | None) -> Upload:
    if isinstance(table, pd.DataFrame):
        upload = Upload("", table.to_csv(index=False).encode(errors="backslashreplace"))
        upload.choose("encoding", "utf-8")
        upload.choose("separator", ",")
        upload.choose("decimal", ".")
        upload.choose("header", True)
    elif isinstance(table, bytes):
        upload = Upload("", table)
    elif isinstance(table, str | PathLike):
        upload = Upload(Path(table).name, _bytes_of(table, MAX_FILE_BYTES))
    else:
        raise InputError(f"The table is {quoted(table)}. Give a path, bytes or a DataFrame.")
    if label is not None:
        if label not in (names := upload.table().table.names):
            known = words.listed(list(map(quoted, names)), 30)
            raise InputError(f"The table has no column called {quoted(label)}. It has {known}.")
        upload.pick_label(label)
    return upload


def _bytes_of(path: str | PathLike[str], limit: int) -> bytes:
    """One byte past the limit is enough for the reader to refuse it."""
    try:
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{quoted(fspath(path), 200)} cannot be read: {error.strerror}.") from None
