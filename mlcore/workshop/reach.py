"""Can a learner reach every control on offer, and make the solution's changes with them?"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mlcore import words
from mlcore.errors import InputError, quoted
from mlcore.scene import placing, sources
from mlcore.scene.changes import changed
from mlcore.scene.parts import data_controls
from mlcore.scene.scene import Scene
from mlcore.workshop import rules
from mlcore.workshop.exercise import Exercise, with_settings
from mlcore.workshop.on_screen import buttons, why_absent

_IN_A_BOX = ("seed", "split")  # They have no slider.
_FIRST_SPRAY = 3  # The samples that one touch of the brush adds, in gestures.js.


def faults(exercise: Exercise) -> Iterator[str]:
    """Each fault starts with its field."""
    met = exercise.scenes
    scenes = _with_other_choices(met)
    solved = rules.hidden(exercise.start, exercise.controls + exercise.reveal)
    yield from unseen_controls("controls", exercise.controls, met)
    yield from unseen_controls("reveal", exercise.reveal, [each.but(hide=solved) for each in met])
    try:
        solution = exercise.solution.attempt(exercise.start).scene
    except InputError:
        return  # Grading the solution reports this, and a broken rule.
    if not rules.broken_rule(solution, exercise.start, exercise.controls):
        yield from (f"solution.set: {fault}" for fault in _setting_faults(exercise, scenes))
        yield from (f"solution.add: {fault}" for fault in _drawing_faults(exercise, solution))


def unseen_controls(field: str, parts: tuple[str, ...], met: list[Scene]) -> Iterator[str]:
    """A fault for each part that none of these scenes shows, whatever is chosen on screen."""
    scenes = _with_other_choices(met)
    for n, part in enumerate(parts, 1):
        if why := _why_never(scenes, part):
            yield f"{field}[{n}]: {part} is never on screen: {why}"


def _with_other_choices(met: list[Scene]) -> list[Scene]:
    """These scenes, and one for each other set of controls that the choices on screen lead to."""
    scenes, layouts = list(met), set(map(_layout, met))
    for scene in scenes:  # It grows.
        options = {name: [*about.choices] for name, about in scene.spec.declared().items()}
        for name, values in (options | {"classes": [2]}).items():
            for value in values if values and not why_absent(scene, name) else ():
                with suppress(InputError):
                    if (layout := _layout(new := changed(scene, **{name: value}))) not in layouts:
                        layouts.add(layout)
                        scenes.append(new)
    return scenes


def _layout(scene: Scene) -> tuple[object, ...]:
    return scene.classes, *data_controls(scene), *scene.spec.in_use()


def _why_never(scenes: list[Scene], part: str) -> str | None:
    """The first scene's reason, if none of them shows this part."""
    return why_absent(scenes[0], part) if all(why_absent(each, part) for each in scenes) else None


def _setting_faults(exercise: Exercise, scenes: list[Scene]) -> Iterator[str]:
    start = exercise.start
    goal = with_settings(start, exercise.solution.settings)
    moved = rules.differences(goal, start) + (["axes"] if goal.axes != start.axes else [])
    for name in moved:
        if name in ("samples", "held"):  # They follow from other settings.
            continue
        value = goal.settings[name]
        if why := _why_never(scenes, name):
            fault = f"It changes {name}, which is never on screen: {why}"
        elif name == "query":
            fault = _query_fault(start, goal)
        else:
            fault = slider_fault(start, name, value)
        if fault and not any((name, value) in each.items() for each in buttons(start)):
            yield fault


def slider_fault(start: Scene, name: str, value: Any) -> str:
    """Why the setting cannot be given this value by hand. It is empty if it can."""
    about = start.about(name)
    free = about.typed or about.clicked or name in _IN_A_BOX
    if not about.limits or free or value in about.presets:
        return ""
    if about.stops:
        values = list(about.stops)
    else:
        low, high = about.limits[0], about.end(start.settings[name])
        below = min(math.floor((value - low) / about.step), round((high - low) / about.step))
        values = [round(low + steps * about.step, 9) for steps in (below, below + 1)]
        values = [each for each in values if each <= high]
    if about.tuning and start.shows("tab-tune"):  # A click on its chart sets one of these.
        values += about.tuning.values
    if any(math.isclose(value, each, abs_tol=1e-12) for each in values):
        return ""
    lower, higher = [v for v in values if v < value], [v for v in values if v > value]
    nearest = " or ".join(map(words.short, sorted(lower)[-1:] + sorted(higher)[:1]))
    return f"The slider for {name} cannot be set to {words.short(value)}. Use {nearest}."


def _query_fault(start: Scene, goal: Scene) -> str:
    """Only the features that are plotted or in use have a box. A click on a sample sets all."""
    samples, query = sources.samples_of(goal), sources.query_of(goal)
    if not sources.is_table(start) or start.shows("axes") or start.shows("features"):
        return ""
    if (sources.filled(goal, samples.X) == query).all(axis=1).any():
        return ""
    moved = np.flatnonzero(query != sources.query_of(start)).tolist()
    boxed = {*start.axes, *sources.features_of(start)}
    if fixed := [quoted(samples.names[column]) for column in moved if column not in boxed]:
        return (
            f"The query has no box for {words.listed(fixed)}, which the plot and the model do not "
            "use. Keep the start's value there."
        )
    return ""


def _drawing_faults(exercise: Exercise, solution: Scene) -> Iterator[str]:
    start, added = exercise.start, exercise.solution.add
    before = with_settings(start, exercise.solution.settings)
    classes, typed = sources.samples_of(before).classes, start.shows("tab-samples")
    for label in dict.fromkeys(label for *_, label in added if label not in classes):
        if not start.shows("naming"):
            yield (
                f"There is no class called {quoted(label)}, and the learner cannot add one. "
                f"Use one of {', '.join(filter(None, classes))}, or offer naming."
            )
    count = rules.drawing(solution, start, exercise.controls).added
    if 0 < count < _FIRST_SPRAY and not (start.shows("add") or start.shows("erase")):
        yield f"The brush adds at least {_FIRST_SPRAY} samples at a time. Offer add."
    for x, y, _ in () if typed else added:
        place = np.array([[x, y]])
        wanted = sources.from_plane(before, place)[0, list(before.axes)]
        if not np.allclose(placed := placing.values_at(before, place)[0], wanted, rtol=1e-3):
            yield (
                f"A click at {x:g}, {y:g} is rounded to {placed[0]:g}, {placed[1]:g}. "
                "Use that, or offer tab-samples."
            )
