"""Reads exercises from TOML files, and names the file and field of whatever is wrong."""

import os
import re
import threading
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from mlcore.errors import InputError, quoted
from mlcore.formats.toml_files import is_lesson, read_toml, validated
from mlcore.workshop.exercise import Exercise
from mlcore.workshop.references import check_references

BUILT_IN = Path(__file__).with_name("exercises")
FOLDER_VARIABLE = "PLAYGROUND_EXERCISES"
MAX_EXERCISES = 100
MAX_EXERCISE_BYTES = 64 * 1024
ID = r"[a-z0-9][a-z0-9-]{0,59}"


class Exercises(dict[str, Exercise]):
    """A folder's exercises in file order, by id."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}  # The name of each one's file.
        self.faults: list[str] = []  # What is wrong with the other files.

    @property
    def tracks(self) -> dict[str, list[str]]:
        return self.by_track(self)

    def by_track(self, keys: Iterable[str]) -> dict[str, list[str]]:
        tracks: dict[str, list[str]] = {}
        for key in keys:
            tracks.setdefault(self[key].track, []).append(key)
        return tracks

    @property
    def order(self) -> list[str]:
        """The ids, track by track."""
        return [key for keys in self.tracks.values() for key in keys]

    def among(self, keys: Collection[str] | None) -> list[str]:
        """Those of these ids that the folder has, in order. None stands for all."""
        return [key for key in self.order if keys is None or key in keys]

    def number(self, key: str) -> int:
        return self.order.index(key) + 1

    def title(self, key: str) -> str:
        return f"{self.number(key)}. {self[key].title}"


_reading = threading.Lock()


def served_exercises() -> Exercises:
    """The facilitator's own folder if the environment names one, or else the built-in one."""
    with _reading:  # After a restart, a whole room asks at once.
        return _served()


@cache
def _served() -> Exercises:
    return read_folder(Path(os.environ.get(FOLDER_VARIABLE) or BUILT_IN))


def is_built_in() -> bool:
    """Are the served exercises the project's own?"""
    return not os.environ.get(FOLDER_VARIABLE)


def read_folder(folder: Path) -> Exercises:
    """An exercise's id is its file's name without any leading number, so reordering keeps it."""
    exercises = Exercises()
    paths = sorted((path for path in folder.glob("*.toml") if not is_lesson(path)), key=_place)
    if not 0 < len(paths) <= MAX_EXERCISES:
        found = f"The folder {quoted(folder.name)} has {len(paths)} .toml files"
        exercises.faults.append(f"{found}, and a workshop needs 1 to {MAX_EXERCISES}.")
        return exercises
    for path in paths:
        key = re.sub(r"^\d+-(?=.)", "", path.stem)
        try:
            if not re.fullmatch(ID, key):
                raise InputError("Name the file with small letters a to z, digits and hyphens.")
            if key in exercises.files:
                raise InputError(f"It has the same name as {exercises.files[key]}. Rename one.")
            with path.open("rb") as file:
                exercises[key] = read_exercise(file.read(MAX_EXERCISE_BYTES + 1))
            exercises.files[key] = path.name
        except InputError as error:
            exercises.faults.extend(f"{path.name}: {line}" for line in str(error).splitlines())
        except OSError as error:
            exercises.faults.append(f"{path.name}: It cannot be read: {error.strerror}.")
    return exercises


def read_exercise(data: bytes) -> Exercise:
    """Raises an `InputError` with a line for each fault, which starts with its field."""
    if len(data) > MAX_EXERCISE_BYTES:
        raise InputError(f"The file is over the limit of {MAX_EXERCISE_BYTES // 1024} KB.")
    exercise = validated(Exercise, read_toml(data))
    check_references(exercise)
    return exercise


def _place(path: Path) -> tuple[str, str]:
    """Sorts 2-x before 10-y."""
    return re.sub(r"^\d+", lambda digits: digits[0].zfill(9), path.name), path.name
