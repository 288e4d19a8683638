"""Runs the benchmarks, and prints their results as Markdown."""

import argparse
import os
import platform
from importlib import import_module

from classifier_playground import console

SUITES = (
    "knn",
    "logistic",
    "neighbours",
    "maps",
    "models",
    "pictures",
    "heavy",
    "importance",
    "ranking",
    "curves",
    "tables",
    "analyst",
    "browser",
    "families",
    "controls",
    "lessons",
    "room",
    "load",
    "live",
)


def main() -> None:
    console.escape_what_cannot_be_encoded()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="suite", help=f"of {', '.join(SUITES)}; all by default"
    )
    parser.add_argument(
        "--quick", action="store_true", help="fewer cases and laps; not for quoting"
    )
    given = parser.parse_args()
    if unknown := set(given.suites) - set(SUITES):
        parser.error(f"there is no suite called {unknown.pop()}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for suite in given.suites or SUITES:
        for title, result in import_module(f"benchmarks.{suite}").run(given.quick).items():
            print(f"\n## {title}\n\n{result}", flush=True)


main()
