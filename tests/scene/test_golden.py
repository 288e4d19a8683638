"""Links and files as format 1 wrote them. They are never regenerated: they must keep opening.

`v1.1.0-outcomes.json` holds what release 1.1.0 itself made of each one. Where a score is undefined
or a norm infinite, it has Python's `NaN` and `Infinity`.
"""

import json
from pathlib import Path

import pytest

from mlcore.formats import links
from mlcore.formats.files import read_scene
from mlcore.formats.links import read_url, write_link
from mlcore.scene import changes, sources
from tests.scene.outcome import outcome

GOLDEN = Path(__file__).with_name("golden")
CASES = json.loads((GOLDEN / "v1-links.json").read_text(encoding="utf-8"))
PINNED = json.loads((GOLDEN / "v1.1.0-outcomes.json").read_text(encoding="utf-8"))


def meaning(scene):
    samples = sources.samples_of(scene)
    return {
        "samples": samples.digest,
        "first": [*samples.X[0].tolist(), samples.labels[0]],
        "test rows": sum(sources.held_mask(scene).nonzero()[0].tolist()),
        "query": sources.query_of(scene).tolist(),
        "view": list(sources.view_of(scene)),
    }


@pytest.mark.parametrize("name", CASES)
def test_golden_link_and_file_keep_their_meaning(name):
    scene = read_url(CASES[name]["link"])
    assert meaning(scene) == CASES[name]["meaning"]
    assert read_scene((GOLDEN / f"v1-{name}.scene.json").read_bytes()) == scene


def assert_keeps(found, pinned, path):
    """Every pinned value is still there. A later release may add settings."""
    if isinstance(pinned, dict):
        for key, value in pinned.items():
            assert_keeps(found[key], value, f"{path}/{key}")
    elif isinstance(pinned, list):
        assert len(found) == len(pinned), path
        for place, value in enumerate(pinned):
            assert_keeps(found[place], value, f"{path}/{place}")
    elif isinstance(pinned, float):
        assert found == pytest.approx(pinned, rel=1e-6, abs=1e-7, nan_ok=True), path
    else:
        assert found == pinned, path


@pytest.mark.parametrize("name", PINNED)
def test_links_and_files_of_1_1_0_keep_their_settings_predictions_and_scores(name):
    case = PINNED[name]
    for kind, link in case["links"].items():
        assert_keeps(outcome(read_url(link)), case["outcome"], f"{kind} link")
    assert_keeps(outcome(read_scene(json.dumps(case["file"]).encode())), case["outcome"], "file")


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_written_link_outlives_a_change_of_defaults(page, monkeypatch):
    scene = changes.opening(page)
    link = write_link(scene)
    other = {"data": "xor", "n": 9, "seed": 9, "k": 9, "p": 9, "l2": 9, "degree": 2, "test": 0.5}
    monkeypatch.setattr(links, "opening", lambda page: changes.opening(page).but(**other))
    opened = links.read_link(page, link)
    used = ("k", "p") if page == "knn" else ("l2", "degree")
    assert meaning(opened) == meaning(scene)
    assert [getattr(opened, name) for name in used] == [getattr(scene, name) for name in used]
