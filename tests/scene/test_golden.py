"""Links and files as releases wrote them. They are never regenerated: they must keep opening.

`v1.1.0-outcomes.json` holds what release 1.1.0 itself made of each one, and `v2-outcomes.json` what
1.4.0 made of whole tables. Where a score is undefined or a norm infinite, they have
Python's `NaN` and `Infinity`.
"""

import json
from pathlib import Path

import pytest

from mlcore.families.switching import opening
from mlcore.formats import links
from mlcore.formats.files import read_scene
from mlcore.formats.links import read_url, write_link
from mlcore.scene import sources
from mlcore.scene.changes import changed
from tests.scene.outcome import outcome

GOLDEN = Path(__file__).with_name("golden")
CASES = json.loads((GOLDEN / "v1-links.json").read_text(encoding="utf-8"))
PINNED = json.loads((GOLDEN / "v1.1.0-outcomes.json").read_text(encoding="utf-8"))
TABLES = json.loads((GOLDEN / "v2-outcomes.json").read_text(encoding="utf-8"))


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


def in_effect(settings):
    """1.1.0 kept both models' settings in every scene, though at most one model's had an effect."""
    knn, logistic = {"k", "p", "weights"}, {"solver", "rate", "start", "l2", "degree"}
    logistic |= {"w0", "w1", "w2"}
    idle = {
        "knn": logistic | {"models"},
        "logistic": knn | {"models"},
        "compare": knn | logistic | {"threshold", "standardise"},
    }[settings.get("page") or settings["kind"]]
    kept = {name: value for name, value in settings.items() if name not in idle}
    if "models" in kept:
        kept["models"] = list(map(in_effect, kept["models"]))
    return kept | {"hide": sorted(kept["hide"])} if "hide" in kept else kept


@pytest.mark.parametrize("name", PINNED)
def test_links_and_files_of_1_1_0_keep_their_settings_predictions_and_scores(name):
    case = PINNED[name]
    pinned = case["outcome"] | {"settings": in_effect(case["outcome"]["settings"])}
    for kind, link in case["links"].items():
        assert_keeps(outcome(read_url(link)), pinned, f"{kind} link")
    assert_keeps(outcome(read_scene(json.dumps(case["file"]).encode())), pinned, "file")


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_written_link_outlives_a_change_of_defaults(page, monkeypatch):
    scene = opening(page)
    link = write_link(scene)
    used = {"k": 9, "p": 9} if page == "knn" else {"l2": 9, "degree": 2}
    other = {"data": "xor", "n": 9, "seed": 9, "test": 0.5, **used}
    monkeypatch.setattr(links, "opening", lambda page: opening(page).but(**other))
    opened = links.read_link(page, link)
    assert meaning(opened) == meaning(scene)
    assert opened.spec == scene.spec


def test_a_saved_comparison_remembers_that_the_user_chose_its_scaling():
    """As 1.2.0 wrote it, after both models were standardised on moons and then given iris."""
    models = "models=knn:standardise:1,logistic:standardise:1"
    chosen, usual = (read_url(f"/compare?data=iris&{models}{s}") for s in ("&standardise=0", ""))
    assert [spec.standardise for spec in changed(chosen, data="xor").models] == [True, True]
    assert [spec.standardise for spec in changed(usual, data="xor").models] == [False, False]


@pytest.mark.parametrize("name", TABLES)
def test_whole_tables_keep_their_fingerprint_split_predictions_and_scores(name):
    case = TABLES[name]
    for scene in read_url(case["links"]["written"]), read_scene(json.dumps(case["file"]).encode()):
        assert_keeps(outcome(scene), case["outcome"], name)
