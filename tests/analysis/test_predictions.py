import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore import InputError, read_table
from mlcore.analysis.predictions import UNUSABLE, predict
from mlcore.families.switching import opening
from mlcore.formats.upload import Upload
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import scene_of

SEEDLINGS = (Path(__file__).parents[1] / "cases" / "seedlings.csv").read_bytes()


def model_of(content, page="knn", **settings):
    return fit(Upload("", content).opened_in(opening(page)).but(**settings))


def download(fitted, text):
    written = predict(fitted, read_table(text.encode())).csv()
    return list(csv.reader(written.decode("utf-8-sig").splitlines()))


def test_classes_and_vote_shares_equal_scikit_learns():
    fitted = fit(scene_of("knn", "wine", k=5, weights="distance"))
    X, y, train = fitted.samples.X, fitted.samples.y, fitted.train
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5, weights="distance"))
    peer.fit(X[train], y[train])
    new = X[fitted.test]
    made = predict(fitted, pd.DataFrame(new, columns=fitted.samples.names).iloc[:, ::-1])
    assert made.slots.tolist() == peer.predict(new).tolist()
    np.testing.assert_allclose(made.shares, peer.predict_proba(new))


@pytest.mark.parametrize(
    "settings",
    [{"k": 2}, {"k": 7, "threshold": 0.2}, {"page": "logistic", "threshold": 0.9}],
)
def test_ties_and_thresholds_are_settled_as_on_the_plot(settings):
    fitted = fit(scene_of(data="moons", noise=0.5, **{"page": "knn", **settings}))
    X = fitted.samples.X
    made = predict(fitted, pd.DataFrame(X, columns=["x", "y"]))
    assert made.slots.tolist() == fitted.predict(X).tolist()
    assert (made.slots != made.shares.argmax(axis=1)).any()


def test_the_reference_level_of_a_logistic_model_is_a_known_one():
    fitted = model_of(SEEDLINGS, "logistic", l2=0.1)
    made = predict(fitted, read_table(b"soil,height (cm),leaf width (cm)\nclay,12,2\nsand,12,2\n"))
    expected = fitted.probabilities(np.array([[12, 2, 1, 0], [12, 2, 0, 1]]))
    np.testing.assert_allclose(made.shares, expected)


def test_only_the_features_in_use_are_needed():
    new = "height (cm)\n9.5\n26.5\n"
    assert [row[1] for row in download(model_of(SEEDLINGS, features=[0]), new)[1:]] == [
        "dwarf",
        "tall",
    ]
    with pytest.raises(InputError, match="leaf width"):
        download(model_of(SEEDLINGS), new)


def test_unusable_rows_are_kept_in_place_and_marked():
    new = "pot,height (cm),leaf width (cm),soil\n007,,2,clay\n008,10,2,clay\n009,12,2,peat\n"
    header, *rows = download(model_of(SEEDLINGS), new)
    shares = [f"vote share of {name}" for name in ("broad", "dwarf", "tall")]
    assert header[4:] == ["predicted variety", *shares, "prediction note"]
    assert rows == [
        ["007", "", "2", "clay", "", "", "", "", UNUSABLE],
        ["008", "10", "2", "clay", "dwarf", "0.0", "1.0", "0.0", ""],
        ["009", "12", "2", "peat", "", "", "", "", UNUSABLE],
    ]


def test_a_table_with_no_usable_row_still_downloads():
    fitted = model_of(SEEDLINGS, features=[2, 3])
    assert [row[-1] for row in download(fitted, "n,soil\n1,peat\n2,loam\n")[1:]] == [UNUSABLE] * 2


def test_labels_stay_text_and_no_column_is_named_twice():
    fitted = model_of(b"x,kind\n1.5,=1+1\n2,=1+1\n8,<b>\n9,<b>\n", k=1, test=0)
    header, first, _ = download(fitted, "x,predicted kind\n1,@old\n9,@old\n")
    assert header[1:3] == ["predicted kind", "predicted kind (new)"]
    assert first[1:3] == ["'@old", "'=1+1"]
