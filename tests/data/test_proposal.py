from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from mlcore.data.proposal import propose
from mlcore.data.tables import read

INTAKE = Path(__file__).parents[1] / "cases" / "intake"
ROW = np.arange(60)


def proposed(frame, header=True):
    return propose(read(frame.to_csv(index=False, header=header).encode(), header=header).table)


def made_up(outline, rows=120):
    """A column for each name:kind. The kind is a list of values, a range, or else a measurement."""
    rng, columns = np.random.default_rng(0), {}
    for name, _, kind in (each.partition(":") for each in outline.split()):
        if ".." in kind:
            low, high = map(int, kind.split(".."))
            columns[name] = rng.permutation(np.resize(np.arange(low, high + 1), rows))
        elif kind:
            columns[name] = rng.permutation(np.resize(kind.split("/"), rows))
        else:
            columns[name] = rng.normal(50, 9, rows).round(2)
    return pd.DataFrame(columns)


def test_columns_that_would_mislead_are_left_out_with_a_reason():
    frame = pd.DataFrame(
        {
            "place": ROW + 1,
            "PassengerId": ROW * 7 % 61,
            "code": [f"A{row}" for row in ROW],
            "remark": [f"seen on day {row}" for row in ROW],
            "day": [f"2024-01-{10 + row % 9}" for row in ROW],
            "site": "Oslo",
            "blank": np.nan,
            "rare": np.where(ROW < 5, ROW / 7, np.nan),
            "patchy": np.where(ROW < 20, ROW / 7, np.nan),
            "level": ["<0.5" if row % 3 == 0 else f"{row}.5" for row in ROW],
            "income": ROW**2 + 20_000,
            "humid": ROW / 7,
            "doors": ["2", "4", "more"] * 20,
            "sold": ROW % 2,
            "Outcome": ROW % 3,
            "age": ROW + 18,
        }
    )
    proposal = proposed(frame)
    assert proposal.label == "Outcome"
    assert proposal.left_out == {
        "place": "row number",
        "PassengerId": "id",
        "code": "id",
        "remark": "free text",
        "day": "date",
        "site": "constant",
        "blank": "empty",
        "rare": "mostly missing",
        "level": "numbers mixed with words",
    }
    for seed in range(3):
        assert proposed(frame.sample(frac=1, random_state=seed)) == proposal


@pytest.mark.parametrize(
    ("outline", "label"),
    [
        ("Survived:0/1 Pclass:1..3 Sex:m/f Fare Embarked:S/C/Q", "Survived"),
        ("pclass:1..3 survived:0/1 class:First/Second/Third alone:True/False", "survived"),
        ("Class:1st/2nd/Crew Sex:m/f Age:child/adult Survived:No/Yes", "Survived"),
        ("age default:no/yes loan:no/yes poutcome:a/b/c y:no/yes", "y"),
        ("age default:no/yes loan:no/yes poutcome:a/b/c deposit:no/yes", "deposit"),
        ("age workclass:a/b/c marital-status:a/b/c sex:m/f income:<=50K/>50K", "income"),
        ("class:p/e cap:a/b/c bruises:t/f habitat:u/g/m", "class"),
        ("Age Attrition:No/Yes OverTime:No/Yes YearsInRole:0..15", "Attrition"),
        ("age sex:0/1 cp:0..3 exang:0/1 thal:a/b/c AHD:No/Yes", "AHD"),
        ("default:No/Yes student:No/Yes balance income", "default"),
        ("admit:0/1 gre gpa rank:1..4", "admit"),
        ("Age Sex:F/M BP:low/normal/high ratio Drug:A/B/C/X", "Drug"),
        ("Gender:m/f Height Weight", "Gender"),
        ("sex:m/f age grade:1..3", "grade"),
        ("x y:0..5 c:a/b", "c"),
        ("y:0..2 a b:1/2", "y"),
        ("Jahr:2001..2005 Gewicht Sorte:a/b/c", "Sorte"),
        ("soil:clay/sand light:sun/shade grew:no/yes", "grew"),
        ("tilt:L/B/R a:1..5 b:1..5 c:1..5", "tilt"),
        ("a species:u/v/w b target:0..2", "target"),
        ("study:a/b species:u/v/w mass sex:m/f", "species"),
        ("class:left/right q1:y/n q2:y/n q3:y/n", "class"),
        ("a label:0..20 b kind:u/v", "label"),
    ],
)
def test_a_clear_label_is_proposed(outline, label):
    assert proposed(made_up(outline)).label == label


@pytest.mark.parametrize(
    ("outline", "candidates"),
    [
        ("mpg cylinders:3..8 weight year:70..82 origin:1..3", {"cylinders", "origin"}),
        ("Überlebt:0/1 Alter Hafen:S/C/Q", {"Überlebt", "Hafen"}),
        ("bill smoker:No/Yes day:Fri/Sat/Sun size:1..6", {"smoker", "day", "size"}),
        ("age Class:Eco/Business delay happy:no/yes", {"Class", "happy"}),
        ("age sex:m/f smoker:no/yes charges", {"sex", "smoker"}),
        ("a b river:0/1 c d price", {"river"}),
        ("a rooms:1..5 price", {"rooms"}),
        ("label:1 a kind:u/v", {"kind"}),
        ("label:a/b target:u/v x", {"label", "target"}),
        ("party:left/right q1:y/n q2:y/n", {"party", "q1", "q2"}),
        ("age diagnosis:a/b/c readmitted:no/yes", {"diagnosis", "readmitted"}),
        ("species:a/b/c height flowered:0/1", {"species", "flowered"}),
        ("a b flag:1", set()),
        ("Klasse:I/II/III Alter Gerettet:ja/nein", {"Klasse", "Gerettet"}),
        ("length sex:m/f weight rings:3..17", {"sex", "rings"}),
    ],
)
def test_an_unclear_label_is_asked_for(outline, candidates):
    proposal = proposed(made_up(outline))
    assert (proposal.label, set(proposal.candidates)) == (None, candidates)
    assert all(f"“{name}”" in proposal.question for name in candidates)


@pytest.mark.parametrize(
    ("text", "label", "left_out"),
    [
        ("x,y,c\n1,3,a\n2,4,a\n3,1,b\n4,1,b\n", "c", []),
        ("x,y,c\n1,3,a\n2,4,b\n", "c", []),
        ("1,2.5,0\n3,4.5,1\n5,6.5,1\n", "column 3", []),
        ("no,mass,pet\n1,4.5,cat\n2,2.5,hen\n3,5,cat\n", "pet", ["no"]),
        ("id,mass,pet\n7,4.5,cat\n2,2.5,hen\n9,5,cat\n", "pet", ["id"]),
        ("lessons,ok\n" + "".join(f"{n},{n // 5}\n" for n in range(1, 9)), "ok", []),
    ],
)
def test_tiny_tables(text, label, left_out):
    proposal = propose(read(text.encode()).table)
    assert (proposal.label, list(proposal.left_out)) == (label, left_out)


@pytest.mark.parametrize(
    ("file", "label", "left_out"),
    [
        ("label_after_index.csv", "default", ["column 1"]),
        ("label_last_no_header.data", "column 5", []),
        ("label_many_valued_number.csv", "sex", ["name"]),
        ("row_number_cjk.csv", "类别", ["编号"]),
        ("gappy_columns.csv", "class", []),
        ("japanese_units.csv", "判定", []),
        ("side_calculations.csv", "t", []),
        ("three_headers_text.tab", "grew", []),
        ("plain.arff", "grew", []),
        ("sparse.libsvm", "label", []),
    ],
)
def test_tables_that_were_once_misjudged(file, label, left_out):
    proposal = propose(read(INTAKE / file).table)
    assert (proposal.label, list(proposal.left_out)) == (label, left_out)


def test_a_constant_is_not_the_label_even_with_a_stray_cell():
    assert proposed(made_up("a b").assign(flag=["odd"] + ["ok"] * 119)).label is None
    assert propose(read(INTAKE / "label_one_class_left.csv").table).label is None


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_scikit_learns_sets_keep_every_feature(name, header):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    proposal = proposed(frame, header)
    assert proposal.label == ("target" if header else f"column {frame.shape[1]}")
    assert not proposal.left_out


@pytest.mark.parametrize(
    ("values", "is_id"),
    [
        (lambda rng: rng.permutation(300) + 1, True),
        (lambda rng: rng.permutation(300) + 5001, True),
        (lambda rng: rng.permutation(1000)[:300], True),
        (lambda rng: rng.permutation(np.arange(300) // 3 + 1), True),
        (lambda rng: 15_600_000 + rng.permutation(200_000)[:300], True),
        (lambda rng: [f"{n:06}" for n in rng.permutation(90_000)[:300]], True),
        (lambda rng: rng.integers(18, 90, 300), False),
        (lambda rng: rng.integers(0, 2000, 300), False),
        (lambda rng: rng.integers(20_000, 90_000, 300), False),
        (lambda rng: rng.integers(1000, 9000, 300) * 100, False),
        (lambda rng: rng.lognormal(12, 1, 300).astype(int), False),
    ],
)
def test_ids_are_found_by_their_values_in_any_language_and_order(values, is_id):
    for seed in range(5):
        frame = made_up("paino laji:a/b", 300)
        frame.insert(0, "tunniste", values(np.random.default_rng(seed)))
        assert ("tunniste" in proposed(frame).left_out) == is_id


def test_texts_past_the_size_limit_are_left_out():
    levels = "/".join(f"t{n}" for n in range(30))
    frame = made_up(" ".join(f"q{n}:{levels}" for n in range(8)) + " label:a/b")
    assert proposed(frame).left_out == dict.fromkeys(("q6", "q7"), "over the size limit")
