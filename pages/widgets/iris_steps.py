"""What each step of the iris walk-through says and shows, with the live numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from mlcore import words
from mlcore.analysis.scorecard import scorecard
from mlcore.data.bundled import BUNDLED
from mlcore.families.knn import why
from mlcore.families.knn.working import working
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.playground import plot_of, slice_note
from mlcore.figures.style import Figure
from mlcore.iris import results
from mlcore.iris.figures import flower_figure
from mlcore.models.knn import Explanation
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene
from mlcore.words import number
from pages.runtime.workspace import Workspace

_TWO_OF_FOUR = "The plot shows two of the four measurements."


@dataclass(frozen=True)
class Flower:
    """The chosen test flower, and the model's calculation for it."""

    row: int
    scene: Scene
    fitted: why.KNN
    explanation: Explanation

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        scene, fitted = workspace.scene, workspace.fitted()
        row = results.flower_of(scene)
        explanation = fitted.model.explain(fitted.inputs(fitted.samples.X[[row]]))
        return cls(row, results.at_flower(scene, row), fitted, explanation)

    def species(self, row: int) -> Html:
        return markup.class_tag(self.fitted.samples, int(self.fitted.samples.y[row]))


@dataclass(frozen=True)
class Slide:
    """What one step shows: the text beside the plot, then the plot and what it `says`."""

    headline: str
    blocks: list[str]
    figure: Figure
    says: str


def _split(flower: Flower) -> Slide:
    fitted, iris = flower.fitted, BUNDLED["iris"]
    rows = [
        markup.row([flower.species(test[0]), len(train), len(test)], markup.pointing(test))
        for train, test in results.split_by_class(flower.scene)
    ]
    blocks: list[str] = [
        markup.paragraph(
            f"We have {len(fitted.samples)} iris flowers of three species, each with the length "
            "and width of its sepals and petals. Can those four numbers tell the species?"
        ),
        markup.paragraph(
            explained(
                Html(
                    "The model may look at the <b>training set</b> only. We hide the species of "
                    "the <b>test set</b>, let the model predict them, and then check its answers."
                )
            )
        ),
        markup.table("Flowers by species", ["species", "training", "test"], rows),
        markup.paragraph(f"The next steps follow one test flower, ★ row {flower.row}."),
        markup.paragraph(f"Rows count from 0. Data: {iris.credit}, {iris.licence}.", "quiet"),
    ]
    return Slide(
        f"Keep {len(fitted.train)} flowers to learn from, and hide {len(fitted.test)} for a test.",
        blocks,
        flower_figure(flower.scene),
        f"Hollow marks are the test flowers: click one to follow it. {_TWO_OF_FOUR}",
    )


def _standardise(flower: Flower) -> Slide:
    scaler = fit(flower.scene.but(standardise=True)).scaler
    x = sources.query_of(flower.scene)
    columns = flower.fitted.feature_names, x, scaler.mean, scaler.scale, scaler.transform(x)
    rows = [
        markup.row([name, *map(number, values), Html("<b>{}</b>").format(number(z))])
        for name, *values, z in zip(*columns, strict=True)
    ]
    header = ["measurement", f"★ row {flower.row}", "mean", "standard deviation", "z"]
    blocks: list[str] = [
        markup.paragraph(
            explained(
                "Petal length varies far more than sepal width, so it would dominate the "
                "distances. To make them count equally, measure each in standard deviations from "
                "the mean:"
            )
        ),
        markup.paragraph("z = (value − mean) ÷ standard deviation", "formula"),
        markup.table("The flower, standardised", header, rows),
        markup.paragraph(
            "The mean and the (population) standard deviation come from the training flowers "
            "alone, so the test flowers do not affect the model."
        ),
    ]
    if not flower.scene.spec.standardise:
        blocks.append(markup.note("Standardise is off, so the next steps use centimetres, not z."))
    says = f"★ is the flower being standardised; the axes stay in centimetres. {_TWO_OF_FOUR}"
    return Slide("Put the measurements on one scale.", blocks, flower_figure(flower.scene), says)


def _distances(flower: Flower) -> Slide:
    fitted, p = flower.fitted, flower.fitted.model.p
    steps = [working(flower.explanation, place, p) for place in range(len(fitted.train))]
    rows = [
        markup.row(
            [row, flower.species(row), Html("<b>{}</b>").format(step.distance), *step.differences],
            markup.pointing([row]),
        )
        for row, step in zip(fitted.train.tolist(), steps, strict=True)
    ]
    header = ["row", "species", "distance", *(f"|Δ{name}|" for name in why.feature_titles(fitted))]
    units = "standard deviations" if flower.scene.spec.standardise else "centimetres"
    blocks: list[str] = [
        markup.paragraph(
            explained(
                f"Take the difference Δ in each measurement, in {units}. Square the four, add them "
                "and take the root: the straight-line (Euclidean) distance."
            )
        ),
        markup.paragraph(
            why.formula(fitted, p) + why.worked(steps[0], int(fitted.train[0]), p), "formula"
        ),
        markup.table("The distance to each training flower", header, rows),
    ]
    return Slide(
        f"Measure how far ★ is from each of the {len(rows)} training flowers.",
        blocks,
        flower_figure(flower.scene, fitted.train),
        f"A line joins ★ to every training flower. {_TWO_OF_FOUR} Distances use all four.",
    )


def _sort(flower: Flower) -> Slide:
    fitted, explanation, p = flower.fitted, flower.explanation, flower.fitted.model.p
    ranks = list(range(flower.fitted.model.k + why.RUNNERS_UP))
    steps = [working(explanation, int(explanation.order[rank]), p) for rank in ranks]
    blocks: list[str] = [
        markup.paragraph(
            explained(
                "The flowers at the top are those most like ours: its nearest neighbours. "
                "k is how many we keep. Choose a row to see its flower."
            )
        ),
        why.ranking(fitted, explanation, ranks, steps, p),
        *why.remarks_on(flower.scene, fitted, explanation),
    ]
    return Slide(
        f"Sort by distance, and keep the nearest {flower.fitted.model.k}.",
        blocks,
        flower_figure(flower.scene, fitted.train[explanation.neighbors]),
        "Lines join ★ to its neighbours. Others may look nearer: two measurements are not shown.",
    )


def _vote(flower: Flower) -> Slide:
    scene, fitted, explanation = flower.scene, flower.fitted, flower.explanation
    right = explanation.label == fitted.samples.y[flower.row]
    truth = Html("Row {} is really {}, so the model is <b>{}</b>.").format(
        flower.row, flower.species(flower.row), "right" if right else "wrong"
    )
    blocks: list[str] = [
        markup.paragraph(
            explained(
                "Each neighbour votes for its own species. The species with the most votes is "
                "predicted."
            )
        ),
        why.vote_bars(fitted, explanation),
        *why.remarks_on(flower.scene, fitted, explanation),
        markup.heading("Check the prediction"),
        markup.note(truth, "success" if right else "warning"),
        markup.paragraph(
            "The dotted ring reaches as far as the last neighbour. Other flowers inside it are "
            "further off in the two measurements that the plot leaves out.",
            "quiet",
        ),
    ]
    return Slide(
        why.verdict(fitted, explanation),
        blocks,
        plot_of(scene, fitted).figure,
        "The background shows the prediction for a new flower." + slice_note(scene, fitted),
    )


def _accuracy(flower: Flower) -> Slide:
    scene, samples = flower.scene, flower.fitted.samples
    chosen = flower.fitted.model.k
    scores, wrong = scorecard(flower.fitted).scores, results.mistakes(scene)
    by_k = [
        markup.row([k, *pair], kind="chosen" if k == chosen else "")
        for k, pair in results.accuracies_by_k(scene).items()
    ]
    mistakes = [
        markup.row(
            [row, flower.species(row), markup.class_tag(samples, slot)], markup.pointing([row])
        )
        for row, slot in wrong.items()
    ]
    low, high = map(words.percent, scores.interval)
    blocks: list[str] = [
        markup.paragraph(
            explained(
                "Do the same for every test flower. The accuracy is the share predicted "
                "correctly. Always guessing the most common training species would get "
                f"{words.percent(scores.baseline)}."
            )
        ),
        markup.table("Accuracy by k", ["k", "standardised", "not standardised"], by_k),
        markup.paragraph(
            explained(
                f"So few flowers give a rough figure (95% interval: {low} to {high}), and a "
                "flower or two more is no proof of a better setting. To choose k, use “Which k?” "
                "in the playground, which does not use the test flowers."
            ),
            "quiet",
        ),
        markup.heading(words.counted(len(mistakes), "mistake")),
        markup.table("Misclassified flowers", ["row", "actual", "predicted"], mistakes, "log"),
    ]
    return Slide(
        f"Accuracy with k = {chosen}: {results.accuracy(scene)}",
        blocks,
        flower_figure(scene, wrong=list(wrong)),
        f"✕ marks each test flower that was predicted wrongly. {_TWO_OF_FOUR}",
    )


STEPS: dict[str, Callable[[Flower], Slide]] = {
    "split": _split,
    "standardise": _standardise,
    "distances": _distances,
    "sort": _sort,
    "vote": _vote,
    "accuracy": _accuracy,
}
