"""The lesson file that the visitor opened, and their draft.

Either may hold a private table. So both are files of one workspace, which the tab keeps encrypted.
A draft without a table also outlives the tab: see `static/lesson_draft.js`.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from mlcore.errors import InputError
from mlcore.families import pages
from mlcore.families.switching import opening
from mlcore.lessons.draft import Draft
from mlcore.lessons.lesson import Lesson
from mlcore.lessons.reading import read_lesson
from pages.runtime import component, edit_queue, session
from pages.runtime.workspace import File, Workspace

OPENED, DRAFT, EDIT = "file", "draft", "edit"  # In an address. The last is the draft's editor.


@dataclass
class _Drafts:
    file: File | None = None
    now: Draft = field(default_factory=Draft)
    before: Draft | None = None


def workspace() -> Workspace:
    """While it is `awaited`, the browser has yet to send the files."""
    holder = session.visit().workspace("lessons", partial(opening, pages()[0]))
    edit_queue.apply(holder)
    return holder


def lesson(key: str) -> Lesson | None:
    """Raises `InputError` if the draft has a fault."""
    if (file := workspace().files.get(key)) is None:
        return None
    return workspace().memo(key, file.digest, partial(read_lesson, file.content))


def version(key: str) -> str:
    """A text that changes whenever that file does."""
    file = workspace().files.get(key)
    return file.digest if file else ""


def keep_opened(name: str, content: bytes) -> None:
    """Raises `InputError`, and keeps the last one, if this is no lesson."""
    file, opened = File(name, content), read_lesson(content)
    workspace().files[OPENED] = file
    workspace().memo(OPENED, file.digest, lambda: opened)


def draft() -> Draft:
    held, file = workspace().states.of(_Drafts), workspace().files.get(DRAFT)
    if file and file is not held.file:  # The browser has brought it back.
        held.file, held.now = file, Draft.read(file.content)
    return held.now


def keep_draft(new: Draft, undoable: bool = False) -> None:
    held, old = workspace().states.of(_Drafts), draft()
    held.now, held.before = new, old if undoable and old.steps else None
    held.file = workspace().files[DRAFT] = File("lesson.toml", new.write())


def exchange_draft() -> None:
    """Take the draft that another tab has stored, and have the browser store ours."""
    for press in edit_queue.take_presses("draft:"):
        with suppress(InputError):
            if not draft().has_table:
                keep_draft(Draft.read(press.removeprefix("draft:").encode()))
    file = workspace().files.get(DRAFT)
    text = None if draft().has_table else file.content.decode() if file else ""
    visit, ack = session.visit().id, edit_queue.acknowledged()
    component.mount(component.encode("draft", visit=visit, ack=ack, text=text), "kept-draft")


def draft_before() -> Draft | None:
    """The draft as it was, if the last change removed something."""
    return workspace().states.of(_Drafts).before
