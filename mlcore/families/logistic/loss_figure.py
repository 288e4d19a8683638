"""The loss at each iteration."""

from collections.abc import Sequence

from mlcore import words
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.figures import style
from mlcore.figures.blocks import Chart
from mlcore.figures.curves import now_dot
from mlcore.figures.style import Figure, Trace
from mlcore.models.logistic import Step
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene


def loss_chart(scene: Scene, fitted: LogisticFit) -> Chart:
    """Any other solver is shown beside Newton's."""
    solver, steps = fitted.model.solver, fitted.model.steps_
    newton = () if solver == "newton" else fit(scene.but(solver="newton")).model.steps_
    figure = loss_figure(steps, fitted.spec.written("solver", solver), newton)
    first, last = words.number(steps[0].objective), words.number(steps[-1].objective)
    says = f"The loss goes from {first} to {last} in {words.counted(len(steps) - 1, 'iteration')}."
    return Chart(figure, says, 130)


def loss_figure(steps: Sequence[Step], name: str, newton: Sequence[Step] = ()) -> Figure:
    """The curve of what the solver minimises, beside Newton's if that is given.

    The page keeps the trace `now` on the iteration that the plot shows.
    """
    traces = [_curve(steps, name, style.FITTED_LINE, "solid") | {"uid": "by-stage"}]
    if newton:
        traces.append(_curve(newton, "Newton", style.MUTED, "dot"))
    traces.append(now_dot([], []) | {"uid": "now", "showlegend": False})
    values = [step.objective for step in (*steps, *newton)]
    wide = min(values) > 0 and max(values) > 50 * min(values)
    penalised = any(step.objective != step.loss for step in steps)
    last = max(len(steps), len(newton), 2) - 1
    return style.figure(
        traces,
        style.axis(
            "iteration",
            range=[-0.03 * last, 1.03 * last],
            tickformat="d",
            dtick=1 + (last - 1) // 10,
        ),
        style.axis(
            "loss + L2" if penalised else "loss", type="log" if wide else "linear", nticks=5
        ),
        showlegend=bool(newton),
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "bgcolor": "rgba(0,0,0,0)"},
        margin={"l": 52, "r": 8, "t": 4, "b": 34},
    )


def _curve(steps: Sequence[Step], name: str, colour: str, dash: str) -> Trace:
    values = [step.objective for step in steps]
    return style.line(name, list(range(len(steps))), values, colour, 2, dash) | {
        "mode": "lines+markers",
        "marker": {"size": 5 if len(steps) < 40 else 2},
        "hoverinfo": "x+y",
    }
