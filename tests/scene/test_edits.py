import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.families.switching import carried, opening
from mlcore.formats.links import read_url
from mlcore.scene import history, sources
from mlcore.scene.changes import LOOKING, changed
from mlcore.scene.edits import Add, Erase, Move, NameClass, rows_of, with_rows
from mlcore.scene.history import History
from mlcore.scene.sources import held_mask, samples_of
from tests.scene.strategies import EDITS, attempted, scenes

EXAMPLE = opening("knn")


def work(scene):
    """What Undo restores. Hidden controls belong to the link."""
    return {name: value for name, value in scene if name not in LOOKING | {"hide"}}


@settings(max_examples=200)
@given(scenes(), st.lists(st.tuples(EDITS, st.sampled_from([None, "one", "two"])), max_size=12))
def test_any_run_of_edits_undoes_and_redoes_fully(scene, run):
    steps = History(scene)
    for edit, stroke in run:
        steps.record(sources.checked(attempted(edit, steps.scene)), stroke)
    last = steps.scene
    for _ in run:
        steps.undo()
        sources.checked(steps.scene)
    assert work(steps.scene) == work(scene)
    for _ in run:
        steps.redo()
    assert work(steps.scene) == work(last)


def test_looking_around_is_no_undo_step_and_undo_keeps_the_view():
    steps = History(EXAMPLE)
    steps.record(changed(steps.scene, k=5))
    steps.record(changed(steps.scene, view=(0, 1, 0, 1), tab="samples"))
    steps.undo()
    assert (steps.scene.spec.k, steps.scene.view, steps.past) == (3, (0, 1, 0, 1), [])


def test_history_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 50_000)
    steps = History(read_url("/knn?data=moons&n=500&test=0"))
    for step in range(20):
        steps.record(Add(points=[(step, 0)], slot=0).apply(steps.scene))
    assert len(steps.past) == 4  # 519 rows of 24 bytes go into 50,000 four times.


def test_editing_moves_no_sample_between_training_and_test():
    scene = read_url("/knn?data=moons")
    tested = {tuple(row) for row in samples_of(scene).X[held_mask(scene)]}
    scene = Erase(points=[(0, 0)], reach=(1, 1)).apply(
        Add(points=[(3, 3)] * 9, slot=1).apply(scene)
    )
    left = {tuple(row) for row in samples_of(scene).X}
    assert {tuple(row) for row in samples_of(scene).X[held_mask(scene)]} == tested & left != tested


def test_classes_keep_their_slots_when_one_is_removed():
    kept = list(enumerate(rows_of(samples_of(EXAMPLE))))[3:]
    samples = samples_of(with_rows(EXAMPLE, kept))
    assert samples.classes == ("", "b") and samples.y.tolist() == [1, 1, 1]


def test_rows_of_too_many_classes_are_refused():
    with pytest.raises(InputError, match="21 classes"):
        with_rows(EXAMPLE, [(None, ((0, 0), str(n))) for n in range(21)])


def test_point_added_to_a_table_takes_its_other_features_from_the_query():
    scene = read_url("/knn?data=iris&query=5,3,4,1")
    added = Add(points=[(6.5, 2.5)], slot=2).apply(scene)
    assert samples_of(added).X[-1].tolist() == [5, 3, 6.5, 2.5]
    assert sources.view_of(Move(start=(6.5, 2.5), to=(50, 50)).apply(added)) == sources.view_of(
        scene
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (NameClass(slot=0, name=" b "), "already a class called “b”"),
        (NameClass(slot=0, name=""), "needs a name"),
        (Add(points=[(0, 0)] * 4995, slot=0), "up to 5,000"),
    ],
)
def test_refused_edit_names_its_cause(edit, message):
    with pytest.raises(InputError, match=message):
        edit.apply(EXAMPLE)


def test_raising_the_noise_only_adds_flips():
    scenes_ = [changed(opening("logistic"), noise=noise) for noise in (0, 0.05, 0.3)]
    flips = [set(np.flatnonzero(sources.flipped(scene))) for scene in scenes_]
    assert [len(each) for each in flips] == [0, 10, 60] and flips[1] < flips[2]
    assert np.array_equal(samples_of(scenes_[0]).X, samples_of(scenes_[2]).X)


@pytest.mark.parametrize("data", ["line", "moons"])
def test_changing_the_noise_keeps_the_users_edits(data):
    scene = read_url(f"/logistic?data={data}")
    edited = Erase(points=[tuple(samples_of(scene).X[0])], reach=(1e-9, 1e-9)).apply(scene)
    edited = changed(Add(points=[(3.21, 3.21)], slot=0).apply(edited), noise=0.4)
    expected = rows_of(samples_of(changed(scene, noise=0.4)))[1:]
    assert rows_of(samples_of(edited)) == [*expected, ((3.21, 3.21), "a")]


def test_carrying_takes_the_samples_and_leaves_the_other_model():
    source = Add(points=[(0, 0)], slot=0).apply(EXAMPLE)
    there = carried(source, opening("logistic").but(l2=0.5))
    assert (there.page, there.spec.l2, samples_of(there)) == ("logistic", 0.5, samples_of(source))
