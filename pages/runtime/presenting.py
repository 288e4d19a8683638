"""Whether the presenter's view is on. `static/presenter.js` has its keys."""

from dataclasses import dataclass

from mlcore.figures.markup import Html
from pages.runtime import address, component, edit_queue, session

BUTTON = Html(
    '<button type="button" class="present" data-press="present:on" '
    'title="A full-height plot and large type, for a projector">Present (F)</button>'
)


@dataclass
class _Presenting:
    since: int | None = None  # The arrival at which it was switched on. Another page ends it.


def is_on() -> bool:
    return session.visit().states.of(_Presenting).since == address.arrivals()


def switch(on: bool) -> None:
    session.visit().states.of(_Presenting).since = address.arrivals() if on else None


def offer() -> bool:
    """A page that has such a view calls this before it draws. It says if the view is on."""
    for press in edit_queue.take_presses("present:"):
        switch(press == "present:on")
    if is_on():
        component.mount(component.encode("presenter"), "presenter")
    return is_on()
