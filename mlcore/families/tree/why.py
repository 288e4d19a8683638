"""Why this answer: the query's path in words, the tree, and the calculation at one node."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mlcore import words
from mlcore.families.tree import working
from mlcore.families.tree.diagram import TreeDiagram, during
from mlcore.families.tree.model import too_close
from mlcore.families.tree.nodes import ROOT, nodes_of
from mlcore.families.tree.questions import Questions
from mlcore.figures import markup
from mlcore.figures.blocks import Block, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.weighting import is_weighted


def blocks(scene: Scene, fitted: Fitted[Any]) -> Iterator[Block]:
    nodes, questions = nodes_of(fitted), Questions(scene, fitted)
    stage = nodes.stage(scene)
    path = nodes.until(stage, questions.star_path)
    diagram = TreeDiagram(scene, fitted, questions)
    yield threshold_remarks(scene, fitted)
    yield Html('<p class="tree-path staged" style="{}--shown:{}">{} {}</p>').format(
        during(nodes.born[path[-1]], nodes.split[path[-1]]),
        stage,
        _path_in_words(questions, path),
        _leaf_in_words(fitted, path[-1]),
    ) + _caveat(fitted)
    yield diagram.block()
    yield diagram.hint()
    yield from working.blocks(scene, fitted, questions, nodes.chosen(scene) or ROOT)
    if len(path) > 1:
        yield markup.details("The questions about ★, one by one", _steps(fitted, questions, path))


def _caveat(fitted: Fitted[Any]) -> Html:
    return markup.note(warning, "warning") if (warning := too_close(fitted)) else Html()


def _path_in_words(questions: Questions, path: list[int]) -> Html:
    if len(path) == 1:
        return Html("With no split, the tree asks no questions.")
    facts = (Html("its <b>{}</b>").format(fact) for fact in questions.facts(path))
    asked = words.counted(len(path) - 1, "question")
    return Html("The tree asks {} about ★, and finds that {}.").format(
        asked, Html("; ").join(facts)
    )


def _leaf_in_words(fitted: Fitted[Any], leaf: int) -> Html:
    nodes = nodes_of(fitted)
    counts, tags = nodes.counts(leaf), [markup.class_tag(fitted.samples, at) for at in fitted.slots]
    parts = [
        Html("{:,} {} {}").format(counts[at], "is" if counts[at] == 1 else "are", tags[at])
        for at in np.argsort(-counts, kind="stable")
        if counts[at]
    ]
    samples = words.counted(nodes.size[leaf], "training sample")
    sentence = explained("Of its leaf's {}, {}").format(
        samples, Html(words.listed(parts, len(parts)))
    )
    if len(parts) == 1:
        sentence = explained("Its leaf holds only {} ({})").format(tags[counts.argmax()], samples)
    winner = tags[nodes.winner[leaf]]
    weights = nodes.weights(leaf)
    if is_weighted(fitted.spec) and len(parts) > 1:
        order = np.argsort(-counts, kind="stable")[: len(parts)]
        each = [words.number(weight, 2) for weight in weights[order]]
        sentence += f". With class weights they count as {words.listed(each, len(each))}"
    if fitted.threshold:
        return Html("{}. With the threshold, the tree predicts {}.").format(sentence, winner)
    if np.isclose(weights, weights.max(), rtol=1e-12).sum() > 1:
        if is_weighted(fitted.spec):
            return Html("{}. That is a tie, which rounding gives to {}.").format(sentence, winner)
        return Html("{}. A tie goes to the first class, {}.").format(sentence, winner)
    return Html("{}, so the tree predicts {}.").format(sentence, winner)


def _steps(fitted: Fitted[Any], questions: Questions, path: list[int]) -> Html:
    rows = []
    for node, child in pairwise(path):
        question, left = questions.at(node), f"{nodes_of(fitted).size[child]:,}"
        answer = "yes" if child == question.yes else "no"
        rows.append(markup.row([f"{question}?", questions.star_value(node), answer, left]))
    header = ["question", "★'s value", "answer", "samples left"]
    return markup.table("The questions on the query's path", header, rows)
