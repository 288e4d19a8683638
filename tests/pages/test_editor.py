from mlcore.formats.links import read_link
from mlcore.scene.sources import EXAMPLE, samples_of
from tests.wire import Wire


def typing(table, row, column, text):
    """The action for a cell typed while the browser showed this message."""
    cells = [*map(str, table["values"][row]), table["labels"][row]]
    seen = {"table": table["table"], "count": len(table["labels"]), "rows": {row: cells}}
    return "TypeCell", seen | {"column": column, "text": text}


def samples_on(wire):
    return samples_of(read_link("knn", wire.part("sync")["link"]))


def test_edits_typed_in_a_table_that_is_long_out_of_date_are_kept(server, run):
    async def type_and_click():
        async with Wire(server) as wire:
            first = (await wire.go("knn", "tab=samples")).part("table")
            for row in range(6):
                await wire.enqueue("Add", {"points": [[row, 0]], "slot": 0}).run()
                await wire.enqueue(*typing(first, row, 0, f"{row}.25")).run()
            return samples_on(wire)

    samples = run(type_and_click())
    assert samples.X[:, 0].tolist() == [*(row + 0.25 for row in range(6)), *range(6)]


def test_server_refuses_an_edit_that_the_link_hides(server, run):
    async def type_anyway():
        async with Wire(server) as wire:
            table = (await wire.go("knn", "tab=samples&hide=draw")).part("table")
            await wire.enqueue(*typing(table, 0, 0, "9")).run()
            return samples_on(wire), wire.part("table")

    samples, table = run(type_anyway())
    assert samples == EXAMPLE and table["tools"] == []
    assert "does not let you change a sample's numbers" in table["notes"][0][1]


def test_message_stays_the_same_while_the_samples_do(server, run):
    async def move_the_query():
        async with Wire(server) as wire:
            before = (await wire.go("knn", "data=moons&tab=samples")).part("table")
            return before, (await wire.enqueue("Query", {"at": [1, 1]}).run()).part("table")

    before, after = run(move_the_query())
    assert before == after and before["values"]
