from playwright.sync_api import expect

from tests.browser.driver import PHONE

GROWN = """count => [...document.querySelectorAll(".tree .node")]
    .filter(node => getComputedStyle(node).opacity === "1").length === count"""
OVERLAPS = """nodes => {
    const boxes = nodes.map(node => node.getBoundingClientRect())
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
    return boxes.filter(a => a.right > innerWidth || boxes.some(b => a !== b && meet(a, b))).length
}"""


def test_a_node_is_chosen_by_mouse_or_keyboard_and_the_diagram_grows_with_the_player(visit):
    visitor = visit("/tree")
    page = visitor.page
    assert page.locator(".tree-sums").bounding_box()["y"] < 680
    page.locator("#node-1").dblclick()
    visitor.until(lambda scene: scene.focus == 1)
    visitor.sees("Why ask “y ≤ 0.0475?”")
    assert visitor.shape("region")["path"] and visitor.shape("cut")["path"]

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    visitor.sees("Only one class is left here")
    expect(page.locator("#node-2")).to_be_focused()
    expect(page.locator("#node-2")).to_have_attribute("aria-pressed", "true")
    assert visitor.press("Clear choice").scene().focus is None

    page.get_by_role("button", name="Play", exact=True).click()
    for nodes in (1, 3, 5, 7, 9):
        page.wait_for_function(GROWN, arg=nodes)
    visitor.press("Step back")
    visitor.sees("The tree asks 2 questions about ★")
    assert visitor.shape("splits")["path"].count("M") == 3


def test_a_deep_tree_fits_a_phone_and_a_folded_branch_opens(visit):
    visitor = visit("/tree?data=spirals&classes=3&n=2000&noise=0.5&depth=30", viewport=PHONE)
    nodes = visitor.page.locator(".tree .node")
    before = nodes.count()
    visitor.page.get_by_role("button", name="Folded branch").first.click()
    expect(nodes).to_have_count(before + 2)
    assert nodes.evaluate_all(OVERLAPS) == 0
