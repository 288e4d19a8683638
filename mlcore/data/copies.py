"""Which rows of a table are copies of each other, and an order that does not depend on its file.

A model that is tested on a copy of a training row only has to remember it. But in a table of a few
categories, equal rows are different people, and keeping them apart would be unfair. So equal rows
count as copies only if chance would seldom have made them equal, or the whole table is repeated.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream

SURPRISE = 3  # Copies are at least this many times as numerous as chance would make them,
LARGEST_SHARE = 0.1  # but past this share of the table, they are a common kind of row.
FEWER = 0.85  # A table with copies has under this share of the different rows that chance gives.
NEAR = 1.5  # Equal rows under this many times what near misses suggest are different people.
MANY = 20  # different values make a column a measurement or an id, and a table more than small.


@dataclass(frozen=True, eq=False)
class Copies:
    order: Indices  # The rows, sorted by their content.
    groups: Indices  # For each row, a number that it shares with its copies alone.

    @property
    def count(self) -> int:
        """How many rows repeat another."""
        return len(self.groups) - len(np.unique(self.groups))

    def one_of_each(self, rows: Indices) -> Indices:
        """These rows in their order, less those that repeat an earlier one."""
        return rows[np.sort(np.unique(self.groups[rows], return_index=True)[1])]

    @classmethod
    def of(cls, samples: Samples) -> Self:
        return samples.memo("copies", (), lambda: cls(*_find(samples)))


def _find(samples: Samples) -> tuple[Indices, Indices]:
    rows, y = np.arange(len(samples)), samples.y
    if samples.table is None or not len(samples):
        return rows, rows
    by_name = np.argsort([name.casefold() for name in samples.names], kind="stable")
    equal = numbered(samples.X.take(by_name, axis=1))
    if equal.max() + 1 == len(rows):
        return np.argsort(equal), equal

    # The other columns, such as an id, can show copies where the features cannot.
    others = [_by_text(*samples.table.levels(name))[samples.origin] for name in samples.unused]
    same = numbered(np.column_stack([equal, y, *others]))
    features = [np.unique(values, return_inverse=True)[1] for values in samples.X.T]
    measured = [
        not column.levels and codes.max() + 1 >= MANY
        for column, codes in zip(samples.columns, features, strict=True)
    ]
    by_features = _are_copies(equal, features, measured) & _labels_agree(equal, y)
    if by_features.any():
        by_features &= not _near_misses_explain(equal, features, samples.X)
    by_cells = _are_copies(same, [*features, *others], [*measured, *[False] * len(others)])
    by_cells &= any(codes.max() + 1 >= MANY for codes in others)

    order = np.lexsort((same, y, equal))
    originals = rows if _is_balanced(equal, features) else _originals(equal, y, order)
    kinds = np.select([by_features, by_cells], [equal, same + len(rows)], originals + 2 * len(rows))
    _, first, kind = np.unique(kinds[order], return_index=True, return_inverse=True)
    return order, first[kind][np.argsort(order)]


def _are_copies(equal: Indices, columns: list[Indices], measured: list[bool]) -> Mask:
    """Chance gives n · Π (the share of rows with its value in column j) rows like a given one.

    Equal rows are copies if they far exceed that, or if the table as a whole has too few kinds.
    A measurement seldom recurs, so there the equal rows themselves are left out of the share.
    """
    n, size = len(equal), np.bincount(equal)[equal]
    expected = np.full(n, float(n))
    for codes, seldom in zip(columns, measured, strict=True):
        expected *= (np.bincount(codes)[codes] - (size if seldom else 0)) / n
    # At that rate, n rows hold n (1 − e^−chance) / chance kinds.
    chance = max(expected.mean(), 1e-9)
    too_alike = MANY <= equal.max() + 1 < FEWER * n * -np.expm1(-chance) / chance
    surprising = too_alike | (size >= SURPRISE * expected)
    return np.asarray(surprising & (size <= max(3, LARGEST_SHARE * n)))


def _near_misses_explain(equal: Indices, columns: list[Indices], X: Matrix) -> bool:
    """Are equal rows about as common as rows that differ in just one column would suggest?

    Related columns make equal rows likelier than `_are_copies` allows for, and near misses too.
    Copying makes no near misses. If a share p of the rows have a given row's value in a column,
    chance gives that row p / (1 − p) equals for each row that differs from it only there.
    """
    n, size = len(equal), np.bincount(equal)[equal]
    keys = stream(0, Use.SHUFFLES).randint(2**62, size=len(columns))
    hashes = sum(key * codes for key, codes in zip(keys, columns, strict=True))
    for key, codes, values in zip(keys, columns, X.T, strict=True):
        if codes.max() + 1 >= MANY and not _fills_its_steps(values):
            continue  # Its shares would only count the copies themselves.
        _, rest, counts = np.unique(hashes - key * codes, return_inverse=True, return_counts=True)
        sharing = np.bincount(codes)[codes]
        expected = (counts[rest] - size) * (sharing - 1) / np.maximum(n - sharing, 1)
        if (size - 1).sum() < NEAR * expected.sum():
            return True
    return False


def _fills_its_steps(values: Vector) -> bool:
    """As ages in years do: most values have another one step away, so they recur by chance."""
    steps = np.diff(np.unique(values[~np.isnan(values)]) / 4)
    return bool(np.median(steps) < 1.5 * steps.min())


def _is_balanced(equal: Indices, columns: list[Indices]) -> bool:
    """As an experiment is planned: every combination of values, equally often."""
    sizes = np.bincount(equal)
    return not np.ptp(sizes) and len(sizes) == math.prod(int(codes.max()) + 1 for codes in columns)


def _originals(equal: Indices, y: Indices, order: Indices) -> Indices:
    """A number for each row, which k alike rows share if the whole table is there k times.

    It is, if nine in ten of its many different rows come k times, or a multiple of that.
    """
    alike = equal * (y.max() + 1) + y
    _, starts, sizes = np.unique(alike[order], return_index=True, return_counts=True)
    fitting = [k for k in range(2, MANY + 1) if np.mean(sizes % k == 0) >= 0.9]
    times = fitting[-1] if fitting and len(sizes) >= MANY else 1
    places = np.arange(len(order))
    return (places - (places - starts.repeat(sizes)) % times)[np.argsort(order)]


def _labels_agree(equal: Indices, y: Indices) -> bool:
    """Copies share their label. If most equal rows do not, they are different people."""
    size, pairs = np.bincount(equal)[equal], equal * (y.max() + 1) + y
    return bool(np.mean((np.bincount(pairs)[pairs] == size)[size > 1]) > 0.5)


def numbered(X: Matrix) -> Indices:
    """A number for each different row, in the order of their bytes."""
    values = np.nan_to_num(X + 0.0, copy=False, nan=np.inf).astype("<f8", order="C", copy=False)
    rows = values.view(np.dtype((np.void, values.shape[1] * 8))).ravel()
    return np.unique(rows, return_inverse=True)[1]


def _by_text(codes: Indices, levels: list[str]) -> Indices:
    """Codes in the order of their texts, not of their first appearance."""
    return np.argsort(sorted(range(len(levels)), key=levels.__getitem__))[codes]
