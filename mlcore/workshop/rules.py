"""What a learner may change. Whatever an exercise does not offer must stay as it started."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore import words
from mlcore.families import FAMILIES
from mlcore.scene import sources
from mlcore.scene.changes import LOOKING, MARKINGS, changed
from mlcore.scene.parts import parts_of
from mlcore.scene.scene import RECIPE, Scene

MAX_SAMPLES = 2_000  # So that a roomful of hand-ins is graded in seconds.

_VIEWING = LOOKING | MARKINGS | {"axes", "log", "jitter", "row", "hide", "public"}
_RECIPE = (*RECIPE, "test", "split")
_Row = tuple[tuple[float, ...], int]  # values, slot


@dataclass(frozen=True)
class Drawing:
    """How many samples were changed, in each way."""

    added: int
    removed: int
    moved: int
    relabelled: int


def controls() -> list[str]:
    """What an exercise can offer. It keeps its data set, and names its drawing tools one by one."""
    fixed = ("data", "draw", "clear", "share")
    return [part for part in parts_of(FAMILIES.values()) if part not in fixed]


def hidden(scene: Scene, controls: tuple[str, ...]) -> tuple[str, ...]:
    """The `hide` with which this scene shows just these."""
    parts = parts_of(map(type, scene.models))
    return tuple(sorted(parts.keys() - {*controls, "draw"}))


def differences(scene: Scene, other: Scene) -> list[str]:
    """The settings in which two scenes differ, apart from the view, axes, tab and iteration."""
    if scene.page != other.page:
        return ["models"]
    ours, theirs = _spelled_out(scene), _spelled_out(other)
    return [name for name in ours if name not in _VIEWING and ours[name] != theirs[name]]


def broken_rule(scene: Scene, start: Scene, controls: tuple[str, ...]) -> str | None:
    """What is wrong, if these controls do not lead from `start` to `scene`. Nothing is fitted."""
    free = {*controls, "samples", "held", *(["split"] if "test" in controls else [])}
    free |= {name for name, about in start.spec.declared().items() if not about.hideable}
    if fixed := [start.about(name).title for name in differences(scene, start) if name not in free]:
        return f"This exercise is about other controls, so leave {words.listed(fixed)} as it was."
    samples, given = sources.samples_of(scene), _undrawn(scene, start)
    if len(samples) > MAX_SAMPLES:
        return f"That is {len(samples):,} samples, and an exercise takes up to {MAX_SAMPLES:,}."
    if not {"samples", "held"} & {*differences(scene, given)}:
        return None
    first = sources.samples_of(given)
    if (samples.columns, samples.classes[: len(first.classes)]) != (first.columns, first.classes):
        return "The classes and features must keep their names, since the task refers to them."
    if _rows(scene, held=True) != _rows(given, held=True):
        return "The test samples are used to score the model, so they must stay as they were."
    counts = drawing(scene, start, controls)
    for count, tools, done in (
        (counts.removed, {"erase"}, "removed or moved"),
        (counts.relabelled, {"relabel"}, "relabelled"),
        (counts.added, {"add", "brush"}, "added"),
    ):
        if count and tools.isdisjoint(controls):
            return f"You {done} {words.counted(count, 'sample')}, which is not part of this task."
    if {"erase", "move", "relabel"}.isdisjoint(controls) and not (
        np.array_equal(samples.X[: len(first)], first.X)
        and np.array_equal(samples.y[: len(first)], first.y)
    ):
        return "The samples must keep their order, since the order breaks ties."
    return None


def drawing(scene: Scene, start: Scene, controls: tuple[str, ...]) -> Drawing:
    """The fewest changes to the training samples that explain the scene, with the tools offered."""
    before, after = _rows(_undrawn(scene, start), held=False), _rows(scene, held=False)
    gone, new = list((before - after).elements()), list((after - before).elements())
    relabelled, moved = _shared(gone, new, 0), 0
    if "move" in controls:
        left = min(len(gone), len(new)) - relabelled
        moved = left if "relabel" in controls else min(left, _shared(gone, new, 1))
    explained = relabelled + moved
    return Drawing(len(new) - explained, len(gone) - explained, moved, relabelled)


def _shared(gone: list[_Row], new: list[_Row], part: int) -> int:
    """How many rows can be paired by their place (part 0) or their class (part 1)."""
    return (Counter(row[part] for row in gone) & Counter(row[part] for row in new)).total()


def _undrawn(scene: Scene, start: Scene) -> Scene:
    """The scene's samples as they were before any drawing."""
    return changed(start, **{name: getattr(scene, name) for name in _RECIPE})


def _rows(scene: Scene, held: bool) -> Counter[_Row]:
    samples, these = sources.samples_of(scene), sources.held_mask(scene) == held
    places = map(tuple, samples.X[these].tolist())
    return Counter(zip(places, samples.y[these].tolist(), strict=True))


def _spelled_out(scene: Scene) -> dict[str, Any]:
    """The settings, with what "the usual" stands for."""
    query, features = sources.query_of(scene).tolist(), sources.features_of(scene)
    if sources.pattern_of(scene):  # What merely follows `stretch` and `useless` is no change.
        query[0] = float(f"{query[0] / scene.stretch:.10g}")
        query = query if any(query[2:]) else query[:2]
        features = [] if len(features) == 2 + scene.useless else features
    return scene.settings | {
        "samples": sources.samples_of(scene),
        "held": sources.held_mask(scene).tobytes(),
        "query": query,
        "features": features,
    }
