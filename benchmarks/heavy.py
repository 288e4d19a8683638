"""The slowest work that a visitor can ask for, in processor time on one thread."""

from collections.abc import Mapping
from functools import partial
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.data import blobs
from benchmarks.scenes import uploaded
from benchmarks.timing import Job, markdown
from mlcore.analysis import scorecard
from mlcore.analysis.tuning import sweep
from mlcore.figures.maps import map_image
from mlcore.formats.links import read_url
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

SPIRALS = "/knn?data=spirals&n=5000&classes=10&noise=0.5"
FAR = "view=-400,400,-400,400"
MAPS = ["k=500", "k=500&p=100&weights=distance", FAR, f"k=500&{FAR}"]


def run(quick: bool = False) -> dict[str, str]:
    rows = 10_000 if quick else 100_000
    scores = {
        f"p = {p}": partial(_scores, uploaded(*blobs(rows, 30, 2), "knn", p=p)) for p in (2, 3)
    }
    maps = {
        link: partial(_map, read_url(f"{SPIRALS}&{link}")) for link in MAPS[: 3 if quick else 4]
    }
    with threadpool_limits(1):
        return {
            "Logistic Tune on 100 × 2, with 20 classes": _timed(_tunes(quick)),
            f"kNN Scores on {rows:,} × 30, with the curves": _timed(scores),
            "The exact map of 5,000 spirals in 10 classes": _timed(maps),
        }


def _tunes(quick: bool) -> dict[str, Job]:
    random, y = np.random.RandomState(0), np.arange(100) % 20
    tables = {
        "overlapping clouds": blobs(100, 2, 20)[0],
        "random labels": random.randn(100, 2),
        "tight clusters": random.randn(20, 2)[y] * 5 + random.randn(100, 2) * 0.3,
        "whole numbers from 0 to 7": random.randint(8, size=(100, 2)).astype(float),
    }
    return {
        f"{kind}, {name}": partial(sweep, uploaded(X, y, "logistic"), name)
        for kind, X in list(tables.items())[: 1 if quick else None]
        for name in ("l2", "degree")
    }


def _scores(scene: Scene) -> object:
    fitted = fit(scene)
    return scorecard.curves(fitted, scorecard.scorecard(fitted))


def _map(scene: Scene) -> object:
    return map_image(scene, fit(scene))


def _timed(jobs: Mapping[str, Job]) -> str:
    rows = []
    for case, job in jobs.items():
        started = process_time()
        job()
        rows.append([case, f"{process_time() - started:.1f}"])
    return markdown(["Case", "s"], rows)
