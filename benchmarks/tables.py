"""Reading a table at the size limit, beside pandas.read_csv told the dialect."""

import io
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import race, table
from mlcore.data.tables import read_table
from mlcore.limits import MAX_FILE_BYTES, MAX_ROWS

_ROWS = 1_000  # These are written once, and repeated to fill the file.


def files(size: int) -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Each case's name, its file of up to `size` bytes, and what pandas is told."""
    draws = np.random.RandomState(0)
    labels = draws.choice(["setosa", "versicolor", "virginica"], _ROWS)

    def frame(values: Any) -> pd.DataFrame:
        return pd.DataFrame(values).add_prefix("x").assign(label=labels)

    def saved(rows: pd.DataFrame, **options: Any) -> bytes:
        text: str = rows.to_csv(index=False, **options)
        header, body = text.encode().split(b"\n", 1)
        return header + b"\n" + body * max(1, min(size // len(body), MAX_ROWS // _ROWS))

    decimals = frame(draws.normal(50, 20, (_ROWS, 26)).round(4))
    gaps = decimals.mask(draws.random_sample(decimals.shape) < 0.02).assign(label=labels)
    towns = frame(draws.choice(["Zürich", "New York", "Paris, Texas", "Oslo"], (_ROWS, 12)))
    mixed = decimals.iloc[:, :12].add_prefix("n").join(towns)
    european = {"sep": ";", "decimal": ","}
    grouped = saved(
        frame(draws.uniform(0, 1e5, (_ROWS, 20))), sep="\t", float_format="{:,.2f}".format
    )
    yield "decimals", saved(decimals), {}
    yield "decimal commas", saved(decimals, **european), european
    yield "missing values", saved(gaps, na_rep="NA"), {}
    yield "half text, quoted", saved(mixed), {}
    yield "199 whole numbers", saved(frame(draws.randint(0, 256, (_ROWS, 199)))), {}
    yield "thousands separators", grouped, {"sep": "\t", "thousands": ","}
    yield "spaces", saved(decimals, sep=" "), {"sep": r"\s+"}
    yield "Windows line ends", saved(decimals, lineterminator="\r\n"), {}
    yield "all digits", saved(frame(draws.normal(size=(_ROWS, 10)))), {}
    people = decimals.iloc[:, :20].assign(label=labels).iloc[np.arange(size // 220) % _ROWS]
    ids = [draws.bytes(16).hex() for _ in range(len(people))]
    yield "ids that all differ", people.assign(id=ids).to_csv(index=False).encode(), {}
    yield "Windows-1252", saved(mixed).decode().encode("cp1252"), {"encoding": "cp1252"}
    yield "title and footnote", b"Survey\n\n" + saved(decimals) + b"Source: us\n", {"skiprows": 2}


def _pandas(data: bytes, options: dict[str, Any]) -> object:
    # It warns that the footnote is text in a number column.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(io.BytesIO(data), **options)


def run(quick: bool = False) -> dict[str, str]:
    size = MAX_FILE_BYTES // 20 if quick else MAX_FILE_BYTES - 10_000
    races = [
        race(
            f"{name}, {len(data) / 2**20:.0f} MB",
            partial(read_table, data),
            {"pandas.read_csv": partial(_pandas, data, options)},
            seconds=0.1 if quick else 2.0,
        )
        for name, data, options in files(size)
    ]
    return {"Reading a table": table(races)}
