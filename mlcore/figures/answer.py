"""What a model says about the query, and the stages of its fit, as a family hands them over."""

import base64
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np
from markupsafe import escape

from mlcore.arrays import Vector
from mlcore.data.samples import Samples
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Tab, threshold_remarks
from mlcore.figures.markup import Html
from mlcore.figures.plane import KeyEntry, Path
from mlcore.figures.style import Trace
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene
from mlcore.scene.tabs import WHY

MOST_FRAMES = 101


@dataclass(frozen=True)
class Answer:
    """A model with stages has its class and sentence from those."""

    slot: int = 0
    sentence: str = ""
    under: Sequence[Trace] = ()  # Marks on the plot, beneath the samples,
    over: Sequence[Trace] = ()  # and on top of them.
    key: Sequence[KeyEntry] = ()
    background: str = ""  # What it shows, if it is not the map of predictions.
    images: Callable[[], list[dict[str, Any]]] | None = None  # In place of that map's plain image.


class Frame(TypedDict):
    """The plot at one stage."""

    image: dict[str, Any]
    lines: NotRequired[dict[str, Path]]  # For the answer's traces, by `uid`.
    opacity: NotRequired[str]  # `row_bytes`, where 255 is solid
    sizes: NotRequired[str]  # `row_bytes`, in hundredths of the usual size
    texts: NotRequired[dict[str, str]]  # For each `markup.live` in the family's tabs.
    # For a `Diagram`: by CSS selector and attribute, one value, or one|for|each match.
    attributes: NotRequired[dict[str, dict[str, str]]]


class StageAnswer(TypedDict):
    headline: str
    caption: str  # beside the star
    colour: NotRequired[str]  # of the star
    height: NotRequired[float]  # of the star, on a curve


@dataclass(frozen=True)
class Stages:
    """The stages that the player can stop at. `frames` and `answers` give an item for each.

    `still` draws just one of them, in full detail. With it the plot does not wait for `frames`,
    which are then made only when the user plays them.
    """

    noun: str  # such as "iteration"
    numbers: Sequence[int]
    frames: Callable[[], list[Frame]]
    answers: Callable[[], list[StageAnswer]]
    still: Callable[[int], Frame] | None = None
    setting: Literal["iteration", "fold"] = "iteration"  # The one that says which is on screen.

    @property
    def last(self) -> int:
        return self.numbers[-1]

    def shown(self, scene: Scene) -> int:
        if self.setting == "fold":
            return min(scene.fold, self.last)
        return shown_stage(scene, self.numbers)


def stage_numbers(first: int, last: int) -> list[int]:
    """Every stage, or else a choice that is densest at the start, where a fit changes most."""
    count = min(last - first + 1, MOST_FRAMES)
    steps, skipped = np.arange(count), last - first + 1 - count
    return [*map(int, first + steps + np.rint(skipped * (steps / max(count - 1, 1)) ** 3))]


def shown_stage(scene: Scene, numbers: Sequence[int]) -> int:
    """The stage on screen: the last, unless the user has gone back."""
    wanted = numbers[-1] if scene.iteration is None else scene.iteration
    return numbers[max(bisect_right(numbers, wanted) - 1, 0)]


def prediction(samples: Samples, slot: int, reason: str = "") -> Html:
    """Such as "Predicted: Survived = 0 (3 of 3 neighbours)", with the class's marker."""
    tag = Html('<span class="class"><i style="color:{}" data-marker="{}"></i>{}</span>')
    name = tag.format(style.colour(slot), style.glyph(slot), samples.classes[slot])
    return escape(_predicted(samples)) + name + (f" ({reason})" if reason else "")


def stage_answer(fitted: Fitted[Any], slot: int, reason: str) -> StageAnswer:
    """The same sentence as plain text, which the player can show."""
    name = fitted.samples.classes[slot]
    return {
        "headline": f"{_predicted(fitted.samples)}{name} ({reason})",
        "caption": style.plain(style.told_apart(fitted.samples.classes, 20)[slot]),
        "colour": style.colour(slot),
    }


def _predicted(samples: Samples) -> str:
    return f"Predicted: {style.shortened(samples.target, 30)} = "


def row_bytes(values: Vector) -> str:
    """A number from 0 to 255 for each of `drawn_rows`, as a frame holds them."""
    return base64.b64encode(np.rint(values).astype(np.uint8).tobytes()).decode()


def plain_answer(scene: Scene, fitted: Fitted[Any]) -> Answer:
    """The answer of a model that has no more to say."""
    query, spec = sources.query_of(scene)[None], fitted.spec
    slot = int(fitted.predict(query)[0])
    reason = ""
    if spec.gives_shares:
        reason = f"{spec.share_name} {spec.percent(fitted.probabilities(query)[0, slot])}"
    return Answer(slot, prediction(fitted.samples, slot, reason))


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


def own_tabs(scene: Scene) -> dict[str, Tab]:
    """The tabs before the shared ones. A table always has "why"."""
    table, own = sources.is_table(scene), dict(scene.spec.tabs)
    return PLAIN_TABS | own if not own or (table and "why" not in own) else own
