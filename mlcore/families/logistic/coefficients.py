"""A logistic fit's weights in the user's units, with the tests and intervals that are valid."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore import words
from mlcore.data.samples import Column
from mlcore.families.logistic import boundary, empty_cells
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.settings import settings_of
from mlcore.models.inference import CoefficientTable, coefficient_table
from mlcore.models.messages import SEPARATED
from mlcore.models.polynomial import term_names

_NO_ERRORS = "so standard errors, p-values and intervals are not shown."


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Arrays have a row for each class but the reference, and a column for each of `terms`."""

    inputs: list[Column]
    terms: list[str]
    table: CoefficientTable
    standardised: bool  # True only if the weights would overflow in the user's units.
    withheld: list[str]  # a sentence on each thing that is missing
    references: dict[str, list[str]]  # the levels that each text feature is compared with


def coefficients(fitted: LogisticFit) -> Coefficients:
    """The table of the finished fit."""
    model, terms = fitted.model, boundary.terms(fitted)
    spec = settings_of(fitted)
    weights = model.weights_.reshape(-1, len(terms))
    covariance = None if spec.by_hand else model.covariance_
    tangled = np.isin(range(len(terms)), [term for group in model.collinear_ for term in group])
    T = boundary.to_user_units(fitted) if spec.standardise else None
    if T is not None:
        tangled = (T[:, tangled] != 0).any(axis=1)
        with np.errstate(all="ignore"):
            weights = weights @ T.T
            if covariance is not None:  # Cov(Tw) = T Cov(w) Tᵀ, for every class at once.
                each = np.kron(np.eye(len(weights)), T)
                covariance = each @ np.nan_to_num(covariance) @ each.T
    arbitrary = tangled | (model.status_ == "separated" and not spec.by_hand)
    inputs, references = fitted.encoding.inputs, fitted.encoding.references
    if (limit := empty_cells.limit_of(fitted)) and limit.reached:
        inputs, references, arbitrary = limit.inputs, limit.references, tangled
        terms = [terms[0], *term_names([column.name for column in inputs], model.degree)]
        weights, covariance = np.where(tangled, np.nan, limit.weights), limit.covariance
    if covariance is not None:
        covariance = np.where(np.tile(tangled, len(weights)), np.nan, covariance)
    table = coefficient_table(weights, covariance)
    table = replace(table, odds_ratio=np.where(arbitrary, np.nan, table.odds_ratio))

    withheld = [reason] if (reason := _why_no_errors(fitted)) else []
    if tangled.any():
        names = words.listed([terms[term] for term in np.flatnonzero(tangled)])
        given = "Nothing" if limit and limit.reached else "Only an estimate"
        withheld.append(
            "Some terms are collinear (constant, or given by the others), so the data cannot "
            f"tell their weights apart. {given} is given for {names}."
        )
    if not reason and np.isnan(table.standard_error[:, ~tangled]).any():
        withheld.append("Some standard errors are too large or small to hold. Try Standardise.")
    used = {column.source for column in inputs}
    references = {name: each for name, each in references.items() if name in used}
    return Coefficients(inputs, terms, table, spec.standardise and T is None, withheld, references)


def _why_no_errors(fitted: LogisticFit) -> str:
    if settings_of(fitted).by_hand:
        return f"These weights were set by hand, not fitted, {_NO_ERRORS}"
    if boundary.ending(fitted) == "diverged":
        says = f"{fitted.model.reason_} These are not the best weights, {_NO_ERRORS}"
        if fitted.model.status_ == "separated":
            says += " So are odds ratios, as the classes are also separated."
        return says
    if limit := empty_cells.limit_of(fitted):
        cause = empty_cells.described(limit, fitted.samples.target)
        if not limit.reached:
            return f"{cause} The solver has not converged either, so only estimates are given."
        return f"{cause} Figures that depend on this are not shown, and the others are valid."
    if fitted.model.status_ == "separated":
        return f"{SEPARATED} These are only where the solver stopped, and nothing else is shown."
    if fitted.model.status_ != "converged":
        return f"The solver has not converged: these are not the best weights, {_NO_ERRORS}"
    if fitted.model.l2:
        return f"L2 pulls the weights towards 0, which the usual tests ignore, {_NO_ERRORS}"
    return ""
