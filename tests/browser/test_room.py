"""A facilitator and three learners go through a workshop, and a newcomer looks at the sample."""

import csv
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.driver import LAPTOP, PHONE, ROOT
from tests.browser.rooms import bring, join, open_room, projector_window, secret_link, switch
from tests.workshop.built_in import EXERCISES, title

HAND_IN = ROOT / "tests" / "workshop" / "golden" / "v1-solved.json"
NAMES = ["Aiko", "<b>Bodhi</b> *x*", "Chidi"]
OUTCOME = "wins by 2 votes to 1"
DISTANCE = f"{5**0.5:.4f}"


def names_on(facilitator):
    return facilitator.page.locator(".board .who b")


def has_no_name(page):
    return not any(name in page.content() for name in ("Aiko", "Bodhi", "Chidi", HAND_IN.name))


def fits(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] + box["height"] <= LAPTOP["height"]


def text_size(page, selector):
    return page.locator(selector).first.evaluate("p => parseFloat(getComputedStyle(p).fontSize)")


def test_a_facilitator_and_three_learners_go_through_a_workshop(visit):
    host = visit("/")
    code = open_room(host)
    host.tab("Settings").press("The 90-minute workshop")
    projector = projector_window(host)
    expect(projector.locator(".invitation .code")).to_have_text(code)
    aiko, bodhi, chidi = learners = [
        join(visit(f"/workshop?room={code}", viewport=viewport), code, name)
        for name, viewport in zip(NAMES, [LAPTOP, PHONE, LAPTOP], strict=True)
    ]
    expect(aiko.page.locator(".st-key-tracks details")).to_have_count(2)
    expect(projector.locator(".names bdi")).to_have_text(NAMES)

    # A mistake, a hint and a call for help reach the board.
    host.tab("Board")
    aiko.press(title("distance")).type("Straight line", 5).type("Along the grid", 3)
    host.sees(f"Aiko, exercise {EXERCISES.number('distance')}, forgot the square root")
    chidi.press(title("norms")).press("Hint 1 of 2")
    host.sees("1 hint, active just now")
    bodhi.press(title("classify")).press("I'm stuck")
    expect(names_on(host)).to_have_text([NAMES[1], "Aiko", "Chidi"])
    first, call = (
        bodhi.page.get_by_role("button", name=name).bounding_box()["y"]
        for name in ("All exercises", "No longer stuck")
    )
    assert first == call
    host.press(f"Helped: {NAMES[1]}")
    bodhi.sees("I'm stuck")

    host.press("Show: Aiko").sees("5 is 2² + 1²")
    assert fits(host.page, ".pg-canvas")
    host.press("Project").press("Back to the board")
    expect(projector.get_by_role("heading", name=f"Aiko: {title('distance')}")).to_be_visible()
    host.sees("On the projector: Aiko's scene")
    projector.wait_for_selector(".pg-canvas[data-settled=true]")
    assert DISTANCE not in projector.content()  # The others are still working it out.
    assert text_size(projector, ".st-key-card .prose p") >= 22
    assert fits(projector, ".st-key-card > :last-child")
    aiko.type("Straight line", 2.24).sees("Right!")
    expect(projector.get_by_text(DISTANCE).first).to_be_visible()
    expect(projector.get_by_text("Straight line: 2.24")).to_be_visible()

    # Everyone predicts, and no page has the answer until it is revealed.
    bring(host, title("flip"))
    guesses = ["Class a wins", "Class a wins", "Class b wins"]
    for learner, guess in zip(learners, guesses, strict=True):
        learner.sees("The facilitator reveals the answer")
        learner.press(guess).sees("Wait for the facilitator")
    expect(projector.locator(".poll li b")).to_have_text(["2", "1", "0"])
    projector.wait_for_selector(".pg-canvas[data-settled=true]")
    assert fits(projector, ".pg-canvas")
    host.sees("waits for the answer")
    host.press("Show: Chidi").sees("The model appears when the answer is revealed")
    for page in (host.page, projector, chidi.page):
        assert OUTCOME not in page.content() and "(2 of 3 neighbours)" not in page.content()
    host.press("Back to the board").press("Reveal")
    expect(projector.locator(".poll .right")).to_contain_text("Class b wins")
    chidi.sees("Your guess was right")
    bodhi.sees(OUTCOME)
    chidi.settle().click(2.5, 2.2).settle().press("Check").sees("Right!")

    switch(host, "Pause")
    for learner in learners:
        learner.sees("The facilitator has paused the room")
    switch(host, "Pause")
    chidi.sees("Right!")

    host.tab("Marks").page.locator("input[type=file]").set_input_files(HAND_IN)
    host.sees("1 hand-in is added")
    switch(host.settle(), "Hide names").sees("Learner 3")
    assert has_no_name(host.page)
    table = list(csv.reader(host.download("Download CSV").decode("utf-8-sig").splitlines()))
    assert len(table) == 1 + 4
    on_screen = host.page.locator(".marks abbr").evaluate_all("all => all.map(each => each.title)")
    assert [name for name in table[0] if name[0].isdigit()] == on_screen
    assert len(on_screen) < len(EXERCISES.order)
    assert [row[:2] for row in table[1:4]] == [["Aiko", "1"], [NAMES[1], "0"], ["Chidi", "1"]]
    host.tab("Board").press("Project: Learner 1")
    expect(projector.get_by_role("heading", name="Learner 1")).to_be_visible()
    assert has_no_name(host.page) and has_no_name(projector)
    host.tab("Projector").pick("How to join")
    expect(projector.locator(".names")).to_contain_text("Learner 1")
    assert has_no_name(host.page) and has_no_name(projector)

    host.tab("Board").press("Show: Learner 2").press("Remove").press("Yes, remove")
    bodhi.sees("The facilitator has removed you")
    expect(names_on(host)).to_have_count(3)

    # The secret link opens the room elsewhere, and leaves no trace there.
    link = secret_link(host)
    secret = link.partition("key=")[2]
    assert secret not in host.page.content() + host.page.url + projector.content()
    other = visit("/").open(link)
    other.sees("Learner 3")
    other.page.wait_for_url(f"**/facilitator?room={code}")
    history = other.context.new_cdp_session(other.page).send("Page.getNavigationHistory")
    assert not [entry["url"] for entry in history["entries"] if secret in entry["url"]]

    other.tab("Settings").press("Delete the room").press("Yes, delete it")
    host.sees(f"Room {code} is deleted")
    aiko.sees(f"The facilitator has deleted room {code}")
    aiko.settle().step("distance").sees("Right!")


def test_a_learner_who_has_not_guessed_by_reveal_is_told_the_answer_and_goes_on(visit):
    host = visit("/")
    code = open_room(host)
    late = join(visit("/"), code, "Aiko")
    host.tab("Board").tab("Predictions").choose("Exercise", title("flip"))
    host.press("Ask everyone now")
    late.sees("First, a prediction")
    expect(host.tab("Board").page.get_by_role("combobox")).to_have_value(title("flip"))
    host.press("Reveal")
    late.sees(OUTCOME)
    late.settle().click(2.5, 2.2).settle().press("Check").sees("Right!")
    host.sees("solved it")
    host.sees("0 of 1 learner guessed")


def count_rooms(server):
    if not server.database.exists():
        return 0
    with closing(sqlite3.connect(server.database)) as database:
        return database.execute("select count(*) from playground_rooms").fetchone()[0]


def test_the_sample_class_works_stores_nothing_and_leads_to_a_real_room(visit, server):
    host, before = visit("/facilitator"), count_rooms(server)
    host.press("See a sample class").sees(
        "Student B, exercise 2, 4 minutes, forgot the square root"
    )
    host.press("Helped: Student B").press("Show: Student B").sees("5 is 2² + 1²")
    expect(host.page.get_by_role("button", name="Send to everyone")).to_have_count(0)
    host.press("Remove").press("Yes, remove").sees("13 made-up learners")
    bring(host, title("flip")).tab("Projector").press("Reveal").sees(OUTCOME)
    host.pick("How to join").sees("Nobody can join the sample")
    switch(host.tab("Marks"), "Hide names").sees("Learner 14")
    assert len(host.download("Download CSV").splitlines()) == 1 + 13
    for tab in ("Predictions", "Activities", "Settings"):
        assert "Copy the secret" not in host.tab(tab).page.content()
    assert "workshop/" not in host.page.evaluate("Object.keys(localStorage).join()")
    assert count_rooms(server) == before

    host.page.get_by_role("button", name="Open a room").dblclick()
    host.sees("Nobody has joined")
    host.settle()
    assert count_rooms(server) == before + 1
