"""What the server promises its host, checked on the real app with a window into its process."""

import asyncio
import gzip
import json
import re
import shutil
import urllib.error
import urllib.request

import numpy as np
import psutil
import pytest

from mlcore.data.samples import Column, Samples
from mlcore.families import pages
from mlcore.families.switching import opening
from mlcore.formats.links import write_link
from mlcore.scene.changes import with_data
from pages.runtime.assets import FOLDER
from tests.browser.driver import ROOT, Server
from tests.wire import Wire

WINDOWED_APP = """
import gc
import sys
import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route
import app as real
from mlcore.data.samples import Samples
from pages.runtime import assets
from pages.runtime import lifespan
from pages.tabs import export
from threadpoolctl import threadpool_info

def broken(workspace):
    raise KeyError(workspace.scene.samples.classes)

def window(request):
    alive = [each for each in gc.get_objects() if type(each) is Samples]
    return JSONResponse({
        "secrets": sum("secret" in each.classes for each in alive),
        "libraries": sorted({"sklearn", "pandas", "pyarrow"} & set(sys.modules)),
        "collections": gc.get_stats()[2]["collections"],
        "threads": [pool["num_threads"] for pool in threadpool_info()],
    })

export.show = broken
routes = [*assets.ROUTES, Route("/window", window)]
app = st.App(real.main, routes=routes, lifespan=lifespan.lifespan)
"""
SECRET = Samples(np.eye(4)[:, :2], [0, 1, 0, 1], ("secret", "other"))


def fetch(server, path, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(server.url + path, headers=headers)) as response:
        return response.headers, response.read()


def look(server):
    return json.loads(fetch(server, "/window")[1])


@pytest.fixture(scope="module")
def windowed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    shutil.copytree(ROOT / ".streamlit", folder / ".streamlit")
    (folder / "windowed.py").write_text(WINDOWED_APP)
    flag, env = "--server.disconnectedSessionTTL=4", {"PYTHONPATH": str(ROOT)}
    with Server(flag, script=folder / "windowed.py", env=env) as running:
        yield running


def secret_link(**settings):
    return write_link(with_data(opening("knn"), "drawn", SECRET).but(**settings))


def test_only_loopback_is_listened_on(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in connections} == {"127.0.0.1"}


@pytest.mark.parametrize("prefix", ["", "/any/prefix", "/~/+"])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("plotly.min.js", "javascript"), ("main.js", "javascript"), ("all.css", "css")],
)
def test_files_are_served_gzipped_and_for_good_under_any_prefix(server, prefix, name, kind):
    headers, body = fetch(server, f"{prefix}/{FOLDER}/{name}", **{"Accept-Encoding": "gzip"})
    assert headers["Content-Encoding"] == "gzip" and "immutable" in headers["Cache-Control"]
    assert headers.get_content_subtype() == kind and len(body) < 2_000_000
    assert gzip.decompress(body) == fetch(server, f"{prefix}/{FOLDER}/{name}")[1]


def test_another_versions_file_is_not_cached_and_a_missing_one_is_not_found(server):
    assert fetch(server, "/playground-assets/newer/main.js")[0]["Cache-Control"] == "no-store"
    with pytest.raises(urllib.error.HTTPError, match="404"):
        fetch(server, f"/{FOLDER}/missing.js")


@pytest.mark.parametrize("path", ["/", "/knn"])
def test_our_script_comes_first_even_for_a_browser_that_has_the_page_already(server, path):
    plain, _ = fetch(server, path)
    asking = {"Accept": "text/html", "Accept-Encoding": "gzip", "If-None-Match": plain["ETag"]}
    _, page = fetch(server, path, **asking)
    first, second = re.findall(r'<script type="module"[^>]* src="([^"]*)"', page.decode())
    assert first == f"{FOLDER}/main.js" and second.startswith("./static/")


def test_the_start_page_and_our_own_two_models_load_no_large_library(windowed, run):
    """It comes first of the tests that use this server."""

    async def look_around():
        async with Wire(windowed) as wire:
            for page in ("", "knn", "logistic", "knn", ""):
                await wire.go(page)
                await wire.run()
            assert "See how a classifier thinks" in wire.text()

    run(look_around())
    assert look(windowed)["libraries"] == []


def test_no_full_collection_follows_a_rerun_and_blas_has_one_thread(windowed, run):
    async def rerun_often():
        async with Wire(windowed) as wire:
            await wire.go("logistic")
            before = look(windowed)["collections"]
            for _ in range(30):
                await wire.run()
            return look(windowed)["collections"] - before

    assert run(rerun_often()) < 5
    assert set(look(windowed)["threads"]) == {1}


def test_visitors_data_is_released_after_they_leave(windowed, run):
    async def come_and_go():
        async with Wire(windowed) as wire:
            await wire.go("knn", secret_link(tab="samples"))
            await wire.enqueue("Add", {"points": [[2, 2]], "slot": 0}).run()
            assert look(windowed)["secrets"]
        for _ in range(300):
            if not look(windowed)["secrets"]:
                return True
            await asyncio.sleep(0.1)
        return False

    assert run(come_and_go())


def test_a_table_that_is_carried_through_every_page_is_held_once(windowed, run):
    async def cross_every_page():
        async with Wire(windowed) as wire:
            before = look(windowed)["secrets"]
            table = with_data(opening("knn"), "upload", SECRET).but(public=True)
            await wire.go("knn", write_link(table))
            first = look(windowed)["secrets"]
            for page in pages():
                assert "data=upload" in (await wire.go(page)).part("sync")["link"]
            return before, first, look(windowed)["secrets"]

    before, first, last = run(cross_every_page())
    assert before < first == last


def test_unexpected_error_is_logged_without_data_and_leaves_a_way_on(windowed, run):
    async def hit_a_fault():
        async with Wire(windowed) as wire:
            await wire.go("knn", secret_link(tab="code"))
            assert "a bug in the app" in wire.text() and "KeyError" not in wire.text()
            assert wire.part("canvas")["rows"] == 4
            await wire.enqueue("Set", {"values": {"tab": "why"}}).run()
            assert "The vote of the" in wire.text()

    run(hit_a_fault())
    log = windowed.new_faults()
    assert "Unexpected KeyError" in log and "secret" not in log


WIDE = Samples(
    np.arange(1200).reshape(6, 200) % 7,
    np.arange(6) % 2,
    ("a", "b"),
    tuple(Column(f"c{n}") for n in range(200)),
)
TOO_MUCH = [
    ("knn", "data=moons&n=1000000000", None, "from 2 to 5,000"),
    ("knn", "k=1000000000", None, "from 1 to 5,000"),
    ("compare", "models=" + ",".join(["knn"] * 50), None, "two to four models"),
    ("logistic", "data=cancer&degree=6&start=random", None, "1,000"),
    (
        "logistic",
        write_link(with_data(opening("logistic"), "upload", WIDE).but(degree=6, public=True)),
        None,
        "1,000",
    ),
    ("knn", "", ("Set", {"values": {"data": "moons", "n": 10**12}}), "from 2 to 5,000"),
    ("knn", "", ("Add", {"points": [[0, 0]] * 5000, "slot": 0}), "up to 5,000"),
    ("knn", "", ("Add", {"points": [[0, 0]] * 50_000, "slot": 0}), "at most 5000"),
    ("knn", "", ("NameClass", {"slot": 10**9, "name": "c"}), "less than 20"),
    ("knn", "", ("NameClass", {"slot": 0, "name": "c" * 10**6}), "over 200 characters"),
]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's resource limits")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(run):
    async def ask_too_much(capped):
        async with Wire(capped) as wire:
            await wire.go("logistic")
        process = psutil.Process(capped.process.pid)
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 300 * 2**20,) * 2)
        process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + 15,) * 2)
        for page, link, action, message in TOO_MUCH:
            async with Wire(capped) as wire:
                await wire.go(page, link)
                if action:
                    await wire.enqueue(*action).run()
                assert message in wire.text()

    with Server() as capped:
        run(ask_too_much(capped))
        assert capped.new_faults() == ""
