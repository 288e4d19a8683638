"""A scene as a JSON file, for scenes of any size. docs/formats.md describes the format."""

import json
import math
from typing import Any

import numpy as np

from mlcore.data.spreadsheet import to_csv
from mlcore.errors import InputError
from mlcore.formats import links, packing
from mlcore.limits import MAX_SCENE_BYTES
from mlcore.scene.settings import Scene
from mlcore.scene.sources import checked, held_mask, samples_of

FORMAT = "classifier-playground-scene"


def to_document(scene: Scene) -> dict[str, Any]:
    """Every setting, as plain JSON values. Whether to keep a table is each reader's choice."""
    settings = scene.model_dump(exclude={"samples", "held", "remember"})
    for model in (settings, *settings["models"]):
        model["p"] = "inf" if model["p"] == math.inf else model["p"]
    settings["held"] = None if scene.held is None else packing.pack_rows(scene.held)
    settings["samples"] = None if scene.samples is None else links.packed(scene.samples)
    return {"format": FORMAT, "version": links.VERSION, "scene": settings}


def from_document(document: Any) -> Scene:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a scene file. Those come from “Save scene” under Share.")
    links.check_version(document.get("version"), "scene file")
    settings = document.get("scene")
    if not isinstance(settings, dict):
        raise InputError("This scene file has lost its scene. Ask for it again.")
    unpacked = {
        name: unpack(settings[name])
        for name, unpack in (("samples", packing.unpack_samples), ("held", packing.unpack_rows))
        if isinstance(settings.get(name), str)
    }
    return checked(Scene.of(settings | unpacked | {"remember": False}))


def write_scene(scene: Scene) -> bytes:
    return json.dumps(to_document(scene), indent=1).encode()


def read_scene(data: bytes) -> Scene:
    return from_document(read_json(data, "scene file", MAX_SCENE_BYTES))


def read_json(data: bytes, what: str, limit: int) -> Any:
    """Parse a file that the playground wrote, of at most `limit` bytes."""
    if len(data) > limit:
        raise InputError(f"This {what} is over the limit of {limit / 2**20:g} MB.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(f"This is not a {what}, or it is cut off or damaged.") from None


def samples_csv(scene: Scene) -> bytes:
    """The samples for a spreadsheet, with a column that marks the test rows if there are any."""
    samples, held = samples_of(scene), held_mask(scene)
    extra = [samples.labels, *([np.where(held, "test", "train")] if held.any() else [])]
    header = [*samples.names, samples.target, "split"][: len(samples.names) + len(extra)]
    return to_csv(
        header, ([*row.tolist(), *rest] for row, *rest in zip(samples.X, *extra, strict=True))
    )
