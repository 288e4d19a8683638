"""The Reliability tab: when the model says 70%, does it come true seven times in ten?"""

from functools import partial

from mlcore.analysis.fresh import scored_pattern
from mlcore.analysis.reliability import reliability
from mlcore.figures import markup
from mlcore.figures.blocks import finished_note
from mlcore.figures.glossary import explained
from mlcore.figures.reliability import diagram, method_note, tiles, verdict
from mlcore.figures.weighting import calibration_note
from mlcore.scene.fitted import fit_key
from mlcore.scene.spec import USUAL_THRESHOLD
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.tabs import balance
from pages.widgets import text


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    key = fit_key(scene.but(threshold=USUAL_THRESHOLD)), scored_pattern(scene)
    found = workspace.scene_memo(
        "reliability", key, partial(reliability, scene, fitted), refits=False
    )
    text.show(finished_note(scene, fitted), markup.paragraph(verdict(fitted, found)))
    component.chart(diagram(fitted, found), "reliability", "Reliability diagram", 320)
    text.show(tiles(found))
    balance.beside_switch(workspace, calibration_note(fitted))
    text.show(markup.paragraph(explained(method_note(fitted, found)), "quiet"))
