"""Visitors at a common start share one fit, and nothing else."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from pages.runtime.shared_memo import SharedMemo

from mlcore.figures.playground import still_figure
from mlcore.scene import edits
from mlcore.scene.fitted import fit
from mlcore.workshop.folder import BUILT_IN, read_folder
from pages.runtime.workspace import Workspace

EXERCISES = read_folder(BUILT_IN)
START = EXERCISES["many-trees"].start
ONE_OF_EACH_FAMILY = {each.start.page: each.start for each in EXERCISES.values()}


def at(start):
    workspace = Workspace("exercise", start)
    workspace.common_start = start
    return workspace


def test_a_common_start_is_fitted_once_whatever_is_hidden():
    first, second = at(START), at(START)
    second.set(hide=())
    assert first.fitted() is second.fitted()
    assert Workspace("forest", START).fitted() is not first.fitted()


@pytest.mark.parametrize("start", ONE_OF_EACH_FAMILY.values(), ids=ONE_OF_EACH_FAMILY)
def test_one_visitors_edits_leave_anothers_plot_as_a_fit_of_their_own_would_draw_it(start):
    busy, still = at(start), at(start)
    still_figure(start, busy.fitted())
    busy.apply(edits.Query(at=(0.123, 0.456)))
    if length := start.spec.length_setting:
        busy.set(**{length: 2 * start.settings[length]})
    for each in (busy, still):
        assert still_figure(each.scene, each.fitted()) == still_figure(each.scene, fit(each.scene))
    assert busy.fitted() is not still.fitted()


def test_a_shared_fit_goes_when_its_last_visitor_does():
    first, second = at(START.but(seed=987)), at(START.but(seed=987))
    fitted = weakref.ref(first.fitted())
    second.fitted()
    first.drop_tables()
    assert fitted() is second.fitted()
    del second
    gc.collect()
    assert fitted() is None


def test_visitors_who_ask_at_once_wait_for_one_computation():
    memo, together, made = SharedMemo(), threading.Barrier(8), []

    def compute():
        made.append(fit(START))
        return made[-1]

    def ask(_):
        together.wait()
        return memo("fit", (), compute)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, range(8))) == 8 * made
