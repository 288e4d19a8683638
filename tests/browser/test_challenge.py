from playwright.sync_api import expect

from mlcore.rooms import keys
from tests.browser import rooms
from tests.browser.driver import PHONE, Server


def test_a_challenge_is_ranked_ended_and_outlives_the_database(visit):
    with Server() as server:
        host = visit("/facilitator", server)
        code = rooms.open_room(host)
        aiko, frames = visit("/workshop", server, viewport=PHONE), []
        aiko.page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)),
        )
        rooms.join(aiko, code, "<b>Aiko</b>")
        host.tab("Activities").pick("Challenge").press("Start the challenge")

        aiko.sees("You have not entered a model yet")
        submit = aiko.page.get_by_role("button", name="Submit")
        submit.dblclick()
        aiko.sees("on try 1, with this model")
        aiko.settle().choose("Model", "Decision tree")
        aiko.page.get_by_text("Cross-validation splits").scroll_into_view_if_needed()
        aiko.sees("on try 1, with kNN, k = 3")
        expect(submit).to_be_in_viewport()
        aiko.press("Submit").sees("on try 2, with this model")
        aiko.reload().sees("on try 2, with this model")
        score = aiko.page.locator(".st-key-challenge-submit b").inner_text()

        cells = host.page.locator(".challenge:visible td")
        expect(cells).to_have_text(["1", "<b>Aiko</b>", score, "2", "Tree, depth = 4"])
        host.tab("Projector")
        expect(cells).to_have_text(["1", "<b>Aiko</b>", score, "2"])
        host.tab("Board").sees(f"challenge, {score} after 2 tries")
        host.page.get_by_role("button", name="Show: <b>Aiko</b>").click()
        host.sees(f"Tree, depth = 4: {score}")

        received = b"".join(frames)
        seed = keys.hidden_seed(rooms.secret_link(host).partition("key=")[2])
        assert b"on try 2" in received
        for hidden in (seed, "data=spirals", "final_score", "final score"):
            assert hidden.encode() not in received

        host.tab("Activities").press("End the challenge").sees("What it shows")
        aiko.sees("Your place: 1 of 1")
        expect(submit).to_have_count(0)
        final = aiko.page.locator(".st-key-card .tiles b").first.inner_text()
        ranking = ["1", "<b>Aiko</b>", final, score, "2", "Tree, depth = 4"]
        expect(cells).to_have_text(ranking)

        server.stop()
        for file in server.database.parent.glob(f"{server.database.name}*"):
            file.unlink()
        server.start()
        host.reload().tab("Activities").pick("Challenge")
        expect(cells).to_have_text(ranking, timeout=30_000)
        aiko.sees("Your place: 1 of 1")

        host.press("New challenge").sees("erases this one's ranking")
        assert b"Tree, depth = 4" in host.download("Download the ranking")
        host.press("Erase it and start").sees("Nobody has entered a model yet")
        aiko.sees("You have not entered a model yet")
