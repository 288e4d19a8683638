"""A table's script is run beside the user's file, and must print what the page shows."""

import contextlib
import io
import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import mlcore
from mlcore.analysis.export import Export
from mlcore.data.samples import NO_LABEL
from mlcore.data.table_samples import samples_from
from mlcore.data.tables import read
from mlcore.families import FAMILIES
from mlcore.families.knn import export as knn_export
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.analysis.test_export import AWKWARD, page_shows, printed, saved
from tests.scene.scenes_to_score import scene_of

CASES = Path(__file__).parents[1] / "cases"


def passengers(rows=150, seed=0):
    """Gaps in numbers, in levels and in the label; a rare level; numbers between categories."""
    random = np.random.RandomState(seed)
    age, deck = random.randint(1, 70, rows), random.choice(["2", "10", "1"], rows)
    port = random.choice(["Cork", "Ayr", "bath", ""], rows).astype(object)
    port[:2] = "Zell"
    odds = (35 - age) / 20 + (deck == "1") + random.logistic(size=rows)
    lived = np.where(odds > 0, "yes", "no").astype(object)
    lived[5:8] = "", "?", ""
    columns = {
        "name": [f"Doe, No. {row}" for row in range(rows)],
        "deck": deck,
        "age": np.where(random.rand(rows) < 0.2, "", age.astype(str)),
        "port": port,
        "fare": random.gamma(2, 900, rows).round(2),
        "lived": lived,
    }
    return pd.DataFrame(columns)


def opened(path, page="knn", label="lived", features=None, no_label=NO_LABEL, **settings):
    """By default, the features are the numbers, and the texts that have few levels."""
    table = read(path).table
    label = table.names[label] if isinstance(label, int) else label
    usable = (n for n in table.names if n in table.formats or len(table.levels(n)[1]) < 12)
    features = features or [name for name in usable if name != label]
    categories = {"deck", *table.columns.keys() - table.formats.keys()}
    samples = samples_from(table, label, features, categories, no_label)
    return scene_of(page, "upload", samples, **settings)


def written(folder, text, name="people.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.fixture
def people(tmp_path):
    return written(tmp_path, passengers().to_csv(index=False))


def export_of(scene, **more):
    return Export(scene, fit(scene), "sklearn", **more)


def ran(export, folder):
    """What the script printed, and its variables."""
    for each in export.downloads:
        (folder / each.name).write_bytes(each.content())
    output, names = io.StringIO(), {}
    with contextlib.chdir(folder), contextlib.redirect_stdout(output):
        exec(export.text(), names)
    return output.getvalue(), names


SETTINGS = [
    ("knn", {}),
    ("knn", {"k": 4, "standardise": False}),
    ("knn", {"k": 8, "threshold": 0.3, "p": 1}),
    ("knn", {"k": 6, "weights": "distance", "p": math.inf, "test": 0}),
    ("knn", {"k": 140, "test": 0}),
    ("knn", {"gaps": "drop"}),
    ("knn", {"features": ["deck", "port"]}),
    ("knn", {"features": ["fare"], "k": 1}),
    ("logistic", {"l2": 0.01}),
    ("logistic", {"l2": 0.01, "test": 0, "threshold": 0.7}),
    ("logistic", {"l2": 0.01, "test": 0, "gaps": "drop"}),
    ("logistic", {"features": ["deck", "age", "fare"], "standardise": False}),
    ("logistic", {"features": ["age", "fare"], "degree": 2, "start": "random"}),
    ("logistic", {"l2": 0.01, "start": "random", "test": 0}),
    ("logistic", {"features": ["age", "fare"], "solver": "hand", "w1": -1, "w2": 0.2}),
]


@pytest.mark.parametrize("flavour", ["sklearn", "mlcore"])
@pytest.mark.parametrize(("page", "settings"), SETTINGS, ids=str)
def test_the_script_prints_what_the_page_shows(people, page, settings, flavour):
    scene = opened(people, page, **settings)
    assert printed(scene, flavour, people.parent) == page_shows(scene)
    assert export_of(scene).notes == [] and export_of(scene).downloads == []


@pytest.mark.parametrize("flavour", ["sklearn", "mlcore"])
@pytest.mark.parametrize("test", [0, 0.3])
def test_many_equal_rows_vote_as_on_the_page(people, test, flavour):
    scene = opened(people, features=["deck", "port"], test=test, k=3)
    export = Export(scene, fit(scene), flavour)
    assert ("Spread equal rows" in export.text()) == (not test)
    assert printed(scene, flavour, people.parent) == page_shows(scene)


def test_a_feature_that_is_switched_off_is_not_read(people):
    scene = opened(people, gaps="drop").but(features=(0, 1, 3))
    assert "'port'" not in export_of(scene).text()
    assert printed(scene, "sklearn", people.parent) == page_shows(scene)


@pytest.mark.parametrize("seed", range(8))
def test_a_level_that_some_rows_lack_is_treated_as_on_the_page(tmp_path, seed):
    path = written(tmp_path, passengers(24, seed).to_csv(index=False))
    for page, settings in (("knn", {"weights": "distance"}), ("logistic", {"l2": 0.1})):
        scene = opened(path, page, test=0.5 * (seed % 2), split=seed, **settings)
        scene = scene.but(query=tuple(sources.row_values(scene, 0)))
        assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


@pytest.mark.parametrize("seed", range(20))
def test_rounding_error_changes_no_score_of_a_table_of_categories_unannounced(tmp_path, seed):
    random = np.random.RandomState(seed)
    frame = pd.DataFrame(random.choice(["a", "b", "c"], (90, 1 + seed % 2))).add_prefix("x")
    frame["lived"] = random.choice(["no", "yes"], len(frame))
    scene = opened(written(tmp_path, frame.to_csv(index=False)), "logistic")
    output, shown = printed(scene, "sklearn", tmp_path), page_shows(scene)
    assert output.partition("ROC area")[2] == shown.partition("ROC area")[2] != ""
    assert output == shown or "exactly between" in export_of(scene).notes[0]


class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        return [self.y[np.abs(self.X - row).sum(axis=1).argmin()] for row in X]


@pytest.mark.parametrize("model", [ExtraTreesClassifier(10), SVC(), Nearest], ids=str)
@pytest.mark.parametrize("test", [0, 0.3])
def test_a_registered_model_ends_the_pipeline(people, model, test, monkeypatch):
    monkeypatch.setitem(sys.modules, Nearest.__module__, sys.modules[__name__])
    mlcore.register("mine", "Mine", model)
    try:
        scene = opened(people, "mine", test=test, threshold=0.4)
        assert printed(scene, scene.spec.flavours[0], people.parent) == page_shows(scene)
    finally:
        del FAMILIES["mine"]


@pytest.mark.parametrize("seed", range(12))
def test_the_shortlist_for_large_tables_changes_no_vote(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(knn_export, "MANY_ROWS", 0)
    random = np.random.RandomState(seed)
    cells = random.randint(0, [2, 3, 9][seed % 3], (900, [1, 3, 3, 17][seed % 4]))
    frame = pd.DataFrame(cells + 10**9 * (seed > 6)).add_prefix("x")
    frame["lived"] = random.choice(["a", "b", "c"], len(frame))
    path = written(tmp_path, frame.to_csv(index=False))
    scene = opened(path, k=6, p=[2, 1, 2, 2, math.inf][seed % 5], standardise=seed < 4)
    assert "shortlist" in export_of(scene).text()
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_a_clean_file_is_one_plain_call_and_the_pipeline_takes_its_rows():
    scene = opened(CASES / "intake/churn.csv", "logistic", "churn")
    export = export_of(scene)
    assert "file = 'churn.csv'\ntable = pd.read_csv(file)\n" in export.text()
    pipeline, fitted = ran(export, CASES / "intake")[1]["pipeline"], fit(scene)
    assert isinstance(pipeline, Pipeline)
    shares = pipeline.predict_proba(pd.read_csv(CASES / "intake/churn.csv"))
    assert shares == pytest.approx(fitted.probabilities(fitted.samples.X), abs=1e-7)


def csv(frame=None, **options):
    return (passengers() if frame is None else frame).to_csv(index=False, **options)


def with_fares(spell):
    return passengers().assign(fare=lambda frame: frame["fare"].map(spell))


WRITTEN = {
    "semicolons and decimal commas": csv(sep=";", decimal=","),
    "tabs and CRLF": csv(sep="\t", lineterminator="\r\n"),
    "quotes": csv(quoting=1),
    "a byte order mark": "\ufeff" + csv(passengers().drop(columns="name")),
    "an unnamed index": passengers().to_csv(),
    "titles": "Passengers\n\n" + csv(),
    "a footnote": csv() + "\nSource: made up\n",
    "empty rows": csv().replace("\n", "\n\n", 9) + ",,,,,\n",
    "padding": csv(sep=";").replace(";", " ; "),
    "a separator after each row": csv(lineterminator=",\n"),
    "a line break in a cell": csv().replace("Doe, No. 9", "Doe,\nNo. 9"),
    "gaps in words": csv(passengers().replace({"age": {"": "-"}, "port": {"": "n.a."}})),
    "None is a level, and a gap": csv(
        passengers().replace({"age": {"": "None"}, "port": {"Ayr": "None"}})
    ),
    "NA is a class": csv(passengers().replace("no", "NA")),
    "truth values": csv(passengers().replace({"no": "false", "yes": "TRUE"})),
    "currency": csv(with_fares("${:,.2f}".format)),
    "thousands with points": csv(
        with_fares(lambda v: f"{v:_.2f} €".replace(".", ",").replace("_", "."))
    ),
    "all digits": csv(with_fares(lambda fare: fare / 7e5)),
    "minus zero": csv(with_fares(lambda fare: f"{(fare - 1500) / 900:.0f}")),
}


@pytest.mark.parametrize("how", WRITTEN)
def test_the_script_reads_the_file_as_it_was_written(tmp_path, how):
    scene = opened(written(tmp_path, WRITTEN[how]))
    assert export_of(scene).own_file == "people.csv"
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)
    assert ran(export_of(scene, from_copy=True), tmp_path)[0] == page_shows(scene)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_script_names_the_files_encoding(tmp_path, encoding):
    scene = opened(written(tmp_path, csv().replace("Cork", "Orléans"), encoding=encoding))
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def test_a_workbook_is_read_from_its_sheet(tmp_path):
    frame = pd.read_csv(io.StringIO(csv()), na_values="?")
    frame["lived"] = frame["lived"].map({"yes": True, "no": False})
    with pd.ExcelWriter(tmp_path / "people.xlsx") as book:
        pd.DataFrame({"About": ["made up"]}).to_excel(book, sheet_name="Cover", index=False)
        frame.to_excel(book, sheet_name="It's here", index=False, startrow=2, startcol=1)
    scene = opened(tmp_path / "people.xlsx")
    assert export_of(scene).libraries == ["pandas", "python_calamine", "sklearn"]
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


def agrees_beside(path, label, folder):
    """The name of the file that the script started from, if it was the user's."""
    (folder / path.name).write_bytes(path.read_bytes())
    for page, settings in (("knn", {}), ("logistic", {"l2": 0.05, "test": 0})):
        scene = opened(path, page, label, **settings)
        assert printed(scene, "sklearn", folder) == page_shows(scene)
    return export_of(scene).own_file


LABELS = {
    "seedlings.csv": "variety",
    **{
        f"intake/churn{kind}.csv": "churn"
        for kind in ("", "_mixed_decimals", "_r_na_label", "_rare_level")
    },
    "intake/gappy_columns.csv": -1,
    "intake/label_after_index.csv": "default",
    "intake/label_last_no_header.data": -1,
    "intake/label_many_valued_number.csv": "sex",
    "intake/row_number_cjk.csv": -1,
    "intake/sorted_repeats.csv": -1,
    "intake/zone_na.csv": -1,
    "intake/merged_header.xlsx": -1,
    "intake/percent_cells.xlsx": -1,
    "intake/sheet.ods": -1,
    "intake/stata.dta": -1,
    "intake/three_headers_text.tab": -1,
    "intake/gbk.csv": -1,
    "intake/cp1251_garbled.csv": -1,
    "intake/japanese_units.csv": -1,
    "intake/side_calculations.csv": "t",
    "intake/single_quotes.csv": -1,
}


@pytest.mark.parametrize("name", LABELS)
def test_awkward_files_are_read_by_their_scripts(name, tmp_path):
    assert agrees_beside(CASES / name, LABELS[name], tmp_path)


@pytest.mark.parametrize(
    ("name", "label"), [("plain.arff", -1), ("commented.arff", -1), ("sparse.libsvm", 0)]
)
def test_formats_that_pandas_lacks_start_from_a_copy(name, label, tmp_path):
    assert agrees_beside(CASES / "intake" / name, label, tmp_path) == ""


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("iris.data", -1),
        ("winequality-red.csv", -1),
        ("penguins.csv", "species"),
        ("seeds_dataset.txt", -1),
        ("breast-cancer-wisconsin.data", -1),
        ("income_decimal_comma.csv", -1),
        ("iris_japanese.csv", -1),
        ("ucla_binary_cr.csv", "admit"),
        ("iris_polish.xlsx", -1),
    ],
)
def test_published_files_are_read_by_their_scripts(outside_cases, name, label, tmp_path):
    assert agrees_beside(outside_cases / "tables" / name, label, tmp_path)


CHANGES = {
    "a row more": lambda lines: [*lines, lines[9]],
    "a row less": lambda lines: [*lines[:9], *lines[10:]],
    "another order": lambda lines: [*lines[:9], lines[10], lines[9], *lines[11:]],
    "another cell": lambda lines: [line.replace("Zell", "Ayr") for line in lines],
}


@pytest.mark.parametrize("how", ["quotes", "titles", "a footnote"])
@pytest.mark.parametrize("change", CHANGES)
def test_the_script_stops_if_the_file_has_changed(tmp_path, how, change):
    scene = opened(written(tmp_path, WRITTEN[how]))
    written(tmp_path, "".join(CHANGES[change](WRITTEN[how].splitlines(keepends=True))))
    with pytest.raises(SystemExit, match=r"people\.csv does not hold the table that the page read"):
        printed(scene, "sklearn", tmp_path)


def from_source(scene, **changes):
    samples = scene.samples
    table = replace(samples.table, source=replace(samples.table.source, **changes))
    return scene.but(samples=replace(samples, table=table))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"edited": True}, "has been edited"),
        ({"name": ""}, "did not come from a file"),
        ({"name": "../people.csv"}, "name is not a plain one"),
        ({"format": "libsvm"}, "pandas would not read “people.csv”"),
    ],
)
def test_without_a_file_to_read_the_script_starts_from_a_copy(people, changes, reason):
    scene = from_source(opened(people), **changes)
    people.unlink()
    assert reason in export_of(scene).obstacle
    assert printed(scene, "sklearn", people.parent) == page_shows(scene)


def test_numbers_that_pandas_cannot_read_are_named(tmp_path):
    spelled = with_fares(lambda fare: f"({fare:.2f})" if fare < 900 else f"{fare:.2f}")
    scene = opened(written(tmp_path, csv(spelled)))
    assert "the cells of “fare”" in export_of(scene).obstacle
    assert printed(scene, "sklearn", tmp_path) == page_shows(scene)


@pytest.mark.parametrize("from_copy", [False, True])
def test_a_users_text_stays_text(tmp_path, from_copy):
    texts = [*AWKWARD[:5], "two\nlines", "{x} %s \\", "猫🐈", "-", "@a"]
    random = np.random.RandomState(0)
    names = ["=1+1", 'a"b\'c"""', "{x} %s \\", "a__b", "row"]
    frame = pd.DataFrame({name: random.choice(texts, 120) for name in names})
    frame["size"] = random.rand(120)
    path = written(tmp_path, csv(frame), "it's {a} #.csv")
    scene = opened(path, label=1)
    assert ran(export_of(scene, from_copy=from_copy), tmp_path)[0] == page_shows(scene)


@pytest.mark.parametrize("test", [0, 0.3])
def test_a_long_split_is_a_second_file_and_the_script_runs_on_its_own(tmp_path, test):
    scene = opened(written(tmp_path, csv(passengers(1200))), test=test)
    script = saved(scene, "sklearn", tmp_path)
    assert [each.name for each in export_of(scene).downloads] == ["playground_split.csv"]
    (tmp_path / "playground.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-I", "-X", "utf8", "playground.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert "mlcore" not in script
    assert (run.stdout.decode(), run.stderr) == (page_shows(scene), b"")
