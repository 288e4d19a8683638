"""Install what the tests need and run them on all cores. They find a Chromium, or fetch one."""

import argparse

from scripts import environment

LINTERS = [
    ["-m", "ruff", "check", "."],
    ["-m", "ruff", "format", "--check", "."],
    ["-m", "mypy"],
    ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
]
# A file stays with one worker, so its servers and installs are set up once. The files keep their
# order, which starts the slow ones early.
PARALLEL = ["--numprocesses=logical", "--dist=loadfile", "--no-loadscope-reorder"]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m scripts.test",
        description=__doc__,
        epilog=(
            "Other arguments go to pytest: --quick leaves out browsers, servers and installs, "
            "and -n 0 runs one test at a time."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--lint", action="store_true", help="run ruff, mypy, import-linter first")
    parser.add_argument("--lowest", action="store_true", help="test the lower bounds, not the lock")
    options, for_pytest = parser.parse_known_args()
    python = environment.prepare(environment.APP, environment.TOOLS, lowest=options.lowest)
    for linter in LINTERS if options.lint else []:
        environment.run(python, *linter)
    environment.run(python, "-m", "pytest", "-ra", *PARALLEL, *for_pytest)


if __name__ == "__main__":
    main()
