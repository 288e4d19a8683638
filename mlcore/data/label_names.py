"""How strongly a column's name says that it is the label."""

import re
from collections.abc import Sequence
from enum import IntEnum


class Hint(IntEnum):
    BACKGROUND = -1  # sex, year: describes a sample, and is seldom what is predicted
    NONE = 0
    LIKELY = 1  # status, default: as often a feature, unless it comes first or last
    CLASS = 2  # class, species: also a class of travel, or a pet in a vet's records
    OUTCOME = 3  # survived, churn
    LABEL = 4  # label, target


def _any_of(words: str) -> str:
    return f"({'|'.join(words.split())})"


_LABEL = _any_of("labels? targets? ground.truth zielvariable etiqueta 标签 標籤 ラベル метка")
_OUTCOME = _any_of("outcomes? survived churn(ed)? exited attrition fraud(ulent)? spam")
_CLASS = _any_of(
    "class(es|ification)? species variet(y|ies) cultivar klasse classe clase klasa класс 类别 類別 "
    "diagnosis クラス 分类 分類 品种 品種 種類"
)
_LIKELY = _any_of(
    "default(ed)? response result status decision category type kind group grade quality risk "
    "admit(ted)? approved accepted purchased? bought subscribed deposit clicked converted "
    "pass(ed)? fail(ed|ure)? success won winner survival died dead death disease "
    "cancer diabetes stroke cardio malignant edible poisonous satisfaction satisfied play left "
    "output prediction ergebnis resultado résultat wynik решение результат 判定 結果 结果"
)
_BACKGROUND = _any_of(
    "sex gender geschlecht sexo sexe płeć пол 性别 性別 age year month day weekday season region "
    "country state city town race ethnicity education marital embarked batch fold split"
)
_AROUND = "(is |has |true )?{}( (label|name|class|variable|value|flag|status|type|id|code))?"
_PATTERNS = {
    Hint.LABEL: re.compile(_AROUND.format(f"(class )?{_LABEL}")),
    Hint.OUTCOME: re.compile(_AROUND.format(_OUTCOME)),
    Hint.CLASS: re.compile(_AROUND.format(_CLASS)),
    Hint.BACKGROUND: re.compile(rf"(.* )?{_BACKGROUND}( .*)?"),
    Hint.LIKELY: re.compile(rf"(.* )?({_LABEL}|{_OUTCOME}|{_CLASS}|{_LIKELY})( .*)?"),
}


def hint_of(name: str, names: Sequence[str]) -> Hint:
    """Beside x, y is a coordinate."""
    if name.lower() == "y":
        return Hint.NONE if "x" in map(str.lower, names) else Hint.OUTCOME
    words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    return next((hint for hint, each in _PATTERNS.items() if each.fullmatch(words)), Hint.NONE)
