import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup, escape

from mlcore.figures import markup
from mlcore.figures.glossary import MEANINGS, explained, first_uses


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
