"""Exercises, their grading, hand-ins, and checkers for code that learners write themselves."""

from mlcore.workshop.checkers.knn import check_knn
from mlcore.workshop.checkers.newton import check_newton_step
from mlcore.workshop.checkers.result import CheckResult
from mlcore.workshop.checkers.steps import check_step

__all__ = ["CheckResult", "check_knn", "check_newton_step", "check_step"]
