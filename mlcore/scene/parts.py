"""The parts of a page that a link or an exercise can hide."""

from collections.abc import Iterable, Mapping

from mlcore.data.generators import GENERATORS
from mlcore.scene import sources
from mlcore.scene.scene import COMPLICATIONS, RECIPE, Scene
from mlcore.scene.settings import About
from mlcore.scene.spec import Family, ModelSpec
from mlcore.scene.tabs import SHARED_TABS, WHY

DATA_CONTROLS = (*RECIPE, "features", "axes")
_DATA = ("data", *DATA_CONTROLS, "test", "query", "truth", "pin")
_TOOLS = {
    "draw": "All drawing tools",
    "add": "Add tool",
    "brush": "Brush tool",
    "move": "Move tool",
    "relabel": "Relabel tool",
    "erase": "Erase tool",
    "clear": "Clear and reset",
    "player": "Player",
    "answer": "The answer above the plot",
    "advice": "Suggested settings",
    "fresh": "Scores on fresh points",
    "naming": "Adding and renaming classes",
}


def data_controls(scene: Scene) -> list[str]:
    """Those of `DATA_CONTROLS` that this scene's data has."""
    if generator := GENERATORS.get(scene.data):
        classes = ["classes"] if generator.multiclass else []
        return ["n", "noise", *classes, "seed", *COMPLICATIONS]
    seed = ["seed"] if any(spec.uses_seed for spec in scene.models) else []
    return [*seed, "features", "axes"] if sources.is_table(scene) else seed


def tabs_of(families: Iterable[Family]) -> dict[str, str]:
    """The title of each tab that any of these families has, by its name."""
    titles: dict[str, str] = {}
    for family in families:
        if family.tabs:
            titles |= {name: tab.title for name, tab in family.tabs.items()}
        else:
            titles["why"] = WHY
    return titles | {name: tab.title for name, tab in SHARED_TABS.items()}


def parts_of(families: Iterable[Family]) -> dict[str, str]:
    """The title of each part that any of these families' pages has, by its name."""
    families = list(families)
    parts = _controls({name: Scene.declared()[name] for name in _DATA})
    parts |= _controls(ModelSpec.declared())
    for family in families:
        parts |= _controls(family.declared())
        parts |= _controls({name: Scene.declared()[name] for name in family.plot_switches})
    bound = [name for name, tab in SHARED_TABS.items() if tab.part]
    titles = {name: title for name, title in tabs_of(families).items() if name not in bound}
    tabs = {f"tab-{name}": f"{title} tab" for name, title in titles.items()}
    return parts | _TOOLS | tabs | {"share": "Share and save"}


def _controls(declared: Mapping[str, About]) -> dict[str, str]:
    return {name: about.title for name, about in declared.items() if about.hideable}
