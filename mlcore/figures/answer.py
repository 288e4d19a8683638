"""What a model says about the query, and the stages of its fit, as a family hands them over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from mlcore.figures import markup
from mlcore.figures.blocks import Block, Tab, threshold_remarks
from mlcore.figures.markup import Html
from mlcore.figures.plane import KeyEntry
from mlcore.figures.style import Trace
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.parts import WHY
from mlcore.scene.scene import Scene


@dataclass(frozen=True)
class Answer:
    """A model with stages has its class and sentence from those."""

    slot: int = 0
    sentence: str = ""
    under: Sequence[Trace] = ()  # Marks on the plot, beneath the samples,
    over: Sequence[Trace] = ()  # and on top of them.
    key: Sequence[KeyEntry] = ()
    background: str = ""  # What it shows, if it is not the map of predictions.


class Frame(TypedDict):
    """The plot at one stage."""

    image: dict[str, Any]
    x: NotRequired[list[float | None]]  # of its boundary
    y: NotRequired[list[float | None]]
    opacity: NotRequired[str]  # A byte for each drawn row, in base64.
    texts: NotRequired[dict[str, str]]  # For each `markup.live` in the family's tabs.


class StageAnswer(TypedDict):
    headline: str
    caption: str  # beside the star


@dataclass(frozen=True)
class Stages:
    """The stages are numbered from 0 to `last`, and both functions give an item for each."""

    noun: str  # such as "iteration"
    last: int
    frames: Callable[[], list[Frame]]
    answers: Callable[[], list[StageAnswer]]

    def shown(self, scene: Scene) -> int:
        """The stage on screen: the last, unless the user has gone back."""
        return self.last if scene.iteration is None else min(scene.iteration, self.last)


def plain_answer(scene: Scene, fitted: Fitted[Any]) -> Answer:
    """The answer of a model that has no more to say."""
    query, spec = sources.query_of(scene)[None], fitted.spec
    slot = int(fitted.predict(query)[0])
    sentence = Html("Predicted at ★: {}").format(markup.class_tag(fitted.samples, slot))
    if spec.gives_shares:
        sentence += f" ({spec.share_name} {spec.percent(fitted.probabilities(query)[0, slot])})"
    return Answer(slot, sentence)


def _plain_why(scene: Scene, fitted: Fitted[Any]) -> Iterator[Block]:
    yield threshold_remarks(scene, fitted)
    spec = fitted.spec
    if not spec.gives_shares:
        fitted.predict(sources.query_of(scene)[None])  # If it fails, this tab says so too.
        yield markup.paragraph(
            "This model gives a class and no probabilities. Move ★ or change a setting to see "
            "where its answer changes, and open Scores to see how often it is right."
        )
        return
    shares = fitted.probabilities(sources.query_of(scene)[None])[0]
    bars = {slot: float(shares[slot]) for slot in fitted.slots.tolist()}
    yield markup.heading(f"Each class's {spec.share_name} at ★") + markup.bars(
        fitted.samples, bars, spec.percent
    )


PLAIN_TABS = {"why": Tab(WHY, _plain_why)}
