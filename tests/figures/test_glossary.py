import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup, escape
from streamlit.testing.v1 import AppTest

from mlcore.families import FAMILIES
from mlcore.figures import markup
from mlcore.figures.glossary import MEANINGS, explained, first_uses
from pages.runtime.workspace import Workspace
from tests.families.test_contract import page
from tests.scene.tables import passengers, table_scene

CLASSES = "my outlier", "my norm"


def marked(html):
    return re.findall(r'<span class="term"[^>]*>([^<]*)</span>', html)


def test_only_the_first_use_of_a_term_is_marked_in_any_spelling():
    html = explained("It overfits. Overfitting raises the Loss, and the loss matters.")
    assert marked(html) == ["overfits", "Loss"]
    assert marked(first_uses(html + explained("A loss, and two folds."))) == [
        *marked(html),
        "folds",
    ]


def test_the_longest_term_is_chosen_and_no_part_of_a_word():
    assert marked(explained("Gradient descent unfolds a five-fold glossy")) == ["Gradient descent"]


@pytest.mark.parametrize("term", MEANINGS)
def test_every_term_is_found_and_carries_its_meaning(term):
    html = explained(f"See {term}.")
    assert marked(html) == [escape(term)]
    assert f'aria-description="{escape(MEANINGS[term])}"' in html


def test_code_links_attributes_and_names_are_left_alone():
    html = Markup('<code>loss</code> <a href="/fold">noise</a> <p title="prior">“margin”</p>')
    html += markup.live("headline", "kernel")
    assert explained(html) == html
    assert marked(explained("The margin of {}").format("kernel <b>")) == ["margin"]


@given(st.lists(st.sampled_from([*MEANINGS, " ", "<b>", "&", '"', "“", "loſs"])).map("".join))
def test_marking_changes_no_word_and_lets_no_tag_in(text):
    assert re.sub(r'<span class="term"[^>]*>|</span>', "", str(explained(text))) == escape(text)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_prediction_names_the_label_and_no_name_of_the_users_is_taken_for_a_term(family):
    frame = passengers(90).select_dtypes("number").dropna().iloc[:, :2]
    frame.columns = ["my odds", "my stump"]
    frame["my bagging"] = np.where(frame["my odds"] > frame["my odds"].median(), *CLASSES)
    scene = table_scene(frame, family, "my bagging")
    app = AppTest.from_function(page, args=(Workspace(family, scene),), default_timeout=60).run()
    html = " ".join(each.proto.body for each in app.get("html"))
    assert re.search(r"Predicted: my bagging = my (outlier|norm) \(", re.sub("<[^>]*>", "", html))
    assert 'my <span class="term"' not in html
