"""The controls for a table's label, features, categories and gaps, and what they give."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mlcore import words
from mlcore.analysis import table_notes
from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.scene.scene import Scene
from pages.runtime import session
from pages.runtime.workspace import Workspace
from pages.widgets import table_input, text

if TYPE_CHECKING:
    from mlcore.formats.column_choices import ColumnChoices

_WIDGETS = ("label", "features", "categories", "gaps")
_MOST_MISSING = 6  # texts in the label that are offered as missing


def show(
    workspace: Workspace, place: str, choices: "ColumnChoices", notes: Sequence[str] = ()
) -> bool:
    """False if the choices give no samples. `notes` are the reader's."""

    def key(name: str, shown: Any, change: Callable[[Any], None]) -> str:
        return session.synced(f"{place}-{name}", shown, change)

    _label_and_features(choices, key)
    _categories(choices, key)
    scene, fault = None, Html()
    try:
        scene = choices.preview(workspace.scene)
    except InputError as error:
        fault = markup.note(str(error), "error" if choices.label else "warning")
    unused = [f"{quoted(name)} ({why})" for name, why in choices.left_out.items()]
    text.show(_classes(choices.samples) if scene else fault)
    with st.container(key="upload-missing", horizontal=True):
        _missing_labels(choices, key)
    text.show(
        _line("Columns left out", words.listed(unused, 8)),
        table_input.notes_box([*_row_notes(scene), *notes, *(choices.remarks if scene else ())]),
    )
    with st.container(key="upload-gaps"):
        _gaps(workspace, choices, scene, key)
    with st.container(key="upload-leaks"):
        if scene:
            _leaks(choices, scene)
    return scene is not None


def release(place: str) -> None:
    """Release the widgets, whose callbacks hold the table."""
    for name in (*_WIDGETS, *(f"missing{at}" for at in range(_MOST_MISSING))):
        session.unsync(f"{place}-{name}")


def _label_and_features(choices: "ColumnChoices", key: Callable[..., str]) -> None:
    label, features, names = choices.label, choices.features, choices.table.names
    likeliest_first = list(dict.fromkeys([*choices.proposal.candidates, *names]))
    with st.container(horizontal=True, gap="xsmall"):
        st.selectbox(
            "Label: what to predict",
            likeliest_first,
            None if label is None else likeliest_first.index(label),
            placeholder="Choose a column",
            width=190,
            key=key("label", label, choices.pick_label),
        )
        st.multiselect(
            "Features: what to predict it from",
            [name for name in names if name != label],
            features,
            wrap=True,
            key=key("features", features, choices.pick_features),
        )


def _categories(choices: "ColumnChoices", key: Callable[..., str]) -> None:
    features, categories = choices.features, choices.categories
    numbers = len(features) - len(categories)
    counts = [words.counted(numbers, "number")] if numbers else []
    counts += [words.counted(len(categories), "category", "categories")] if categories else []
    kinds = words.listed(counts)
    title = f"Features are {kinds or 'numbers or categories'}. Change"
    with st.container(key="upload-kinds"), st.expander(title, type="compact"):
        st.multiselect(
            "Categories: each value becomes a 0/1 column (one-hot). The others are numbers.",
            features,
            categories,
            placeholder="Choose features whose numbers are only codes",
            wrap=True,
            key=key("categories", categories, choices.pick_categories),
        )


def _missing_labels(choices: "ColumnChoices", key: Callable[..., str]) -> None:
    for at, name in enumerate(choices.doubtful_classes[:_MOST_MISSING]):
        marked = name in choices.no_label
        st.checkbox(
            f"“{text.label(name)}” means that the label is missing",
            marked,
            key=key(f"missing{at}", marked, partial(choices.mark_missing, name)),
        )


def _classes(samples: Samples) -> Html:
    tag = Html('<span class="class-count">{} <span class="quiet">({:,})</span></span>')
    sizes = sorted(Counter(samples.y.tolist()).items())
    tags = [tag.format(markup.class_tag(samples, slot), size) for slot, size in sizes]
    return _line(words.counted(len(tags), "class", "classes"), Html(" ").join(tags))


def _row_notes(scene: Scene | None) -> list[str]:
    return [table_notes.unlabelled_note(scene), table_notes.copies_note(scene)] if scene else []


def _gaps(
    workspace: Workspace, choices: "ColumnChoices", scene: Scene | None, key: Callable[..., str]
) -> None:
    """The choice stays on screen when leaving rows out would leave none."""
    note = table_notes.gaps_note(scene) if scene else ""
    if note or (scene is None and choices.gaps == "drop"):
        about = workspace.scene.about("gaps")
        with text.beside(markup.paragraph(note)):
            st.segmented_control(
                about.title,
                list(about.choices),
                default=choices.gaps,
                required=True,
                format_func=about.choices.__getitem__,
                label_visibility="collapsed",
                key=key("gaps", choices.gaps, partial(setattr, choices, "gaps")),
            )


def _leaks(choices: "ColumnChoices", scene: Scene) -> None:
    if names := [choices.samples.names[at] for at in table_notes.leaks(scene)]:
        with text.beside(markup.note(table_notes.leak_note(scene), "warning")):
            if len(names) < len(choices.features):
                title = "Leave it out" if len(names) == 1 else "Leave them out"
                st.button(title, on_click=partial(choices.leave_out, names))


def _line(title: str, body: str) -> Html:
    return markup.paragraph(Html("<b>{}:</b> {}").format(title, body)) if body else Html()
