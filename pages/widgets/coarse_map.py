"""The map that stands in for one that a worker is still making."""

from contextlib import suppress
from functools import partial
from typing import Any

from mlcore.errors import InputError
from mlcore.figures.maps import map_key
from mlcore.scene.scene import Scene
from pages.runtime.faults import ServerError
from pages.runtime.work import dispatch
from pages.runtime.work.shared_memo import request_for

NO_MAP = "The map is on its way."


def made_for(scene: Scene) -> tuple[list[dict[str, Any]], str]:
    """The images, and a sentence about them."""
    from mlcore.figures import coarse

    if coarse.is_offered(scene):
        key, draw = ("coarse", map_key(scene)), partial(coarse.coarse_image, scene)
        with suppress(InputError, ServerError, dispatch.Pending), dispatch.without_waiting():
            if scene.spec.is_foreign:  # It may be slow at any size, so a worker draws it.
                image = dispatch.result(request_for(scene, key, draw, fits=1))
            else:
                image = dispatch.here(request_for(scene, key, draw, fits=0))
            return [image.get()], coarse.SAYS
    return [], NO_MAP
