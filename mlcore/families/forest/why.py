"""Why this answer: single trees, the tally of their votes, and the out-of-bag score.

It is written for the whole forest. The style sheet hides the trees that the player has not reached.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix, Vector
from mlcore.families.ensemble import small_maps
from mlcore.families.ensemble.stages import EnsembleFit, Player, star_scores, star_steps
from mlcore.families.forest.out_of_bag import out_of_bag
from mlcore.families.forest.plot import chosen_tree
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Chart, Diagram, Remark, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.training_curves import training_chart
from mlcore.scene.scene import Scene
from mlcore.scene.weighting import is_weighted

MAPS = 12  # at a time


def blocks(scene: Scene, fitted: EnsembleFit) -> Iterator[Block]:
    player, chosen = Player.of(scene, fitted), chosen_tree(scene, fitted)
    votes, totals = star_steps(scene, fitted), star_scores(scene, fitted)
    caveat = fitted.spec.caveat(fitted)
    yield threshold_remarks(scene, fitted) + ([Remark(caveat, "warning")] if caveat else [])
    parts = [
        markup.paragraph(_sentence(fitted, totals, player)),
        _maps(scene, fitted, votes, chosen),
        _tally(fitted, votes, totals, player, chosen),
        markup.paragraph(explained(_method_note(fitted, votes, totals[player.shown])), "quiet"),
    ]
    yield Diagram(Html().join(parts), "Single trees, and the votes of all of them at the star")
    yield markup.paragraph(
        explained(Html("<b>Out-of-bag accuracy: {}.</b> {}")).format(
            player.text(lambda count: words.percent(out_of_bag(fitted).accuracies[count - 1])),
            player.text(partial(_judged, fitted)),
        )
    )
    if chart := fitted.memo("accuracy chart", (), partial(_chart, fitted, player)):
        yield chart


def _sentence(fitted: EnsembleFit, totals: Matrix, player: Player) -> Html:
    top = int(fitted.model.shares(totals[player.shown], player.shown).argmax())
    return explained(
        Html(
            "Each tree learns from its own random sample of the training rows, and then they all "
            "vote. At&nbsp;★, {} gets <b>{}</b>."
        )
    ).format(
        markup.class_tag(fitted.samples, int(fitted.slots[top])),
        player.text(lambda n: f"{words.number(totals[n, top], 2)} of {words.counted(n, 'vote')}"),
    )


def _maps(scene: Scene, fitted: EnsembleFit, votes: Matrix, chosen: int | None) -> Html:
    """The dozen trees that the chosen one is among."""
    first = ((chosen or 1) - 1) // MAPS * MAPS + 1
    trees = range(first, min(first + MAPS, len(votes) + 1))
    tiles = []
    for tree, picture in zip(trees, small_maps.pictures(scene, fitted, trees), strict=True):
        vote = votes[tree - 1]
        caption = markup.class_tag(fitted.samples, int(fitted.slots[vote.argmax()]))
        if vote.max() < 1:
            caption += Html("<b>{}</b>").format(words.percent(vote.max()))
        attributes = Html(' id="tree-{}" title="{}" aria-pressed="{}"{}').format(
            tree,
            _vote(fitted, tree, vote),
            "true" if tree == chosen else "false",
            markup.focusing(None if tree == chosen else tree),
        )
        tiles.append(small_maps.tile(picture, tree, caption, attributes))
    return small_maps.row_of(tiles) + _links(trees, len(votes), chosen)


def _links(trees: range, count: int, chosen: int | None) -> Html:
    link = Html('<a id="{}"{}>{}</a>')
    left = Html("<span>Choose a tree to see it on the plot.</span>")
    if chosen:
        left = link.format("no-tree", markup.focusing(None), f"Hide tree {chosen}")
    right = Html()
    if count > MAPS:
        following = trees.stop if trees.stop <= count else 1
        text = "More trees ›" if following > 1 else "First trees ›"
        right = link.format("more-trees", markup.focusing(following), text)
    return Html('<p class="quiet tree-links">{}{}</p>').format(left, right)


def _vote(fitted: EnsembleFit, tree: int, vote: Vector) -> str:
    names = fitted.class_names
    shares = [f"{words.number(vote[at], 2)} for {names[at]}" for at in np.flatnonzero(vote)]
    return f"Tree {tree} gives {words.listed(shares, 3)}"


def _tally(
    fitted: EnsembleFit, votes: Matrix, totals: Matrix, player: Player, chosen: int | None
) -> Html:
    """A bar for each class that has votes, made of a block for each tree that gave some."""
    block = Html(
        '<i data-focus="{0}" title="Tree {0}" class="{1}" style="--n:{0};--vote:{2:.4f}"></i>'
    )

    def row(place: int) -> Html:
        slot, given, total = int(fitted.slots[place]), votes[:, place], totals[:, place]
        pieces = Html().join(
            block.format(at + 1, "chosen" if at + 1 == chosen else "", given[at])
            for at in np.flatnonzero(given).tolist()
        )
        return Html(
            '<span>{}</span><span class="bar" style="--class:{}">{}</span><span>{} <b>{}</b></span>'
        ).format(
            markup.class_tag(fitted.samples, slot),
            style.colour(slot),
            pieces,
            player.text(lambda count: f"{words.number(total[count], 2)} ÷ {count} ="),
            player.text(lambda count: words.percent(total[count] / count)),
        )

    rows = (row(at) for at, total in enumerate(totals[-1]) if total or len(fitted.slots) <= 3)
    kind = "spaced" if player.shown <= 60 else ""
    return Html('<div class="votes tally {}">{}</div>').format(kind, Html().join(rows))


def _method_note(fitted: EnsembleFit, votes: Matrix, totals: Vector) -> str:
    tried, inputs = fitted.estimator.estimators_[0].max_features_, len(fitted.columns)
    noun = "feature" if len(set(fitted.columns)) == inputs else "input"
    text = "Each split tries every feature."
    if tried < inputs:
        text = f"Each split tries {tried} of the {inputs} {noun}s, picked at random."
    if is_weighted(fitted.spec):
        text += " With class weights, the classes count about equally in each tree."
    if (votes.max(axis=1) < 1).any():
        text += " A tree whose leaf holds a mix of classes divides its vote in the same shares."
    if (totals == totals.max()).sum() > 1 and not fitted.threshold:
        text += " A tie goes to the class listed first."
    return text


def _judged(fitted: EnsembleFit, count: int) -> str:
    bag, rows = out_of_bag(fitted), len(fitted.train)
    right, judged = bag.right[count - 1], bag.judged[count - 1]
    if not judged:
        return "No tree has left a row out yet."
    text = (
        "Each training row is predicted only by the trees that did not train on it, and they get "
        f"{right:,} of {judged:,} right."
    )
    if judged < rows:
        text += f" Every tree trained on the other {rows - judged:,}."
    if is_weighted(fitted.spec):
        text += (
            " With class weights, a rare row may be left out of very few trees, so the Scores "
            "tab is more reliable."
        )
    return text


def _chart(fitted: EnsembleFit, player: Player) -> Chart | None:
    model, bag = fitted.model, out_of_bag(fitted)
    counts = [count for count in player.stages if bag.judged[count - 1]]
    if len(counts) < 2:
        return None
    curves = {"out-of-bag": bag.accuracies[np.array(counts) - 1].tolist()}
    if len(fitted.test):
        X, y = fitted.inputs(fitted.samples.X[fitted.test]), fitted.samples.y[fitted.test]
        curves["test"] = [
            float(np.mean(fitted.slots[model.chosen(scores, count)] == y))
            for count, scores in zip(counts, model.scores(X, counts), strict=True)
        ]
    chart = training_chart("number of trees", counts, "accuracy", curves)
    lowest, highest = min(map(min, curves.values())), max(map(max, curves.values()))
    span = [max(lowest - 0.02, -0.002), min(highest + 0.02, 1.002)]  # No tick past 0% or 100%.
    chart.figure["layout"]["yaxis"] |= {"range": span, "tickformat": ".1~%"}
    return chart
