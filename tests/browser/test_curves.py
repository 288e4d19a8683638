"""The heat map and the curves, as a visitor uses them."""

from playwright.sync_api import expect


def click_chart(visitor, x, y):
    """At this place on the chart's axes."""
    chart = visitor.page.locator(".pg-chart:has(.scatterlayer .trace)")
    expect(chart).to_be_visible()
    left, top = chart.evaluate(
        f"""gd => {{ const box = gd.getBoundingClientRect(), {{ xaxis, yaxis }} = gd._fullLayout
        return [box.left + xaxis._offset + xaxis.d2p({x}), box.top + yaxis._offset + yaxis.d2p({y})]
        }}"""
    )
    visitor.page.mouse.move(left, top)
    expect(chart.locator(".hovertext")).to_be_visible()
    visitor.page.mouse.click(left, top)


def test_a_click_adopts_the_largest_k_a_cell_and_a_number_of_useless_features(visit):
    visitor = visit("/knn?data=moons&n=600&noise=0.4&test=0&k=3&p=2&tab=tune")
    click_chart(visitor, 600, 0.85)
    visitor.until(lambda scene: scene.spec.k == 600)
    visitor.page.get_by_role("tabpanel").get_by_text("Distance, p", exact=True).click()
    visitor.until(lambda scene: scene.tuned == ("p",))

    visitor.settle().tab("Two settings").sees("Click a cell")
    click_chart(visitor.settle(), 9.3, 2.3)
    visitor.until(lambda scene: (scene.spec.p, scene.spec.k) == (float("inf"), 3))
    visitor.page.get_by_text("On fresh points", exact=True).click()
    visitor.until(lambda scene: scene.fresh)
    visitor.sees("fresh points, in per cent")

    visitor.settle().tab("Useless features").sees("curse of dimensionality")
    click_chart(visitor.settle(), 1.8, 0.75)
    visitor.until(lambda scene: scene.useless == 5)


def test_choosing_the_other_setting_swaps_the_pair(visit):
    visitor = visit("/tree?data=moons&n=20&tab=grid&tuned=depth,leaf")
    visitor.page.get_by_role("combobox", name="Setting on the horizontal axis").click()
    visitor.page.get_by_role("option", name="Minimum samples per leaf").click()
    visitor.until(lambda scene: scene.tuned == ("leaf", "depth"))
