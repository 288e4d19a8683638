"""What each picture costs to work out, for every family, in processor time on one thread.

scikit-learn draws none of these whole. `curves` and `importance` race the parts that it has.
"""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.scenes import sizes
from benchmarks.timing import markdown
from mlcore.analysis import scorecard
from mlcore.analysis.bias_variance import split_error
from mlcore.analysis.comparison import Results
from mlcore.analysis.folds import fitted_folds
from mlcore.analysis.fresh import fresh_score
from mlcore.analysis.full_sweep import full_sweep
from mlcore.analysis.grid_search import grid_search, pair_of
from mlcore.analysis.importance import importance
from mlcore.analysis.learning_curve import learning_curve
from mlcore.analysis.reliability import reliability
from mlcore.analysis.resampling import resamples
from mlcore.analysis.tuning import sweep, tunable
from mlcore.analysis.useless_features import useless_curve
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.figures.gallery import tile_of
from mlcore.figures.playground import plot_of, still_figure
from mlcore.figures.standalone import plotly_figure
from mlcore.scene.fitted import Fitted, fit
from mlcore.scene.scene import Scene

Picture = Callable[[Scene, Fitted[Any]], object]  # It gives None if the family has no such thing.


def _player(scene: Scene, fitted: Fitted[Any]) -> object:
    return (stages := plot_of(scene, fitted).stages) and stages.frames()


def _tune(scene: Scene, _: Fitted[Any]) -> object:
    return (names := tunable(scene) or None) and full_sweep(scene, sweep(scene, names[0]))


PICTURES: dict[str, Picture] = {
    "Plot": still_figure,
    "Player": _player,
    "Own tabs": lambda scene, it: [list(tab.blocks(scene, it)) for tab in it.spec.tabs.values()],
    "Exported": lambda scene, it: plotly_figure([still_figure(scene, it)], [""]).to_json(),
    "Gallery": lambda scene, _: tile_of(scene, Results(scene)),
    "Scores": lambda scene, it: (scorecard.scorecard(it), fresh_score(scene, it)),
    "Which features?": importance,
    "Folds": lambda scene, _: fitted_folds(scene),
    "Resample": lambda scene, _: split_error(scene, resamples(scene)),
    "Reliability": lambda scene, it: reliability(scene, it) if it.spec.gives_shares else None,
    "Tune": _tune,
    "Two settings": lambda scene, _: grid_search(scene, pair_of(scene)),
    "More samples": lambda scene, _: learning_curve(scene),
    "Useless features": lambda scene, _: useless_curve(scene),
}


def run(quick: bool = False) -> dict[str, str]:
    with threadpool_limits(1):
        for family in FAMILIES:  # The first use of each loads its libraries.
            _milliseconds(PICTURES["Exported"], sizes(quick)["200 moons"](family))
        return {
            f"Pictures of {size}, ms": markdown(
                ["Picture", *FAMILIES],
                [
                    [title, *map(partial(_milliseconds, picture), map(make, FAMILIES))]
                    for title, picture in PICTURES.items()
                ],
            )
            for size, make in sizes(quick).items()
        }


def _milliseconds(picture: Picture, scene: Scene) -> str:
    """From a new fit, which remembers nothing. It is blank for a picture that is not offered."""
    fitted, started = fit(scene), process_time()
    try:
        drawn = picture(scene, fitted)
    except InputError:
        drawn = None
    return "" if drawn is None else f"{1000 * (process_time() - started):,.0f}"
