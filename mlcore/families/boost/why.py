"""Why this answer: the start and each round's correction add up to the score at the query."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix
from mlcore.families.boost.losses import held_loss, scored_rows, training_loss
from mlcore.families.boost.score_chart import score_chart
from mlcore.families.ensemble import small_maps
from mlcore.families.ensemble.stages import EnsembleFit, Player, star_scores, star_steps
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Chart, Diagram, Remark, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.training_curves import training_chart
from mlcore.scene.scene import Scene
from mlcore.scene.weighting import is_weighted

MAPS = 6


def blocks(scene: Scene, fitted: EnsembleFit) -> Iterator[Block]:
    player = Player.of(scene, fitted)
    scores, two = star_scores(scene, fitted), len(fitted.slots) == 2
    followed = 1 if two else int(scores[player.shown].argmax())
    sentence = markup.paragraph(_sentence(fitted))
    yield Diagram(
        sentence + _maps(scene, fitted, player.shown),
        "Single rounds, with their correction at the star",
    )
    yield score_chart(fitted, scores, followed)
    yield (_log_odds if two else _score_table)(fitted, scores, player)
    yield fitted.memo("loss chart", (), partial(_loss_chart, fitted))
    yield [*threshold_remarks(scene, fitted), *_remarks(fitted)]


def _sentence(fitted: EnsembleFit) -> Html:
    if len(fitted.slots) > 2:
        return explained(
            "Each round of boosting adds a small tree for each class, to correct the mistakes so "
            "far. Each tree raises or lowers its class's score at ★, and the class with the "
            "highest score is predicted."
        )
    first, second = (markup.class_tag(fitted.samples, slot) for slot in fitted.slots.tolist())
    return explained(
        "Each round of boosting adds a small tree, to correct the mistakes so far. It moves the "
        "score at ★ up towards {} or down towards {}."
    ).format(second, first)


def _maps(scene: Scene, fitted: EnsembleFit, shown: int) -> Html:
    """The first rounds, and the one on the plot."""
    rounds = [*range(1, min(MAPS, fitted.model.length) + 1)]
    rounds[-1] = max(rounds[-1], shown)
    steps, tiles = star_steps(scene, fitted), []
    for number, picture in zip(rounds, small_maps.pictures(scene, fitted, rounds), strict=True):
        pushes = steps[number - 1]
        favoured = int(pushes.argmax())
        push = _signed(pushes[1 if len(pushes) == 2 else favoured])
        caption = markup.class_tag(fitted.samples, int(fitted.slots[favoured]))
        kind = "after-gap" if number > MAPS else ""
        attributes = Html(' class="{}" title="Round {} adds most to {}"').format(
            kind, number, fitted.class_names[favoured]
        )
        tiles.append(
            small_maps.tile(picture, number, caption + Html("<b>{}</b>").format(push), attributes)
        )
    return small_maps.row_of(tiles)


def _signed(value: float, decimals: int = 2) -> str:
    if abs(value) >= 1e4:
        return words.significant(value, 2)
    return f"{value:+.{decimals}f}".replace("-", "−")


def _written(value: float) -> str:
    return words.number(round(value, 3), 3)


def _log_odds(fitted: EnsembleFit, scores: Matrix, player: Player) -> Html:
    score, shares = scores[:, 1], fitted.model.shares(scores.T, 0)
    first, second = (markup.class_tag(fitted.samples, slot) for slot in fitted.slots.tolist())

    def terms(rounds: int) -> str:
        pushes, text = np.diff(score[: rounds + 1]), f"{_written(score[0])} (start)"
        for sign, way, sizes in (("+", "up", pushes), ("−", "down", -pushes)):
            if count := np.count_nonzero(sizes > 0):
                text += f" {sign} {_written(sizes[sizes > 0].sum())} ({count} {way})"
        return text

    working = Html(
        "{} = <b>{}</b><br>P({}) = 1 ÷ (1 + e<sup>{}</sup>) <b>{}</b>, so P({}) {}"
    ).format(
        player.text(terms),
        player.text(lambda at: _written(score[at])),
        second,
        player.text(lambda at: _written(-score[at])),
        player.text(lambda at: words.relation(fitted.spec.percent(shares[1, at]))),
        first,
        player.text(lambda at: words.relation(fitted.spec.percent(shares[0, at]))),
    )
    return markup.paragraph(working, "formula")


def _score_table(fitted: EnsembleFit, scores: Matrix, player: Player) -> Html:
    """The highest score first."""
    shares = fitted.model.shares(scores.T, 0)

    def row(place: int) -> Html:
        score = scores[:, place]
        cells = [
            markup.class_tag(fitted.samples, int(fitted.slots[place])),
            _signed(score[0], 3),
            player.text(lambda at: _signed(score[at] - score[0], 3)),
            player.text(lambda at: _signed(score[at], 3)),
            player.text(lambda at: fitted.spec.percent(shares[place, at])),
        ]
        return markup.row(cells)

    rows = map(row, np.argsort(-scores[player.shown], kind="stable").tolist())
    header = ["Class", "Start", "+ Corrections", "= Score", Html("P = e<sup>score</sup> ÷ sum")]
    return markup.table("Each class's score at the star", header, rows, "class-scores")


def _loss_chart(fitted: EnsembleFit) -> Chart:
    curves = {"training": training_loss(fitted).tolist()}
    if (held := held_loss(fitted)) is not None:
        whole = len(scored_rows(fitted)) == len(fitted.test)
        curves["test" if whole else "test, without unseen classes"] = held.tolist()
    name = "weighted log loss" if is_weighted(fitted.spec) else "log loss"
    chart = training_chart("round", range(fitted.model.length + 1), name, curves)
    if held is not None:
        corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "yanchor": "bottom"}
        text = f"final test loss {_written(held[-1])}"
        chart.figure["layout"]["annotations"] = [{"text": text, "showarrow": False, **corner}]
    return replace(chart, height=150)


def _remarks(fitted: EnsembleFit) -> Iterator[Remark]:
    if caveat := fitted.spec.caveat(fitted):
        yield Remark(caveat, "warning")
    elif (held := held_loss(fitted)) is not None and held[-1] > 1.05 * held.min() + 0.01:
        lowest = f"at round {held.argmin()}" if held.argmin() else "at the start"
        yield Remark(explained(f"The test loss is lowest {lowest}: later rounds overfit."))
