from selenium.webdriver import Keys

from tests.browser.driver import LAPTOP

PLOT = ".pg-canvas .surface"


def test_the_tour_is_stepped_drawn_on_and_presented(visit):
    visitor = visit("/tour").sees("Guess this penguin").press("Gentoo").sees("Right!")
    visitor.keys(Keys.ARROW_RIGHT).sees("4 of 5 neighbours").press("Next").sees("Slide k up")
    visitor.keys(Keys.PAGE_DOWN).sees("Drag across the plot")
    visitor.drag((36, 6000), (43, 4500), (50, 3000)).sees("right with your line")
    [plot], [caption], [buttons] = map(visitor.boxes, (PLOT, ".caption", ".pg-lesson"))
    assert plot["right"] < caption["left"] and buttons["bottom"] <= LAPTOP["height"]
    assert visitor.address().endswith("/tour?step=4")

    [plot] = visitor.keys("f").sees("Leave (Esc)").boxes(PLOT)
    assert plot["height"] > 0.95 * LAPTOP["height"] and plot["bottom"] <= LAPTOP["height"]
