"""Keeps scikit-learn from loading pandas as it starts, which it does if it can.

With pyarrow, that takes 60 MB and half a second, in the server and in each worker. Whoever needs
pandas later, scikit-learn included, imports it as usual.
"""

import sys
import traceback


class _Finder:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas" and _importer() == "sklearn.utils.fixes":
            raise ImportError("scikit-learn starts without pandas.")


def _importer() -> str:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return next((each for each in modules if "importlib" not in each and each != __name__), "")


def install() -> None:
    sys.meta_path.insert(0, _Finder())
