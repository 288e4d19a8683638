import numpy as np
import pandas as pd
import pytest

from mlcore import InputError, read_table
from mlcore.data.preparation import prepare, propose

PETS = read_table(
    b"mass,coat,kind\n4.5,short,cat\n30,long,dog\n?,NA,cat\n5,NA,dog\n3.5,long,\n6,None,NA\n"
)
ROW = np.arange(60)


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
            "rare": np.where(ROW < 5, ROW, np.nan),
            "level": ["<0.5" if row % 3 == 0 else f"{row}.5" for row in ROW],
            "income": ROW**2 + 20_000,
            "humid": ROW / 7,
            "doors": ["2", "4", "more"] * 20,
            "sold": ROW % 2,
            "Outcome": ROW % 3,
            "age": ROW % 5,
        }
    )
    proposal = propose(frame)
    assert proposal.label == "Outcome"
    assert proposal.features == ("income", "humid", "doors", "sold", "age")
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


@pytest.mark.parametrize(
    ("text", "label", "features"),
    [
        ("x,y,c\n1,3,a\n2,4,a\n3,1,b\n4,1,b\n", "c", ("x", "y")),
        ("x,y,c\n1,3,a\n2,4,b\n", "c", ("x", "y")),
        ("y,a,b\n0,1.5,1\n1,2.5,2\n2,0.5,2\n0,3.5,1\n", "y", ("a", "b")),
        ("sex,age,grade\nm,20,1\nf,31,2\nf,25,3\nm,50,1\n", "grade", ("sex", "age")),
        ("pet,mass,legs\ncat,4.5,4\nhen,2.5,2\ncat,5,4\n", "pet", ("mass", "legs")),
        ("town,mass,pet\nA,4.5,cat\nB,2.5,hen\nA,5,ant\nA,1,cat\n", "pet", ("town", "mass")),
        ("no,mass,pet\n1,4.5,cat\n2,2.5,hen\n3,5,cat\n", "pet", ("mass",)),
        ("id,mass,pet\n7,4.5,cat\n2,2.5,hen\n9,5,cat\n", "pet", ("mass",)),
    ],
)
def test_the_label_is_the_column_a_person_would_pick(text, label, features):
    proposal = propose(read_table(text.encode()))
    assert (proposal.label, proposal.features) == (label, features)


def test_text_is_one_hot_encoded_and_gaps_are_counted_by_column():
    prepared = prepare(PETS, "kind", ["mass", "coat"])
    assert prepared.samples.names == ["mass", "coat = long", "coat = None", "coat = short"]
    assert prepared.samples.X.tolist() == [[4.5, 0, 0, 1], [30, 1, 0, 0], [6, 0, 1, 0]]
    assert prepared.samples.labels.tolist() == ["cat", "dog", "NA"]
    assert prepared.samples.target == "kind"
    assert (prepared.dropped, prepared.missing) == (3, {"mass": 1, "coat": 2, "kind": 1})


def test_na_among_place_codes_is_a_place():
    prepared = prepare(read_table(b"region,kind\nNA,1\nEU,2\n"), "kind", ["region"])
    assert prepared.samples.names == ["region = EU", "region = NA"]


def test_zero_padded_numbers_are_a_quantity_as_a_feature():
    frame = read_table(b"month,kind\n01,a\n12,b\n")
    assert prepare(frame, "kind", ["month"]).samples.X.tolist() == [[1], [12]]


@pytest.mark.parametrize(
    "classes", [("-2", "-1", "2", "10"), ("a", "B", "type 2", "type 10"), ("1", "2", "10", "x")]
)
def test_classes_are_in_natural_order(classes):
    frame = pd.DataFrame({"x": range(4), "kind": classes[::-1]})
    assert prepare(frame, "kind", ["x"]).samples.classes == classes


def test_na_is_a_class_in_the_label_and_a_gap_in_a_feature():
    frame = read_table(b"sold,rooms,town\n0,1,a\nNA,2,b\n1,NA,a\n1,2,b\n")
    prepared = prepare(frame, "sold", ["rooms"])
    assert (prepared.samples.classes, prepared.missing) == (("0", "1", "NA"), {"rooms": 1})
    assert "“NA” as a class, in 1 row" in prepared.notes[0]
    assert prepare(frame, "rooms", ["sold"]).samples.labels.tolist() == ["1", "NA", "2"]


def test_spellings_are_not_put_on_other_rows_once_a_frame_is_reordered():
    frame = read_table(b"sold,town\n0,a\nNA,b\n1,a\n1,b\n")[::-1]
    assert prepare(frame, "sold", ["town"]).samples.labels.tolist() == ["1", "1", "0"]


def test_na_among_place_codes_is_a_label_that_needs_no_note():
    assert not prepare(read_table(b"x,kind\n1,NA\n2,EU\n"), "kind", ["x"]).notes


@pytest.mark.parametrize("labels", [("Cat", "cat"), ("1", "1.0"), ("01", "1"), ("a", "NA")])
def test_labels_that_may_be_one_are_pointed_out(labels):
    frame = read_table("x,kind\n1.5,{}\n2.5,{}\n".format(*labels).encode())
    assert "“kind”" in prepare(frame, "kind", ["x"]).notes[0]


@pytest.mark.parametrize(
    ("label", "features", "message"),
    [
        ("two", [], "at least one feature"),
        ("two", ["two"], "is the label"),
        ("two", ["nope"], "no column called “nope”"),
        ("two", ["blank"], "Every row lacks a value; “blank”"),
        ("some", ["two"], "150 different values, and the limit is 20 classes"),
        ("two", ["many"], "limit is 200. Leave out “many”"),
        ("two", ["some"], "limit is 10,000,000"),
    ],
)
def test_an_impossible_choice_is_refused_with_the_way_out(label, features, message):
    row = pd.Series(range(70_000))
    text = "t" + row.astype(str)
    frame = pd.DataFrame(
        {"two": row % 2, "blank": np.nan, "some": text[row % 150].to_numpy(), "many": text}
    )
    with pytest.raises(InputError, match=message):
        prepare(frame, label, features)
