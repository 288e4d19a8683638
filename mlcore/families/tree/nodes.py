"""A fitted tree's nodes, and the order in which the player shows their splits.

Nodes have scikit-learn's numbers: the root is 0, and a branch is a run of numbers.
"""

import heapq
from functools import cached_property
from typing import Any

import numpy as np

from mlcore.arrays import Indices, Vector
from mlcore.families.tree.model import as_read
from mlcore.figures.answer import shown_stage, stage_numbers
from mlcore.figures.weighting import weights_of
from mlcore.models.fast.tree_maps import winners
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import LAST_STAGE, Scene

ROOT = 0


def nodes_of(fitted: Fitted[Any]) -> "Nodes":
    return fitted.memo("nodes", (), lambda: Nodes(fitted))


class Nodes:
    """At stage s the tree has its first s splits. A node is a leaf from `born` until `split`."""

    def __init__(self, fitted: Fitted[Any]) -> None:
        tree = fitted.estimator.tree_
        self.left: list[int] = tree.children_left.tolist()  # −1 at a leaf
        self.right: list[int] = tree.children_right.tolist()
        self.feature: list[int] = tree.feature.tolist()
        self.threshold: Vector = tree.threshold.copy()
        self.impurity: list[float] = tree.impurity.tolist()
        self.size: list[int] = tree.n_node_samples.tolist()
        self.class_weights = weights_of(fitted)
        self.weight: list[float] = tree.weighted_n_node_samples.tolist()  # without those, the size
        self.shares = tree.value[:, 0]  # of the weight
        self.winner = winners(self.shares, fitted.threshold or 0.5)  # among the model's classes
        self.splits: int = tree.node_count // 2
        self.parent = [ROOT] * tree.node_count
        self.born = [0] * tree.node_count
        self.split = [self.splits + 1] * tree.node_count
        self._grow()

    def _grow(self) -> None:
        """Of the splits that could come next, take the one with the greatest weight × gain."""
        waiting = [(0.0, ROOT)]
        for stage in range(1, self.splits + 1):
            _, node = heapq.heappop(waiting)
            self.split[node] = stage
            for child in self.children(node):
                self.parent[child], self.born[child] = node, stage
                if self.children(child):
                    heapq.heappush(waiting, (-self.weight[child] * self.gain(child), child))

    def children(self, node: int) -> tuple[int, ...]:
        return () if self.left[node] < 0 else (self.left[node], self.right[node])

    def gain(self, node: int) -> float:
        """Its impurity, minus the mean impurity of its children."""
        after = sum(self.weight[child] * self.impurity[child] for child in self.children(node))
        return max(self.impurity[node] - after / self.weight[node], 0.0)

    def counts(self, node: int) -> Indices:
        """Its training samples of each of the model's classes."""
        counts = self.shares[node] * self.weight[node] / self.class_weights
        return np.asarray(np.rint(counts), dtype=np.intp)

    def weights(self, node: int) -> Vector:
        """What those samples weigh, class by class."""
        return np.asarray(self.counts(node) * self.class_weights)

    def is_mixed(self, node: int) -> bool:
        return bool(np.count_nonzero(self.counts(node)) > 1)

    def branch(self, node: int) -> range:
        """It, and all the nodes below it."""
        last = node
        while self.children(last):
            last = self.right[last]
        return range(node, last + 1)

    def path_to(self, node: int) -> list[int]:
        path = [node]
        while path[0] != ROOT:
            path.insert(0, self.parent[path[0]])
        return path

    def until(self, stage: int, path: list[int]) -> list[int]:
        """As much of a path as has grown by this stage."""
        return [node for node in path if self.born[node] <= stage]

    @cached_property
    def stages(self) -> list[int]:
        """Those that the player can stop at."""
        return [*stage_numbers(0, min(self.splits, LAST_STAGE))[:-1], self.splits]

    def stage(self, scene: Scene) -> int:
        return shown_stage(scene, self.stages)

    def chosen(self, scene: Scene) -> int | None:
        """The node in focus, or the leaf that it will grow from."""
        if scene.focus is None or scene.focus >= len(self.size):
            return None
        return self.until(self.stage(scene), self.path_to(scene.focus))[-1]


def star_path(scene: Scene, fitted: Fitted[Any]) -> list[int]:
    """From the root to the query's leaf in the finished tree."""
    query = as_read(fitted.inputs(sources.query_of(scene)[None]))
    return nodes_of(fitted).path_to(int(fitted.estimator.tree_.apply(query)[0]))


def rows_in(fitted: Fitted[Any], node: int) -> Indices:
    """The training rows that reach a node."""

    def leaves() -> Indices:
        tree = fitted.estimator.tree_
        return fitted.in_batches(lambda X: tree.apply(as_read(X)), fitted.samples.X[fitted.train])

    leaf, branch = fitted.memo("leaves", (), leaves), nodes_of(fitted).branch(node)
    return fitted.train[(branch.start <= leaf) & (leaf < branch.stop)]
