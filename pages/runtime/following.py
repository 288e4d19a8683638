"""The samples, split, query and view go with the user from one model's page to the next.

That starts once the user has chosen something. Until then, each page shows its own example.
"""

from dataclasses import dataclass, field

from mlcore.families import FAMILIES
from mlcore.families.switching import followed, has_chosen, is_same_data, opening, subject
from mlcore.formats import links
from mlcore.scene.scene import Scene
from pages.runtime import session
from pages.runtime.workspace import Workspace

_REPLACED = "These samples replaced the ones that were here. Undo brings those back."


@dataclass
class State:
    """The pages that the user came through. It holds no scene, so an erased table is gone."""

    last: str = ""  # The last page that had a scene.
    source: str = ""  # The one before that.
    due: bool = False  # Its samples have yet to follow.
    brought: int | None = None  # The hash of what last followed. It may equal a page's example.
    first_step: dict[str, int] = field(default_factory=dict)  # Where each page last opened a link.
    earlier: dict[str, set[str]] = field(default_factory=dict)  # What led to each page's samples.


def _state() -> State:
    return session.visit().states.of(State)


def arrive(page: str, by_menu: bool) -> None:
    state = _state()
    state.source, state.last = state.last, page
    state.due = by_menu and state.source not in ("", page)


def catch_up() -> None:
    """Bring the samples, once both pages have their saved work and the user's last edits."""
    state, workspaces = _state(), session.visit().workspaces
    if not state.due:
        return
    source, here = workspaces[state.source], workspaces[state.last]
    if source.awaited or here.awaited:
        return
    steps = [*source.history.past[state.first_step.get(source.name, 0) :], source.scene]
    brought = hash(subject(source.scene))
    if brought == state.brought or has_chosen(steps, _examples(source.name), here.scene):
        bring(here, followed(source.scene, here.scene))
        state.brought = brought
    state.due = False


def bring(workspace: Workspace, scene: Scene) -> None:
    """Open a scene that was made from the work on the previous page."""
    state = _state()
    source = session.visit().workspaces.get(state.source)
    earlier = {each.samples.digest for each in (source.scenes if source else ()) if each.samples}
    state.earlier[workspace.name] = earlier | state.earlier.get(state.source, set())
    _replace(workspace, scene, state.earlier[workspace.name])


def open_afresh(workspace: Workspace, scene: Scene) -> None:
    """Open the scene of a link. What was chosen on this page before it no longer counts."""
    state = _state()
    untouched = workspace.scene == opening(scene.page) and not workspace.history.past
    _replace(workspace, scene, set())
    if untouched:
        workspace.history.past.clear()
    state.first_step[workspace.name], state.brought = len(workspace.history.past), None
    state.earlier.pop(workspace.name, None)


def _replace(workspace: Workspace, scene: Scene, earlier: set[str]) -> None:
    """Say so if a drawing or table is replaced, unless it is an earlier state of the new one."""
    old = workspace.scene
    workspace.open(scene)
    if not old.samples or old.samples == scene.samples:
        return
    if not (old.samples.digest in earlier and scene.samples and is_same_data(old, scene)):
        workspace.notice = _REPLACED


def _examples(page: str) -> list[Scene]:
    """What a page shows by default: its opening, and its picture on the start page."""
    picture = FAMILIES[page].picture if page in FAMILIES else ""
    return [opening(page), links.read_link(page, picture)]
