import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.runtime.tab_storage import Content, TabStorage

TEXTS = st.dictionaries(st.sampled_from("abc"), st.sampled_from("xy"))
CONTENTS = st.sets(st.tuples(st.sampled_from(["drawing", "private"]), st.sampled_from("123")))
FATES = st.sampled_from(["skipped", "taken", "confirmed"])


def content(kind, digest):
    return Content(kind, kind + digest, f"secret {kind}{digest}".encode)


@given(st.lists(st.tuples(TEXTS, CONTENTS, FATES), max_size=10))
def test_a_browser_that_takes_any_one_message_holds_all_that_it_should(runs):
    store, texts, contents = TabStorage(), {}, {}
    for run, (wanted, named, fate) in enumerate(runs, 1):
        long = [content(*each) for each in named]
        store.update(run, wanted, long)
        updates = store.updates(run)
        if fate == "skipped":
            continue
        texts = {
            name: text for name, text in (texts | updates["texts"]).items() if text is not None
        }
        contents |= {each["id"]: each["data"] for each in updates["contents"]}
        assert {name: text for name, text in texts.items() if "/" not in name} == wanted
        later = TabStorage(texts)
        for each in long:
            assert later.read(each.digest, contents[later.id_of(each.digest)]) == each.make()
        if fate == "confirmed":
            store.confirm(run)
            assert store.updates(run + 1) == {"texts": {}, "contents": []}


def test_private_content_needs_the_key_of_its_own_tab():
    mine, other, secret = TabStorage(), TabStorage(), content("private", "1")
    for store in (mine, other):
        store.update(1, {}, [secret])
    (sent,) = mine.updates(1)["contents"]
    assert sent["id"] != secret.digest
    with pytest.raises(ValueError, match="does not fit its key"):
        other.read(secret.digest, sent["data"])
