"""The controls that a teacher can choose for a step."""

from mlcore.families import FAMILIES
from mlcore.scene.parts import parts_of
from mlcore.scene.scene import Scene
from mlcore.workshop import rules
from mlcore.workshop.on_screen import why_absent


def control_titles(page: str) -> dict[str, str]:
    """The title of each control that a step on this page may name."""
    allowed, families = (
        rules.controls(),
        [FAMILIES[page]] if page in FAMILIES else FAMILIES.values(),
    )
    return {part: title for part, title in parts_of(families).items() if part in allowed}


def controls_of(scene: Scene) -> dict[str, str]:
    """Those that this very scene can show."""
    scenes = scene.but(hide=()).per_model()
    return {
        part: title
        for part, title in control_titles(scene.page).items()
        if any(why_absent(each, part) is None for each in scenes)
    }


def usual_controls(scene: Scene, offered: dict[str, str]) -> list[str]:
    """What a link has left on screen, or else the star, the model's settings and the open tab."""
    if scene.hide:
        return list(filter(scene.shows, offered))
    own = [name for spec in scene.models for name in spec.own_in_use()]
    tab = [] if scene.tab == "why" else [f"tab-{scene.tab}"]
    return [part for part in offered if part in ("query", "answer", "player", *own, *tab)]
