import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore import InputError
from mlcore.analysis.predictions import predict
from mlcore.data.table_samples import samples_from
from mlcore.data.tables import read
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import scene_of, with_a_text_feature

CASES = Path(__file__).parents[1] / "cases"
SEEDLINGS = (CASES / "seedlings.csv").read_bytes()


def table_of(given):
    if isinstance(given, pd.DataFrame):
        given = given.to_csv(index=False)
    return read(given.encode() if isinstance(given, str) else given).table


def model_of(content, page="knn", categories=None, **settings):
    """The last column is the label."""
    table = table_of(content)
    features = [name for name in table.names[:-1] if name not in ("pot", "customer", "loan")]
    samples = samples_from(table, table.names[-1], features, categories)
    return fit(scene_of(page, "upload", samples, **settings))


def seedlings(page="knn", **settings):
    features = ["height (cm)", "leaf width (cm)", "soil"]
    samples = samples_from(table_of(SEEDLINGS), "variety", features)
    return fit(scene_of(page, "upload", samples, **settings))


def download(fitted, given, **options):
    written = predict(fitted, table_of(given), **options).csv()
    return list(csv.reader(written.decode("utf-8-sig").splitlines()))


def column_of(name, cells, label=True):
    rows = [f"n{at}\t{cell}" + f"\t{'ab'[at % 2]}" * label for at, cell in enumerate(cells)]
    return "\n".join([f"pot\t{name}" + "\tkind" * label, *rows])


def read_as(training, new, categories=None, **options):
    fitted = model_of(column_of("x", training), categories=categories, test=0, k=1)
    return predict(fitted, table_of(column_of("x", new, label=False)), **options)


def test_classes_and_vote_shares_equal_scikit_learns():
    fitted = fit(scene_of("knn", "wine", k=5, weights="distance"))
    X, y, train = fitted.samples.X, fitted.samples.y, fitted.train
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5, weights="distance"))
    peer.fit(X[train], y[train])
    new = X[fitted.test]
    made = predict(fitted, table_of(pd.DataFrame(new, columns=fitted.samples.names).iloc[:, ::-1]))
    assert made.slots.tolist() == peer.predict(new).tolist()
    np.testing.assert_allclose(made.shares, peer.predict_proba(new))


@pytest.mark.parametrize(
    "settings",
    [{"k": 2}, {"k": 7, "threshold": 0.2}, {"page": "logistic", "threshold": 0.9}],
)
def test_ties_and_thresholds_are_settled_as_on_the_plot(settings):
    fitted = fit(scene_of(data="moons", noise=0.5, **{"page": "knn", **settings}))
    X = fitted.samples.X
    made = predict(fitted, table_of(pd.DataFrame(X, columns=["x", "y"])))
    assert made.slots.tolist() == fitted.predict(X).tolist()
    assert (made.slots != made.shares.argmax(axis=1)).any()


def test_the_reference_level_of_a_logistic_model_is_a_known_one():
    fitted = seedlings("logistic", l2=0.1)
    made = predict(fitted, table_of(b"soil,height (cm),leaf width (cm)\nclay,12,2\nsand,12,2\n"))
    expected = fitted.probabilities(np.array([[12, 2, 0], [12, 2, 1]]))
    np.testing.assert_allclose(made.shares, expected)


def test_only_the_features_in_use_are_needed():
    new = "height (cm)\n9.5\n26.5\n"
    assert [row[1] for row in download(seedlings(features=[0]), new)[1:]] == [
        "dwarf",
        "tall",
    ]
    with pytest.raises(InputError, match="leaf width"):
        download(seedlings(), new)


def test_every_row_is_kept_in_place_with_what_is_amiss_in_it():
    given = [
        ["007", "", "2", "clay"],
        ["008", "10", "2", "clay"],
        ["009", "12", "2", "peat"],
        ["010", "tall", "2", "clay"],
        ["011", "", "", ""],
        ["012", "10", "200", "sand"],
    ]
    new = "\n".join(["pot,height (cm),leaf width (cm),soil", *map(",".join, given)])
    header, *rows = download(seedlings(), new)
    shares = [f"vote share of {name}" for name in ("broad", "dwarf", "tall")]
    assert header[4:] == ["predicted variety", *shares, "prediction note"]
    assert [row[:4] for row in rows] == given
    assert [bool(row[4]) for row in rows] == [True, True, False, False, False, True]
    assert [row[-1].split(" range")[0] for row in rows] == [
        "“height (cm)” is missing, and was filled in",
        "",
        "not predicted: “soil” has a level that the model has never seen",
        "not predicted: “height (cm)” is not a number",
        "not predicted: every feature is missing",
        "“leaf width (cm)” is far outside the training",
    ]
    assert "row 4 has “peat”" in " ".join(predict(seedlings(), table_of(new)).notes)
    dropping = download(seedlings(gaps="drop"), new, gaps="drop")
    assert dropping[1][-1] == "not predicted: “height (cm)” is missing"


def test_a_gap_takes_the_median_of_the_training_rows():
    fitted = seedlings("logistic", l2=0.1)
    median = np.nanmedian(fitted.samples.X[fitted.train, 0])
    new = f"height (cm),leaf width (cm),soil\nNA,2.5,clay\n{median},2.5,clay\n"
    gap, filled = predict(fitted, table_of(new)).shares
    assert gap == pytest.approx(filled)


def test_a_table_with_no_usable_row_still_downloads():
    rows = download(seedlings(features=[2]), "n,soil\n1,peat\n2,loam\n")[1:]
    assert [row[-1].startswith("not predicted") for row in rows] == [True, True]


@pytest.mark.parametrize("name", ["churn_new_ids.csv", "churn_new_blank_last.csv"])
def test_every_cell_comes_back_as_it_was_written(name):
    given = (CASES / "intake" / name).read_text()
    rows = list(csv.reader(given.splitlines()))
    fitted = model_of((CASES / "intake" / "churn.csv").read_bytes())
    assert [row[: len(rows[0])] for row in download(fitted, given)] == rows


def test_signed_numbers_come_back_without_an_apostrophe():
    cells = ["-1,5", "-5%", "+49 30 1234", "-$3.50", "-"]
    new = "\n".join(["x\ty\tother", *(f"1\t2\t{cell}" for cell in cells)])
    assert [row[2] for row in download(fit(scene_of("knn", "moons")), new)[1:]] == cells


def test_pasted_percentages_meet_a_workbooks_fractions():
    fitted = model_of((CASES / "intake" / "percent_cells.xlsx").read_bytes())
    percent, plain = (
        predict(fitted, table_of(pd.DataFrame({"age": [30, 45, 52, 38], "utilisation": cells})))
        for cells in (["5%", "12%", "20%", "90%"], [0.05, 0.12, 0.2, 0.9])
    )
    assert percent.slots.tolist() == plain.slots.tolist() and len(plain.counts) == 2
    assert "5% is read as 0.05" in percent.notes[0]


FRACTIONS, PERCENTAGES = ["0.05", "0.4", "0.9", "1.1"], ["5%", "40%", "90%", "60%"]


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (FRACTIONS, ["7%", "12.5%"], [0.07, 0.125]),
        (FRACTIONS, ["7%", "0.3", "0.4"], [0.07, 0.3, 0.4]),
        (FRACTIONS, ["7%", "0.3", "40%"], [0.07, 0.3, 0.4]),
        (["5", "40", "90", "60"], ["7%", "0.5%"], [7, 0.5]),
        (PERCENTAGES, ["7%", "0.5%"], [7, 0.5]),
        (PERCENTAGES, ["7", "0.5"], [7, 0.5]),
        (PERCENTAGES, ["0.07", "1"], [7, 100]),
        (["0.5%", "1.2%", "2%", "4%"], ["0.8", "1.1"], [0.8, 1.1]),
        (["0.5%", "1.2%", "2%", "4%"], ["0.008", "0.03"], [0.8, 3]),
        (["5 kg", "7 kg", "9 kg"], ["6", "8 kg", "7 kg"], [6, 8, 7]),
        (["900", "1500", "4000"], ["1,234", "2"], [1234, 2]),
        (["1", "2", "4"], ["1,234", "2"], [1.234, 2]),
        (["1,5", "2,25", "3"], ["1,234", "2"], [1.234, 2]),
        (["1,5", "2000,25", "3"], ["1.234", "2"], [1234, 2]),
        (["1.5", "2000.25", "3"], ["1,234", "2"], [1234, 2]),
        (["1.5", "2000.25", "3"], ["1,234", "2,5"], [1.234, 2.5]),
    ],
)
def test_numbers_are_read_in_the_training_columns_terms(training, new, expected):
    made = read_as(training, new)
    assert made.new.X[:, 0].tolist() == expected and made.usable.all()


def test_a_doubtful_number_of_a_pattern_goes_by_size_unless_the_user_chooses():
    fitted, new = fit(scene_of("knn", "moons")), b"x\ty\n1,234\t2\n3\t4\n"
    assert predict(fitted, table_of(new)).new.X[0, 0] == 1.234
    assert predict(fitted, read(new, decimal=".").table, chosen=["x"]).new.X[0, 0] == 1234


@pytest.mark.parametrize(
    "new", ["soil\nclay", "soil\nclay\nsand", "pot,soil\nA,clay", "clay\nclay"]
)
def test_a_few_rows_of_text_alone_are_all_predicted(new):
    made = predict(seedlings(features=[2]), table_of(new))
    assert made.usable.sum() == len(made.table) == new.count("clay") + new.count("sand")


def test_another_unit_is_never_mixed_in_silently():
    made = read_as(["500 g", "700 g", "900 g"], ["0.6 kg", "0.8 kg", "650 g"])
    assert made.usable.tolist() == [False, False, True]
    assert "is in kg, but the training values are in g" in made.note(0)
    assert read_as(["5 g", "7 g", "9 g"], ["6 kg", "8 g"]).usable.tolist() == [False, True]
    assert read_as(["5", "7", "9"], ["6", "2 million", "8"]).usable.tolist() == [True, False, True]
    assert "is in kg" in read_as(["5", "7", "9"], ["6 kg", "8 kg"]).note(0)


def test_a_column_of_categories_stays_one():
    made = read_as(["1", "2", "more", "03", "3"], ["2", "1.0", "03", "3.0", "7"], ["x"])
    levels = made.fitted.samples.columns[0].levels
    assert [levels[int(code)] for code in made.new.X[:3, 0]] == ["2", "1", "03"]
    assert made.usable.tolist() == [True, True, True, False, False]


def test_only_values_far_outside_are_marked_and_a_late_one_is_previewed():
    made = read_as(["2000", "4000", "6000"], ["6500", "1500"] * 20 + ["9000", "-500", "4"])
    assert [row for row in range(43) if made.marks(row)] == [40, 41, 42]
    assert made.note(40) == "“x” is far outside the training range, 2000 to 6000"
    assert made.shown_rows(5).tolist() == [0, 1, 2, 3, 40]


def test_a_table_saved_as_one_column_for_each_level_still_predicts():
    fitted = fit(with_a_text_feature("logistic"))
    made = predict(fitted, table_of("TOWN,Size\nAyr,0.5\nCork,-1\nRye,1\n"))
    expected = fitted.probabilities(np.array([[0.5, 1, 0, 0], [-1, 0, 0, 1]]))
    assert made.shares[:2] == pytest.approx(expected) and not made.usable[2]


def test_without_a_header_columns_are_taken_in_order():
    made = predict(seedlings(), table_of("10,2.5,clay\n25,2,sand\n12,2,clay\n"))
    assert made.new.X.tolist() == [[10, 2.5, 0], [25, 2, 1], [12, 2, 0]]
    assert "no header" in made.notes[0]


def test_labels_stay_text_and_no_column_is_named_twice():
    fitted = model_of(b"x,kind\n1.5,=1+1\n2,=1+1\n8,<b>\n9,<b>\n", k=1, test=0)
    header, first, _ = download(fitted, "x,predicted kind\n1,@old\n9,@old\n")
    assert header[1:3] == ["predicted kind", "predicted kind (new)"]
    assert first[1:3] == ["'@old", "'=1+1"]
