"""Cuts a big job into runs that fit the processor's cache, so that no array grows with it."""

CELLS = 1 << 17


def batches(count: int, cells_each: int, cells: int = CELLS) -> list[slice]:
    """Cut `count` items into runs of at most `cells` numbers. A larger item gets its own run."""
    step = max(cells // cells_each, 1)
    return [slice(start, min(start + step, count)) for start in range(0, max(count, 1), step)]
