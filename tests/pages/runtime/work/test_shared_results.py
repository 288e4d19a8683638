"""Visitors share what is computed from the same things, and nothing else."""

import gc
import random
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import opening
from mlcore.figures.answer import own_tabs
from mlcore.figures.blocks import Download, Placeholder
from mlcore.figures.playground import still_figure
from mlcore.formats.links import read_url
from mlcore.scene.changes import with_data
from mlcore.scene.fitted import fit
from pages.runtime.work import dispatch
from pages.runtime.work.cache import Cache
from pages.runtime.work.results import Given, Request, Result, dumps, loads, size_of
from pages.runtime.work.shared_memo import shared
from pages.runtime.workspace import Workspace

FOREST = read_url("/forest?data=moons&n=60&trees=20")
OWN = Samples(np.random.RandomState(0).randn(30, 2), np.arange(30) % 2, ("secret", "other"))
# None of these changes the fit.
LOOKS = [
    {"query": (0.3, 0.2)},
    {"view": (-1, 1, -1, 1)},
    {"hide": ("fresh", "advice")},
    {"hide": ("answer",)},
    {"hide": ("player", "query")},
    {"axes": (1, 0)},
    {"iteration": 1},
    {"focus": 2},
    {"shade": True},
    {"truth": True},
]


@pytest.fixture(autouse=True)
def everything_is_shared(monkeypatch):
    monkeypatch.setattr(dispatch, "WORTH_SHARING", 0)


def model_of(scene):
    return Workspace("page", scene).fitted().model


def shown(scene, fitted):
    blocks = (each for tab in own_tabs(scene).values() for each in tab.blocks(scene, fitted))
    kept = [each for each in blocks if not isinstance(each, Download | Placeholder)]
    return repr(still_figure(scene, fitted)), repr(kept)


def test_a_scene_is_fitted_once_whatever_is_hidden_or_in_view():
    assert model_of(FOREST) is model_of(FOREST.but(hide=("share",), view=(0, 1, 0, 1)))
    assert model_of(FOREST) is not model_of(FOREST.but(seed=2))


@pytest.mark.parametrize("name", FAMILIES)
def test_each_visitor_sees_what_a_fit_of_their_own_would_show(name):
    start = with_data(opening(name), "moons").but(n=40)
    scenes = [start, *(start.but(**look) for look in LOOKS)]
    if length := start.spec.length_setting:
        scenes = [each.but(**{length: 6}) for each in scenes] + [start.but(**{length: 9})]
    random.Random(0).shuffle(scenes)
    for scene in scenes:
        assert shown(scene, Workspace("page", scene).fitted()) == shown(scene, fit(scene)), scene


def test_visitors_who_ask_at_once_wait_for_one_computation():
    together, made = threading.Barrier(8), []

    def compute():
        made.append(fit(FOREST))
        return made[-1]

    def ask(_):
        together.wait()
        return Workspace("page", FOREST).scene_memo("fit", 1, compute)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, range(8))) == 8 * made


def test_a_refusal_is_shared_too():
    asked = []

    def refuse():
        asked.append(True)
        raise InputError("Too slow.")

    for _ in range(2):
        with pytest.raises(InputError, match="Too slow"):
            Workspace("page", FOREST).scene_memo("work", 1, refuse)
    assert len(asked) == 1


def test_a_result_of_private_samples_is_not_found_with_others_even_by_its_key():
    def ask(samples, answer):
        scene = with_data(FOREST, "upload", samples)
        return Workspace("page", scene).scene_memo("work", "one key", lambda: answer)

    nearly = Samples(OWN.X + np.eye(30, 2) * 1e-12, OWN.y, OWN.classes)
    assert [ask(OWN, "private"), ask(nearly, "other"), ask(OWN, "")] == [
        "private",
        "other",
        "private",
    ]
    assert Workspace("page", FOREST).scene_memo("work", "one key", lambda: "public") == "public"


def test_private_samples_leave_the_cache_once_nobody_has_them():
    samples = Samples(OWN.X * 2, OWN.y, OWN.classes)
    public, alive = weakref.ref(model_of(FOREST)), weakref.ref(samples)
    scene = with_data(FOREST, "upload", samples)
    still_figure(scene, Workspace("page", scene).fitted())
    dispatch.cache.forget_private(but={samples.digest})
    del samples, scene
    gc.collect()
    assert alive()
    dispatch.cache.forget_private()
    gc.collect()
    assert alive() is None and public()


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 80_000)), max_size=60))
def test_the_cache_stays_within_its_bytes_and_keeps_the_latest(results):
    cache = Cache(100_000)
    for key, nbytes in results:
        request, result = Request(key, int), Result(key, nbytes=nbytes)
        cache.put(request, result)
        assert cache.nbytes <= 100_000
        assert nbytes > 40_000 or cache.get(request) is result


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.zeros(100_000),
        lambda: np.random.rand(50_000).tolist(),
        lambda: "x" * 500_000 + str(random.random()),
        lambda: [{"image": str(number) * 50} for number in range(2_000)],
    ],
)
def test_a_size_is_near_what_python_itself_measures(make):
    tracemalloc.start()
    value = make()
    measured = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.7 * measured < size_of(value) < 3.1 * measured


@pytest.mark.parametrize("compressed", [False, True])
def test_what_was_given_comes_back_as_itself_and_counts_only_if_it_is_held(compressed):
    fitted = fit(FOREST)
    pickled = dumps([fitted, 1], [OWN, fitted], compressed)
    assert len(pickled) < 200 and loads(pickled, [OWN, fitted])[0] is fitted
    assert 10**6 < size_of([fitted], [Given(OWN, 10**9), Given(fitted, 10**6)]) < 2 * 10**6


@pytest.mark.parametrize("rows", [0, 1, 2])
@pytest.mark.parametrize("name", FAMILIES)
def test_work_is_sized_even_for_samples_that_cannot_be_fitted(name, rows):
    few = Samples(OWN.X[:rows], np.zeros(rows, int), OWN.classes)
    assert shared(with_data(opening(name), "drawn", few), "key", lambda: "done") == "done"
