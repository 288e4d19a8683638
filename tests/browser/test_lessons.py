import pytest
from playwright.sync_api import expect

from mlcore.lessons.reading import read_lesson, shipped, shipped_files
from tests.browser.driver import Server
from tests.browser.lessons import at_step, key, open_file, scores
from tests.browser.test_privacy import ROWS
from tests.browser.test_recovery import restart
from tests.browser.test_upload import paste, use
from tests.lessons.test_reading import GOLDEN, HEAD, STEP


def add_step(visitor, caption):
    visitor.press("Share")
    if not visitor.page.get_by_label("Caption").is_visible():
        visitor.page.get_by_text("Add to a lesson").click()
    visitor.settle().page.get_by_label("Caption").fill(caption)
    visitor.page.get_by_role("button", name="Add this scene").dblclick()
    expect(visitor.page.get_by_label("Caption").first).to_have_value("")  # The new form is first.
    return visitor.settle()


def downloaded(visitor):
    return read_lesson(visitor.download("Download"))


def test_keys_and_buttons_step_and_the_address_follows(visit):
    visitor = visit("/lessons").press("Nearest neighbours")
    at_step(key(at_step(visitor, 1), "ArrowLeft", "ArrowRight"), 2)
    at_step(key(visitor.click(1, 1), "ArrowRight"), 3)  # A click leaves the arrows to the lesson.
    at_step(visitor.slide("Neighbours", "ArrowRight"), 3)
    expect(visitor.page.get_by_label("Type k")).to_have_value("2")
    expect(visitor.press("Reset").page.get_by_label("Type k")).to_have_value("1")
    visitor.page.get_by_label("Type k").focus()
    at_step(key(visitor, "ArrowRight"), 3)
    at_step(visitor.slide("Neighbours", "PageDown"), 4)
    at_step(visitor.reload(), 4).sees("Too many voters")
    visitor.page.get_by_role("button", name="Back").dblclick(delay=60)
    assert scores(at_step(visitor, 3))[0] == "100%"
    at_step(key(visitor, *["ArrowRight"] * 9), 6)
    visitor.go("Lessons").sees("Your own lessons")


def test_quick_keys_on_a_slow_line_all_count(visit):
    visitor = at_step(visit("/lessons?lesson=neighbours", lag_ms=200), 1)
    at_step(key(visitor, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "PageDown"), 4)


def test_a_wrong_address_shows_the_list_or_the_nearest_step(visit):
    visitor = visit("/lessons?lesson=<b>nope")
    visitor.sees("There is no lesson called “<b>nope”")
    visitor.open("/lessons?lesson=file&step=2").sees("this tab does not hold")
    at_step(visitor.open("/lessons?lesson=Margins&step=99"), 6)
    at_step(visitor.open("/tour?step=x"), 1)


def test_a_lesson_leaves_the_playground_as_it_was(visit):
    visitor = visit("/knn").press("Add").click(2, 2).press("Pan")
    mine = visitor.scene()
    at_step(visitor.go("Lessons").press("Nearest neighbours"), 1).click(1, 3.2).sees("a (1 of 1")
    assert visitor.settle().go("Nearest neighbours").scene() == mine


def test_the_step_and_an_opened_file_outlast_a_restart(visit):
    with Server() as server:
        visitor = at_step(open_file(visit("/lessons", at=server), GOLDEN), 1)
        at_step(key(visitor, "ArrowRight", "ArrowRight"), 3)
        restart(server, visitor)
        at_step(visitor.settle(), 3).sees("100 flowers")
        at_step(visitor.press("Next"), 4)


def test_a_file_is_played_and_its_caption_stays_text(visit):
    visitor = open_file(visit("/lessons"), b"title = 3")
    visitor.sees("This is not a lesson file")
    caption = "<img src=x> ![y](http://example.invalid/y.png) [z](javascript:alert(1)) **bold**"
    hostile = HEAD.replace("Mine", "<i>Mine</i>") + STEP.replace("Look.", caption)
    at_step(open_file(visitor, hostile.encode()), 1).sees("<img src=x>")
    visitor.sees("<i>Mine</i>")
    assert visitor.page.locator(".caption :is(img, [href^=javascript])").count() == 0
    expect(visitor.page.locator(".caption strong")).to_have_text("bold")

    at_step(open_file(visitor.press("All lessons"), GOLDEN), 1)
    at_step(key(visitor, *["ArrowRight"] * 3), 4).sees("Model 2")
    at_step(key(visitor, "ArrowRight").reload(), 5).sees("240 samples")
    assert len(downloaded(visitor.press("Edit a copy")).steps) == 5


def test_a_teacher_builds_edits_plays_and_downloads_a_lesson(visit):
    visitor = add_step(visit("/knn?k=5"), "First")
    add_step(visitor.reload(), "Second").sees("Your lesson has 2 steps")
    add_step(visitor.open("/tree"), "Third").press("Edit, play or download it")

    visitor.page.get_by_label("Caption").nth(2).fill("Depth {depth}")  # With no Enter.
    visitor.page.get_by_role("button", name="Up").nth(2).dblclick()
    visitor.settle().page.get_by_role("button", name="Remove", exact=True).first.dblclick()
    lesson = downloaded(visitor.settle())
    assert [step.caption for step in lesson.steps] == ["Depth {depth}", "Second"]
    lesson = downloaded(visitor.press("Undo").type("Title", "Week 1").reload())
    assert (lesson.title, len(lesson.steps), lesson.steps[0].start.spec.k) == ("Week 1", 3, 5)

    at_step(visitor.press("Play"), 1).sees("First")
    visitor.press("Edit").page.get_by_label("Caption").first.fill("{oops}")
    visitor.press("Play").sees("steps[1].caption: Nothing here is called “oops”")

    visitor.page.close()
    visitor.page = visitor.context.new_page()
    visitor.open("/lessons").press("Week 1")
    expect(visitor.page.get_by_label("Caption").first).to_have_value("{oops}")


def test_two_tabs_add_to_one_draft(visit):
    visitor = add_step(visit("/knn"), "One").press("Close")
    first, visitor.page = visitor.page, visitor.context.new_page()
    add_step(visitor.open("/tree"), "Two").sees("Your lesson has 2 steps")
    visitor.page = first
    add_step(visitor, "Three").sees("Your lesson has 3 steps")


def test_a_draft_with_a_private_table_stays_in_its_tab(visit):
    visitor = add_step(use(paste(visit("/knn").press("Upload"), ROWS)), "Salaries")
    visitor.press("Edit, play or download it").reload().sees("holds your whole table")
    assert downloaded(visitor).steps[0].start.samples.target == "secret"
    assert "Salaries" not in visitor.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


@pytest.mark.parametrize("name", shipped_files())
def test_every_shipped_step_shows_its_caption_and_no_error(visit, name):
    visitor = visit(f"/lessons?lesson={name}")
    for number, step in enumerate(shipped(name).steps, 1):
        expect(at_step(visitor, number).page.locator(".caption h2")).to_have_text(step.title)
        assert visitor.page.locator(".note.error, .caption blockquote").count() == 0
        assert len(scores(visitor)) == (0 if step.prediction else len(step.scores))
        key(visitor, "PageDown")


def test_only_the_lesson_on_trees_hides_the_row_above_the_tree(visit):
    visitor = at_step(visit("/lessons?lesson=trees"), 1)
    above = visitor.page.locator(".st-key-row-card, .st-key-tab-switch")
    assert above.count() > 0
    expect(above.filter(visible=True)).to_have_count(0)
    expect(visit("/tree?data=penguins&tab=why").page.locator(".st-key-row-card")).to_be_visible()
