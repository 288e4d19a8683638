"""Reads the command line."""

import argparse
import os
from collections.abc import Sequence
from ipaddress import IPv4Address
from pathlib import Path

from classifier_playground import console, room


def main(arguments: Sequence[str] | None = None) -> int:
    console.escape_what_cannot_be_encoded()
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.models:
        os.environ["PLAYGROUND_MODELS"] = str(options.models.resolve())
    if options.command == "verify":
        return _verify(options.path)

    if options.room is not None:
        known = room.addresses()
        if not known:
            parser.error("This computer is on no network. Join the room's, or leave out --room.")
        if options.room not in (room.EVERY_ADDRESS, *known):
            choices = ", ".join(map(str, known))
            parser.error(f"The room cannot reach {options.room}. Choose from {choices}.")
    if options.exercises:
        os.environ["PLAYGROUND_EXERCISES"] = str(options.exercises.resolve())

    from classifier_playground import server

    server.serve(options.room, options.port)
    return 0


def _verify(path: Path) -> int:
    """A file is a lesson. A folder may hold exercises, lessons or both."""
    from mlcore.families.custom import load_named_file_or_exit  # Each command loads its own.
    from mlcore.formats.toml_files import is_lesson
    from mlcore.lessons import verify as lessons
    from mlcore.workshop import verify as exercises

    load_named_file_or_exit()
    if not path.is_dir():
        return lessons.main([path])
    files = sorted(path.glob("*.toml"))
    found = list(filter(is_lesson, files))
    status = 0 if found and found == files else exercises.main(path)
    return max(status, lessons.main(found)) if found else status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="classifier-playground",
        description="Start Classifier Playground. Without --room, only this computer can open it.",
    )
    parser.add_argument(
        "--room",
        nargs="?",
        const=room.EVERY_ADDRESS,
        type=_address,
        metavar="ADDRESS",
        help="open it to this computer's networks (or at one ADDRESS only), and show a QR code",
    )
    parser.add_argument("--port", type=_port, help="default: the first free one from 8501")
    parser.add_argument(
        "--exercises", type=_folder, metavar="FOLDER", help="use your own workshop exercises"
    )
    parser.add_argument(
        "--models", type=Path, metavar="FILE", help="add the models that a Python file registers"
    )
    commands = parser.add_subparsers(dest="command", title="instead of starting the app")
    verify = commands.add_parser("verify", help="check exercises and lessons")
    verify.add_argument(
        "path", type=_folder_or_lesson, metavar="PATH", help="their folder, or one lesson's file"
    )
    return parser


def _address(text: str) -> IPv4Address:
    try:
        return IPv4Address(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text} is not an address like 192.168.1.20.") from None


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65_535):
        raise argparse.ArgumentTypeError(f"{text} is not a port. Choose one from 1 to 65535.")
    return int(text)


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder. Name the one with the files.")
    return Path(text)


def _folder_or_lesson(text: str) -> Path:
    return Path(text) if Path(text).is_file() else _folder(text)
