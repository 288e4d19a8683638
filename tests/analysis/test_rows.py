import re
from itertools import pairwise

import numpy as np
import pytest

from mlcore.analysis.rows import confident_mistakes, find_rows
from mlcore.families.logistic.waterfall import MOST_STEPS, waterfall
from mlcore.families.logistic.why import blocks
from mlcore.figures import rows
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.edits import AskRow, Query
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers, table_scene

FRAME = passengers()


def test_a_row_is_cited_by_its_number_in_the_file():
    content = b"Passengers\n\nname,age,survived\nAda,30,1\n\nBo,41,\nCy,52,0\nDi,9,1\n"
    samples = table_scene(content.replace(b"Passengers", b"")).samples
    assert [samples.row_name(row) for row in range(3)] == ["4 (Ada)", "7 (Cy)", "8 (Di)"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("passenger 017, mx.", [17]),
        (" MX 017 ", [17]),
        ("nger 23", [23, 123, 223, *range(230, 240)]),
        ("19", [17]),  # The header is row 1.
        ("Row 2", [0]),
        ("row 9999", []),
        ("(.*", []),
        ("", []),
    ],
)
def test_a_row_is_found_by_name_or_number(text, found):
    assert find_rows(table_scene(FRAME).samples, text) == found


@pytest.mark.parametrize(
    ("text", "found"), [("smith", [1, 0]), ("ÉVA (", [2]), ("\\", []), ("\0", [])]
)
def test_the_start_of_a_word_comes_before_its_middle(text, found):
    names = ["Goldsmith, Al", "Smith, Bo", "Kis, Éva (Evi)", "Lee, Di"]
    assert find_rows(table_scene(FRAME[:4].assign(name=names)).samples, text) == found


def test_an_id_comes_before_a_row_number():
    samples = table_scene(FRAME.assign(name=range(1, 241))).samples
    assert find_rows(samples, "100") == [99, 98]


@pytest.mark.parametrize("page", ["knn", "logistic"])
@pytest.mark.parametrize("row", [0, 5, 7])  # whole, without an age, without a port
def test_the_star_takes_all_of_a_rows_values(page, row):
    scene = table_scene(FRAME, page)
    fitted = fit(scene)
    clicked = Query(at=sources.sample_points(scene)[row].tolist(), row=row).apply(scene)
    assert clicked == AskRow(row=row).apply(scene)
    np.testing.assert_array_equal(
        fitted.probabilities(sources.query_of(clicked)[None]),
        fitted.probabilities(scene.samples.X[[row]]),
    )
    np.testing.assert_array_equal(sources.query_point(clicked), sources.sample_points(scene)[row])
    assert f"row {row + 2} (Passenger" in rows.card_title(clicked)
    assert ("training median" in rows.card_title(clicked)) == (row == 5)


def test_the_card_says_what_was_changed():
    scene = AskRow(row=0).apply(table_scene(FRAME)).but(axes=(2, 3))
    assert rows.changed_features(Query(at=(99, FRAME["fare"][0])).apply(scene)) == ["age"]


def test_mistakes_are_the_wrong_test_rows_with_the_surest_first():
    fitted = fit(table_scene(FRAME, "logistic"))
    shares = fitted.probabilities(fitted.samples.X)
    wrong = [row for row in fitted.test if shares[row].argmax() != FRAME["survived"][row]]
    mistakes = confident_mistakes(fitted)
    assert mistakes.rows.tolist() == sorted(wrong, key=lambda row: -shares[row].max())
    np.testing.assert_allclose(mistakes.shares, shares[mistakes.rows].max(axis=1))


def test_each_step_of_the_waterfall_is_a_weight_times_a_difference_from_the_mean():
    scene = AskRow(row=3).apply(table_scene(FRAME, "logistic"))
    fitted, query = fit(scene), sources.query_of(scene)
    found = waterfall(fitted, query)
    assert found.base_rate == FRAME["survived"][fitted.train].mean()
    pushes = fitted.model.weights_[1:] * fitted.inputs(query[None])[0]  # Standardised: mean 0.
    shares = np.array([found.average, *(share for _, share in found.steps)])
    steps = np.diff(np.log(shares / (1 - shares)))
    owners = np.array([name.split(" = ")[0] for name in fitted.feature_names])
    np.testing.assert_allclose(steps, [pushes[owners == name].sum() for (name,), _ in found.steps])
    assert (np.diff(np.abs(steps)) <= 0).all()


@pytest.mark.parametrize("link", ["data=wine&l2=0.1", "data=iris&degree=2&l2=0.1&standardise=0"])
def test_the_waterfall_ends_at_the_models_probability(link):
    scene = AskRow(row=100).apply(read_url(f"/logistic?{link}"))
    fitted, query = fit(scene), sources.query_of(scene)
    found = waterfall(fitted, query)
    assert found.steps[-1][1] == pytest.approx(fitted.probabilities(query[None]).max())
    assert len(found.steps) <= MOST_STEPS
    assert sorted(name for names, _ in found.steps for name in names) == sorted(
        fitted.feature_names
    )


def test_names_stay_text():
    frame = FRAME.assign(name=[f'<img src=x "{n}">' for n in range(240)])
    frame = frame.replace("male", "<i>m").rename(columns={"age": "<u>"})
    scene = AskRow(row=1).apply(table_scene(frame, "logistic"))
    near = table_scene(frame)
    shown = [
        rows.card_title(scene),
        rows.matches_table(scene, [0, 1]),
        rows.mistakes_table(scene, fit(scene), confident_mistakes(fit(scene))),
        *blocks(scene, fit(scene)),
        *near.spec.tabs["why"].blocks(near, fit(near)),
    ]
    assert not any(tag in str(shown) for tag in ("<img", "<i>m", "<u>"))


def test_a_step_too_small_to_show_has_no_arrow():
    scene = read_url("/logistic?data=cancer")
    ends = re.findall("<b>(.*?)([^ ]*%)</b>", str([*blocks(scene, fit(scene))]))[:-1]
    same = [now[1] == before[1] for before, now in pairwise(ends)]
    assert any(same) and same == [word == "still " for word, _ in ends[1:]]


def test_a_warning_about_a_level_cuts_a_long_name_short():
    frame = FRAME.assign(port=["the far north", *["the south"] * 239])
    frame = frame.rename(columns={"port": "In which part of the country do you live? " * 2})
    scene = table_scene(frame, "logistic").but(test=0.0)
    caveat = scene.spec.caveat(fit(scene))
    assert "In which part" in caveat and "the far north" in caveat and len(caveat) < 125
