import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from mlcore import KNNClassifier, progress
from mlcore.models.fast import threads
from mlcore.models.knn import minkowski, rank


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


needs_blas = pytest.mark.skipif(not blas_threads(), reason="This BLAS has no threads to set.")


@given(
    seed=st.integers(0, 10**6),
    features=st.sampled_from([2, 12]),
    k=st.integers(1, 30),
    p=st.sampled_from([1, 2, 3, np.inf]),
    weights=st.sampled_from(["uniform", "distance"]),
    count=st.integers(2, 5),
)
def test_a_shared_search_finds_what_the_plain_one_does(seed, features, k, p, weights, count):
    X, queries = np.split(np.random.default_rng(seed).normal(size=(700, features)).round(1), [600])
    model = KNNClassifier(k, p, weights).fit(X, np.arange(600) % 3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(threads, "STEPS_A_THREAD", 1)
        patch.setattr(threads, "_allowed", lambda: count)
        ((rows, _),) = model.nearest(queries)
    assert (rows == rank(minkowski(X, queries[:, None], p))[:, :k]).all()


@needs_blas
@pytest.mark.parametrize("allowed", [1, 2])
def test_a_search_has_the_threads_that_a_matrix_product_may_have(allowed):
    used, together = set(), threading.Barrier(allowed)

    def search(queries):
        together.wait(30)
        used.add(threading.get_ident())
        return queries, queries

    with threadpool_limits(allowed, "blas"):
        found, _ = threads.shared_out(search, np.arange(10.0)[:, None], 10**9)
    assert len(used) == allowed and found.ravel().tolist() == [*range(10)]


@needs_blas
def test_a_search_that_is_stopped_gives_the_threads_back():
    def stop(done):
        raise KeyboardInterrupt

    X = np.random.default_rng(0).normal(size=(3_000, 20))
    with threadpool_limits(2, "blas"):
        with pytest.raises(KeyboardInterrupt), progress.watched(stop):
            KNNClassifier().fit(X, np.arange(3_000) % 2).predict(X)
        assert blas_threads() == {2}
