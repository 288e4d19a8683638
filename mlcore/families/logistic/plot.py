"""What the plot says about the query, at each iterate."""

from mlcore import words
from mlcore.families.logistic import boundary
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import style
from mlcore.figures.answer import Answer, StageAnswer, stage_answer
from mlcore.figures.plane import KeyEntry
from mlcore.models.logistic import softmax
from mlcore.scene import curve, sources
from mlcore.scene.scene import Scene


def answer(scene: Scene, fitted: LogisticFit) -> Answer:
    if curve.is_drawn(scene):
        return _curve_answer(fitted)
    line = "your line" if settings_of(fitted).by_hand else "fitted (faint: earlier)"
    shading = "Stronger colour: higher probability."
    if fitted.threshold:
        line = f"boundary at {words.percent(fitted.threshold)}"
        shading = (
            "The colour is stronger further from the threshold of "
            f"{words.percent(fitted.threshold)}."
        )
    earlier = style.line("earlier boundaries", [], [], style.FITTED_LINE, 1.2)
    latest = style.line("fitted boundary", [], [], style.FITTED_LINE, 3)
    return Answer(
        under=[style.moving(earlier, "earlier") | {"opacity": 0.4}, style.moving(latest, "fitted")],
        key=[KeyEntry("━", style.FITTED_LINE, line)],
        background=f"{shading} Faint point: unlikely label.",
    )


def _curve_answer(fitted: LogisticFit) -> Answer:
    """With one feature: the second class's curve, or one for each class of several."""
    shading = "The background shows the predicted class."
    if len(fitted.slots) > 2:
        names = zip(fitted.slots.tolist(), fitted.class_names, strict=True)
        lines = [
            style.moving(style.line(name, [], [], style.colour(slot), 3), f"curve{slot}")
            for slot, name in names
        ]
        says = f"Each class has a curve of its probability, and a row of samples. {shading}"
        return Answer(under=lines, background=says)
    (low, high), threshold = fitted.class_names, words.percent(fitted.model.threshold)
    earlier = style.line("earlier curves", [], [], style.FITTED_LINE, 1.2) | {"opacity": 0.4}
    return Answer(
        under=[
            style.moving(style.line("threshold", [], [], style.MUTED, 1.2, "dash"), "threshold"),
            style.moving(earlier, "earlier"),
            style.moving(style.line("fitted curve", [], [], style.FITTED_LINE, 3), "fitted"),
        ],
        key=[
            KeyEntry("━", style.FITTED_LINE, "fitted (faint: earlier)"),
            KeyEntry("╍", style.MUTED, f"threshold, {threshold}"),
        ],
        background=f"Samples of {high} sit at 1, and those of {low} at 0. {shading}",
    )


def answers(scene: Scene, fitted: LogisticFit) -> list[StageAnswer]:
    names, query = fitted.class_names, sources.query_of(scene)[None]
    on_curve, percent = curve.is_drawn(scene), fitted.spec.percent
    short_names = [style.plain(name) for name in style.told_apart(names, 16)]
    told: list[StageAnswer] = []
    for scores in boundary.scores_by_step(fitted, query, fitted.model.steps_):
        shares, predicted = softmax(scores)[0], int(boundary.chosen(fitted, scores)[0])
        subject = 1 if len(names) == 2 else predicted
        reason = f"probability {percent(shares[predicted])}"
        if fitted.threshold:
            threshold = words.percent(fitted.threshold)
            reason = f"probability of {names[1]} is {percent(shares[1])}, threshold {threshold}"
        relation = words.relation(percent(shares[subject]))
        told.append(
            {
                "caption": f"P({short_names[subject]}) {style.plain(relation)}",
                "headline": stage_answer(fitted, int(fitted.slots[predicted]), reason)["headline"],
            }
        )
        if on_curve:
            told[-1]["height"] = float(shares[subject])
    return told
