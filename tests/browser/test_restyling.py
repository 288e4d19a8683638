"""One careless `:has()` rule, for any page, makes Chromium restyle every page at each change."""

import json

import pytest

CHANGE = """() => {
    const layer = document.querySelector('.shapelayer')
    document.body.offsetTop
    layer.append(document.createElementNS(layer.namespaceURI, 'path'))
    document.body.offsetTop
}"""


@pytest.mark.parametrize("path", ["/knn?data=moons", "/logistic", "/compare"])
def test_a_change_in_the_plot_restyles_little_of_the_page(browser, visit, path):
    page = visit(path).page
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.evaluate(CHANGE)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [each["args"]["elementCount"] for each in events if "elementCount" in each["args"]]
    assert 0 < max(restyled) < page.evaluate("document.querySelectorAll('*').length") / 3
