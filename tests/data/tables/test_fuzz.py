"""Mangled files give a table or an InputError. PLAYGROUND_FUZZ multiplies the number of tries."""

import os
import random
from pathlib import Path

import pytest

from mlcore import InputError
from mlcore.data.tables import DECIMALS, ENCODINGS, SEPARATORS, read
from mlcore.formats.column_choices import ColumnChoices

TRIES = 300 * int(os.environ.get("PLAYGROUND_FUZZ", "1"))
ROWS = [["id", "size", "town", "kind"], *([n, n * 1.37, "Zoë", "ab"[n % 2]] for n in range(8))]
TEXT = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
SCRAPS = [
    *(mark.encode() for mark in "\"',;\t |\n\r\0.-e(%$#²٣é種\ufeff\xa0"),
    *(b"\xff", b"\xff\xfe", b"NA", b"1e308", b"1,234", b"007", b"Total", b"sep=;\n", b"9" * 400),
    *(b"<c>", b"</c>", b"<row>", b' t="s"', b' t="d"', b' r="A0"', b"&#0;", b"<v>-1</v>", b"999"),
]


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 5, 20])):
        at = chance.randrange(len(data) + 1)
        scrap = chance.choice([chance.choice(SCRAPS)] * 4 + [b"", chance.randbytes(1), data[:40]])
        data[at : at + chance.choice([0, 0, 0, 1, 1, 5, 30, 200])] = scrap
    return bytes(data)


def is_usable(data, **options):
    try:
        reading = read(data, **options)
        assert reading.frame.shape == (len(reading.table), len(reading.table.source.places))
        samples = ColumnChoices(reading.table).samples
    except InputError:
        return False
    assert 0 < len(samples) <= len(reading.table)
    return True


def test_mangled_text_is_read_or_refused():
    chance, results = random.Random(0), set()
    choices = {
        "encoding": ENCODINGS,
        "separator": SEPARATORS,
        "decimal": DECIMALS,
        "header": (True, False, 2),
    }
    for _ in range(TRIES):
        text = chance.choice(["", TEXT[:30], TEXT, TEXT, TEXT + TEXT[18:] * 40])
        text = text.replace(",", chance.choice([*SEPARATORS])).replace(".", chance.choice(".,"))
        data = mangled(text.encode(chance.choice(["utf-8"] * 6 + ["utf-16", "cp1252"])), chance)
        options = {
            key: chance.choice([*each]) for key, each in choices.items() if chance.random() < 0.1
        }
        results.add(is_usable(data, **options))
    assert results == {True, False}


def test_mangled_workbooks_are_read_or_refused(xlsx, repacked):
    chance, results = random.Random(0), set()
    book = repacked(xlsx(data=ROWS), lambda name, xml: xml)

    def change(name, xml):
        return mangled(xml, chance) if chance.random() < (0.9 if "sheet1" in name else 0.1) else xml

    for _ in range(TRIES // 10):  # Each starts a process.
        results.add(is_usable(mangled(book, chance)))
        results.add(is_usable(repacked(book, change)))
    assert results == {True, False}


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize(
    "name", ["plain.arff", "sparse.libsvm", "stata.dta", "three_headers_text.tab"]
)
def test_mangled_files_that_declare_their_columns_are_read_or_refused(name):
    chance = random.Random(0)
    data = (Path(__file__).parents[2] / "cases/intake" / name).read_bytes()
    assert {is_usable(mangled(data, chance), name=name) for _ in range(TRIES)} == {True, False}
