from playwright.sync_api import expect

from tests.browser.driver import PHONE


def bar(visitor, name):
    return visitor.page.get_by_role("button", name=f"{name}:")


def test_a_click_or_enter_plots_a_feature_and_a_double_click_does_it_once(visit):
    visitor = visit("/knn?data=cancer&axes=20,27").pick("Which features?")
    page, names = visitor.page, visitor.page.locator(".importance [aria-pressed=true] .name > span")
    bar(visitor, "mean texture").dblclick()
    visitor.until(lambda scene: scene.axes == (1, 20))
    assert sorted(names.all_inner_texts()) == ["mean texture", "worst radius"]

    bar(visitor, "worst radius").press("Enter")
    visitor.until(lambda scene: scene.axes == (20, 1))
    expect(bar(visitor, "worst radius")).to_be_focused()

    last = page.locator(".importance button").last
    last.click()
    visitor.settle()
    expect(last).to_contain_text("across")
    expect(last).to_be_in_viewport()
    visitor.press("Undo").until(lambda scene: scene.axes == (20, 1))
    expect(bar(visitor, "worst radius")).to_contain_text("across")


def test_the_bars_do_nothing_where_the_axes_are_hidden(visit):
    visitor = visit("/logistic?data=iris&tab=why&hide=axes").pick("Which features?")
    expect(bar(visitor, "sepal width (cm)")).to_be_disabled()


def test_on_a_phone_each_odds_ratio_is_centred_on_its_line_and_the_ticks_are_apart(visit):
    page = visit("/logistic?data=cancer&features=0,1,4&tab=weights", viewport=PHONE).page

    def boxes(selector):
        return [each.bounding_box() for each in page.locator(f".odds {selector}").all()]

    dots, lines = ([b["y"] + b["height"] / 2 for b in boxes(each)] for each in (".dot", ".whisker"))
    assert [round(dot - line) for dot, line in zip(dots, lines, strict=True)] == [0, 0, 0]
    ticks = sorted((box["x"], box["x"] + box["width"]) for box in boxes(".axis .scale > *"))
    edges = [edge for tick in ticks for edge in tick]
    assert len(ticks) == 5
    assert edges == sorted(edges)
