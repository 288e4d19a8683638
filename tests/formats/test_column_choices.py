from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import InputError
from mlcore.data.tables import read
from mlcore.families.switching import opening
from mlcore.formats import files
from mlcore.formats.column_choices import ColumnChoices
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.edits import Add, Erase, NameClass
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers

INTAKE = Path(__file__).parents[1] / "cases" / "intake"


def choices_of(table, label=None):
    content = table.to_csv(index=False) if isinstance(table, pd.DataFrame) else table
    choices = ColumnChoices(read(content.encode() if isinstance(content, str) else content).table)
    if label:
        choices.pick_label(label)
    return choices


@pytest.fixture
def voyage():
    scene = choices_of(passengers()).opened_in(opening("knn"))
    return changed(scene, k=9, test=0.4, split=7, axes=[2, 3], log=[2])


def plotted(scene):
    return [scene.samples.names[at] for at in scene.axes]


def test_open_scene_asks_for_an_unclear_label_and_takes_the_answer():
    table = b"ok,size,port\n" + b"0,1.5,S\n1,2.5,C\n1,3.5,Q\n" * 4
    with pytest.raises(InputError, match=r"Which column.*“port” and “ok”"):
        mlcore.open_scene("/knn", table=table)
    assert mlcore.open_scene("/knn", table=table, label="ok").features == ["size", "port"]


def test_another_label_leaves_the_other_columns_as_features():
    choices = choices_of(INTAKE / "label_after_index.csv", "student")
    assert choices.features == ["default", "balance", "income"]
    choices.pick_label("default")
    assert choices.features == ["student", "balance", "income"]


def test_a_label_with_too_many_values_gets_the_limit():
    choices = choices_of(pd.DataFrame({"label": np.arange(84) % 21, "kind": [*"ab"] * 42}))
    with pytest.raises(InputError, match="“label” has 21 different values, and the limit is 20"):
        choices.opened_in(opening("knn"))


def test_rows_with_gaps_stay_unless_they_are_dropped():
    choices = choices_of(INTAKE / "gappy_columns.csv")
    for gaps, rows in (("fill", 20), ("drop", 4)):
        choices.gaps = gaps
        fitted = fit(choices.opened_in(opening("knn")).but(k=1))
        assert len(fitted.train) + len(fitted.test) == rows


def test_na_is_a_class_until_it_is_marked_as_missing():
    choices = choices_of(INTAKE / "churn_r_na_label.csv")
    assert choices.samples.classes == ("NA", "no", "yes")
    assert choices.doubtful_classes == ["NA"]
    choices.mark_missing("NA")
    assert choices.samples.classes == ("no", "yes")
    assert len(choices.samples) == pd.read_csv(INTAKE / "churn_r_na_label.csv").churn.count()
    choices.pick_label("plan")
    assert not choices.doubtful_classes


@pytest.mark.parametrize("labels", [("Cat", "cat"), ("1", "1.0"), ("01", "1")])
def test_labels_that_may_be_one_are_pointed_out(labels):
    (remark,) = choices_of("x,kind\n1.5,{}\n2.5,{}\n".format(*labels), "kind").remarks
    assert all(f"“{name}”" in remark for name in ("kind", *labels))


def test_a_stray_word_is_named_with_its_row_and_look_alike_levels_are_named():
    frame = passengers().astype({"fare": object})
    frame.loc[8, ["fare", "sex"]] = "free", "Male"
    levels, stray = choices_of(frame).remarks
    assert "row 10 has “free”" in stray
    assert "“Male” and “male”" in levels


@pytest.mark.parametrize(
    ("pick", "message"),
    [
        (lambda c: c.pick_features([]), "at least one feature"),
        (lambda c: c.pick_label("ship"), "“ship” is “A” in every row"),
        (lambda c: c.pick_label("fare"), "the limit is 20 classes"),
        (lambda c: c.pick_features(["name"]), "limit is 200. Leave out “name”"),
        (lambda c: c.pick_categories([]), "“sex” holds no numbers"),
        (
            lambda c: (c.pick_features(["blank"]), setattr(c, "gaps", "drop")),
            "Every row has a missing value",
        ),
    ],
)
def test_an_impossible_choice_is_refused_with_the_way_out(pick, message):
    choices = choices_of(passengers().assign(ship="A", blank=None))
    pick(choices)
    with pytest.raises(InputError, match=message):
        choices.opened_in(opening("knn"))


def test_no_change_gives_the_same_scene(voyage):
    scene = changed(voyage, features=[1, 2])
    assert ColumnChoices.of(scene).applied_to(scene) is scene


def test_a_later_label_gives_the_samples_of_a_new_upload_and_keeps_the_settings(voyage):
    saved = files.read_scene(files.write_scene(voyage))
    choices = ColumnChoices.of(saved)
    choices.pick_label("sex")
    scene = choices.applied_to(saved)
    assert scene.samples == choices_of(passengers(), "sex").samples
    assert (scene.models, scene.test, scene.split) == (voyage.models, 0.4, 7)
    assert plotted(scene) == plotted(voyage) == ["age", "fare"]
    assert scene.log == (scene.axes[0],)


@pytest.mark.parametrize("features", [["fare", "sex"], ["fare"], ["port", "class"]])
def test_an_axis_that_is_gone_is_replaced(voyage, features):
    choices = ColumnChoices.of(voyage)
    choices.pick_features(features)
    scene = choices.applied_to(voyage)
    assert set(plotted(scene)) == set(features)
    assert plotted(scene)[1] == "fare" or "fare" not in features


def test_numbers_become_a_category_and_back(voyage):
    choices = ColumnChoices.of(voyage)
    choices.pick_categories([*choices.categories, "class"])
    scene = choices.applied_to(voyage)
    assert scene.samples.columns[0].levels == ("1", "2", "3")
    choices = ColumnChoices.of(scene)
    choices.pick_categories(["sex", "port"])
    assert choices.applied_to(scene) == voyage


def test_features_that_are_switched_off_stay_so(voyage):
    scene = changed(voyage, features=[1, 2])
    choices = ColumnChoices.of(scene)
    assert choices.features == ["sex", "age"]
    choices.gaps = "drop"
    assert choices.applied_to(scene) == scene.but(gaps="drop")


def test_random_changes_give_a_scene_that_fits_or_a_message(voyage):
    rng, scene, refused = np.random.default_rng(0), voyage, 0
    for _ in range(60):
        choices, names = ColumnChoices.of(scene), scene.samples.table.names[1:]
        choices.pick_label(str(rng.choice(["survived", "sex", "port", "class"])))
        choices.pick_features([name for name in names if rng.random() < 0.6])
        if rng.random() < 0.3:
            choices.pick_categories([name for name in names if rng.random() < 0.7])
        choices.gaps = str(rng.choice(["fill", "drop"]))
        try:
            scene = choices.applied_to(scene)
        except InputError:
            refused += 1
            continue
        assert {scene.samples.names[at] for at in sources.features_of(scene)} == {*choices.features}
        assert fit(scene).samples.target == choices.label
    assert 0 < refused < 30


def test_edits_to_the_samples_outlast_a_change_of_columns(voyage):
    scene = NameClass(slot=0, name="perished").apply(voyage.but(log=()))
    scene = Add(points=[(33.0, 44.0)], slot=1).apply(scene)
    choices = ColumnChoices.of(scene)
    choices.leave_out(["class"])
    after = choices.applied_to(scene)
    assert after.samples.classes == ("perished", "1")
    assert after.samples.X[-1, 1:3].tolist() == [33, 44]
    assert (sources.held_mask(after) == sources.held_mask(scene)).all()
    choices.pick_label("sex")
    assert choices.applied_to(scene).samples.columns[-1].levels == ("1", "perished")


def test_a_table_whose_rows_are_all_erased_is_refused_with_a_message(voyage):
    scene = Erase(points=[(0, 0)], reach=(1e4, 1e4)).apply(voyage)
    choices = ColumnChoices.of(scene)
    assert choices.left_out
    with pytest.raises(InputError, match="no rows"):
        choices.applied_to(scene)
