"""Undo and redo: a stack of scenes."""

from mlcore.data.generators import GENERATORS
from mlcore.scene.changes import LOOKING
from mlcore.scene.scene import Scene

MAX_STEPS = 1_000
MAX_BYTES = 16 * 2**20
_BYTES_PER_ROW_NUMBER = 36  # a Python int, and its place in a tuple
_NO_STEP = LOOKING | {"hide"}


class History:
    """The current scene, with those before and after it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: list[Scene] = []
        self.future: list[Scene] = []
        self._stroke: object = None

    def record(self, scene: Scene, stroke: object = None) -> bool:
        """Move on to `scene`, and say if that changed more than where the user looks.

        Edits in a row that share a `stroke` make one undo step.
        """
        before, self.scene = self.scene, scene
        if all(vars(before)[name] == new for name, new in scene if name not in _NO_STEP):
            return False
        if stroke is None or stroke != self._stroke:
            self.past.append(before)
        self._stroke = stroke
        self.future.clear()
        self._forget_oldest()
        return True

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, source: list[Scene], opposite: list[Scene]) -> None:
        if not source:
            return
        now, then = self.scene, source.pop()
        opposite.append(now)
        view = now.view if _plane(now) == _plane(then) else then.view
        self.scene = then.but(tab=now.tab, hide=now.hide, view=view)
        self._stroke = None

    def _forget_oldest(self) -> None:
        """Stay within the bounds, but always keep the last step."""
        counted, size = {id(self.scene.samples)}, 0
        for steps, scene in enumerate(reversed(self.past)):
            size += _BYTES_PER_ROW_NUMBER * len(scene.held or ())
            if scene.samples and id(scene.samples) not in counted:
                counted.add(id(scene.samples))
                size += scene.samples.nbytes
            if steps and (steps >= MAX_STEPS or size > MAX_BYTES):
                del self.past[:-steps]
                return


def _plane(scene: Scene) -> object:
    """Scenes with the same plane can share a view."""
    if scene.data == "upload" and scene.samples is not None:
        return scene.samples.columns, scene.axes, scene.log
    plane = ("pattern", scene.stretch) if scene.data in GENERATORS else scene.data
    return plane, scene.axes, scene.log
