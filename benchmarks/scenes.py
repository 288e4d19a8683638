"""Scenes that several suites use: the usual size of a pattern and a table, and ten times that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.data import blobs
from mlcore.arrays import Indices, Matrix
from mlcore.data.samples import Column, Samples
from mlcore.families import FAMILIES
from mlcore.formats.links import read_url
from mlcore.scene.changes import with_data
from mlcore.scene.scene import Scene


def pattern(points: int, family: str) -> Scene:
    return read_url(f"/{family}?data=moons&noise=0.25&n={points}&test=0.3")


def uploaded(X: Matrix, y: Indices, family: str, **settings: Any) -> Scene:
    """As an upload of these rows opens: standardised, with 30% held out."""
    columns = tuple(Column(f"x{place}") for place in range(X.shape[1]))
    samples = Samples(X, y, tuple(f"class {slot}" for slot in range(y.max() + 1)), columns)
    return with_data(Scene(models=(FAMILIES[family](),)), "upload", samples).but(**settings)


def sizes(quick: bool) -> dict[str, Callable[[str], Scene]]:
    """Each size's title, and its scene for a family."""
    usual = {
        "200 moons": partial(pattern, 200),
        "a table of 1,000 × 10": partial(uploaded, *blobs(1_000, 10, 3)),
    }
    tenfold = {
        "2,000 moons": partial(pattern, 2_000),
        "a table of 10,000 × 10": partial(uploaded, *blobs(10_000, 10, 3)),
    }
    return {**usual} if quick else {**usual, **tenfold}
