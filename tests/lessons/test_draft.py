import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.families import pages
from mlcore.families.switching import opening
from mlcore.formats.links import read_url
from mlcore.lessons import verify
from mlcore.lessons.choices import controls_of, usual_controls
from mlcore.lessons.draft import Draft
from mlcore.lessons.reading import MAX_STEPS, read_lesson, shipped
from tests.lessons.test_reading import GOLDEN
from tests.scene.tables import passengers, table_scene

KNN = opening("knn")


def captioned(*captions):
    draft = Draft()
    for caption in captions:
        draft = draft.with_scene(KNN, caption=caption)
    return draft


def captions(draft):
    return "".join(step.caption for step in read_lesson(draft.write()).steps)


@pytest.mark.parametrize("page", pages())
def test_any_pages_scene_makes_a_sound_step_with_the_usual_controls(page):
    scene = opening(page)
    controls = usual_controls(scene, controls_of(scene))
    lesson = read_lesson(Draft().with_scene(scene, caption="x", controls=controls).write())
    assert lesson.steps[0].start.but(hide=()) == scene
    assert "query" in controls and list(verify.faults(lesson)) == []


def test_a_link_that_hides_controls_chooses_those_of_its_step():
    scene = read_url("/knn?hide=k,draw")
    usual = usual_controls(scene, controls_of(scene))
    assert "p" in usual and not {"k", "add"} & {*usual}


@given(st.text(max_size=60) | st.just("." * 900))
def test_any_text_survives_the_file(text):
    draft = Draft(title=text).with_scene(KNN, caption=text)
    read = Draft.read(draft.write())
    assert (read.title, [*read.steps.values()]) == (text, [*draft.steps.values()])


def test_steps_are_moved_edited_and_removed_by_their_ids():
    draft = captioned("a", "b", "c")
    a, b, c = draft.steps
    assert captions(draft.moved(c, 0)) == "cab"
    assert captions(draft.moved(a, 1).with_fields(a, caption="A")) == "bAc"
    assert captions(draft.without(b).without(b).with_fields(b, caption="B").moved(b, 0)) == "ac"


def test_a_private_table_is_in_the_file_once_and_leaves_with_its_last_step():
    scene = table_scene(passengers())
    draft = captioned("a").with_scene(scene, caption="b").with_scene(scene.but(k=9), caption="c")
    _, b, c = draft.steps
    assert draft.has_table and len(draft.samples) == 1
    assert read_lesson(draft.without(b).write()).steps[1].start.samples == scene.samples
    assert draft.without(b).without(c).write() == captioned("a").write()


@pytest.mark.parametrize("lesson", [read_lesson(GOLDEN), shipped("tour"), shipped("margins")])
def test_a_copy_of_a_lesson_has_the_same_scenes_and_texts(lesson):
    copy = read_lesson(Draft.read(Draft.of(lesson).write()).write())
    assert [(step.start, step.filled, step.line) for step in copy.steps] == [
        (step.start, step.filled, step.line) for step in lesson.steps
    ]


def test_one_step_too_many_is_refused():
    with pytest.raises(InputError, match="up to 50 steps"):
        captioned(*"x" * (MAX_STEPS + 1))


@pytest.mark.parametrize(
    "text", ["", "title = 1", 'title = ""\nsteps = [{ scene = "", caption = "" }]']
)
def test_a_damaged_copy_is_refused(text):
    with pytest.raises(InputError):
        Draft.read(text.encode())
