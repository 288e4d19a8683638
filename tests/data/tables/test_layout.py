import random
from pathlib import Path

import pytest

from mlcore import InputError
from mlcore.data.tables import read

INTAKE = Path(__file__).parents[2] / "cases/intake"
BODY = "A1,1.5,7,oak\nA2,2.5,9,elm\nA3,3.5,8,oak\nA4,4.5,6,elm\n"
NAMES = ["id", "length", "width", "kind"]
PLAIN = "id,length,width,kind\n" + BODY
MAIN = ["x,y,z,kind", *(f"{n}.5,{n % 7},{n % 3},{'ab'[n % 2]}" for n in range(20))]


def table(text, **options):
    return read(text.encode(), **options).table


@pytest.mark.parametrize(
    ("file", "names", "rows"),
    [
        ("churn_new_blank_last.csv", "customer age income usage plan", range(2, 8)),
        ("label_one_class_left.csv", "height mass flag", range(3, 11)),
        ("merged_header.xlsx", "customer age income usage plan churn", range(3, 243)),
        ("side_calculations.csv", "x y t", range(2, 8)),
        ("zone_na.csv", "sales zone class", range(2, 11)),
        ("gbk.csv", "颜色 重量 甜度 品种", range(2, 6)),
        ("cp1251_garbled.csv", "Возраст Доход Решение", range(2, 6)),
    ],
)
def test_awkward_files_give_their_columns_and_rows(file, names, rows):
    found = read(INTAKE / file).table
    assert (found.names, found.rows.tolist()) == (names.split(), list(rows))


@pytest.mark.parametrize(
    "top",
    [
        "id,Size,,kind\n,length,width,\n",
        ",Size,,\nid,length,width,kind\n",
        "Tree,Size,,Result\nid,length,width,kind\n",
        "id,Size,Size,kind\nid,length,width,kind\n",
        "id,length,width,kind\n,cm,mm,\n",
        "id,length,width,kind\n,-,-,\n",
        "id,length,width,kind\n-,cm,-,-\n",
        "id,length,width,kind\ntext,number,number,text\n",
        "id,length,width,kind\n,,in inches,\n",
        "id,length,width,kind\nid,length,width,kind\n",
        "Trees,,,\nid,Size,,kind\n,length,width,\n,(cm),(cm),\n",
    ],
)
def test_a_header_of_several_rows_is_not_data(top):
    found = table(top + BODY)
    assert found.names == NAMES
    assert found.text(slice(None)) == [line.split(",") for line in BODY.split()]


def test_a_merged_header_may_have_years_or_only_text_below_it():
    assert table("id,Sales,,kind\n,2019,2020,\n" + BODY).names == ["id", "2019", "2020", "kind"]
    found = table("Site,,grew\nsoil,light,\n" + "clay,sun,yes\nsand,shade,no\n" * 2)
    assert (found.names, len(found)) == (["soil", "light", "grew"], 4)


def test_a_header_that_comes_again_is_left_out():
    assert table(PLAIN + PLAIN).rows.tolist() == [2, 3, 4, 5, 7, 8, 9, 10]


def test_the_header_row_can_be_chosen_by_its_number_in_the_file():
    text = "Trees\n\na,b,c,d\n" + PLAIN
    assert table(text, header=3).names == list("abcd")
    reading = read(text.encode(), header=4)
    assert (reading.table.names, reading.header_row, reading.table.rows[0]) == (NAMES, 4, 5)
    for wrong in (0, 2, 99, "first"):
        with pytest.raises(InputError, match="header"):
            table(text, header=wrong)


@pytest.mark.parametrize("last", ["A5,,,", "A5", "Ann Lee,,,", ",,,ash", "A5,?,NA,", "A5,,,ash"])
def test_a_last_row_with_blanks_is_data(last):
    assert len(table(f"{PLAIN}{last}\n")) == 5


@pytest.mark.parametrize(
    "foot",
    [
        "Source: the park,,,",
        "* estimated",
        "All of them were measured twice,,,",
        "\nNotes\nUnchecked",
        "\nChecked,in May,",
        "Footnotes\n1: measured twice",
        "Total,12,30,",
        "Mean,3,7.5,\nSD,1.3,1.3,",
    ],
)
def test_footnotes_and_totals_are_left_out(foot):
    assert len(table(f"{PLAIN}{foot}\n")) == 4


@pytest.mark.parametrize(
    ("side", "start", "length"),
    [
        ("left", 0, 3),
        ("left", 2, 2),
        ("left", 0, 9),
        ("left", 0, 40),
        *(("right", *at) for at in [(0, 3), (0, 9), (0, 40), (20, 6)]),
    ],
)
def test_side_calculations_do_not_displace_the_table(side, start, length):
    aside = [","] * start + ["step,value"] + [f"{n},0.{n}" for n in range(length)]
    pairs = zip(MAIN + [",,,"] * 30, aside + [","] * 50, strict=False)
    lines = (",,".join(pair if side == "right" else pair[::-1]) for pair in pairs)
    reading = read("\n".join(lines).encode())
    assert (reading.table.names, len(reading.table)) == (["x", "y", "z", "kind"], 20)
    assert reading.table.source.places[0] == (0 if side == "right" else 3)
    assert "stands apart" in reading.notes[0]


def joined(main, aside, side):
    blanks = ["," * lines[-1].count(",") for lines in (main, aside)]
    pairs = zip(main + blanks[:1] * 50, aside + blanks[1:] * 70, strict=False)
    return "\n".join(",".join(pair if side == "right" else pair[::-1]) for pair in pairs)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    "aside",
    [
        ["Mean,3.4", "Spread,1.2"],
        [",", ",", "slope,0.4", "intercept,1.2"],
        ["statistic,value", "Mean of x,9.5", "Count,20", "slope,0.4"],
        ["", "", "12.5", "0.3"],
        ["step,value", *(f"{n},0.{n}" for n in range(40))],
    ],
)
def test_calculations_directly_beside_the_table_are_left_out(aside, side):
    reading = read(joined(MAIN, aside, side).encode())
    assert reading.table.names == MAIN[0].split(",")
    assert reading.table.text(slice(None)) == [line.split(",") for line in MAIN[1:]]
    assert "stands apart" in reading.notes[0]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    "own",
    [
        ["dose,weeks", *(f"{n},0.{n}" for n in range(8))],
        ["spouse,age", "Max Roth,31", "Ann Lee,42", "Bo Li,28", "Cy Wu,55"],
        ["Total", "12", "15"],
        ["", "checked twice"],
        ["group,grew", *(f"{'uv'[n % 2]},{n % 2}" for n in range(9))],
        ["id", *map(str, range(40))],
        ["name,age", *(f"P{n}x,{n}" for n in range(40))],
    ],
)
def test_a_tables_own_short_or_long_columns_stay(own, side):
    assert len(table(joined(MAIN, own, side)).names) == 5 + own[0].count(",")


@pytest.mark.parametrize("seed", range(60))
def test_gaps_never_make_a_column_an_aside(seed):
    chance = random.Random(seed)
    makers = [lambda n: f"{n}.5", lambda n: chance.choice(["min", "max"]), lambda n: f"P{n}x"]
    columns = [(chance.choice(makers), chance.choice([0, 0, 0.6, 0.9])) for _ in range(4)]
    rows = [[make(n) * (chance.random() >= gap) for make, gap in columns] for n in range(60)]
    text = "a,b,c,d\n" * (seed % 2) + "\n".join(map(",".join, rows))
    assert "stands apart" not in str(read(text.encode()).notes)


def test_a_first_row_with_a_level_among_numbers_is_no_header():
    lines = [f"{a},{b},{c}" for a in ("low", "high") for b in ("more", 2, 4) for c in "ny"]
    assert table("\n".join(lines)).text(slice(None)) == [line.split(",") for line in lines]
    assert table("\n".join(["price,seats,ok", *lines])).names == ["price", "seats", "ok"]


def test_a_row_called_total_among_the_data_is_one_only_if_it_adds_up():
    text = "sku,w,h\nT1,50,40\nT2,20,10\nTotal,{}\nlast one,,\n"
    assert (len(table(text.format("51,41"))), len(table(text.format("70,50")))) == (4, 2)


def test_an_empty_column_does_not_split_a_table():
    found = table(PLAIN.replace(",kind", ",,kind").replace(",oak", ",,oak").replace(",e", ",,e"))
    assert (found.names, found.source.places) == (NAMES, (0, 1, 2, 4))


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert table('Trees\n\nx,note\n1,"a\nb"\n\n2,c\n3\n4,d').rows.tolist() == [4, 6, 7, 8]


@pytest.mark.parametrize("seed", range(40))
def test_the_order_of_the_rows_changes_nothing(seed):
    chance = random.Random(seed)
    makers = {
        "name": lambda n: f"{chance.choice(['Ann', 'Bo Li', 'Cy'])} {'abcdefg'[n % 7]}{n}",
        "age": lambda n: "unknown" if n == 0 else str(chance.randrange(90)),
        "mass": lambda n: f"{chance.randrange(900)},{chance.randrange(99)} kg",
        "town": lambda n: "Rome" if n == 1 else chance.choice(["Oslo", "Bern"]),
        "count": lambda n: chance.choice(["NA", "1", "2", "30"]),
    }
    names = chance.sample([*makers], chance.randint(2, 5))
    rows = [[makers[name](n) for name in names] for n in range(chance.choice([12, 40, 150]))]
    rows += [[row[0]] + [""] * (len(names) - 1) for row in rows[2:3]]
    rows += [[cell if chance.random() < 0.5 else "" for cell in row] for row in rows[3:6]]
    rows = list(filter(any, rows))
    formats = []
    for special in [*rows[:2], *rows[-4:]]:
        others = chance.sample([row for row in rows if row is not special], len(rows) - 1)
        for order in ([special, *others], [*others, special]):
            found = table("".join(";".join(row) + "\n" for row in [names, *order]))
            assert (found.names, found.text(slice(None))) == (names, order)
            formats.append(found.formats)
    assert all(each == formats[0] for each in formats)
