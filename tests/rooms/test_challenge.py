import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, rankdata
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from mlcore.analysis.scorecard import best_possible
from mlcore.data.generators import GENERATORS, true_line
from mlcore.errors import InputError
from mlcore.families import FAMILIES, check_parts
from mlcore.formats import links
from mlcore.rooms import challenge
from mlcore.rooms.challenge import counted, data_of, link_of, scored, submitted, to_report
from mlcore.rooms.challenge_ranking import conclusions, final_percent, ranking_csv, standings
from mlcore.rooms.records import Challenge, Entry, Member, Plan, Room, ScoredEntry
from mlcore.scene.sources import fresh_samples

KNN = FAMILIES["knn"]


def room_with(*entries, seed="a" * 32, **settings):
    members = {
        f"m{at}": Member(number=at + 1, name=f"Name {at}", entry=each)
        for at, each in enumerate(entries)
    }
    plan = Plan(challenge=Challenge(**{"at": 10} | settings))
    return Room("0" * 32, "open", opened=1, seed=seed, plan=plan, members=members)


def entry(spec=None, tries=1, at=10):
    return Entry(at=at, link=link_of(spec or KNN()), tries=tries)


def held(score, final_score, tries=1, at=10):
    return ScoredEntry(**vars(entry(tries=tries, at=at)), score=score, final_score=final_score)


@pytest.mark.parametrize("pattern", GENERATORS)
@pytest.mark.parametrize(
    ("spec", "peer"),
    [
        (KNN(k=7), KNeighborsClassifier(7)),
        (KNN(k=1, standardise=True), make_pipeline(StandardScaler(), KNeighborsClassifier(1))),
        (FAMILIES["svm"](kernel="linear"), SVC(kernel="linear")),
    ],
)
def test_both_scores_are_scikit_learns(pattern, spec, peer):
    room = room_with(pattern=pattern)
    data, found = data_of(room), scored(room, entry(spec))
    peer.fit(data.training.X, data.training.y)
    assert (len(data.training), len(data.board), len(data.final)) == (200, 100, 2_000)
    assert found.score == peer.score(data.board.X, data.board.y)
    assert found.final_score == peer.score(data.final.X, data.final.y)


@pytest.mark.parametrize("family", FAMILIES.values())
def test_every_family_can_be_entered_as_the_learner_sees_it(family):
    room = room_with(pattern="blobs", noise=0.1)
    scene = check_parts(data_of(room).scene(family()))
    assert links.read_link(family.name, links.write_link(scene)) == scene
    assert scored(room, submitted(room, "m0", None, scene.spec)).final_score > 0.95


def test_the_sets_share_no_point_and_follow_from_the_seed_and_the_start():
    def points(room):
        data = data_of(room)
        return [set(map(tuple, each.X)) for each in (data.training, data.board, data.final)]

    first = points(room_with())
    challenge._data.cache_clear()
    assert points(room_with(ended=20)) == first
    sets = [*first, *points(room_with(seed="b" * 32)), *points(room_with(at=11))]
    assert sum(map(len, sets)) - len(set().union(*sets)) <= 3  # Rounding makes a few meet.


def test_the_true_line_scores_as_on_independent_points():
    scores = []
    for at in range(60):
        data = data_of(room_with(pattern="line", noise=0.2, at=at))
        a, b, c = true_line(data._seed)
        scores.append(np.mean((data.board.X @ [a, b] + c > 0) == data.board.y))
    assert np.mean(scores) == pytest.approx(0.8, abs=0.015)
    assert np.std(scores) == pytest.approx((0.8 * 0.2 / 100) ** 0.5, rel=0.25)


def test_a_learners_scene_names_no_pattern_and_has_no_fresh_points():
    scene = data_of(room_with()).scene(KNN())
    assert (scene.data, scene.seed) == ("drawn", 1)
    assert fresh_samples(scene) is None
    assert best_possible(scene) is None


def test_only_the_model_in_a_link_counts():
    room = room_with()
    other = entry().but(link="forest?data=moons&n=5000&seed=9&test=0.5&features=0")
    plain = entry(challenge.model_of(other.link))
    assert scored(room, other).final_score == scored(room, plain).final_score


@pytest.mark.parametrize("link", ["", "nothing?k=1", "knn?k=-3", "compare?n=50"])
def test_an_entry_that_cannot_be_fitted_is_explained_and_not_reported(link):
    faulty = entry().but(link=link)
    with pytest.raises(InputError, match="This model cannot be entered"):
        counted(room_with(None), "m0", faulty)
    assert to_report(room_with(None), "m0", faulty) == {}


def test_the_same_model_twice_running_is_one_try():
    room, saved, tries = room_with(None), entry(tries=9, at=5), []
    for k in (3, 3, 5, 3):
        saved = submitted(room, "m0", saved, KNN(k=k))
        tries.append(saved.tries)
    assert tries == [1, 1, 2, 3]


def test_a_browser_that_is_behind_does_not_replace_a_later_entry():
    room = room_with(held(0.9, 0.8, tries=4))
    assert counted(room, "m0", entry(KNN(k=9), tries=2)) == held(0.9, 0.8, tries=4)
    assert to_report(room, "m0", entry(KNN(k=9), tries=2)) == {}
    assert submitted(room, "m0", None, KNN(k=9)).tries == 5


def test_after_the_end_only_a_room_that_was_lost_since_takes_an_entry():
    room, late = room_with(held(0.9, 0.8), None, ended=20), entry(KNN(k=9), tries=2)
    with pytest.raises(InputError, match="after the end"):
        submitted(room, "m0", None, KNN(k=9))
    lost_before, lost_after = (replace(room, reopened=True, opened=at) for at in (15, 25))
    for each in (room, lost_before, lost_after):
        assert counted(each, "m0", late) == held(0.9, 0.8)
    assert counted(room, "m1", late) is counted(lost_before, "m1", late) is None
    assert counted(lost_after, "m1", late) == scored(room, late)


def test_equal_scores_share_a_place_and_earlier_challenges_do_not_count():
    scores = np.array([(0.9, 0.81), (0.93, 0.8), (0.9, 0.85), (0.7, 0.85)])
    room = room_with(*(held(*pair) for pair in scores), held(1, 1, at=5), None, ended=20)
    found = sorted(standings(room), key=lambda each: each.member)
    places = [[each.board_place, each.final_place] for each in found]
    assert places == rankdata(-scores, "min", axis=0).tolist()
    assert [each.member for each in standings(room)] == ["m2", "m3", "m0", "m1"]


@pytest.mark.parametrize(("ended", "final"), [(None, ["", ""]), (20, ["0.8125", "1"])])
def test_the_csv_has_final_scores_only_after_the_end(ended, final):
    room = room_with(held(0.9, 0.8125, tries=3), ended=ended)
    room = replace(room, plan=room.plan.but(hide_names=True))
    _, row = csv.reader(io.StringIO(ranking_csv(room).decode("utf-8-sig")))
    assert row == ["Learner 1", "kNN, k = 3", "3", "0.9", "1", *final]


@pytest.mark.parametrize(
    ("entries", "says"),
    [
        ([], "Nobody entered"),
        ([held(0.9, 0.7)], "70.00% on 2,000 new ones. There was only one try"),
        ([held(0.9, 0.7, 4), held(0.8, 0.75, 3)], "70.00% on 2,000 new ones. The room had 7 tries"),
        ([held(0.7, 0.72), held(0.7, 0.76)], "on average 74.00% on 2,000 new ones. A score"),
        ([held(0.7, 0.7, 2)], "but not this time"),
    ],
)
def test_the_lesson_is_true_to_what_happened(entries, says):
    assert says in conclusions(room_with(*entries, ended=20))[0]


@pytest.mark.parametrize("score", [0.8, 0.81])
def test_the_lesson_gives_wilsons_intervals_and_the_bayes_accuracy(score):
    _, margins, limit = conclusions(
        room_with(held(score, 0.77), pattern="line", noise=0.2, ended=20)
    )
    for n in (100, 2_000):
        low, high = binomtest(round(0.77 * n), n).proportion_ci(method="wilson")
        assert f"{low:.1%} to {high:.1%}" in margins
    assert "is 80%." in limit
    assert ("chance" in limit) == (score > 0.8)


def test_final_scores_that_differ_never_look_equal():
    assert len({final_percent(right / 2_000) for right in range(2_001)}) == 2_001
