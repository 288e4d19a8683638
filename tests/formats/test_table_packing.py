import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.formats import links, packing
from mlcore.formats.files import read_scene, write_scene
from mlcore.scene.edits import AskRow
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers, table_scene

SCENE = AskRow(row=5).apply(table_scene(passengers(30)).but(public=True, log=[3], gaps="drop"))
STREAM = zlib.decompress(packing.from_text(packing.pack_samples(SCENE.samples)))


@pytest.mark.parametrize("changes", [{}, {"jitter": False, "tab": "scores", "gaps": "fill"}])
def test_a_link_and_a_file_hold_the_whole_table(changes):
    scene = SCENE.but(**changes)
    link = links.write_link(scene)
    assert link.startswith("v=2&")
    for opened in (links.read_link("knn", link), read_scene(write_scene(scene))):
        assert opened == scene
        assert opened.samples.table.text(slice(None)) == scene.samples.table.text(slice(None))
        np.testing.assert_array_equal(opened.samples.X, scene.samples.X)
        np.testing.assert_array_equal(fit(opened).train, fit(scene).train)


def opens_or_is_refused(stream):
    try:
        samples = packing.unpack_samples(packing.to_text(zlib.compress(stream)))
    except InputError as error:
        assert str(error)
    else:
        assert len(samples.row_numbers) == len(samples) == len(samples.X)


@given(st.integers(0, len(STREAM) - 1), st.integers(0, 255))
def test_a_damaged_table_gets_a_message(place, byte):
    opens_or_is_refused(STREAM[:place] + bytes([byte]) + STREAM[place + 1 :])


@pytest.mark.parametrize(
    "value", [None, [], {}, "", 0, ["age", "age"], {"age": ["x"]}, {"sex": []}]
)
def test_a_wrong_header_gets_a_message(value):
    length = int.from_bytes(STREAM[:4], "little")
    header = json.loads(STREAM[4 : 4 + length])
    for name in header:
        text = json.dumps(header | {name: value}).encode()
        opens_or_is_refused(len(text).to_bytes(4, "little") + text + STREAM[4 + length :])
