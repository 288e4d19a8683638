"""Where each page starts, and what else follows when a setting changes."""

from dataclasses import replace
from typing import Any

from mlcore.data.bundled import BUNDLED
from mlcore.data.generators import GENERATORS
from mlcore.data.samples import Samples
from mlcore.errors import InputError
from mlcore.scene.settings import (
    MOST_MODELS,
    USED_BY,
    USUAL_THRESHOLD,
    Kind,
    Model,
    ModelSettings,
    Page,
    Scene,
)
from mlcore.scene.sources import checked, is_table, samples_of

TEST_SHARE = 0.3
EXAMPLE_P = 3  # The default of php-ml's Minkowski distance.
LOOKING = frozenset({"view", "tab", "iteration"})  # Changing these is not an undo step.
_KEEP_THE_FIT = LOOKING | {"query", "axes", "hide", "public", "threshold"}
_RECIPE = ("n", "noise", "seed", "classes")
_FIRST_MODELS = (Model(k=1), Model(k=15), Model(kind="logistic"))


def opening(page: Page) -> Scene:
    """What a page shows a newcomer."""
    if page == "knn":
        return Scene(p=EXAMPLE_P)
    if page == "logistic":
        return with_data(Scene(page=page, tab="fit"), "line")
    return with_data(Scene(page=page, models=_FIRST_MODELS), "moons")


def with_data(scene: Scene, data: str, samples: Samples | None = None) -> Scene:
    """Other data under the same model. Patterns share a plane, so they keep query and view."""
    table = data == "upload" or data in BUNDLED
    scene = _without_thresholds(scene)
    changes: dict[str, Any] = dict.fromkeys(("held", "features", "iteration"))
    if not (data in GENERATORS and scene.data in GENERATORS):
        scene = _scaled_for(scene, table)
        changes |= {
            "query": None,
            "view": None,
            "axes": BUNDLED[data].axes if data in BUNDLED else (0, 1),
            "test": TEST_SHARE if table or data in GENERATORS else 0.0,
        }
    if scene.data == "example" != data and scene.p == EXAMPLE_P:  # That was the example's norm.
        changes["p"] = 2.0
    if data in GENERATORS and ("line" in (data, scene.data) or scene.data not in GENERATORS):
        changes["noise"] = 0.05 if data == "line" else 0.15
    if samples is not None and len(samples.columns) == 1:
        changes["axes"] = (0, 0)
    return scene.but(data=data, samples=samples, public=False, remember=False, **changes)


def changed(scene: Scene, **values: Any) -> Scene:
    """The scene after a person changes these settings, with what depended on them let go."""
    if fixed := values.keys() & {"page", "samples"}:
        raise InputError(f"{fixed.pop()} cannot be changed as a setting.")
    if values.get("data", scene.data) != scene.data:
        scene = with_data(scene, scene.but(data=values["data"]).data)
    new = scene.but(**values)
    moved = {name for name in values if getattr(new, name) != getattr(scene, name)}
    stale: set[str] = set()
    if scene.data in GENERATORS and moved.intersection(_RECIPE) == {"noise"}:
        new = new.but(samples=_with_noise(scene, new.noise))
    elif scene.data in GENERATORS and moved.intersection(_RECIPE):
        stale |= {"samples", "held"}
    if moved & {"test", "split"}:
        stale.add("held")
    if "axes" in moved:
        stale.add("view")
    if moved - _KEEP_THE_FIT:
        stale.add("iteration")
    return checked(new.model_copy(update=dict.fromkeys(stale - values.keys())))


def carried(scene: Scene, to: Scene) -> Scene:
    """The samples, split, query and view of `scene`, under the page and model of `to`.

    A model's own page also sends that model to the comparison.
    """
    to = _ready_for(to, scene)
    if to.page != "compare":
        to = to.but(standardise=_is_standardised(scene))
    elif scene.page != "compare":
        settings = {name: getattr(scene, name) for name in ModelSettings.model_fields}
        to = to.but(models=_joined(to.models, Model(kind=scene.page, **settings)))
    kept = (*ModelSettings.model_fields, "models", "page", "tab", "hide")
    return scene.but(**{name: getattr(to, name) for name in kept}, iteration=None)


def displaced(before: Scene, after: Scene) -> Model | None:
    """The model that left a full comparison, if `after` came of carrying another model to it."""
    models = _ready_for(before, after).models
    if not after.models or after.models != _joined(models, after.models[-1]):
        return None
    return next((model for model in models if model not in after.models), None)


def settings_in_use(kind: Kind, model: ModelSettings) -> list[str]:
    """The settings that have an effect on this model."""
    extra = {"gradient": ["rate"], "hand": ["w0", "w1", "w2"]}.get(model.solver, [])
    return [*USED_BY[kind], *(extra if kind == "logistic" else [])]


def _ready_for(scene: Scene, source: Scene) -> Scene:
    """`scene`, with its models as they should meet the samples of `source`."""
    if samples_of(scene).digest == samples_of(source).digest:
        return scene
    return _scaled_for(_without_thresholds(scene), is_table(source))


def _without_thresholds(scene: Scene) -> Scene:
    """A threshold is chosen for one set of data, and would skew the next."""
    models = [model.but(threshold=USUAL_THRESHOLD) for model in scene.models]
    return scene.but(threshold=USUAL_THRESHOLD, models=models)


def _scaled_for(scene: Scene, table: bool) -> Scene:
    """Standardise a table and not a plane, unless the user has chosen for a compared model.

    Then every model keeps its choice, since the others are what that one is compared with. The
    scene's own `standardise` stays too, so the choice still shows on data for which it is usual.
    """
    choices = {each.standardise for each in (scene, *scene.models)}
    if scene.page == "compare" and choices != {is_table(scene)}:
        return scene
    models = [model.but(standardise=table) for model in scene.models]
    return scene.but(standardise=table, models=models)


def _is_standardised(scene: Scene) -> bool:
    """Compared models that disagree leave it to the kind of data."""
    if scene.page != "compare":
        return scene.standardise
    choices = {model.standardise for model in scene.models}
    return choices.pop() if len(choices) == 1 else is_table(scene)


def _joined(models: tuple[Model, ...], new: Model) -> tuple[Model, ...]:
    """With `new` last, unless it is there. A model that the page began with makes room, or A."""
    names = ("kind", *settings_in_use(new.kind, new))
    if any(all(getattr(model, name) == getattr(new, name) for name in names) for model in models):
        return models
    kept = list(models)
    if len(kept) == MOST_MODELS:
        spare = (model for model in kept[:-1] if model.but(standardise=False) in _FIRST_MODELS)
        kept.remove(next(spare, kept[0]))
    return (*kept, new)


def _with_noise(scene: Scene, noise: float) -> Samples | None:
    """An edited pattern at another noise. Its own points follow; what the user did stays."""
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
            if y[row] == before.y[origin] and any(edited.classes[slot : slot + 1]):
                y[row] = slot
    return replace(edited, X=X, y=y)
