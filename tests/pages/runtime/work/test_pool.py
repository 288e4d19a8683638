"""The pool, with real worker processes."""

import os
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import numpy as np
import psutil
import pytest

from mlcore import progress
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import opening
from mlcore.figures.playground import still_figure
from mlcore.scene import delegation
from mlcore.scene.changes import with_data
from mlcore.scene.fitted import fit
from mlcore.workshop import grading
from mlcore.workshop.folder import served_exercises
from pages.runtime import faults
from pages.runtime.work import dispatch, memory
from pages.runtime.work import pool as pools
from pages.runtime.work.results import Request
from pages.runtime.work.shared_memo import on_own_rows, shared
from pages.runtime.work.turns import Job, Visitor
from pages.runtime.workspace import Workspace

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def budget():
    return memory.Budget()


@pytest.fixture(scope="module")
def started(budget):
    pool = pools.Pool(1, budget, lambda *pair: dispatch.cache.put(*pair))
    yield pool
    pool.close()


@pytest.fixture(autouse=True)
def pool(started, monkeypatch):
    monkeypatch.setattr(dispatch, "pool", started)
    return started


def heavy(compute, key=None):
    return dispatch.result(Request(key or object(), compute, seconds=10)).get()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


class Left(BaseException):
    pass


def leave_at_first_report(compute):
    def leave(done):
        if done:
            raise Left

    with pytest.raises(Left), progress.watched(leave):
        heavy(compute)


def test_quick_work_stays_here_and_long_work_moves():
    def reporting(steps):
        for _ in progress.tracked(range(steps)):
            if os.getpid() == here:
                sum(range(100_000))
        return os.getpid()

    here = os.getpid()
    assert dispatch.result(Request(1, partial(reporting, 3))).get() == here
    assert dispatch.result(Request(2, partial(reporting, 100_000))).get() != here


@pytest.mark.parametrize("name", FAMILIES)
def test_a_worker_draws_what_this_process_would(name, monkeypatch):
    monkeypatch.setattr(dispatch, "LIGHT", -1)
    scene = with_data(opening(name), "moons").but(n=40, seed=77)
    assert still_figure(scene, Workspace("page", scene).fitted()) == still_figure(scene, fit(scene))


def test_every_exercise_is_graded_in_a_worker_as_it_is_here(monkeypatch):
    exercises, moved = list(served_exercises().values()), []
    attempts = [(each, each.solution.attempt(each.start)) for each in exercises]
    attempts += [(each, each.mistakes[0].example.attempt(each.start)) for each in exercises[::3]]
    expected = [grading.grade(*pair) for pair in attempts]
    grading._judged_once.cache_clear()
    monkeypatch.setattr(dispatch, "LIGHT", -1)

    def runner(scene, key, compute):
        pid, result = shared(scene, key, lambda: (os.getpid(), compute()))
        moved.append(pid != os.getpid())
        return result

    with delegation.given_to(runner):
        assert [grading.grade(*pair) for pair in attempts] == expected
    assert len(moved) >= len(exercises) and all(moved)


def test_a_visitors_rows_are_predicted_in_a_worker_and_nothing_of_them_stays(monkeypatch):
    scene, X = opening("knn").but(k=1), np.random.RandomState(0).randn(200_000, 2)
    fitted = Workspace("page", scene).fitted()
    monkeypatch.setattr(dispatch, "LIGHT", -1)
    dispatch.cache.clear()

    def ask(fitted, X):
        return os.getpid(), fitted.predict(X)

    pid, slots = on_own_rows(ask, fitted, X)
    assert pid != os.getpid() and (slots == fit(scene).predict(X)).all()
    assert (on_own_rows(ask, fitted, X[::-1])[1] == slots[::-1]).all()
    dispatch.cache.forget_private()
    assert dispatch.cache.nbytes == 0


def test_large_arrays_reach_a_worker_whole_and_as_one_copy():
    def seen(arrays):
        return [(each.dtype, each.shape, zlib.crc32(each.tobytes())) for each in arrays]

    draws = np.random.RandomState(0)
    arrays = [draws.rand(500, 300), draws.rand(700, 400).T, draws.rand(10**6)[::2], draws.rand(9)]
    arrays += [draws.randint(9, size=size, dtype=np.uint8) for size in (2**20, 2**21 + 1)]
    assert heavy(partial(seen, arrays)) == seen(arrays)
    large = np.ones(20_000_000)
    before = heavy(lambda: psutil.Process().memory_info().rss)
    during = heavy(partial(lambda _: psutil.Process().memory_info().rss, large))
    assert during - before < 1.2 * large.nbytes


def test_a_worker_loads_pandas_only_for_work_that_uses_it(pool):
    def loaded():
        from sklearn.ensemble import RandomForestClassifier

        before = "pandas" in sys.modules
        import pandas as pd

        frame = pd.DataFrame({"x": [0, 0, 0, 1, 1, 1]})
        model = RandomForestClassifier(random_state=0).fit(frame, [*"aaabbb"])
        return before, [*model.feature_names_in_], "".join(model.predict(frame))

    until(lambda: not pool._running)
    pool.end_idle_workers()
    assert heavy(loaded) == (False, ["x"], "aaabbb")


def test_a_refusal_keeps_its_words_and_a_fault_does_not():
    def fail(error):
        raise error

    with pytest.raises(InputError, match="Lower k"):
        heavy(partial(fail, InputError("Lower k.")))
    with pytest.raises(faults.ServerError) as raised:
        heavy(partial(fail, KeyError("secret")))
    assert "secret" not in str(raised.value)


def test_what_cannot_be_pickled_is_computed_here():
    lock = threading.Lock()
    assert heavy(lambda: (lock, os.getpid())) == (lock, os.getpid())
    assert heavy(lambda: (threading.Lock(), os.getpid()))[1] == os.getpid()


def test_a_worker_that_dies_costs_one_message_and_the_same_work_can_be_asked_again():
    with pytest.raises(faults.ServerError, match="Your work is safe"):
        heavy(lambda: os._exit(1), "key")
    assert heavy(lambda: 5, "key") == 5


def test_unwanted_work_stops_at_its_next_report_and_the_worker_lives_on(pool):
    def endless():
        while True:
            progress.report(0.5)

    before = heavy(os.getpid)
    leave_at_first_report(endless)
    until(lambda: not pool._running)
    assert heavy(os.getpid) == before


def test_unwanted_work_stops_even_inside_a_scikit_learn_fit():
    def fit_for_hours():
        from sklearn.svm import SVC

        X = np.random.RandomState(0).randn(5_000, 2) * 1e4
        time.sleep(0.2)
        progress.report(0.5)
        SVC(kernel="linear", C=1e9).fit(X, np.arange(5_000) % 2)

    worker = heavy(os.getpid)
    leave_at_first_report(fit_for_hours)
    until(lambda: is_gone(worker))


def test_long_work_waits_its_turn_and_short_work_passes_it(pool):
    visitors = [Visitor() for _ in range(3)]
    jobs = [pool.add(Request(object(), partial(time.sleep, 600)), 20, each) for each in visitors]

    def stay(*_):
        for job, visitor in zip(jobs, visitors, strict=True):
            pool.want_only([job], visitor)
        return [job.ahead for job in jobs] == [None, 0, 1]

    until(stay)
    with progress.watched(stay):
        assert dispatch.result(Request(object(), lambda: "short", seconds=1)).get() == "short"
    assert not any(job.ended.is_set() for job in jobs)
    until(lambda: not pool._running)


def test_whoever_has_had_less_of_the_workers_goes_first_but_nobody_waits_for_ever():
    greedy, modest = Visitor(), Visitor()
    greedy.charge(50)
    first = Job(Request(1, int), 10, asked=0, wanted={greedy: 0})
    second = Job(Request(2, int), 10, asked=5, wanted={modest: 0})
    newcomer = Job(Request(3, int), 1, asked=999, wanted={Visitor(): 0})
    assert second.urgency(10) > first.urgency(10)
    assert first.urgency(1_000) > newcomer.urgency(1_000)


def test_work_that_outgrows_the_budget_is_ended_and_other_work_goes_on(budget, monkeypatch):
    def grow():
        held = []
        while len(held) < 100:
            held.append(np.ones(2_000_000))
            time.sleep(0.02)
        time.sleep(60)

    heavy(int)
    time.sleep(0.6)  # The budget lists its processes anew.
    monkeypatch.setattr(budget, "nbytes", (budget.used() + 300e6) / memory.SHARE_TO_BEGIN)
    with pytest.raises(faults.ServerError, match="The server is busy"):
        heavy(grow)
    assert heavy(lambda: 5) == 5


def test_work_waits_for_memory_that_the_server_will_give_back(budget, monkeypatch):
    heavy(int)
    monkeypatch.setattr(pools, "STARVED", 0.1)
    monkeypatch.setattr(budget, "nbytes", 100e9)
    with ThreadPoolExecutor() as threads:
        with budget.reserved(70 * 10**9):
            request = Request(object(), lambda: 5, seconds=10, memory=10 * 10**9)
            asked = threads.submit(dispatch.result, request)
            assert not wait([asked], timeout=1).done
        assert asked.result().get() == 5


@pytest.mark.parametrize("text", ["1 GB", "-5", "100", "1e3"])
def test_a_budget_that_cannot_work_is_refused_at_the_start(text, monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, text)
    with pytest.raises(SystemExit, match="whole number of megabytes"):
        memory.budget_bytes()
