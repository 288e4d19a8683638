import pytest

from tests.engines.browsers import ENGINES
from tests.engines.visitor import Visitor


@pytest.fixture(params=ENGINES)
def visit(request, server):
    """Opens a path in each engine, and afterwards checks that nothing went wrong unseen."""
    visitors = []
    with ENGINES[request.param]() as browser:

        def open_path(path, at=server, **options):
            visitors.append(Visitor(browser, at, **options))
            return visitors[-1].open(path)

        yield open_path
        for visitor in visitors:
            assert visitor.errors() == []
            assert visitor.server.new_faults() == ""
