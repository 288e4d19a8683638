"""The commands that run an exported script on the visitor's computer."""

import os
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import streamlit as st

import mlcore
from mlcore.analysis.model_code import Flavour
from pages.widgets.share import is_local

SCRIPT_FILE = "playground.py"
_FIND = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"


def commands(library: Flavour) -> list[str]:
    """Only a visitor at the server's own computer is told where its Python is."""
    if st.context.ip_address is None and is_local(st.context.url or ""):
        return own_commands(library)
    package = "scikit-learn" if library == "sklearn" else "path/to/your/copy/of/the/playground"
    return [f"python -m pip install {package}", f"python {SCRIPT_FILE}"]


def own_commands(library: Flavour) -> list[str]:
    """They use the Python that runs the app, and install only what it lacks."""
    python = _quoted(sys.executable)
    if python.startswith('"'):
        python = f"& {python}"  # PowerShell takes a quoted path for mere text.
    if _is_installed(library):
        return [f"{python} {SCRIPT_FILE}"]
    source = _quoted(str(Path(mlcore.__file__).parents[1]))
    package = "scikit-learn" if library == "sklearn" else source
    return [f"{python} -m pip install {package}", f"{python} {SCRIPT_FILE}"]


def _quoted(path: str) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)


@cache
def _is_installed(module: str) -> bool:
    """Can a script in any folder import it? The app itself may have it only from its own folder."""
    return not subprocess.run([sys.executable, "-I", "-c", _FIND, module], check=False).returncode
