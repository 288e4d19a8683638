"""Sets up a virtual environment with the standard library alone, and runs Python in it."""

from __future__ import annotations  # So that an old Python gets as far as the version check.

import contextlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from classifier_playground import console

ROOT = Path(__file__).resolve().parents[1]
APP, TOOLS, LOCK = "requirements.txt", "requirements-dev.txt", "requirements-lock.txt"
OLDEST, NEWEST = (3, 11), (3, 14)  # The Pythons for which every dependency has a wheel.


def prepare(*lists: str, lowest: bool = False) -> Path:
    """Install these lists at the locked versions, or the app's at its lower bounds.

    Returns the environment's Python. An environment that is up to date needs no network.
    """
    console.escape_what_cannot_be_encoded()
    version = sys.version_info[:2]
    check_version(version)
    name = ".venv-{}.{}".format(*version) + ("-lowest" if lowest else "")
    folder = Path(os.environ.get("PLAYGROUND_VENV") or ROOT / name).resolve()
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "installed.txt"
    texts = [(ROOT / each).read_text(encoding="utf-8") for each in (LOCK, *lists)]
    wanted = "\n".join([f"lowest: {lowest}", *texts])
    installed = stamp.read_text(encoding="utf-8") if stamp.exists() else ""
    if set(wanted.splitlines()) <= set(installed.splitlines()):
        return python

    print(f"Installing into {folder}. This takes a minute or two, once.", flush=True)
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    requirements = [f"-r{each}" for each in lists]
    if lowest:
        _install_lowest(python, requirements)
    else:
        run(python, "-m", "pip", "install", "-q", "-c", LOCK, *requirements)
    stamp.write_text(wanted, encoding="utf-8")
    return python


def check_version(version: tuple[int, int]) -> None:
    if OLDEST <= version <= NEWEST:
        return
    this, oldest, newest = ("{}.{}".format(*each) for each in (version, OLDEST, NEWEST))
    command = f"py -{newest}" if os.name == "nt" else f"python{newest}"
    sys.exit(
        f"This is Python {this}, but Classifier Playground needs {oldest} to {newest}. "
        f"Install one of those, and start the command with it, for example with “{command}”."
    )


def make_clone_importable(python: Path) -> None:
    """Let this Python import `mlcore` from any folder, as the clone has it at that moment."""
    packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": python.parents[1]}))
    # Not a plain path: older Pythons read this file in the local code page.
    line = f"import sys; sys.path.append({str(ROOT)!a})\n"
    (packages / "classifier-playground-clone.pth").write_text(line, encoding="ascii")


def run(python: Path, *arguments: str) -> None:
    """Run it to its end, and leave with its status if it fails."""
    process = subprocess.Popen([python, *arguments], cwd=ROOT)
    while process.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):  # It gets Ctrl+C too, and tidies up.
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def _install_lowest(python: Path, requirements: list[str]) -> None:
    """Pin the app's dependencies at their bounds, then fit the tools around them."""
    pins = str(python.parents[1] / "lowest.txt")
    uv = ["-m", "uv", "--quiet", "pip"]
    run(python, "-m", "pip", "install", "-q", "-c", LOCK, "uv")
    run(python, *uv, "compile", "--upgrade", "--resolution=lowest-direct", APP, "-o", pins)
    run(python, *uv, "install", "-c", pins, *requirements)
