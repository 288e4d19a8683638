"""What else follows when a setting changes."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from mlcore.data.bundled import BUNDLED
from mlcore.data.generators import GENERATORS
from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.scene.scene import MAX_USELESS, RECIPE, TABLES, Scene
from mlcore.scene.sources import checked, is_table, rounded_product, samples_of, stretched_view
from mlcore.scene.spec import USUAL_THRESHOLD, ModelSpec
from mlcore.scene.tabs import SHARED_TABS

TEST_SHARE = 0.3
# These change only where the user looks, so they make no undo step.
LOOKING = frozenset({"view", "tab", "tuned", "fresh", "iteration", "fold", "focus"})
MARKINGS = frozenset({"truth", "pin", "shade"})  # They are drawn on the plot, and change no number.
_KEEP_THE_FIT = (
    LOOKING | MARKINGS | {"query", "row", "axes", "log", "jitter", "hide", "public", "threshold"}
)


def with_data(scene: Scene, data: str, samples: Samples | None = None) -> Scene:
    """Other data under the same model. Patterns share a plane, so they keep query and view."""
    table = data in TABLES
    scene = without_thresholds(scene)
    is_same_data = data == scene.data and data != "upload"
    has_own_table = samples is not None and samples.table is not None
    changes: dict[str, Any] = dict.fromkeys(("held", "features", "iteration", "focus", "row"))
    changes |= {
        "pin": scene.pin if is_same_data else None,
        "log": (),
        "gaps": "fill",
        "jitter": has_own_table,
    }
    if not (data in GENERATORS and scene.data in GENERATORS):
        scene = scaled_for(scene, table)
        changes |= {
            "query": None,
            "view": None,
            "axes": BUNDLED[data].axes if data in BUNDLED else (0, 1),
            "test": TEST_SHARE if table or data in GENERATORS else 0.0,
        }
    if not scene.is_comparison and data != scene.data and scene.data == scene.spec.opening["data"]:
        changes |= _opening_undone(scene.spec)
    if data in GENERATORS and ("line" in (data, scene.data) or scene.data not in GENERATORS):
        changes["noise"] = 0.05 if data == "line" else 0.15
    if has_own_table and scene.tab not in SHARED_TABS:
        changes["tab"] = "why"
    if samples is not None and data in GENERATORS:
        changes["useless"] = max(0, min(len(samples.columns) - 2, MAX_USELESS))
    if samples is not None and len(samples.columns) == 1:
        changes["axes"] = (0, 0)
    return scene.but(data=data, samples=samples, public=False, remember=False, **changes)


def changed(scene: Scene, /, **values: Any) -> Scene:
    """The scene after a person changes these settings, with what depended on them reset."""
    if fixed := values.keys() & {"models", "samples"}:
        raise InputError(f"{fixed.pop()} cannot be changed as a setting.")
    if values.get("data", scene.data) != scene.data:
        scene = with_data(scene, scene.but(data=values["data"]).data)
    new = scene.but(**values)
    before, after = scene.settings, new.settings
    moved = {name for name in values if after.get(name) != before.get(name)}
    stale: set[str] = set()
    if scene.data in GENERATORS and moved.intersection(RECIPE) == {"noise"}:
        new = new.but(samples=_with_noise(scene, new.noise))
    elif scene.data in GENERATORS and moved.intersection(RECIPE):
        stale |= {"samples", "held"}
    if scene.data in GENERATORS:
        new = new.but(**_following(scene, new, values.keys()))
        if "useless" in moved:
            stale |= {"features", "row"}
            new = new.but(log=values.get("log", ()))
        if "stretch" in moved:
            stale.add("pin")
    if moved & {"test", "split"}:
        stale.add("held")
    if moved & {"axes", "log"}:
        stale |= {"view", "pin"}
    if moved - _KEEP_THE_FIT:
        stale |= {"iteration", "focus"}
    return checked(new.model_copy(update=dict.fromkeys(stale - values.keys())))


def without_thresholds(scene: Scene) -> Scene:
    """A threshold is chosen for one set of data, and would skew the next."""
    return scene.but(models=[spec.but(threshold=USUAL_THRESHOLD) for spec in scene.models])


def scaled_for(scene: Scene, table: bool) -> Scene:
    """Standardise a table and not a plane, unless the user has chosen for a compared model.

    Then every model keeps its choice, since the others are what that one is compared with.
    """
    chosen = scene.keep_scale or any(spec.standardise != is_table(scene) for spec in scene.models)
    if scene.is_comparison and chosen:
        return scene.but(keep_scale=True)
    return scene.but(models=[spec.but(standardise=table) for spec in scene.models])


def _opening_undone(spec: ModelSpec) -> dict[str, Any]:
    """The defaults of the settings that still have the values that suited the opening data."""
    usual, own = vars(type(spec)()), spec.own_settings()
    return {name: usual[name] for name in own if getattr(spec, name) == spec.opening.get(name)}


def _following(old: Scene, new: Scene, given: Collection[str]) -> dict[str, Any]:
    """A pattern's query and view, which stay with its points when x is stretched."""
    query, view, factor = new.query, new.view, new.stretch / old.stretch
    if query and "query" not in given:
        if new.useless != old.useless:
            query = query[:2]
        if factor != 1:
            query = rounded_product(query[0], factor), *query[1:]
    if query and len(query) == 2 + new.useless and not any(query[2:]):
        query = query[:2]  # Useless features are 0 unless the query gives them.
    if view and "view" not in given and factor != 1:
        try:
            view = new.but(view=stretched_view(new, view, factor)).view
        except InputError:  # It has become too wide or too narrow to draw.
            view = None
    return {"query": query, "view": view}


def _with_noise(scene: Scene, noise: float) -> Samples | None:
    """An edited pattern at another noise. Generated points change, and the user's edits stay."""
    if (edited := scene.samples) is None:
        return None
    before, after = (
        samples_of(scene.but(samples=None, noise=each)) for each in (scene.noise, noise)
    )
    origins = {point: row for row, point in enumerate(map(tuple, before.X.tolist()))}
    X, y = edited.X.copy(), edited.y.copy()
    for row, point in enumerate(map(tuple, edited.X.tolist())):
        if (origin := origins.get(point)) is not None:
            X[row], slot = after.X[origin], after.y[origin]
            class_exists = slot < len(edited.classes) and edited.classes[slot] != ""
            if y[row] == before.y[origin] and class_exists:
                y[row] = slot
    return replace(edited, X=X, y=y)
