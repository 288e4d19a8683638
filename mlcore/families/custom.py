"""Makes a family of anyone's classifier: `mlcore.register`, and the file that calls it."""

import importlib.util
import inspect
import math
import os
import re
import sys
from collections.abc import Iterable, Mapping
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from time import thread_time
from typing import Any, ClassVar

import numpy as np
from pydantic import create_model

from mlcore import words
from mlcore.analysis.model_code import CodeWriter, ModelCode, Script
from mlcore.arrays import Indices, Matrix
from mlcore.errors import InputError, quoted
from mlcore.families import FAMILIES, FIRST_COMPARED
from mlcore.families.custom_settings import CustomSetting, declare
from mlcore.models.any_classifier import AnyClassifier, described, reported
from mlcore.scene.fitted import Fitted
from mlcore.scene.spec import ModelSpec

FILE_VARIABLE = "PLAYGROUND_MODELS"
MAP_SECONDS = 1.0
_TAKEN = re.compile(  # Our own pages and workspaces, and Streamlit's routes.
    "compare|iris|tour|lessons|workshop|facilitator|review|start|exercise-.*"
    "|playground-assets|app|auth|component|healthz|media|static|stream"
)


class Custom(ModelSpec):
    """A registered family. Each fit makes a new classifier, by calling `maker`."""

    is_foreign = True
    maker: ClassVar[type]
    fixed: ClassVar[Mapping[str, Any]]  # The arguments that no control sets.
    offered: ClassVar[Mapping[str, CustomSetting]]

    def fit(self, X: Matrix, y: Indices, seed: int) -> AnyClassifier:
        return AnyClassifier(self._made(), self.threshold).fit(X, y)

    @property
    def gives_shares(self) -> bool:
        """In scikit-learn that can depend on the settings."""
        try:
            return hasattr(self._made(), "predict_proba")
        except InputError:
            return False

    def summary(self) -> list[str]:
        """A lone setting is always named."""
        lone = [self.equation(name, getattr(self, name)) for name in self.offered]
        return lone if len(lone) == 1 else super().summary()

    def map_side(self, fitted: Fitted[Any]) -> int:
        """A `predict` in plain Python gets a coarser map, so that the page still answers."""
        if self.flavours == ("sklearn",):
            return self.map_size
        seconds = fitted.memo("seconds a row", (), partial(_seconds_a_row, fitted))
        return int(np.clip(math.sqrt(MAP_SECONDS / max(seconds, 1e-9)), 32, self.map_size))

    def code(self, script: Script) -> ModelCode | None:
        if script.flavour == "sklearn":
            return None
        writer, model = CodeWriter(), script.fitted.estimator
        arguments = model.get_params(deep=False) if _has_params(model) else self._arguments()
        made = f"{writer.value(AnyClassifier)}({writer.call(self.maker, arguments)})"
        return writer.code(script, made)

    def _arguments(self) -> dict[str, Any]:
        chosen = {each.argument: each.value(getattr(self, n)) for n, each in self.offered.items()}
        return {**self.fixed, **chosen}

    def _made(self) -> Any:
        with reported(self.maker, "__init__"):
            arguments = deepcopy(self._arguments())
            known = self.fixed if hasattr(self.maker, "set_params") and self.fixed else arguments
            nested = {name: arguments.pop(name) for name in [*arguments] if name not in known}
            model = self.maker(**arguments)
            if nested:  # A pipeline's step, or step__argument
                model.set_params(**nested)
            if _has_params(model):  # The same link must give the same model.
                found = model.get_params().items()
                unseeded = [n for n, value in found if n.endswith("random_state") and value is None]
                model.set_params(**dict.fromkeys(unseeded, 0))
        return model


def register(name: str, title: str, model: Any, /, **settings: Iterable[Any]) -> None:
    """Give a classifier a page at /name, with a control for each of `settings`.

    `model` is a class with `fit` and `predict`, or an instance of one. Each keyword names an
    argument of its constructor, and lists the values on offer. docs/your-models.md has more.
    """
    _check_name(name)
    if not isinstance(title, str) or not title.strip():
        raise InputError(f"The title is {quoted(title)}. Give a few words for the menu.")
    kind = model if isinstance(model, type) else type(model)
    if lacking := [each for each in ("fit", "predict") if not hasattr(kind, each)]:
        raise InputError(f"{kind.__name__} has no {lacking[0]} method. Give a classifier.")
    fixed = {} if model is kind else _arguments_of(model, settings.keys())
    usual = {n: each.default for n, each in inspect.signature(kind).parameters.items()} | fixed
    if model is not kind and _has_params(model):
        usual |= model.get_params()
    offered = {each.name: each for each in (declare(*pair, usual) for pair in settings.items())}
    if len(offered) < len(settings):
        raise InputError("Two settings differ only in letter case, which a link ignores.")
    if taken := offered.keys() & {*dir(Custom), *Custom.__class_vars__}:
        raise InputError(f"The playground uses the name {min(taken)}, so no control can have it.")

    fields: dict[str, Any] = {each.name: each.field for each in offered.values()}
    family = create_model(name, __base__=Custom, **fields)
    family.name, family.title = name, " ".join(title.split())
    family.maker, family.fixed, family.offered = kind, deepcopy(fixed), offered
    family.description = f"Predicts the class of a new point with {kind.__name__}."
    if offered:
        controls = words.listed([family.symbol(each) for each in offered], 3)
        family.suggestion = f"Change {controls}, and watch the boundary."
    made = family()._made()
    if hasattr(made, "__sklearn_tags__") and made.__sklearn_tags__().estimator_type == "regressor":
        raise InputError(f"{kind.__name__} is a regressor, not a classifier.")
    family.flavours = ("sklearn",) if kind.__module__.startswith("sklearn.") else ("mlcore",)
    family.__module__, family.__qualname__ = __name__, f"registered {name}"
    globals()[family.__qualname__] = FAMILIES[name] = family  # A pickle finds it by this name.


def load_named_file() -> None:
    """Run the file that the environment names, if any. Only whoever starts the app can set that."""
    if path := os.environ.get(FILE_VARIABLE):
        _load(Path(path).resolve())


def load_named_file_or_exit() -> None:
    try:
        load_named_file()
    except InputError as error:
        sys.exit(str(error))


@cache
def _load(path: Path) -> None:
    name = re.sub(r"\W|^(?=\d|playground$)", "_", path.stem)  # An exported script can import this.
    found = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and found and found.loader):
        raise InputError(f"There is no Python file called {path.name} in {path.parent}.")
    before, module = dict(FAMILIES), importlib.util.module_from_spec(found)
    sys.path.append(str(path.parent))  # It may import the files beside it.
    sys.modules.setdefault(name, module)
    try:
        found.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path.name} cannot be used. {described(error, str(path))}") from error
    if before == FAMILIES:
        raise InputError(
            f"{path.name} adds no model. Call mlcore.register in it, and not under "
            "`if __name__ == '__main__'`."
        )


def _seconds_a_row(fitted: Fitted[Any]) -> float:
    rows, started = fitted.samples.X[np.resize(fitted.train, 200)], thread_time()
    fitted.predict(rows)
    return (thread_time() - started) / len(rows)


def _check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9_-]{0,29}", name):
        raise InputError(
            f"The name is {quoted(name)}. It becomes an address, so give up to 30 small letters, "
            "digits, hyphens and underscores, starting with a letter."
        )
    if _TAKEN.fullmatch(name) or name in {spec.name for spec in FIRST_COMPARED}:
        raise InputError(f"/{name} is taken. Choose another name.")


def _has_params(model: Any) -> bool:
    return hasattr(model, "get_params") and hasattr(model, "set_params")


def _arguments_of(model: Any, offered: Iterable[str]) -> dict[str, Any]:
    """What an instance was made with, which it must have stored under the same names."""
    if _has_params(model):
        return dict(model.get_params(deep=False))
    parameters = inspect.signature(type(model)).parameters.values()
    names = [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if lost := [name for name in names if name not in offered and not hasattr(model, name)]:
        kind = type(model).__name__
        raise InputError(
            f"This {kind} does not keep its {lost[0]} as self.{lost[0]}, so it cannot be made "
            f"again. Give the class itself, {kind}, and list the values of {lost[0]}."
        )
    return {name: getattr(model, name) for name in names if hasattr(model, name)}
