import re

import numpy as np
from playwright.sync_api import expect

from mlcore.data.samples import Column, Samples
from mlcore.families.switching import opening
from mlcore.formats.files import read_scene, write_scene
from mlcore.formats.links import write_link
from mlcore.scene.changes import with_data
from mlcore.scene.sources import samples_of
from tests.browser.driver import Server

RANDOM = np.random.RandomState(0)
LARGE = with_data(
    opening("knn"), "drawn", Samples(RANDOM.randn(900, 2), RANDOM.randint(2, size=900), ("a", "b"))
)


def open_file(visitor, content):
    visitor.press("Share").page.locator("input[type=file]").set_input_files(
        {"name": "scene.json", "mimeType": "application/json", "buffer": content}
    )


def panel(visitor):
    return visitor.settle().page.locator(".st-key-panel").inner_text()


def test_shared_link_shows_the_same_numbers_in_a_fresh_browser_on_another_server(visit):
    author = visit("/logistic?data=moons&degree=3").press("Add").click(0, 2).press("Zoom in")
    numbers = panel(author.press("Step back"))
    author.press("Share").sees("Link copied")
    expect(author.page.get_by_role("img", name="QR code")).to_be_visible()
    link = author.page.evaluate("navigator.clipboard.readText()")
    assert link == author.page.url
    with Server() as other:
        reader = visit(link.replace(author.server.url, other.url) + "&fbclid=x", at=other)
        assert panel(reader) == numbers
        assert reader.view() == author.view()


def test_two_visitors_never_see_each_others_work(visit):
    one, two = visit("/knn"), visit("/knn")
    one.press("Add").click(2, 2).sees("7 samples")
    assert len(samples_of(two.press("Zoom in").scene())) == 6
    assert len(samples_of(visit("/knn").scene())) == 6


def test_reload_back_and_page_switch_lose_nothing(visit):
    visitor = visit("/").go("Nearest neighbours").press("Add")
    entries = visitor.page.evaluate("history.length")
    drawn = visitor.click(1, 1).click(2, 2).click(3, 3).slide("Neighbours, k", "End").scene()
    assert visitor.page.evaluate("history.length") == entries
    fitted = visitor.go("Logistic regression").slide("Degree", "ArrowRight").scene()
    visitor.reload()
    assert visitor.scene() == fitted
    assert visitor.go("Nearest neighbours").scene() == drawn
    visitor.page.go_back()
    visitor.sees("Why it stopped")
    assert visitor.scene() == fitted
    visitor.page.go_back()
    visitor.sees("9 samples")
    assert visitor.scene() == drawn
    assert visitor.open("/knn").scene() == drawn
    visitor.open("/knn?k=zero").sees("k is “zero”")
    visitor.sees("9 samples")


def test_own_table_stays_on_offer_and_its_text_feature_is_chosen_by_level(visit):
    columns = (Column("size"), Column("age"), Column("sex", "f"), Column("sex", "m"))
    table = Samples([[1, 2, 1, 0], [2, 3, 1, 0], [3, 1, 0, 1]], [0, 0, 1], ("a", "b"), columns)
    scene = with_data(opening("knn"), "upload", table).but(public=True)
    visitor = visit(f"/knn?{write_link(scene)}").choose("Query", "sex").choose("Query value", "m")
    assert visitor.choose("Query", "age").type("Query value", 7).scene().query == (2, 7, 0, 1)
    assert samples_of(visitor.choose("Data", "Moons").choose("Data", "Your table").scene()) == table


def test_scene_too_large_for_a_link_survives_a_reload_and_a_server_restart(visit):
    with Server() as server:
        visitor = visit("/logistic", at=server)
        open_file(visitor, write_scene(LARGE))
        visitor.sees("900 samples")
        visitor.page.wait_for_url(re.compile(r"/knn\?.*kept="))
        visitor.reload().sees("900 samples")
        visitor.press("Add").click(3, 3).settle().sees("901 samples")
        server.stop()
        visitor.click(-3, 3).click(-3, -3)
        server.start()
        visitor.sees("903 samples")
        visitor.settle().press("Share").sees("too large for a link")
        saved = read_scene(visitor.download("Save scene"))
        assert np.array_equal(saved.samples.X[:900], LARGE.samples.X) and len(saved.samples) == 903
        visit(visitor.page.url, at=server).sees("Ask its author for the scene file")


def test_edits_not_yet_answered_survive_a_reload(visit):
    visitor = visit("/knn", lag_ms=400).press("Add")
    visitor.click(1, 1).click(2, 2).reload().sees("8 samples")
    assert len(samples_of(visitor.scene())) == 8


def test_bad_links_and_files_say_what_is_wrong(visit):
    link = visit("/knn?k=5").page.url
    visit(link[:-20]).sees("The link is cut off")
    visitor = visit(link.replace("v=1", "v=99"))
    visitor.sees("made by a newer playground")
    open_file(visitor, write_scene(LARGE)[:500])
    visitor.sees("cut off or damaged")


def hide_drawing(visitor):
    visitor.press("Share").page.get_by_role("combobox", name="Hide in this link").fill("All draw")
    visitor.page.get_by_role("option", name="All drawing tools").click()
    field = visitor.page.get_by_label("Link to this scene")
    expect(field).to_have_value(re.compile("hide=draw"))
    visitor.page.keyboard.press("Tab")  # Closes the list.
    return field


def test_presenter_can_hide_controls_and_embed_the_page(visit):
    presenter = visit("/knn")
    hide_drawing(presenter)
    presenter.page.get_by_text("Embed in another page").click()
    code = presenter.page.locator("code", has_text="<iframe").text_content()
    assert 'allow="clipboard-write"' in code
    host = visit("/")
    host.page.goto(f"{host.server.url}/_stcore/health")
    host.page.set_content(code)
    frame = host.page.frame_locator("iframe")
    expect(frame.get_by_text("Predicted: label = b")).to_be_visible()
    expect(frame.locator(".tools button")).to_have_text(["Query", "Pan"])
    expect(frame.get_by_text("Show all controls")).to_have_count(0)
    assert host.page.frames[1].evaluate("location.search").endswith("embed=true")


def test_hidden_controls_are_remembered_for_the_link_and_stay_out_of_the_authors_work(visit):
    author = visit("/knn")
    restricted = hide_drawing(author).input_value()
    assert read_scene(author.download("Save scene")).hide == ()
    author.press("Close").reload().press("Share").sees("Link copied")
    assert author.page.evaluate("navigator.clipboard.readText()") == restricted
    assert author.scene().hide == ()


def test_there_is_a_way_back_from_hidden_controls(visit):
    restricted = "/knn?k=5&hide=draw,share"
    visitor = visit(restricted)
    assert visitor.reload().scene().hide == ("draw", "share")
    assert (visitor.open("/knn").scene().hide, visitor.scene().spec.k) == ((), 5)
    assert visitor.open(restricted).go("Compare").go("Nearest neighbours").scene().hide == ()
    visitor.open(restricted).type("Type k", 1).press("Show all controls").press("Undo")
    assert (visitor.scene().hide, visitor.scene().spec.k) == ((), 5)
