"""A scene as a JSON file, for scenes of any size. docs/formats.md describes the format."""

import json
import math
from typing import Any

import numpy as np

from mlcore.data.spreadsheet import extended, text_rows, to_csv
from mlcore.errors import InputError
from mlcore.families import check_parts, family_named
from mlcore.formats import links, packing
from mlcore.formats.migrations import FIRST_FAMILY, migrated
from mlcore.limits import MAX_SCENE_BYTES
from mlcore.scene.scene import COMPARE, FEWEST_MODELS, TABLES, Scene
from mlcore.scene.sources import checked, dropped_mask, held_mask, samples_of
from mlcore.scene.spec import ModelSpec

FORMAT = "classifier-playground-scene"


def to_document(scene: Scene) -> dict[str, Any]:
    """Every setting, as plain JSON values. Whether to keep a table is each reader's choice."""
    settings = {"page": scene.page, **_as_json(scene.settings)}
    del settings["remember"]
    if scene.is_comparison:
        settings["models"] = [{"kind": spec.name, **_as_json(vars(spec))} for spec in scene.models]
    settings["held"] = None if scene.held is None else packing.pack_rows(scene.held)
    settings["samples"] = None if scene.samples is None else links.packed(scene.samples)
    return {"format": FORMAT, "version": links.version_of(scene), "scene": settings}


def from_document(document: Any) -> Scene:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a scene file. Those come from “Save scene” under Share.")
    links.check_version(document.get("version"), "scene file")
    settings = document.get("scene")
    if not isinstance(settings, dict):
        raise InputError("This scene file has no scene in it. Ask for it again.")
    unpacked = {
        name: unpack(settings[name])
        for name, unpack in (("samples", packing.unpack_samples), ("held", packing.unpack_rows))
        if isinstance(settings.get(name), str)
    }
    settings = settings | unpacked | {"remember": False}
    page = str(settings.pop("page", FIRST_FAMILY))
    settings = migrated(page, settings, settings.get("data") in TABLES)
    if page == COMPARE:
        scene = Scene.of(settings | {"models": _compared(settings.get("models"))})
    else:
        family = family_named(page)
        own = {name: settings.pop(name) for name in family.declared() if name in settings}
        scene = Scene.of(settings | {"models": [family.of(own)], "keep_scale": False})
    return check_parts(checked(scene))


def _as_json(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: "inf" if value == math.inf else value for name, value in settings.items()}


def _compared(models: Any) -> list[ModelSpec]:
    listed = isinstance(models, list | tuple) and all(isinstance(each, dict) for each in models)
    if not listed or len(models) < FEWEST_MODELS:
        raise InputError("models must list two to four models to compare.")
    specs = []
    for settings in map(dict, models):
        family = family_named(str(settings.pop("kind", FIRST_FAMILY)))
        specs.append(family.of(migrated(family.name, settings)))
    return specs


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
    if (table := samples.table) is not None:  # All of it, as it was written.
        if not held.any():
            return to_csv(table.names, text_rows(table))
        sides = np.full(len(table), "left out", dtype=object)
        used = ~dropped_mask(scene)
        sides[samples.origin[used]] = np.where(held[used], "test", "train")
        rows = ([*cells, side] for cells, side in zip(text_rows(table), sides, strict=True))
        return to_csv(extended(table.names, ["split"]), rows)
    header, extra = [*samples.names, samples.target], [samples.labels]
    if held.any():
        header.append("split")
        extra.append(np.where(held, "test", "train"))
    return to_csv(
        header, ([*row.tolist(), *rest] for row, *rest in zip(samples.X, *extra, strict=True))
    )
