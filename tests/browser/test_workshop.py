"""A learner's and a facilitator's journeys."""

import re

from playwright.sync_api import expect

from mlcore.workshop.folder import BUILT_IN
from tests.browser.driver import PHONE, ROOT, Server
from tests.workshop.built_in import EXERCISES, FIRST_TRACK, START, solved, title

GOLDEN = ROOT / "tests" / "workshop" / "golden"


def arrived(visitor, heading):
    expect(visitor.page.get_by_role("heading", name=heading)).to_be_visible()
    return visitor.settle()


def tick(visitor, label):
    visitor.page.get_by_text(label, exact=True).click()
    return visitor.settle()


def passes(visitor):
    """Check, expect a tick, and go on."""
    visitor.press("Check").sees("Right!")
    visitor.page.get_by_role("button", name=re.compile("^Next:")).click()
    return visitor.settle()


def upload(visitor, *paths):
    visitor.page.locator("input[type=file]").set_input_files(paths)


def download(visitor, button, path):
    with visitor.page.expect_download() as coming:
        visitor.press(button)
    coming.value.save_as(path)
    return path


def test_a_learner_finishes_a_track_and_the_facilitator_sees_it(visit, tmp_path):
    ana = arrived(visit("/workshop"), "Workshop").press(START)
    passes(ana.click(4, 3).settle())
    ana.press("Check").sees("Nothing to check yet")
    ana.type("Straight line", "5").press("Check").sees("5 is 2² + 1²")
    ana.type("Straight line", "2,24").page.get_by_label("Along the grid").fill("３")
    passes(ana)
    passes(ana.click(2, 4.5).settle())

    ana.sees("First, a prediction")
    assert ana.plot("[gd.layout.images?.length ?? 0, gd.data.length]") == [0, 2]
    assert ana.plot("gd.layout.shapes.map(shape => shape.name)") == ["caption", "query"]
    passes(ana.press("Class a wins").click(2.5, 2.2).settle())
    passes(ana.click(2.6, 2.4).settle().pick("By distance"))
    ana.press("Most of them").type("Test accuracy (%)", "76.7")
    expect(ana.page.get_by_role("button", name="Check")).to_be_in_viewport(ratio=1)
    passes(tick(ana, "each one is its own nearest neighbour"))
    ana.press("It rises all the way").type("Type k", 13).sees(
        "Your k = 13 has a cross-validated accuracy of 88.6%"
    )
    advice = ana.page.get_by_text(re.compile("k = 15"))
    expect(advice).to_have_count(0)
    tick(ana, "we would pick a lucky k, and the test score would be too high").press("Check")
    ana.sees("ties for best, at 88.6%, with k = 15")
    ana.press("Next: Put the features on one scale")
    tick(tick(ana.press("Body mass"), "Standardise"), "its numbers are much larger").press("Check")

    ana.page.reload()
    ana.sees("That completes the track")
    ana.settle().press("Hand in").type("Your name", "=Ana <b>")
    hand_in = download(ana, "Download my hand-in", tmp_path / "ana.json")

    (tmp_path / "notes.txt").write_text("Dear facilitator")
    host = arrived(visit("/facilitator"), "Facilitator")
    host.sees("Only this computer can reach this address")
    upload(host, hand_in, tmp_path / "notes.txt", GOLDEN / "v1-solved.json")
    host.sees("2 learners, from 2 hand-ins")
    host.sees("notes.txt: This is not a hand-in")
    row = host.page.get_by_role("row", name="=Ana <b>")
    expect(row.get_by_role("img", name="right")).to_have_count(len(FIRST_TRACK))
    host.settle().tab("Most common mistakes").sees("Forgot the square root")
    host.tab("One learner's scene").choose("Exercise", title("flip"))
    host.sees("9 samples")
    table = download(host, "Download CSV", tmp_path / "room.csv")
    assert f'"\'=Ana <b>",{len(FIRST_TRACK)},"right"' in table.read_text(encoding="utf-8")
    host.page.get_by_role("button", name="Remove v1-solved.json").click()
    host.sees("1 learner, from 1 hand-in")
    host.settle().go("Workshop").go("Facilitator").sees("1 learner, from 1 hand-in")


def test_the_race_stays_at_the_iteration_that_it_asks_about(visit):
    ana = arrived(visit("/workshop?step=race"), title("race")).press("About 5")
    loss = ana.page.locator(".tiles > div", has_text="loss")
    expect(loss).to_contain_text("0.4291")
    ana.slide("Learning rate", "ArrowRight").press("Check").sees("after 10 steps is 0.3936")
    expect(loss).to_contain_text("0.3936")


def test_work_survives_a_restart_of_the_server(visit):
    with Server() as server:
        ana = arrived(visit("/workshop", at=server), "Workshop").press(START).step("distance")
        ana.type("Straight line", "2,2").press("Hint 1 of 2").step("flip").press("Class b wins")
        ana.click(1.2, 2.5).settle().press("Check").sees("it has no vote")
        server.stop()
        ana.click(0.5, 0.5)  # Made while no server is there.
        server.start()
        ana.sees("10 samples")
        arrived(ana, title("flip")).sees("At your last check")
        ana.step("distance").sees("Hint 1.")
        expect(ana.page.get_by_label("Straight line")).to_have_value("2,2")


def test_a_stale_tab_cannot_take_a_mark_away(visit):
    ana = arrived(visit("/workshop?step=norms"), title("norms"))
    stale, ana.page = ana.page, ana.context.new_page()
    arrived(ana.open("/workshop?step=norms"), title("norms")).click(2, 4.5).settle().press("Check")
    ana.page.close()
    ana.page = stale
    ana.click(4, 4).settle().page.reload()
    ana.sees("Right!")


def test_a_second_tab_learns_of_what_the_first_solves(visit):
    ana = visit("/workshop")
    ana.sees(solved(0))
    other, ana.page = ana.page, ana.context.new_page()
    arrived(ana.open("/workshop?step=norms"), title("norms")).click(2, 4.5).settle().press("Check")
    ana.page = other
    ana.sees(solved(1))


def test_on_a_phone_a_hand_in_is_merged_and_start_over_erases_it(visit):
    ana = arrived(visit("/workshop?step=distance", viewport=PHONE), title("distance"))
    expect(ana.page.get_by_role("button", name="Check")).to_be_in_viewport(ratio=1)
    ana.step("norms").type("Query y", 4.5).type("Query x", 2).press("Check").press("Hand in")
    upload(ana, GOLDEN / "v1-begun.json")
    ana.press("It is mine: merge it").sees(f"You have solved 2 of {len(EXERCISES)}")
    ana.sees(f"On {EXERCISES.number('norms')}, the work here was")
    ana.settle().press("Start over").page.get_by_role("button", name="Yes, erase").click()
    ana.sees(START)
    ana.page.wait_for_function("!Object.keys(localStorage).some(key => key.includes('workshop/'))")


def test_a_facilitators_own_text_fetches_nothing(visit, tmp_path):
    text = (BUILT_IN / EXERCISES.files["distance"]).read_text(encoding="utf-8")
    text = text.replace("To label", '![x](picture.png) <img src="picture.png"> To label')
    (tmp_path / "own.toml").write_text(text, encoding="utf-8")
    (tmp_path / "broken.toml").write_text("title = ")
    with Server(env={"PLAYGROUND_EXERCISES": str(tmp_path)}) as server:
        ana = arrived(visit("/workshop?step=own", at=server), "1. Measure")
        ana.sees('<img src="picture.png">')
        ana.sees("broken.toml: This is not TOML")
        expect(ana.page.locator(".st-key-card img")).to_have_count(0)
