"""The facilitator sends scenes, and a learner works on them."""

from playwright.sync_api import expect

from mlcore.families.switching import opening
from mlcore.formats import files
from tests.browser import rooms
from tests.browser.driver import Server


def has_samples(visitor, count):
    expect(visitor.page.locator(".pg-canvas .footer b")).to_have_text(f"{count} samples")
    visitor.settle()


def send_link(facilitator, link):
    facilitator.page.get_by_label("Link to a scene").fill(facilitator.server.url + link)
    facilitator.press("Send the link")


def test_a_sent_scene_is_the_learners_own_copy_and_costs_them_no_work(visit):
    with Server() as server:
        facilitator, learner = visit("/", server), visit("/knn?data=moons&n=50", server)
        rooms.join(learner, code := rooms.open_room(facilitator), "Aiko")
        facilitator.tab("Activities")
        send_link(facilitator, "/knn?k=nine")
        facilitator.sees("k is")
        send_link(facilitator, "/knn?data=example&hide=tab-code")
        has_samples(learner, 6)
        expect(learner.page.get_by_role("tab", name="Code")).to_have_count(0)
        expect(learner.page.get_by_role("button", name="Show all controls")).to_have_count(0)

        learner.press("Add").click(1, 1)
        has_samples(learner, 7)
        has_samples(learner.reload(), 7)
        server.stop()
        server.start()
        learner.press("I'm stuck")
        facilitator.sees("1 may need help")
        has_samples(learner, 7)
        has_samples(learner.press("Back to the scene as sent"), 6)
        has_samples(learner.press("Undo"), 7)

        facilitator.go("Nearest neighbours").choose("Data", "Iris flowers").press("Share")
        facilitator.press(f"Send to room {code}").sees("Sent to everyone")
        has_samples(learner, 150)
        has_samples(learner.press("Undo"), 7)
        facilitator.page.keyboard.press("Escape")
        facilitator.settle().press("Share").sees("This scene was sent to everyone")

        facilitator.open(f"/facilitator?room={code}").tab("Activities")
        content = files.write_scene(opening("compare"))
        file = {"name": "scene.json", "mimeType": "application/json", "buffer": content}
        facilitator.page.locator("input[type=file]").set_input_files(file)
        facilitator.press("Send the file")
        learner.sees("Predicted: ")
        facilitator.tab("Projector").sees("Predicted: ")
        has_samples(learner.press("Earlier work on Nearest neighbours"), 7)

        assert learner.go("Nearest neighbours").scene().n == 50
        learner.press("Share").sees("Hide in this link")
        expect(learner.page.get_by_text("Send to room")).to_have_count(0)
