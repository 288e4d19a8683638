"""A result, what it is computed from, and how it passes between processes."""

import gzip
import io
import pickle
from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, cast

import cloudpickle

T = TypeVar("T")
PICKLING_ERRORS = pickle.PickleError, TypeError, AttributeError


class Given(NamedTuple):
    """Samples or a fit. A result may refer to it, and then holds no copy."""

    value: object
    nbytes: int


@dataclass(frozen=True)
class Request(Generic[T]):
    """Requests with the same key have the same result."""

    key: Hashable
    compute: Callable[[], T]
    given: Sequence[Given] = ()
    private: str = ""  # The fingerprint of the visitor's own samples, if it uses any.
    seconds: float = 0  # An estimate, for work that cannot be stopped part of the way.
    memory: int = 0  # An estimate of the bytes that it needs while it runs.

    @property
    def id(self) -> tuple[str, Hashable]:
        return self.private, self.key

    @property
    def given_bytes(self) -> int:
        return sum(each.nbytes for each in self.given)


@dataclass(frozen=True)
class Result(Generic[T]):
    value: T | None = None
    refusal: tuple[type[Exception], str] | None = None
    nbytes: int = 0

    def get(self) -> T:
        if self.refusal:
            kind, message = self.refusal
            raise kind(message)
        return cast(T, self.value)


def dumps(value: object, given: Sequence[object] = (), compressed: bool = False) -> bytes:
    """A pickle, in which each object of `given` is only named by its place there."""
    file = io.BytesIO()
    file.write(bytes([compressed]))
    with gzip.open(file, "wb", compresslevel=1) if compressed else nullcontext(file) as stream:
        _Pickler(stream, given).dump(value)
    return file.getvalue()


def loads(data: bytes, given: Sequence[object] = ()) -> Any:
    """Only for what our own processes have written: a pickle can run any code."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if (module, name) == (__name__, _given.__name__):
                return given.__getitem__
            return super().find_class(module, name)

    file = io.BytesIO(data)
    compressed = file.read(1)[0]
    return Unpickler(gzip.open(file) if compressed else file).load()


def size_of(value: object, given: Sequence[Given] = ()) -> int:
    """About how many bytes the value keeps in memory, with all of `given` that it refers to."""
    pickled, arrays = _Counter(), _Counter()
    pickler = _Pickler(pickled, [each.value for each in given], buffer_callback=arrays.add)
    pickler.dump(value)
    referred = sum(given[place].nbytes for place in pickler.named)
    return 3 * pickled.nbytes + arrays.nbytes + referred  # Objects outweigh their pickles.


def _given(place: int) -> object:
    raise pickle.UnpicklingError("Only `loads` can read this pickle.")


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: object, given: Sequence[object], **options: Any) -> None:
        super().__init__(file, protocol=5, **options)
        self._places = {id(each): place for place, each in enumerate(given)}
        self.named: set[int] = set()

    def reducer_override(self, obj: object) -> Any:
        if (place := self._places.get(id(obj))) is None:
            return super().reducer_override(obj)
        self.named.add(place)
        return _given, (place,)


class _Counter:
    nbytes = 0

    def add(self, data: Any) -> None:
        self.nbytes += memoryview(data).nbytes

    write = add
