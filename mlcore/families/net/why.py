"""The tab that explains the answer: the network, one unit's sum, and the loss."""

from collections.abc import Iterator

from mlcore.families.net import faults
from mlcore.families.net.diagram import diagram, focused, rounded, variables
from mlcore.families.net.settings import NetFit
from mlcore.families.net.training import shown_epochs
from mlcore.families.net.values import held_out_losses, shown_model, training_losses
from mlcore.families.net.working import working
from mlcore.figures import markup
from mlcore.figures.blocks import Block, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.training_curves import training_chart
from mlcore.scene.scene import Scene

_IDEA = explained(
    "Each unit takes a weighted sum of the layer before it, and passes it through a curve, the "
    "activation. So simple shapes build into complex ones. A unit's square shows its value "
    "across the plot, and its number is the value at ★."
)
_KEY = Html(
    '<p class="quiet net-key" style="{}"><i class="p"></i>positive <i class="n"></i>negative. '
    "A thicker line is a larger weight. Choose a unit to see its sum.</p>"
)


def blocks(scene: Scene, fitted: NetFit) -> Iterator[Block]:
    model = shown_model(scene, fitted)
    yield markup.paragraph(_IDEA)
    yield diagram(scene, fitted, model)
    place = focused(scene, model)
    yield working(scene, fitted, model, place) if place else _KEY.format(variables(scene))
    yield [*threshold_remarks(scene, fitted), *faults.remarks(scene, fitted, model)]

    epochs = shown_epochs(fitted.model.n_iter_)
    both = {"training": training_losses(fitted), "test": held_out_losses(fitted)}
    curves = {name: losses.tolist() for name, losses in both.items() if losses is not None}
    chart = training_chart("epoch", epochs, "loss", curves)
    top = 3 * max(max(losses[0], losses[-1]) for losses in curves.values())
    if max(map(max, curves.values())) > top:  # One spike would flatten all the rest.
        chart.figure["layout"]["yaxis"]["range"] = [0, top]
    yield chart
    at = epochs.index(model.n_iter_)
    now = (
        Html("{} {}").format(name, markup.following([rounded(loss, 3) for loss in losses], at))
        for name, losses in curves.items()
    )
    yield markup.paragraph(
        explained("Loss: {}. It is the mean of −log(probability of the true class).").format(
            Html(", ").join(now)
        ),
        "quiet",
    )
