"""A seeded random walk over every page of a real server, through its widgets, plot and table."""

import asyncio
import os
import random
from contextlib import suppress
from urllib.parse import parse_qsl

import numpy as np
import pytest

from mlcore.data.samples import Column, Samples
from mlcore.families import FAMILIES
from mlcore.families.switching import opening
from mlcore.formats.links import write_link
from mlcore.scene.changes import with_data
from mlcore.scene.parts import tabs_of
from mlcore.scene.scene import Scene
from tests.wire import Wire

ACTIONS = int(os.environ.get("WALK_ACTIONS", 2_000))
FIRST_SEED = int(os.environ.get("WALK_SEED", 0))
WALKS = 8
PLAYGROUNDS = ("knn", "logistic", "compare")
PAGES = ("", "iris", "facilitator", *PLAYGROUNDS * 2, "workshop", "workshop", "tour", "lessons")
NOISE = np.random.RandomState(0).randn(12, 3)
DEGENERATE = [
    NOISE[:1],
    np.ones((12, 3)),
    NOISE * [1, 0, 1],
    NOISE * 1e300,
    NOISE * 1e-300,
    NOISE * [1e300, 1e-300, 1],
    NOISE[:, :1],
    np.sign(NOISE) * 1.7e308,
]


def degenerate_link(page, chance):
    X = chance.choice(DEGENERATE)
    plane = X.shape[1] > 1 and chance.random() < 0.5
    X = X[:, :2] if plane else X
    columns = tuple(map(Column, ["x", "*y*", "<z>"][: X.shape[1]]))
    samples = Samples(X, np.arange(len(X)) % chance.choice([2, 3]), ("=a", "<b>", "NA"), columns)
    scene = with_data(opening(page), "drawn" if plane else "upload", samples)
    return write_link(scene.but(public=True))


def any_value(kind, widget, chance):
    if kind == "checkbox":
        return {"bool_value": chance.random() < 0.5}
    if kind == "text_input":
        return {"string_value": chance.choice(["2,08", "", "<b>", "1e999"])}
    if kind == "number_input":
        whole = widget.data_type == widget.INT
        return {
            "double_value": chance.choice([0, 1, 7, -3, 1e9] if whole else [0, 0.3, -1e300, 1e-300])
        }
    if kind == "slider" and not widget.options:
        steps = chance.randint(0, round((widget.max - widget.min) / widget.step))
        return {"double_array_value": {"data": [round(widget.min + steps * widget.step, 6)]}}
    options = [getattr(option, "content", option) for option in widget.options]
    if kind == "slider" and widget.label == "Number of points":
        options = options[:9]  # Large sets are slow, and no more likely to break.
    if kind in ("selectbox", "radio"):
        return {"string_value": chance.choice(options)}
    count = chance.randint(0, min(3, len(options))) if kind == "multiselect" else 1
    return {"string_array_value": {"data": chance.sample(options, count)}}


async def use_a_widget(wire, chance):
    kinds = ["slider", "selectbox", "number_input", "checkbox", "button", "button_group"]
    kinds += ["radio", "text_input", "multiselect"]
    usable = [(kind, widget) for kind, widget in wire.widgets(*kinds) if not widget.disabled]
    if usable:
        kind, widget = chance.choice(usable)
        if kind == "button":
            await wire.press(widget)
        else:
            await wire.set(widget, **any_value(kind, widget, chance)).run()


async def draw(wire, canvas, chance):
    layout = canvas["figure"]["layout"]
    (x0, x1), (y0, y1) = layout["xaxis"]["range"], layout["yaxis"]["range"]
    at, reach = [chance.uniform(x0, x1), chance.uniform(y0, y1)], [(x1 - x0) / 6, (y1 - y0) / 6]
    slot = chance.choice([each["slot"] for each in canvas["classes"]] or [0])
    kind, body = chance.choice(
        [
            ("Query", {"at": at}),
            ("Erase", {"points": [at], "reach": reach}),
            ("Relabel", {"points": [at], "reach": reach, "slot": slot}),
            ("NameClass", {"slot": chance.randrange(4), "name": chance.choice(["c", "[d]", ""])}),
            ("Set", {"values": {"view": [x0, at[0], y0, at[1]]}}),
            ("Set", {"values": {"iteration": chance.randrange(9)}}),
            *[("Set", {"values": {"tab": chance.choice(list(tabs_of(FAMILIES.values())))}})] * 6,
            *[(kind, {}) for kind in ("Undo", "Redo", "FitView", "Clear")],
            *[("Add", {"points": [at], "slot": slot})] * 4,
        ]
    )
    await wire.enqueue(kind, body, canvas["workspace"]).run()
    if kind == "Add" and canvas["classes"] and wire.page in ("knn", "logistic"):
        assert wire.part("canvas")["rows"] == canvas["rows"] + 1


async def use_the_table(wire, table, chance):
    labels, width = table["labels"], len(table["header"])
    row = chance.randrange(len(labels) + 1)
    rows = {row: [*map(str, table["values"][row]), labels[row]]} if row < len(labels) else {}
    seen = {"table": table["table"], "count": len(labels), "rows": rows}
    texts = ["2,08", "", "<b>", "1e300", "1\t2\ta\n3\tx\tb", "1;2;3;c", '"']
    typed = {"column": chance.randrange(width), "text": chance.choice(texts)}
    edits = {"TypeCell": typed, "PasteCells": typed, "DeleteRows": {}, "RestoreDrafts": {}}
    kind = chance.choice(list(edits))
    await wire.enqueue(kind, seen | edits[kind], table["workspace"]).run()


def follows(link):
    """What the menu takes from one page to the next."""
    names = ("data", "samples", "kept", "test", "query", "view")
    return {name: value for name, value in parse_qsl(link) if name in names}


async def walk(server, seed):
    chance = random.Random(seed)
    async with Wire(server) as wire:
        await wire.go("knn")
        links, erasures, last = {}, 0, wire.part("sync")["link"]
        for action in range(ACTIONS // WALKS):
            roll, canvas = chance.random(), wire.part("canvas")
            if roll < 0.06:
                await wire.go(chance.choice(PAGES))
                link = wire.part("sync").get("link")
                assert link == links.get(wire.page, link) or follows(link) == follows(last)
            elif roll < 0.1:
                page = chance.choice(PLAYGROUNDS)
                await (await wire.go("")).go(page, degenerate_link(page, chance))
            elif roll < 0.35 and wire.part("table"):
                await use_the_table(wire, wire.part("table"), chance)
            elif roll < 0.55 and canvas:
                await draw(wire, canvas, chance)
            else:
                await use_a_widget(wire, chance)
            stored = wire.part("local_storage") or {}
            if stored.get("merged") == 0:
                await wire.enqueue("local_storage", {"visit": stored["visit"], "number": 1}).run()
            if stored.get("wiped"):
                links = {}  # "Start over" has cleared every page.
            if (now := wire.part("sync")["erasures"]) != erasures:  # That reaches every page too.
                links = {page: link for page, link in links.items() if "upload" not in str(link)}
                erasures = now
            links[wire.page] = wire.part("sync").get("link")
            last = links[wire.page] or last
            assert not wire.widgets("exception")
            assert server.new_faults() == "", (action, wire.page, links[wire.page])


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + WALKS))
def test_random_walk_raises_nothing_and_loses_no_edit(server, run, seed):
    run(walk(server, seed))


HEAVY = {"data": "spirals", "n": 5000, "classes": 10, "noise": 0.5}
CHANGES = [
    {"k": 1500, "p": 0.5, "degree": 6, "trees": 200, "rounds": 200, "epochs": 3000, "c": 500},
    *({"tab": tab} for tab in ("scores", "tune", "folds", "resample", "learning", "grid")),
    {"view": [-400, 400, -400, 400]},
    {"useless": 20},
]


async def impatient_walk(server, seed):
    """Each heavy change comes before the last has been worked out."""
    chance = random.Random(seed)
    family = chance.choice(list(FAMILIES.values()))
    async with Wire(server) as wire:
        await wire.go(family.name, "data=moons&n=20")
        known = {*family.model_fields, *Scene.model_fields}
        for change in [HEAVY, *chance.sample(CHANGES, 4)]:
            values = {name: value for name, value in change.items() if name in known}
            await wire.enqueue("Set", {"values": values}).send()
            with suppress(TimeoutError):
                await asyncio.wait_for(wire.finish(), chance.uniform(0.2, 1.5))
        light = {"n": 30, "classes": 2, "useless": 0, "tab": "samples", "view": None}
        await wire.enqueue("Set", {"values": light | vars(family())}).send()
        while wire.part("sync")["ack"] < wire.actions:
            await wire.finish()
        assert wire.part("canvas")["rows"] == 30 and "Predicted" in wire.text()


def test_visitors_who_keep_interrupting_heavy_work_all_get_their_last_scene(server, run):
    async def together():
        await asyncio.gather(*(impatient_walk(server, FIRST_SEED + seed) for seed in range(6)))

    run(together())
    assert server.new_faults() == ""
