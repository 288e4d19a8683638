"""The main journeys, each in Chromium, Firefox and WebKit. `tests/browser` has the finer points."""

import csv
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from PIL import Image
from selenium.webdriver import Keys

from mlcore.formats.links import read_url
from mlcore.scene.sources import samples_of
from tests.browser.driver import ROOT, Server
from tests.engines.browsers import wait_for
from tests.engines.room import serving
from tests.scene.tables import passengers
from tests.workshop.built_in import START, solved


def near(*place):
    """To within two pixels of the six-point example's plot."""
    return pytest.approx(place, abs=0.025)


def rows(scene):
    samples = samples_of(scene)
    return [
        [*point, label] for point, label in zip(samples.X.tolist(), samples.labels, strict=True)
    ]


def test_ask_draw_drag_undo_and_reload(visit):
    visitor = visit("/knn").sees("label = b (3 of 3 neighbours)")
    visitor.click(1.2, 3.5).sees("label = a (3 of 3 neighbours)")
    visitor.drag((1.2, 3.5), (3, 3), (4.5, 0.5)).sees("label = b (3 of 3 neighbours)")
    assert visitor.scene().query == near(4.5, 0.5)

    visitor.press("Add").click(2, 2).sees("7 samples")
    moved = visitor.press("Move").drag((2, 2), (2, 1.5), (1, 1)).scene()
    assert tuple(samples_of(moved).X[6]) == near(1, 1)
    sprayed = visitor.press("Brush").drag((0.5, 2), (2.5, 2.5), (4.5, 4.5)).scene()
    assert len(samples_of(sprayed)) > 12
    assert visitor.control("z").sees("7 samples").scene() == moved

    changed = visitor.press("Manhattan").type("Type k", 5).scene()
    assert (changed.spec.p, changed.spec.k) == (1, 5)
    visitor.choose("Data", "Moons").sees("200 samples").reload()
    assert visitor.press("Undo").sees("7 samples").scene() == changed

    picture = Image.open(visitor.download("PNG")).convert("RGB")
    colours = {colour: count for count, colour in picture.getcolors(2**24)}
    assert colours[255, 255, 255] < picture.width * picture.height * 0.6  # The map is in it.


def test_play_the_fit_and_download_it_right_after_typing(visit):
    visitor = visit("/logistic").sees("iteration 7 of 7")
    line = "gd.layout.shapes.find(shape => shape.name === 'fitted').path"
    fitted = visitor.plot(line)
    visitor.press("Step back").sees("iteration 6 of 7")
    visitor.click_on(".player input").sees("of 7").keys(Keys.HOME).sees("iteration 0 of 7")
    visitor.keys(Keys.RIGHT).sees("iteration 1 of 7")
    assert visitor.plot(line) != fitted
    visitor.press("Play").sees("iteration 7 of 7")
    assert visitor.plot(line) == fitted

    first = visitor.download("Download the log").read_bytes()
    hasty = visitor.fill("Seed", 7).download("Download the log").read_bytes()
    assert visitor.scene().seed == 7
    assert first != hasty == visitor.download("Download the log").read_bytes()


@pytest.mark.parametrize("room", [False, True], ids=["secure", "room"])
def test_type_and_paste_samples_and_copy_the_link(visit, room):
    visitor = visit("/knn?tab=samples", room=room)
    assert visitor.run("return isSecureContext") != room

    def cell(row, column):
        visitor.click_on(f'.pg-table tr[data-row="{row}"] > :nth-child({column + 2})')
        return visitor

    expected = rows(visitor.scene())
    cell(1, 0).keys("0.25", Keys.ENTER)
    expected[1][0] = 0.25
    cell(6, 0).keys("2", Keys.TAB, "2.5", Keys.TAB, "c", Keys.ENTER).sees("7 samples")
    visitor.copy("0.5\t1\ta\n4\t4.5\tb\n")
    cell(7, 0).control("v").sees("9 samples")
    scene = visitor.scene()
    assert rows(scene) == [*expected, [2, 2.5, "c"], [0.5, 1, "a"], [4, 4.5, "b"]]

    visitor.press("Share").press("Copy link").sees("Link copied").press("Close")
    link = visitor.clipboard()
    assert link.startswith(visitor.origin) and read_url(link) == scene


def test_the_embed_code_works_on_another_site_and_copies_its_link(visit, tmp_path):
    visitor = visit("/knn?k=5").press("Share").press("Embed in another page")
    code = visitor.wait("return document.querySelector('[data-testid=stCode] code')?.textContent")
    (tmp_path / "index.html").write_text(f"<!doctype html><body style='margin: 0'>{code}")
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as port:
        visitor.open_frame(f"http://localhost:{port}/").sees("label = b (3 of 5 neighbours)")
        visitor.press("Add").click(2, 2).sees("7 samples")
        visitor.press("Share").press("Copy link").sees("Link copied").press("Close")
        scene = read_url(visitor.clipboard())
    assert (scene.spec.k, len(samples_of(scene))) == (5, 7)


def test_upload_a_table_reload_and_compare_models_on_it(visit):
    visitor = visit("/knn").press("Upload").upload(ROOT / "tests" / "cases" / "seedlings.csv")
    visitor.sees("Choose another").press("Use this table").sees("60 samples")
    visitor.reload().sees("60 samples")
    assert "samples=" not in visitor.address()

    visitor.press("Scores")
    counts = "[...document.querySelectorAll('.confusion .count')].map(cell => +cell.innerText)"
    assert sum(visitor.wait(f"const counts = {counts}; return counts.length && counts")) == 18

    visitor.press("Compare").sees("18 test samples").sees("Model 4: kNN, k = 3")
    visitor.press("2").type("Type k", 7).sees("Model 2: kNN, k = 7")
    assert (
        len(visitor.press("Remove").sees("Model 3: kNN, k = 3").boxes(".st-key-models .surface"))
        == 3
    )


def test_ask_why_this_row_and_which_features(visit, tmp_path):
    frame = passengers(90)
    frame.to_csv(tmp_path / "voyage.csv", index=False)
    visitor = visit("/knn").press("Upload").upload(tmp_path / "voyage.csv").sees("Choose another")
    visitor.press("Use this table").type("Find a row", "passenger 040").sees("★ is row 42")
    visitor.fill("age", 3).press("Which features?").click_on(".importance button", "port").settle()
    assert visitor.plot("gd.layout.xaxis.ticktext") == ["C", "Q", "S", "(missing)"]
    visitor.press("Why this row?").sees("except for age")
    visitor.press("Confident mistakes").click_on("[data-ask] .cited").settle()
    visitor.press("Why this row?").sees("It is a test row.")


def test_solve_an_exercise_reload_hand_in_and_see_it_as_the_facilitator(visit):
    visitor = visit("/workshop", room=True).press(START)
    visitor.click(4, 3).settle().press("Check").press("Next: Measure a distance")
    visitor.type("Straight line", "2.24").fill("Along the grid", 3).press("Check").sees("Right!")
    visitor.reload().sees(solved(2))
    hand_in = visitor.press("Hand in").fill("Your name", "Ana").download("Download my hand-in")

    visitor.open("/facilitator").upload(hand_in).sees("1 learner, from 1 hand-in")
    table = visitor.download("Download CSV").read_text(encoding="utf-8-sig")
    assert list(csv.reader(table.splitlines()))[1][:4] == ["Ana", "2", "right", "right"]


def test_open_a_room_join_it_call_for_help_and_come_back_by_the_secret_link(visit):
    visitor = visit("/facilitator", room=True).press("Open a room").sees("Nobody has joined")
    invitation = visitor.run("return document.querySelector('.invitation .link').innerText")
    visitor.press("Settings").press("Copy the secret link").sees("Copied")
    link = visitor.clipboard()
    visitor.run("localStorage.clear()")

    visitor.open(invitation).fill("Your name", "Aiko").press("Join").sees("You are in room")
    visitor.press("2. Measure a distance").type("Straight line", 5).type("Along the grid", 3)
    visitor.sees("Not yet").press("I'm stuck").sees("No longer stuck")

    visitor.open(link).sees("1 learner, 1 may need help")
    wait_for(lambda: "key=" not in visitor.address(), "the secret to leave the address")
    visitor.press("Show: Aiko").sees("5 is 2² + 1²")


def test_the_first_k_typed_after_a_restart_of_the_server_counts(visit):
    state = "return document.querySelector('.stApp').dataset.testConnectionState"
    with Server() as server:
        visitor = visit("/knn", at=server).press("Add").click(2, 2).sees("7 samples")
        server.stop()
        wait_for(lambda: visitor.run(state) != "CONNECTED", "the line to drop")
        server.start()
        wait_for(lambda: visitor.run(state) == "CONNECTED", "the line to come back")
        visitor.settle().type("Type k", 7).sees("label = a (4 of 7 neighbours)")
        assert visitor.scene().spec.k == 7
