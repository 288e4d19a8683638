from hypothesis import given
from hypothesis import strategies as st

from mlcore.figures.style import told_apart


def test_names_that_start_alike_keep_the_word_that_tells_them_apart():
    names = [
        f"How satisfied are you with the {word} of our service?" for word in ("price", "speed")
    ]
    assert told_apart([*names, "Age", "Years at the present address"], 16) == [
        "…price of our s…",
        "…speed of our s…",
        "Age",
        "Years at the pr…",
    ]


@given(st.text("ab ", min_size=30, max_size=60), st.sets(st.text("ab ", max_size=6), max_size=8))
def test_names_with_a_long_common_start_stay_short_and_different(start, ends):
    short = told_apart([start + end for end in sorted(ends)], 20)
    assert len(set(short)) == len(ends) and all(len(name) <= 20 for name in short)
