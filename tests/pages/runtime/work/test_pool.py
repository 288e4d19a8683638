"""The pool, with real worker processes."""

import os
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

from mlcore import progress
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import opening
from mlcore.figures.playground import still_figure
from mlcore.scene.changes import with_data
from mlcore.scene.fitted import fit
from pages.runtime import faults
from pages.runtime.work import dispatch, memory
from pages.runtime.work import pool as pools
from pages.runtime.work.results import Request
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


@pytest.mark.parametrize("text", ["1 GB", "-5", "100", "1e3"])
def test_a_budget_that_cannot_work_is_refused_at_the_start(text, monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, text)
    with pytest.raises(SystemExit, match="whole number of megabytes"):
        memory.budget_bytes()
