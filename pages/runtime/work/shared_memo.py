"""A visitor's own memo and fitter, with the shared cache and the workers behind them."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast
from weakref import WeakValueDictionary, ref

import numpy as np

from mlcore.arrays import Matrix
from mlcore.memo import Memo
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted, Fitter, fit, fit_key
from mlcore.scene.scene import Scene
from pages.runtime.work import dispatch
from pages.runtime.work.results import Given, Request

if TYPE_CHECKING:  # Only Compare needs it.
    from mlcore.analysis.comparison import ResultsCache

T = TypeVar("T")

_FITS_IN_AN_ANALYSIS = 10
_COPIES_IN_A_FIT = 3  # of the encoded training rows
_UNKNOWN_SECONDS = 1.0


def request_for(scene: Scene, key: Hashable, compute: Callable[[], T], fits: int) -> Request[T]:
    """For work on the scene's samples, which makes about so many fits of its models."""
    samples = sources.samples_of(scene)
    seconds, memory = 0.0, 0
    if fits:
        rows, inputs = sources.training_count(scene), sources.width_of(scene)
        seconds = max(_fit_seconds(each, rows, inputs) for each in scene.per_model())
        memory = _COPIES_IN_A_FIT * 8 * rows * inputs
    return Request(
        (key, samples.named_by),
        compute,
        [Given(samples, samples.nbytes)],
        private="" if scene.samples is None else samples.digest,
        seconds=fits * seconds if seconds > dispatch.LIGHT else 0,
        memory=memory,
    )


def _fit_seconds(scene: Scene, rows: int, inputs: int) -> float:
    """How long one fit may take, with no chance to stop it."""
    spec = scene.spec
    if spec.is_foreign:
        return _UNKNOWN_SECONDS
    if spec.is_lazy or not rows:
        return 0
    return spec.fit_seconds(rows, inputs, max(2, sources.training_classes(scene)))


def shared(scene: Scene, key: Hashable, compute: Callable[[], T], refits: bool = True) -> T:
    """`compute()`, for which `key` must hold all that it depends on, the samples too."""
    request = request_for(scene, key, compute, _FITS_IN_AN_ANALYSIS if refits else 0)
    return dispatch.result(request).get()


@dataclass(frozen=True)
class _Fit:
    fitted: Fitted[Any]
    nbytes: int


# The fits that some visitor is looking at, even those that are too large for the cache.
_in_use: WeakValueDictionary[Hashable, _Fit] = WeakValueDictionary()


class SharedFitter(Fitter):
    def fit(self, scene: Scene, earlier: Any) -> Fitted[Any]:
        key = "fit", fit_key(scene)
        request = request_for(scene, key, partial(fit, scene, None, earlier), 1)
        if (found := _in_use.get(request.id)) is None:
            result = dispatch.result(request)
            found = _in_use[request.id] = _Fit(result.get(), result.nbytes)
        memo = _FitMemo(request, found)
        mine = replace(found.fitted, samples=sources.samples_of(scene), memo=memo)
        memo.belongs_to(mine)
        return mine


def shared_results() -> "ResultsCache":
    from mlcore.analysis.comparison import ResultsCache

    return ResultsCache(SharedFitter, shared)


class _FitMemo(Memo):
    """For what follows from one fit."""

    def __init__(self, request: Request[Any], found: _Fit) -> None:
        super().__init__()
        self._key, self._private, self._found = request.key, request.private, found

    def belongs_to(self, fitted: Fitted[Any]) -> None:
        self._fitted = ref(fitted)  # With no cycle, a fit's memory is free as soon as it is let go.

    def __call__(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        return super().__call__(name, key, partial(self._shared, name, key, compute))

    def _shared(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        return dispatch.result(self.request(name, key, compute)).get()

    def request(self, name: str, key: Hashable, compute: Callable[[], T]) -> Request[T]:
        samples = self._found.fitted.samples
        fitted = self._fitted()
        given = [
            Given(fitted.samples if fitted else samples, samples.nbytes),
            Given(fitted, max(0, self._found.nbytes - samples.nbytes)),
        ]
        return Request((self._key, name, key), compute, given, self._private)


def on_own_rows(ask: Callable[[Fitted[Any], Matrix], T], fitted: Fitted[Any], X: Matrix) -> T:
    """`ask(fitted, X)`, for a fit from `SharedFitter` and rows that are the visitor's own."""
    digest = hashlib.sha256(np.ascontiguousarray(X).data).hexdigest()
    request = cast(_FitMemo, fitted.memo).request(ask.__name__, (), partial(ask, fitted, X))
    given = [*request.given, Given(X, X.nbytes)]
    return dispatch.result(replace(request, given=given, private=request.private + digest)).get()
