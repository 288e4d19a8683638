"""Visitors in Chromium, behind nginx."""

import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from playwright.sync_api import expect

from mlcore.families.switching import opening
from mlcore.formats.files import read_scene, write_scene
from mlcore.scene.sources import samples_of
from tests.workshop.built_in import solved


def saves_and_opens_a_file(page, frame, size=0):
    """Download the scene, and upload it with another k. Returns the scene that was saved."""
    frame.get_by_role("button", name="Share", exact=True).click()
    with page.expect_download() as started:
        frame.get_by_role("button", name="Save scene").click()
    saved = read_scene(Path(started.value.path()).read_bytes())
    with TemporaryDirectory() as folder:
        file = Path(folder, "scene.json")
        file.write_bytes(write_scene(opening("knn").but(k=1)).ljust(size))
        frame.locator("input[type=file]").set_input_files(file)
        expect(frame.get_by_text("label = b (1 of 1 neighbour)").first).to_be_visible()
    return saved


def kill(replica, while_frozen):
    """The replica dies with one edit that was sent to it, and never answered."""
    replica.process.send_signal(signal.SIGSTOP)
    while_frozen()
    replica.stop()


def test_a_40_mb_file_goes_up_and_shared_links_keep_the_proxys_address(cluster, visit):
    visitor = visit("", at=cluster).go("Nearest neighbours")
    saves_and_opens_a_file(visitor.page, visitor.page, size=40_000_000)
    link = visitor.settle().press("Share").page.get_by_label("Link to this scene").input_value()
    assert link.startswith(f"{cluster.url}/knn?") and link == visitor.page.url


def test_drawing_carries_on_when_a_replica_dies_and_when_it_comes_back(cluster, visit):
    visitor = visit("/knn", at=cluster).press("Add").click(1, 1).settle()
    first = cluster.home_of(visitor)
    kill(first, while_frozen=lambda: visitor.click(2, 2))
    visitor.click(3, 3).sees("9 samples")
    visitor.settle().click(4, 4).sees("10 samples")
    drawn = samples_of(visitor.scene())
    assert drawn.X[6:].round().tolist() == [[1, 1], [2, 2], [3, 3], [4, 4]]
    assert cluster.home_of(visitor) is not first

    cluster.revive()
    cluster.reload_nginx()  # So that it trusts the first replica again at once.
    assert samples_of(saves_and_opens_a_file(visitor.page, visitor.page)) == drawn


def test_a_learner_carries_on_when_a_replica_dies_in_mid_exercise(cluster, visit):
    learner = visit("/workshop?step=distance", at=cluster)
    learner.type("Straight line", "2,24").type("Along the grid", 3)
    learner.sees(solved(1))
    learner.step("flip").press("Class b wins").press("Hint 1 of 2")
    learner.page.get_by_role("button", name="Class a", exact=True).click()
    first = cluster.home_of(learner)
    kill(first, while_frozen=lambda: learner.click(2.5, 2.2))

    for kept in ("9 samples", solved(1), "Your guess was right.", "Hint 1."):
        learner.sees(kept)
    learner.settle().press("Check").sees(solved(2))
    assert cluster.home_of(learner) is not first


@pytest.fixture
def other_site(tmp_path):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://localhost:{site.server_port}/"
        site.shutdown()


def test_files_go_up_and_down_inside_another_sites_iframe(cluster, browser, other_site, tmp_path):
    frame = f'<iframe width="1250" height="700" src="{cluster.url}/knn?embed=true"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(other_site)
        saves_and_opens_a_file(page, page.frame_locator("iframe"))
        partitioned = {each["name"] for each in context.cookies() if each.get("partitionKey")}
    assert partitioned == {"playground_lot", "playground_replica", "_streamlit_xsrf"}
