"""The commands that run an exported script on the visitor's computer."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import streamlit as st

import mlcore
from pages.widgets.share import is_local

SCRIPT_FILE = "playground.py"
_PACKAGES = {"sklearn": "scikit-learn", "python_calamine": "python-calamine"}
_FIND = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"


def commands(libraries: Sequence[str]) -> list[str]:
    """Only a visitor at the server's own computer is told where its Python is."""
    if st.context.ip_address is None and is_local(st.context.url or ""):
        return own_commands(libraries)
    return _commands("python", libraries, "path/to/your/copy/of/the/playground")


def own_commands(libraries: Sequence[str]) -> list[str]:
    """They use the Python that runs the app, and install only what it lacks."""
    python = _quoted(sys.executable)
    if python.startswith('"'):
        python = f"& {python}"  # PowerShell takes a quoted path for mere text.
    lacking = [library for library in libraries if not _is_installed(library)]
    return _commands(python, lacking, _quoted(str(Path(mlcore.__file__).parents[1])))


def _commands(python: str, lacking: Sequence[str], playground: str) -> list[str]:
    packages = [(_PACKAGES | {"mlcore": playground}).get(name, name) for name in lacking]
    install = [f"{python} -m pip install {' '.join(packages)}"] if packages else []
    return [*install, f"{python} {SCRIPT_FILE}"]


def _quoted(path: str) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)


@cache
def _is_installed(module: str) -> bool:
    """Can a script in any folder import it? The app itself may have it only from its own folder."""
    return not subprocess.run([sys.executable, "-I", "-c", _FIND, module], check=False).returncode
