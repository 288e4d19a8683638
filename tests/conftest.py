import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings
from playwright.sync_api import sync_playwright
from streamlit.components.v2.component_manager import BidiComponentManager
from threadpoolctl import threadpool_limits

from tests.browser.driver import Server, Visitor, launch_chromium
from tests.postgres import Postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A test that uses one of these, even through another fixture, is marked slow.
SLOW_FIXTURES = {"browser", "server", "cluster", "run", "wheel", "installed", "environment"}
SLOW_FIXTURES |= {"postgres"}
QUICK_EXAMPLES = 20


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no slow tests, and fewer examples")


@pytest.hookimpl(tryfirst=True)  # So that `-m slow` sees the marks.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    if config.option.quick:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
        for test in filter(is_hypothesis_test, (item.function for item in items)):
            _try_fewer_examples(test)


def _try_fewer_examples(test):
    """A profile would not do, since a test's own `@settings` overrules it."""
    own = test._hypothesis_internal_use_settings
    fewer = min(own.max_examples, QUICK_EXAMPLES)
    test._hypothesis_internal_use_settings = settings(own, max_examples=fewer)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Each core has a test process, so more threads in numpy would only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def own_database(tmp_path_factory):
    """No test touches the rooms of whoever runs it."""
    file = tmp_path_factory.mktemp("rooms") / "rooms.sqlite"
    with pytest.MonkeyPatch.context() as changes:
        changes.setenv("PLAYGROUND_DATABASE", f"sqlite:///{file}")
        yield


@pytest.fixture(scope="session", autouse=True)
def no_component_search():
    """Each `AppTest` would search every installed package for components. We use none of those."""
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        yield


@pytest.fixture(autouse=True)
def empty_cache():
    """No test finds the results of another."""
    yield
    if dispatch := sys.modules.get("pages.runtime.work.dispatch"):
        dispatch.cache.clear()


@pytest.fixture(scope="session")
def outside_cases():
    """The folder of reference cases that may not be copied into this project."""
    folder = os.environ.get("PLAYGROUND_CASES")
    if not folder:
        pytest.skip("PLAYGROUND_CASES does not name the folder of outside reference cases")
    return Path(folder)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor, and afterwards checks that nothing went wrong unseen."""
    visitors = []

    def open_path(path, at=server, **options):
        visitors.append(Visitor(browser, at, **options))
        return visitors[-1].open(path)

    yield open_path
    for visitor in visitors:
        visitor.context.close()
    for visitor in visitors:
        assert visitor.errors == []
        assert visitor.foreign_requests == []
        assert visitor.server.new_faults() == ""
