"""What an exercise can ask about the margin and the query's score."""

from mlcore.analysis.measures import Measure, Subject
from mlcore.errors import InputError
from mlcore.families.svm.pulls import Explanation, explanation
from mlcore.families.svm.settings import settings_of
from mlcore.families.svm.working import margin_width


def _why(it: Subject) -> Explanation:
    return explanation(it.scene, it.fitted)


def _pull(it: Subject, row: int) -> float:
    return float(_why(it).pulls[_why(it).support.rows == row].sum())


def _width(it: Subject) -> float:
    if settings_of(it.fitted).kernel != "linear":
        raise InputError("Only the linear kernel's margin has one width.")
    return margin_width(it.fitted, _why(it).support)


MEASURES = {
    "score": Measure("number", lambda it: _why(it).score),
    "pull": Measure("number", _pull, ("row",)),
    "support_vectors": Measure("number", lambda it: len(_why(it).support.rows)),
    "on_margin": Measure("number", lambda it: int(_why(it).support.on_margin.sum())),
    "margin_width": Measure("number", _width),
    "vote_tie": Measure("truth", lambda it: bool(_why(it).tied)),
    "stopped_early": Measure("truth", lambda it: it.fitted.model.stopped_early),
}
