"""Finds the outside programs that some tests need."""

import os
import shutil
import sysconfig

import pytest


def missing(name):
    """Skip the test for want of a program, or fail it in CI."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")


def tool(name):
    """A program's path. Without it the test is skipped, except in CI."""
    folders = [sysconfig.get_path("scripts"), os.environ["PATH"], "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(folders)) or missing(name)
