"""The usual ways in which training goes wrong, and what to do about each."""

import numpy as np

from mlcore import words
from mlcore.families.net.settings import NetFit, NetSettings, settings_of
from mlcore.families.net.values import held_out_losses, history, training_losses
from mlcore.figures.blocks import Remark
from mlcore.figures.glossary import explained
from mlcore.models.neural_network import NeuralNetwork
from mlcore.scene.scene import Scene

_USUAL = NetSettings.model_fields


def overshot(fitted: NetFit) -> bool:
    """Did the loss, penalty included, end well above the lowest that it had reached?"""
    squares = np.array([sum(np.vdot(W, W) for W, _ in layers) for layers in history(fitted)])
    objective = training_losses(fitted) + settings_of(fitted).l2 / 2 * squares
    return bool(objective[-1] > 1.25 * objective.min() + 0.05)


def learnt_nothing(fitted: NetFit) -> bool:
    """Is the loss about that of giving every sample the classes' overall shares, or worse?"""
    shares = np.bincount(fitted.samples.y[fitted.train])[fitted.slots] / len(fitted.train)
    return bool(training_losses(fitted)[-1] > -0.99 * shares @ np.log(shares))


def overfitted(fitted: NetFit) -> bool:
    """Did the test loss climb well above its lowest, while the training loss went on falling?"""
    if (test := held_out_losses(fitted)) is None:
        return False
    training = training_losses(fitted)
    return bool(test[-1] > 1.5 * test.min() + 0.15 and training[-1] < training[test.argmin()])


def dead_units(fitted: NetFit, model: NeuralNetwork) -> int:
    """How many ReLU units give 0 for every training sample."""
    if model.activation_ != "relu":
        return 0

    def count() -> int:
        largest = fitted.in_batches(
            lambda inputs: np.hstack(model.activations(inputs)[1:-1]).max(axis=0, keepdims=True),
            fitted.samples.X[fitted.train],
        )
        return int((largest.max(axis=0) == 0).sum())

    return fitted.memo("dead units", model.n_iter_, count)


def caveat(fitted: NetFit) -> str:
    if overshot(fitted):
        return "Its training steps were too large."
    return "It has learnt almost nothing." if learnt_nothing(fitted) else ""


def remarks(scene: Scene, fitted: NetFit, shown: NeuralNetwork) -> list[Remark]:
    found = []
    if overshot(fitted):
        lower = min(settings_of(fitted).rate / 3, _USUAL["rate"].default)
        said = "The steps are too large: the loss at the end is higher than it was earlier."
        found.append(_advice(scene, said, "Lower the rate", rate=max(round(lower, 4), 0.0001)))
    elif learnt_nothing(fitted):
        found.append(_why_nothing(scene, fitted))
    elif overfitted(fitted):
        higher = min(max(round(10 * settings_of(fitted).l2, 4), 0.003), 1)
        said = "It overfits: the test loss rose while the training loss fell."
        found.append(_advice(scene, said, "Raise L2", l2=higher))
    if dead := dead_units(fitted, shown):
        verb = "is dead: it gives" if dead == 1 else "are dead: they give"
        units = words.counted(shown.layers * shown.units, "unit")
        found.append(Remark(f"{dead} of {units} {verb} 0 for every training sample."))
    return found


def _why_nothing(scene: Scene, fitted: NetFit) -> Remark:
    spec, said = settings_of(fitted), "Training ended little or no better than guessing."
    if not spec.standardise and np.abs(fitted.inputs(fitted.samples.X[fitted.train])).max() > 20:
        return _advice(scene, f"{said} The inputs are large.", "Standardise", standardise=True)
    if spec.rate > 0.1:
        rate = _USUAL["rate"].default
        return _advice(scene, f"{said} The steps may be too large.", "Lower the rate", rate=rate)
    if spec.l2 > _USUAL["l2"].default:
        l2 = _USUAL["l2"].default
        return _advice(scene, f"{said} The penalty may be too strong.", "Lower L2", l2=l2)
    return Remark(explained(f"{said} It may need more epochs or units."), "warning")


def _advice(scene: Scene, said: str, button: str, **settings: float) -> Remark:
    offered = all(map(scene.shows, ["advice", *settings]))
    return Remark(explained(said), "warning", button if offered else "", settings)
