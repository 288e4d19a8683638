"""A learner's course, as it is taken from their browser."""

import json
from pathlib import Path
from unittest.mock import patch

import pytest

from mlcore.workshop import handin, roster
from mlcore.workshop.folder import BUILT_IN, read_folder
from pages.runtime import local_storage, session
from pages.workshop import hand_in
from pages.workshop.course import Course, current_course

GOLDEN = Path(__file__).parents[1] / "workshop" / "golden"
EXERCISES = read_folder(BUILT_IN)
SOLVED = handin.read_hand_in((GOLDEN / "v1-solved.json").read_bytes())


class Rerun(BaseException):
    """What Streamlit raises to stop a run."""


@pytest.fixture(autouse=True)
def visit():
    with patch.object(session, "visit", return_value=session.Visit(id="now")):
        yield


def report(number=1, visit="now", **texts):
    local_storage.receive({"visit": visit, "number": number, **texts})


def names_in_the_room(*files):
    results = [roster.graded(EXERCISES, "file", data) for data in files]
    return [each.name for each in roster.gathered(EXERCISES, results)]


def handed_in(mine, name, same=None):
    mine.identity.rename(name)
    return mine.hand_in(same)


@pytest.mark.parametrize("kind", ["seen", "unsaved", "updates"])
def test_stored_work_is_all_taken_in_after_an_interruption(kind):
    def rerun():
        mine = current_course(EXERCISES)
        local_storage.catch_up(mine.catch_up)
        return mine

    texts = {f"workshop/work/{key}": handin.write_work(work) for key, work in SOLVED.works.items()}
    report(**{kind: texts})
    with patch.object(handin.Work, "mark", side_effect=Rerun), pytest.raises(Rerun):
        rerun()
    assert rerun().solved(EXERCISES.order) == len(SOLVED.works)


def test_a_report_that_was_meant_for_an_earlier_visit_is_ignored():
    report(visit="earlier", seen={"workshop/name": "Old"})
    assert current_course(EXERCISES) is None


def test_what_release_1_1_0_stored_opens_whole():
    """The file is the local storage of a browser in which that release was used."""
    storage = json.loads((GOLDEN / "v1-storage.json").read_text(encoding="utf-8"))
    stored = {key.removeprefix("classifier-playground:"): text for key, text in storage.items()}
    stored["workshop/work/norms"] = "{}"  # Its second copy, under "solved", still counts.
    mine = Course(EXERCISES, stored)
    marks = [mine.status(key) for key in ("distance", "norms", "flip", "tie")]
    assert marks == ["right", "right", "wrong", "blank"]
    assert (mine.identity.name, mine.unreadable) == ("Zoë 李", set())
    distance, flip = mine.works["distance"], mine.works["flip"]
    assert (distance.draft.answers, distance.checks) == ({"straight": "2,24", "grid": "3"}, 2)
    assert (flip.prediction, flip.hints, flip.saw_solution) == ("a", 2, True)
    assert len(flip.draft.scene.samples) == 9
    assert handin.read_hand_in(mine.hand_in()).learner == stored["workshop/learner"]
    assert handin.read_hand_in(handed_in(mine, "Bo")).learner != stored["workshop/learner"]


def test_one_computer_gives_as_many_learners_as_people_used_it():
    mine = Course(EXERCISES, {})
    files = [mine.hand_in(), *(handed_in(mine, name) for name in ("Ana", "Ana Silva", "Bob"))]
    files += [handed_in(mine, "Robert", same=True), handed_in(mine, "Roberta", same=False)]
    assert names_in_the_room(*files) == ["Ana Silva", "Robert", "Roberta"]


@pytest.mark.parametrize(("own", "expected"), [(True, ["Bo"]), (False, ["Bo", "Zoë 李"])])
def test_restoring_a_file_makes_one_learner_only_if_it_is_claimed(own, expected):
    zoe = Course(EXERCISES, {})
    file = handed_in(zoe, "Zoë 李")
    bo = Course(EXERCISES, {"workshop/name": "Bo", "workshop/people": "{}"})
    offered = handin.read_hand_in(file)
    assert not bo.is_own(offered)
    bo.restore(offered)
    if own:
        bo.identity.claim(offered)
    assert names_in_the_room(file, bo.hand_in()) == expected


def test_only_an_empty_browser_or_ones_own_restores_unasked():
    mine = Course(EXERCISES, {})
    assert mine.is_own(SOLVED)
    mine.open_hint("flip", 1)
    assert not mine.is_own(SOLVED)
    mine.identity.rename("zoë 李")
    assert not mine.is_own(SOLVED)  # Anyone may have done the work before she typed her name.
    assert "the work here may be someone else's" in hand_in._why_ask(mine, SOLVED)
    own = handin.read_hand_in(mine.hand_in())
    assert not mine.is_own(SOLVED)  # It may be a namesake's, since its id is another.
    assert mine.is_own(own)
    handed_in(mine, "Bo")
    mine.identity.rename("zoë 李")
    assert not mine.is_own(own)


def test_typing_ones_name_does_not_merge_with_the_last_persons_work():
    shared = Course(EXERCISES, {})
    shared.open_hint("flip", 1)
    bo = handed_in(shared, "Bo")
    shared.identity.rename(SOLVED.name)
    assert not shared.is_own(SOLVED)
    assert hand_in._why_ask(shared, SOLVED) == "It is Zoë 李's, and the work here may be Bo's."
    shared.identity.claim(SOLVED)
    assert names_in_the_room(bo, shared.hand_in()) == ["Bo", "Zoë 李"]


def test_a_learner_who_handed_in_from_several_browsers_becomes_one_by_claiming_the_files():
    browsers = [Course(EXERCISES, {}) for _ in range(3)]
    files = [handed_in(each, "Ana") for each in browsers]
    first, second, third = map(handin.read_hand_in, files)
    assert "as Ana in another browser" in hand_in._why_ask(browsers[1], first)
    browsers[1].identity.claim(first)
    reloaded = Course(EXERCISES, dict(local_storage._state().changed))
    joined = reloaded.hand_in()
    assert handin.read_hand_in(joined).learner == first.learner
    assert names_in_the_room(*files[:2], joined) == ["Ana"]
    assert names_in_the_room(*files, joined) == ["Ana (1)", "Ana (2)"]

    browsers[2].identity.claim(handin.read_hand_in(joined))
    browsers[2].identity.claim(third)
    last = browsers[2].hand_in()
    assert set(handin.read_hand_in(last).former_ids) == {first.learner, second.learner}
    assert names_in_the_room(*files, last) == ["Ana"]


def test_a_late_click_on_an_earlier_hint_closes_none():
    mine = Course(EXERCISES, {})
    for number in (1, 2, 1):
        mine.open_hint("flip", number)
    assert mine.work("flip").hints == 2


def test_a_guess_after_reveal_is_not_asked_for_or_counted():
    mine = Course(EXERCISES, {})
    mine.revealed = ()
    assert mine.is_guessing("flip")
    mine.revealed = ("flip",)
    mine.guess("flip", EXERCISES["flip"].prediction.answer)
    assert mine.work("flip").prediction is None and not mine.hides_model("flip")
    mine.open_hint("flip", 1)
    mine.revealed = None  # They have left the room.
    assert not mine.is_guessing("flip")
