"""Work outlasts a reload, a restart and a broken line, and the first action afterwards counts."""

import json
import re

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from mlcore.families.switching import opening
from mlcore.formats import links
from mlcore.formats.files import write_scene
from mlcore.scene.sources import samples_of
from tests.browser import cells
from tests.browser.driver import ROOT, Server
from tests.browser.test_sharing import LARGE, open_file
from tests.browser.test_upload import SEEDLINGS, give, paste, use

HAND_IN = ROOT / "tests" / "workshop" / "golden" / "v1-solved.json"
CONNECTED = "[data-test-connection-state=CONNECTED]"


def restart(server, *visitors):
    """Returns as soon as the sockets are back, as an impatient person would."""
    server.stop()
    for visitor in visitors:
        visitor.page.wait_for_selector(CONNECTED, state="detached")
    server.start()
    for visitor in visitors:
        visitor.page.wait_for_selector(CONNECTED, timeout=90_000)


def test_the_first_action_after_a_restart_works(visit):
    with Server() as server:
        typist = visit("/knn?tab=samples", at=server).press("Add").click(2, 2).settle()
        learner = visit("/workshop?step=distance", at=server)
        host = visit("/facilitator", at=server)
        host.page.locator("input[type=file]").set_input_files(HAND_IN)
        host.sees("1 learner, from 1 hand-in")
        host.settle()

        restart(server, learner, host, typist)
        assert typist.type("Type k", 5).scene().spec.k == 5
        expect(typist.page.get_by_text("did not arrive")).to_have_count(0)
        learner.type("Straight line", "2.24").type("Along the grid", 3)
        learner.sees("Right!")
        host.tab("Most common mistakes").sees("1 learner, from 1 hand-in")
        assert len(host.download("Download CSV").splitlines()) == 2
        learner.press("Hand in").type("Your name", "Ana")
        typist.press("Share")

        restart(server, learner, typist)
        assert json.loads(learner.download("Download my hand-in"))["name"] == "Ana"
        assert len(typist.download("Samples as CSV").splitlines()) == 1 + 7
        cells.type_cell(typist.press("Close"), 0, 0, "0.5")
        assert samples_of(typist.scene()).X[0, 0] == 0.5
        for _ in range(3):
            typist.press("Undo")
        assert typist.scene() == opening("knn").but(tab="samples")


def test_undo_redo_and_the_last_table_and_drawing_outlast_a_reload_and_a_restart(visit):
    with Server() as server:
        visitor = use(give(visit("/knn", at=server).press("Upload"), SEEDLINGS))
        new_rows = [["height (cm)", "leaf width (cm)", "soil"], [10, 2, "clay"]]
        paste(visitor.tab("Predict"), new_rows).sees("1 of 1 row predicted")
        drawing = (
            visitor.choose("Data", "Your drawing").press("Add").click(1, 1).click(2, 2).scene()
        )
        moons = visitor.choose("Data", "Moons").scene()
        other = visitor.press("New points").scene()
        visitor.press("Undo").reload()
        restart(server, visitor)

        assert visitor.press("Redo").scene() == other
        assert visitor.press("Undo").scene() == moons
        assert visitor.press("Undo").scene() == drawing
        visitor.choose("Data", "Your table").sees("60 samples")
        assert len(visitor.download("Download predictions").splitlines()) == 2
        visitor.reload().sees("60 samples")
        assert visitor.choose("Data", "Your drawing").scene().samples == drawing.samples


def test_the_predict_file_is_read_as_before_after_a_reload(visit):
    visitor = paste(visit("/knn?tab=predict"), [["x", "y"], ["1,250", "0,5"], ["-1,000", "0,5"]])
    guessed = visitor.download("Download predictions")
    visitor.page.get_by_text("Read as").click()
    visitor.settle().page.wait_for_function("!document.getAnimations().length")
    chosen = visitor.choose("Decimal mark", "Point (1.5)")
    before = chosen.download("Download predictions")
    assert visitor.reload().download("Download predictions") == before != guessed


def test_a_quiet_page_tries_its_line_without_a_rerun(visit):
    visitor = visit("/")
    page = visitor.page
    with page.expect_websocket() as opened:
        visitor.open("/knn")
    runs = page.evaluate("document.documentElement.dataset.playgroundRun")
    sent = BackMsg(app_heartbeat=True).SerializeToString()
    opened.value.wait_for_event("framesent", lambda frame: frame == sent)
    assert visitor.settle().page.evaluate("document.documentElement.dataset.playgroundRun") == runs


def test_input_that_went_into_a_dead_line_is_pointed_out(visit):
    with Server() as server:
        visitor = visit("/knn", at=server)
        psutil.Process(server.process.pid).suspend()
        box = visitor.page.get_by_label("Type k", exact=True)
        box.fill("5")
        box.press("Enter")
        visitor.settle()
        restart(server, visitor)
        visitor.sees("your last action did not arrive")


def test_a_page_reloads_when_the_scripts_of_another_version_arrive(visit):
    visitor = visit("/knn").press("Add").click(2, 2).settle()
    with visitor.page.expect_navigation():
        visitor.page.evaluate("void import(new URL('playground-assets/newer/main.js', location))")
    visitor.sees("7 samples")


def test_a_page_that_was_not_revisited_keeps_its_steps_through_two_reloads(visit):
    visitor = visit("/knn").press("Add").click(2, 2).settle().go("Logistic regression")
    visitor.reload().reload().go("Nearest neighbours").sees("7 samples")
    visitor.press("Undo").sees("6 samples")


def test_a_bookmark_of_a_large_drawing_opens_after_more_edits(visit):
    visitor = visit("/knn")
    open_file(visitor, write_scene(LARGE))
    visitor.page.wait_for_url(re.compile("kept="))
    bookmark = visitor.settle().page.url
    visitor.press("Add").click(3, 3).settle().click(-3, 3).settle().sees("902 samples")
    later = visitor.context.new_page()
    later.goto(bookmark)
    expect(later.get_by_text("900 samples")).to_be_visible()
    visitor.reload().press("Undo").sees("901 samples")


def test_a_drawing_that_the_browser_cannot_store_is_pointed_out_and_outlasts_a_restart(visit):
    with Server() as server:
        visitor = visit("/", at=server)
        visitor.context.add_init_script("IDBObjectStore.prototype.put = () => { throw Error() }")
        open_file(visitor.open("/knn"), write_scene(LARGE))
        visitor.sees("storage is full or blocked")
        restart(server, visitor.settle())
        visitor.settle().sees("900 samples")


KEPT_BY_1_1 = """async ([links, entry]) => {
    sessionStorage.setItem("classifier-playground:links", JSON.stringify(links))
    const opening = indexedDB.open("classifier-playground", 1)
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("samples")
        for (const name of ["digest", "at"]) store.createIndex(name, name)
    }
    await new Promise(resolve => (opening.onsuccess = resolve))
    const writing = opening.result.transaction("samples", "readwrite")
    writing.objectStore("samples").put({ ...entry, at: Date.now() }, "0.25 knn")
    await new Promise(resolve => (writing.oncomplete = resolve))
}"""


@pytest.mark.parametrize("data", ["drawn", "upload"])
def test_what_version_1_1_kept_in_the_browser_opens(visit, data):
    saved = {
        "knn": f"v=1&data={data}&k=7&p=2&test=0&kept={LARGE.samples.digest}&end=1",
        "logistic": "v=1&data=moons&n=75&degree=3&end=1",
    }
    entry = {"digest": LARGE.samples.digest, "packed": links.packed(LARGE.samples)}
    visitor = visit("/")
    visitor.page = visitor.context.new_page()
    visitor.page.goto(f"{visitor.server.url}/_stcore/health")
    visitor.page.evaluate(KEPT_BY_1_1, [saved, entry])
    visitor.open(f"/knn?{saved['knn']}").sees("900 samples")
    rows = visitor.press("Share").download("Samples as CSV").decode("utf-8-sig").splitlines()[1:]
    assert np.array_equal(np.loadtxt(rows, delimiter=",", usecols=(0, 1)), LARGE.samples.X)
    scene = visitor.press("Close").go("Logistic regression").press("Undo").scene()
    assert (scene.data, scene.n, scene.spec.degree) == ("moons", 75, 3)


FILL_STORAGE = """async ({ session, local, database }) => {
    const left = "classifier-playground:left"
    session[left] = JSON.stringify({ ...JSON.parse(session[left]), at: Date.now() })
    for (const key in session) sessionStorage.setItem(key, session[key])
    for (const key in local) localStorage.setItem(key, local[key])
    const opening = indexedDB.open("classifier-playground", 1)
    await new Promise(resolve => (opening.onsuccess = resolve))
    const writing = opening.result.transaction("samples", "readwrite")
    for (const [key, entry] of database)
        writing.objectStore("samples").put({ ...entry, at: Date.now() }, key)
    await new Promise(resolve => (writing.oncomplete = resolve))
}"""


def test_what_version_1_2_kept_in_the_browser_opens(visit):
    """The file is the storage of a tab in which that release was used.

    Its user solved an exercise, uploaded a table, added a sample and began a row. The tab was then
    left while one more sample was on its way to the server.
    """
    visitor = visit("/")
    text = (ROOT / "tests" / "browser" / "golden" / "storage-1.2.0.json").read_text()
    kept = json.loads(text.replace("http://origin", visitor.server.url))
    visitor.page = visitor.context.new_page()
    visitor.page.goto(f"{visitor.server.url}/_stcore/health")
    visitor.page.evaluate(FILL_STORAGE, kept)

    visitor.open(kept["address"]).sees("8 samples")
    assert ["4.5", "", ""] in cells.shown_rows(visitor)
    assert samples_of(visitor.scene()).X[6:] == pytest.approx(np.array([[2, 2], [3, 3]]), abs=0.02)
    visitor.press("Undo").press("Undo").sees("6 samples")
    visitor.go("Logistic regression").sees("57 samples")
    visitor.go("Workshop")
    expect(visitor.page.get_by_role("button", name="✓")).to_be_visible()
