"""The calculation at one node: why it splits where it does, or why it is a leaf."""

from collections.abc import Iterator
from typing import Any

from mlcore import words
from mlcore.families.tree import gain_chart
from mlcore.families.tree.cuts import Cuts, candidates
from mlcore.families.tree.nodes import ROOT, nodes_of
from mlcore.families.tree.questions import Questions
from mlcore.families.tree.regions import regions_of
from mlcore.figures import markup
from mlcore.figures.blocks import Block
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.weighting import for_each_class
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.weighting import is_weighted
from mlcore.words import number

_TIE = 1e-12
_CLEAR = Html('<span class="tree-clear"{}>Clear choice</span>').format(markup.focusing(None))


def blocks(scene: Scene, fitted: Fitted[Any], questions: Questions, node: int) -> Iterator[Block]:
    nodes = nodes_of(fitted)
    is_split, is_mixed = nodes.split[node] <= nodes.stage(scene), nodes.is_mixed(node)
    found = fitted.memo("cuts", node, lambda: candidates(fitted, node) if is_mixed else [])
    grouped = gain_chart.by_feature(fitted, found, nodes.feature[node])
    if is_split:
        title, reason = f"Why ask “{questions.at(node)}?”", _why_split(fitted, node, found)
    else:
        title, reason = "Why stop here?", _why_leaf(fitted, node, found)
    if nodes.chosen(scene) is not None:
        title = Html("{} {}").format(title, _CLEAR)
    yield markup.heading(title) + markup.paragraph(explained(reason))
    if found:
        made = sum(end / 2 for end in questions.gap(node)) if is_split else None
        yield gain_chart.chart(fitted, grouped, made)
    sums = [_impurity_sum(fitted, node, "here")]
    if is_split:
        yes, no = questions.at(node)[-2:]
        sums += [_impurity_sum(fitted, yes, "if yes"), _impurity_sum(fitted, no, "if no")]
        sums.append(_gain_sum(fitted, node, yes, no))
    yield Html('<div class="tree-sums">{}</div>').format(Html().join(sums)) + markup.paragraph(
        _remarks(scene, fitted, questions, node, grouped), "quiet"
    )


def _why_split(fitted: Fitted[Any], node: int, found: list[Cuts]) -> str:
    nodes = nodes_of(fitted)
    count = sum(len(each.gains) for each in found)
    if count == 1:
        return f"It is the only possible split of the {nodes.size[node]:,} samples here."
    return (
        f"Of {count:,} possible splits, it has the highest gain: it leaves the classes least mixed."
    )


def _why_leaf(fitted: Fitted[Any], node: int, found: list[Cuts]) -> str:
    nodes, model = nodes_of(fitted), fitted.estimator
    if nodes.children(node):
        return f"The tree is still growing. This node is split at step {nodes.split[node]:,}."
    if not nodes.is_mixed(node):
        return "Only one class is left here, so no split could gain anything."
    if not found and model.min_samples_leaf > 1:
        return f"No split leaves {model.min_samples_leaf:,} or more samples on each side."
    if not found:
        return "The samples here have the same values, as far as the tree can tell."
    best = max(each.gains.max() for each in found)
    if len(nodes.path_to(node)) > model.max_depth:
        return f"The depth limit is {model.max_depth}. One more split could gain {number(best)}."
    if model.ccp_alpha <= _TIE:
        return "No split here gains anything."
    here, total = nodes.weight[node], nodes.weight[ROOT]
    return (
        "Pruning removed the branch that grew here: it gained less than α = "
        f"{words.short(model.ccp_alpha)} per leaf. Its first split gained {number(best)} here, "
        f"which for the whole tree is {_fraction(here, total)} × {number(best)} = "
        f"{number(best * here / total)}."
    )


def _impurity_sum(fitted: Fitted[Any], node: int, which: str) -> Html:
    nodes = nodes_of(fitted)
    shares = [_fraction(part, nodes.weight[node]) for part in nodes.weights(node) if part]
    if fitted.estimator.criterion == "gini":
        terms = "1" + "".join(f" − ({share})²" for share in shares)
    else:
        terms = " ".join(f"− {share} log₂({share})" for share in shares)
    return _equation(f"{_name(fitted)} {which}", terms, nodes.impurity[node])


def _fraction(part: float, whole: float) -> str:
    """Of two counts, or two sums of class weights."""
    return "/".join(f"{each:.4f}".rstrip("0").rstrip(".") for each in (part, whole))


def _name(fitted: Fitted[Any]) -> str:
    return fitted.spec.written("criterion", fitted.estimator.criterion)


def _gain_sum(fitted: Fitted[Any], node: int, yes: int, no: int) -> Html:
    nodes = nodes_of(fitted)
    terms = [
        f"{_fraction(nodes.weight[child], nodes.weight[node])} × {_number(nodes.impurity[child])}"
        for child in (yes, no)
    ]
    return _equation("Gain", " − ".join([_number(nodes.impurity[node]), *terms]), nodes.gain(node))


def _equation(name: str, terms: str, value: float) -> Html:
    return Html("<span>{}</span> <span>{} = <b>{}</b></span> ").format(name, terms, _number(value))


def _number(value: float) -> str:
    return number(round(value, 12))


def _remarks(
    scene: Scene,
    fitted: Fitted[Any],
    questions: Questions,
    node: int,
    grouped: dict[str, list[Cuts]],
) -> str:
    remarks = []
    nodes = nodes_of(fitted)
    if is_weighted(fitted.spec):
        weights = for_each_class(fitted, nodes.class_weights)
        remarks.append(f"Each sample counts as its class weight: {weights}.")
    if nodes.children(node):
        every = (cuts.gains for inputs in grouped.values() for cuts in inputs)
        if ties := sum(int((gains > nodes.gain(node) - _TIE).sum()) for gains in every) - 1:
            remarks.append(
                f"{words.counted(ties, 'other split gains', 'other splits gain')} as much."
            )
    if rest := list(grouped.values())[gain_chart.MOST_PANELS :]:
        others = f"{len(rest):,} other features" if rest[1:] else "other feature"
        remarks.append(f"The best gain of the {others} is {number(rest[0][0].gains.max())}.")
    if facts := questions.facts(nodes.path_to(node)):
        remarks.append(f"In this node, {'; '.join(facts)}.")
    regions = regions_of(scene, fitted)
    if not regions.region(node):
        remarks.append("It is out of view, or too small to show at this zoom.")
    elif not regions.shows(node):
        remarks.append(
            "At ★'s values of the other features it does not appear, so the shading shows its "
            "range on the two axes."
        )
    gain = f"{_name(fitted)} measures how mixed the classes are. Gain is how far it falls."
    return Html(" ").join([explained(gain), *remarks])
