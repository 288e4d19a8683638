"""The start page's moving picture: real penguins, and the vote of a new one's nearest neighbours.

It is an SVG with its own animation, so it costs the server nothing. It stands still for a visitor
who has asked for less motion.
"""

from itertools import groupby

import numpy as np

import mlcore
from mlcore.arrays import Indices, Matrix
from mlcore.figures import style
from mlcore.models.knn import KNNClassifier

FEATURES = ["bill length (mm)", "flipper length (mm)"]
EVERY = 4  # One bird in so many is shown.
K = 5
WIDTH, HEIGHT = 600, 380
SCALE = 82  # Pixels to a standard deviation, the same both ways, so that nearest looks nearest.
STOPS = np.array([[235, 110], [440, 295], [125, 185], [285, 315], [465, 150]])  # In pixels.
SECONDS = 3  # For each stop.

_MARKS = ("m-6 0a6 6 0 1012 0a6 6 0 10-12 0", "m-5.5-5.5h11v11h-11z", "m0-8 7.5 13h-15z")
_STAR = "M0-15 3.4-4.6H14.3L5.4 1.8 8.8 12.1 0 5.7-8.8 12.1-5.4 1.8-14.3-4.6H-3.4Z"


def penguins() -> tuple[Matrix, Indices, list[str]]:
    """Where each bird is in the picture, its class, and the classes' names."""
    scene = mlcore.open_scene("/knn?data=penguins&test=0")
    measured = scene.X_train[FEATURES].to_numpy()[::EVERY]
    standardised = (measured - measured.mean(axis=0)) / measured.std(axis=0)
    names, slots = np.unique(scene.y_train[::EVERY], return_inverse=True)
    return standardised * (SCALE, -SCALE) + (WIDTH / 2 - 16, HEIGHT / 2), slots, names.tolist()


def svg() -> str:
    points, slots, names = penguins()
    model = KNNClassifier(k=K).fit(points, slots)
    parts = [_regions(model, len(names))]
    for slot, mark in enumerate(_MARKS):
        marks = "".join(f"M{x:.0f} {y:.0f}{mark}" for x, y in points[slots == slot])
        parts.append(f'<path d="{marks}" fill="{style.colour(slot)}" stroke="#fff9"/>')
    for number, stop in enumerate(STOPS):
        [(rows, _)] = model.nearest(stop[None].astype(float))
        votes = np.bincount(slots[rows[0]])
        winner = int(model.predict(stop[None])[0])
        says = f"{names[winner]}: {votes[winner]} of {K} neighbours"
        parts.append(_vote(number, points[rows[0]], says))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
        f"<style>{_style()}</style>{''.join(parts)}"
        f'<path class="star" d="{_STAR}" fill="#ffc94d" stroke="#13253f" stroke-width="1"/>'
        f'<text class="axis" x="{WIDTH - 70}" y="{HEIGHT - 12}">longer bill →</text>'
        f'<text class="axis" transform="translate(22 80) rotate(-90)">longer flipper →</text></svg>'
    )


def _regions(model: KNNClassifier, classes: int) -> str:
    """The prediction at every pixel, as runs along each row."""
    runs = [""] * classes
    for y in range(HEIGHT):
        row, x = model.predict([(across, y) for across in range(WIDTH)]), 0
        for slot, run in groupby(row):
            length = len(list(run))
            runs[slot] += f"M{x} {y}h{length}v1H{x}"
            x += length
    return "".join(
        f'<path d="{path}" fill="{style.colour(slot)}" opacity=".3"/>'
        for slot, path in enumerate(runs)
    )


def _vote(number: int, neighbours: Matrix, says: str) -> str:
    x, y = STOPS[number]
    spokes = "".join(
        f"M{x} {y}L{a:.0f} {b:.0f}m-10 0a10 10 0 1020 0a10 10 0 10-20 0" for a, b in neighbours
    )
    top = min(y - 20, neighbours[:, 1].min() - 12) - 30
    return (
        f'<g class="vote{" first" if number == 0 else ""}" style="--at:{number * SECONDS}s">'
        f'<path d="{spokes}" fill="none" stroke="#fff" stroke-width="1.4"/>'
        f'<rect x="{x - 122}" y="{top:.0f}" width="244" height="30" rx="15" fill="#fff"/>'
        f'<text x="{x}" y="{top + 20:.0f}">{says}</text></g>'
    )


def _style() -> str:
    """The star rests for most of a stop's time, with its vote on show, and then moves on."""
    turn, whole = 100 / len(STOPS), SECONDS * len(STOPS)
    places = [f"transform:translate({x}px,{y}px)" for x, y in STOPS]
    route = "".join(
        f"{at * turn:g}%,{(at + 0.72) * turn:g}%{{{place}}}" for at, place in enumerate(places)
    )
    return (
        "text{font:600 15px system-ui,sans-serif;text-anchor:middle;fill:#13253f}"
        ".axis{font-weight:400;fill:#dbe4f0}.vote{opacity:0}"
        f".star{{{places[0]}}}"
        "@media(prefers-reduced-motion:reduce){.first{opacity:1}}"
        "@media(prefers-reduced-motion:no-preference){"
        f".star{{animation:route {whole}s ease-in-out infinite}}"
        f".vote{{animation:vote {whole}s var(--at) infinite}}}}"
        f"@keyframes route{{{route}to{{{places[0]}}}}}"
        f"@keyframes vote{{{0.06 * turn:g}%,{0.66 * turn:g}%{{opacity:1}}"
        f"{0.74 * turn:g}%{{opacity:0}}}}"
    )
