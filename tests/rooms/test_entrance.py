import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.rooms import entrance, keys, limits, live, location
from mlcore.rooms.entrance import read_name
from mlcore.rooms.records import Member, Plan, Room

SCHOOL, HOME = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def clock(monkeypatch, file):
    """A server of which nothing has been asked yet. Its limits go by `clock[0]`."""
    now = [0.0]
    monkeypatch.setenv(location.VARIABLE, f"sqlite:///{file}")
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    for limit in (entrance._by_tab, entrance._by_address, entrance._opened):
        monkeypatch.setattr(limit, "_counts", limits.Counter())
    live.stop()
    yield now
    live.stop()


def new_code():
    return keys.code_of(keys.id_of(entrance.open_room(HOME)))


def mistype(tab, address=SCHOOL):
    with pytest.raises(InputError, match="No room has the code “AAAAAA”"):
        entrance.find("aaaaaa", tab, address)


@pytest.mark.parametrize(
    "typed",
    [
        "bcd347",
        " BCD 347\n",
        "bcd-347.",
        "ＢＣＤ　３４７",
        "ｂｃｄー３４７",
        "\u200eBCD347",
        "https://example.org/workshop?room=BCD347",
        "https://example.org/workshop?step=one&room=bcd%20347&utm_source=chat#top",
    ],
)
def test_a_code_is_read_as_people_type_it(typed):
    assert keys.read_code(typed) == "BCD347"


@pytest.mark.parametrize("typed", ["", "BCD34", "BCD3477", "БВГ347", "?room=", "x" * 10_000])
def test_what_cannot_be_a_code_gets_a_short_message(typed):
    with pytest.raises(InputError, match="is not a room code, which has 6") as error:
        keys.read_code(typed)
    assert len(str(error.value)) < 150


@given(st.text("0123456789abcdef", min_size=32, max_size=32))
def test_every_code_reads_back_and_spells_no_word(secret):
    code = keys.code_of(keys.id_of(secret))
    assert keys.read_code(code.lower()) == code
    assert not set(code) & set("AEIOUY01258")


def test_a_secret_may_have_spaces_around_it_but_not_be_cut_off():
    secret = keys.new_secret()
    assert keys.read_secret(f" {secret.upper()}\n") == secret
    with pytest.raises(InputError, match="cut off"):
        keys.read_secret(secret[:-1])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ana \t\n Silva ", "Ana Silva"),
        ("Ana \x00 \x1b Silva", "Ana Silva"),
        ("\u202eAna\u2066", "Ana"),
        ("An\ud800a", "Ana"),
        ("Ana\u200d\u3164", "Ana"),
        ("Zoe\u0308", "Zoë"),
        ("علی\u200cرضا", "علی\u200cرضا"),
        ("👩\u200d🔬", "👩\u200d🔬"),
        ("<b>**Ana**</b>", "<b>**Ana**</b>"),
        ("x" * 100_000, "x" * 60),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_name_keeps_only_what_can_be_seen(typed, name):
    assert read_name(typed) == name


@pytest.mark.parametrize("typed", ["", " ", "\x00", "\u200d \u200c", "\u3164", "\u2800", "\ufe0f"])
def test_a_name_that_shows_nothing_is_asked_for_again(typed):
    with pytest.raises(InputError, match="Type your name"):
        read_name(typed)


@given(st.text(st.characters() | st.sampled_from("e\u0308 \u200d\u202e\ud800\x00"), max_size=80))
def test_a_name_can_be_stored_and_is_the_same_when_read_again(typed):
    name = entrance.visible(typed)
    assert entrance.visible(name) == name
    assert Member.model_validate_json(Member(number=1, name=name).model_dump_json()).name == name


def test_namesakes_are_numbered_in_order_of_joining():
    typed = ["Zoë", "zoe\u0308\u200d", "Ben"]
    members = {str(at): Member(number=at, name=read_name(name)) for at, name in enumerate(typed)}
    assert [*Room("", members=members).names.values()] == ["Zoë (1)", "zoë (2)", "Ben"]


def test_looking_for_a_room_makes_no_file(clock, file):
    mistype("tab")
    assert not file.exists()


def test_after_ten_wrong_codes_a_tab_waits_a_minute_even_with_the_right_one(clock):
    code = new_code()
    for _ in range(10):
        entrance.find(code, "tab", SCHOOL)
        mistype("tab")
    with pytest.raises(InputError, match=r"10 wrong codes in a minute.*try again in a minute"):
        entrance.find(code, "tab", SCHOOL)
    assert entrance.find(code, "neighbour", SCHOOL)
    clock[0] += 60
    assert entrance.find(code, "tab", SCHOOL)


def test_a_full_class_behind_one_address_can_mistype_twice_and_get_in(clock):
    code, tabs = new_code(), [f"tab {at}" for at in range(limits.MAX_LEARNERS)]
    for tab in tabs * 2:
        mistype(tab)
    assert {keys.code_of(entrance.find(code, tab, SCHOOL)) for tab in tabs} == {code}


def test_new_tabs_do_not_lift_the_limit_on_an_address(clock):
    for tab in range(limits.WRONG_CODES_A_MINUTE_BY_ADDRESS):
        mistype(str(tab))
    with pytest.raises(InputError, match="Too many wrong codes came from your network"):
        entrance.find("AAAAAA", "new", SCHOOL)
    mistype("new", HOME)


def test_an_address_opens_only_so_many_rooms_an_hour(clock, monkeypatch):
    monkeypatch.setattr(entrance._opened, "_most", 2)
    entrance.open_room(SCHOOL)
    entrance.reopen(keys.new_secret(), Plan(), SCHOOL)
    with pytest.raises(InputError, match="rooms in an hour, which is the limit"):
        entrance.open_room(SCHOOL)
    assert entrance.open_room(HOME)
    clock[0] += 3600
    assert entrance.open_room(SCHOOL)


def test_a_room_that_could_not_be_opened_does_not_count(clock, monkeypatch):
    monkeypatch.setattr(entrance._opened, "_most", 1)
    monkeypatch.setattr(limits, "MAX_ROOMS", 0)
    for _ in range(2):
        with pytest.raises(InputError, match="This server has 0 rooms"):
            entrance.reopen(keys.new_secret(), Plan(), SCHOOL)
