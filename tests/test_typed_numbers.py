import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.data.tables import read_table
from mlcore.typed_numbers import read_number


@pytest.mark.parametrize("text", ["2.08", "2,08", " ２．０８ ", "+208e-2", "２，０８", "2.080"])
def test_numbers_are_read_as_people_type_them(text):
    assert read_number(text) == 2.08


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "1_0", "1.2.3", "two", "10²", "1½"])
def test_what_is_no_number_is_named(text):
    with pytest.raises(InputError, match=text):
        read_number(text)


def test_a_comma_that_may_mark_thousands_is_refused_until_it_is_settled():
    with pytest.raises(InputError, match=r"“−1,234” could be -1234 or -1\.234"):
        read_number("−1,234")
    assert read_number("−1,234", decimal_comma=True) == -1.234


@given(st.from_regex(r"-?[0-9]{1,4},[0-9]{2,4}", fullmatch=True))
def test_a_comma_means_the_same_in_a_cell_as_in_a_file(text):
    file = f"x\tlabel\n{text}\ta\n{text}\tb\n".encode()
    try:
        value = read_number(text)
    except InputError:
        with pytest.raises(InputError, match=text):
            read_table(file)
    else:
        assert read_table(file)["x"].tolist() == [value, value]
