import re
import sys
from pathlib import Path

import pytest

from mlcore.families import FAMILIES, custom

DOCS = Path(__file__).parents[2] / "docs"


def example_in(page):
    return re.search(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)[1]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Runs text as the file of models. Whatever is registered goes again after the test."""
    built_in = dict(FAMILIES)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def load_text(text):
        (tmp_path / "my_models.py").write_text(text, encoding="utf-8")
        with monkeypatch.context() as patch:
            patch.setenv(custom.FILE_VARIABLE, str(tmp_path / "my_models.py"))
            custom.load_named_file()

    yield load_text
    sys.modules.pop("my_models", None)
    FAMILIES.clear()
    FAMILIES.update(built_in)


@pytest.fixture
def examples(load):
    """The models that the docs show how to add: mean, extra and centroid."""
    load(example_in("your-models.md"))
    written = {}
    exec(example_in("contributing.md"), written)
    FAMILIES["centroid"] = written["Centroid"]
