import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.families.switching import opening
from mlcore.formats.files import read_scene, to_document, write_scene
from mlcore.scene.sources import checked
from tests.scene.strategies import scenes

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(scenes())
def test_scene_to_file_to_scene_is_the_identity(scene):
    assert read_scene(write_scene(scene)) == scene
    json.dumps(to_document(scene), allow_nan=False)


@settings(max_examples=400)
@given(scenes(), st.data())
def test_tampered_file_gives_a_scene_or_an_input_error(scene, data):
    document = to_document(scene)
    part = data.draw(st.sampled_from([document, *[document["scene"]] * 4]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JSON)
    with contextlib.suppress(InputError):
        opened = read_scene(json.dumps(document).encode())
        assert checked(opened) == opened == read_scene(write_scene(opened))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_saved_again_by_an_editor_still_opens(encoding):
    text = write_scene(opening("knn")).decode().replace("\n", "\r\n")
    assert read_scene(text.encode(encoding)) == opening("knn")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x,y\n1,2", "not a scene file"),
        (b"[" * 100_000, "not a scene file"),
        (b'{"format": "classifier-playground-scene", "version": 3}', "newer playground"),
        (bytes(41 * 2**20), "limit of 40 MB"),
    ],
    ids=["table", "deep", "newer", "huge"],
)
def test_wrong_file_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_scene(content)
