"""A widget for each setting, built from its one declaration."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import streamlit as st

from mlcore import words
from mlcore.scene.settings import About
from pages.runtime import session
from pages.runtime.workspace import Workspace
from pages.widgets import notices

Option = TypeVar("Option", bound=str)


class _Picked(dict[str, str]):
    """What the user last chose in each widget whose choice is no part of the scene."""


@dataclass(frozen=True)
class Form:
    """Widgets that show `settings`, and call `change(name=value)`. Hidden ones are left out."""

    workspace: Workspace
    settings: Mapping[str, Any]
    about: Callable[[str], About]
    change: Callable[..., None]
    prefix: str = ""

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """The form for the workspace's own scene."""
        return cls(workspace, workspace.scene.settings, workspace.scene.about, workspace.set)

    def shows(self, name: str) -> bool:
        return self.workspace.scene.shows(name)

    def key(self, name: str, shown: Any, change: Callable[[Any], None]) -> str:
        """The key of a widget that is not one setting as it stands."""
        change = notices.placed(self.workspace, change)
        return session.synced(f"{self.workspace.name}-{self.prefix}{name}", shown, change)

    def remembered(self, name: str, options: Sequence[Option]) -> tuple[Option, str]:
        """The option that the user last chose, or else the first, and the key for its widget."""
        picked = self.workspace.states.of(_Picked)
        shown = next((option for option in options if option == picked.get(name)), options[0])
        return shown, self.key(name, shown, lambda option: picked.update({name: option}))

    def slider(self, name: str, shown: float | None = None, **more: Any) -> None:
        """An even slider over the setting's range, or up to `max_value`."""
        if self.shows(name):
            value = self.settings[name] if shown is None else shown
            kind = type(value)
            low, high = map(kind, self.about(name).limits or (0, 1))
            options = self._options(name, value)
            options |= {"min_value": low, "max_value": high, **more}
            st.slider(value=value, step=kind(self.about(name).step), **options)

    def stops(self, name: str, **more: Any) -> None:
        """A slider over uneven values, which take in the current one."""
        if self.shows(name):
            value = self.settings[name]
            stops = sorted({*self.about(name).stops, value})
            options = self._options(name, value) | more
            texts = {stop: self.about(name).named.get(stop) or words.short(stop) for stop in stops}
            st.select_slider(options=stops, value=value, format_func=texts.get, **options)

    def number(self, name: str, shown: float | None = None, **more: Any) -> None:
        """A box to type the setting in. A value out of range gets the setting's own message."""
        if self.shows(name):
            value = self.settings[name] if shown is None else shown
            value = None if value == math.inf else value
            st.number_input(value=value, **self._options(name, value, "-typed") | more)

    def choice(self, name: str, choices: Mapping[str, str] | None = None) -> None:
        if self.shows(name):
            value, titles = self.settings[name], choices or self.about(name).choices
            options = self._options(name, value)
            options |= {"options": list(titles), "format_func": titles.get}
            if self.about(name).buttons:
                st.segmented_control(default=value, required=True, width="stretch", **options)
            else:
                st.selectbox(index=list(titles).index(value), filter_mode=None, **options)

    def switch(self, name: str) -> None:
        if self.shows(name):
            value = self.settings[name]
            st.toggle(value=value, **self._options(name, value))

    def _options(self, name: str, shown: Any, suffix: str = "") -> dict[str, Any]:
        def change(value: Any) -> None:
            if value is not None:
                self.change(**{name: value})

        key = self.key(name + suffix, shown, change)
        return {"label": self.about(name).title, "help": self.about(name).help or None, "key": key}
