"""Where each page starts, and how a scene's data and models pass from one page to another."""

from collections.abc import Sequence

from mlcore.families import FIRST_COMPARED, NEXT_COMPARED, family_named
from mlcore.scene.changes import scaled_for, with_data, without_thresholds
from mlcore.scene.scene import COMPARE, MOST_MODELS, Scene
from mlcore.scene.sources import is_table, samples_of
from mlcore.scene.spec import ModelSpec
from mlcore.scene.weighting import Weighted

# These do not follow.
_OF_THE_PAGE = ("models", "keep_scale", "tab", "tuned", "fresh", "shade", "hide")
_OF_THE_FIT = ("iteration", "focus")
_WHERE = {"query", "row", "view"}


def opening(page: str) -> Scene:
    """What a page shows a newcomer."""
    if page == COMPARE:
        return with_data(Scene(models=FIRST_COMPARED), "moons")
    family = family_named(page)
    return with_data(Scene(models=(family(),)), family.opening["data"]).but(**family.opening)


def carried(scene: Scene, to: Scene) -> Scene:
    """The samples, split, query and view of `scene`, under the page and model of `to`.

    A model's own page also sends that model to the comparison.
    """
    to = _ready_for(to, scene)
    if not to.is_comparison:
        choices = {spec.standardise for spec in scene.models}  # If they differ, the data decides.
        to = to.but(standardise=choices.pop() if len(choices) == 1 else is_table(scene))
    elif not scene.is_comparison:
        to = to.but(tab="why")  # Not the gallery, which would hide the model that was sent.
        to = to.but(models=_joined(to.models, scene.spec))
    return _under(scene, to).but(**dict.fromkeys(_OF_THE_FIT))


def followed(scene: Scene, to: Scene) -> Scene:
    """`to`, as if the samples, split, query and view of `scene` had been chosen on its page."""
    if _data(scene) != _data(to):
        to = to.but(**dict.fromkeys(_OF_THE_FIT))
    if not is_same_data(scene, to):
        to = with_data(to, scene.data, scene.samples)
    return _under(scene, to)


def has_chosen(steps: Sequence[Scene], examples: Sequence[Scene], to: Scene) -> bool:
    """Did these steps on one page leave its examples, so that the last should follow to `to`?

    Merely moving the query or the view of an example displaces no drawing or table.
    """
    key = subject if to.samples is None else _data
    return not set(map(key, steps)) <= set(map(key, examples))


def subject(scene: Scene) -> tuple[object, ...]:
    """All that follows from page to page, as a key."""
    return *_data(scene), scene.query, scene.row, scene.view


def is_same_data(one: Scene, other: Scene) -> bool:
    """The same pattern, drawing or table, though its samples may have changed."""
    if one.data == other.data == "upload":
        return samples_of(one).names == samples_of(other).names
    return one.data == other.data


def displaced(before: Scene, after: Scene) -> ModelSpec | None:
    """The model that left a full comparison, if `after` came of carrying another model to it."""
    models = _ready_for(before, after).models
    if after.models != _joined(models, after.models[-1]):
        return None
    return next((spec for spec in models if spec not in after.models), None)


def another_model(scene: Scene) -> ModelSpec:
    """One for the comparison, unlike those there, and scaled as the last one is."""
    offers = (spec.but(standardise=scene.models[-1].standardise) for spec in NEXT_COMPARED)
    return next((spec for spec in offers if spec not in scene.models), scene.models[-1])


def of_family(spec: ModelSpec, name: str) -> ModelSpec:
    """That family's usual model, with the settings that all models share."""
    family = family_named(name)
    both_weigh = isinstance(spec, Weighted) and issubclass(family, Weighted)
    shared = [*ModelSpec.declared(), *(["weighting"] if both_weigh else [])]
    return family.of({setting: getattr(spec, setting) for setting in shared})


def _data(scene: Scene) -> tuple[object, ...]:
    """The samples, their split and how they are plotted, as a key."""
    others = {*_OF_THE_PAGE, *_OF_THE_FIT, *_WHERE, "samples"}
    rest = (value for name, value in scene if name not in others)
    return None if scene.samples is None else scene.samples.digest, *rest


def _under(scene: Scene, to: Scene) -> Scene:
    return scene.but(**{name: getattr(to, name) for name in (*_OF_THE_PAGE, *_OF_THE_FIT)})


def _ready_for(scene: Scene, source: Scene) -> Scene:
    """`scene`, with its models as they should meet the samples of `source`."""
    if samples_of(scene).digest == samples_of(source).digest:
        return scene
    if samples_of(source).table is not None and source.tab == "why":
        scene = scene.but(tab="why")  # So that the same row can be asked about there.
    return scaled_for(without_thresholds(scene), is_table(source))


def _joined(models: tuple[ModelSpec, ...], new: ModelSpec) -> tuple[ModelSpec, ...]:
    """With `new` last, unless it is there. It may replace an opening model, or Model 1."""
    for spec in (spec for spec in models if spec.name == new.name):
        if all(
            getattr(spec, name) == getattr(new, name) for name in {*new.in_use(), *spec.in_use()}
        ):
            return models
    kept = list(models)
    if len(kept) == MOST_MODELS:
        spare = (spec for spec in kept[:-1] if spec.but(standardise=False) in FIRST_COMPARED)
        kept.remove(next(spare, kept[0]))
    return (*kept, new)
