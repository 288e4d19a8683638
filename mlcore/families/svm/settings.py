"""The settings of a support vector machine."""

from typing import Annotated, Any, cast

from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import Tuning, choice, number, whole
from mlcore.scene.weighting import Weighted

AUTO = 0  # As a γ, it stands for scikit-learn's "scale".

_KERNEL = choice(
    "Kernel",
    {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"},
    "How the similarity of two points is measured. Linear gives a straight boundary, and "
    "polynomial a curved one. With RBF (the radial basis function), each sample counts only near "
    "itself.",
    buttons=True,
)
_C = number(
    "Cost, C",
    0.001,
    100_000,
    "The penalty for a sample inside the margin (the gap between the classes) or on the wrong "
    "side. A higher C gives a narrower margin that follows the samples closely. This is "
    "scikit-learn's C. In the textbook ISLR, C is a budget for such samples, so there it works "
    "the other way.",
    symbol="C",
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000),
    tuning=Tuning(
        (0.01, 0.1, 0.3, 1, 3, 10, 100, 1000),
        "higher: narrower margin",
        lambda c: c,
        ranked=(0.1, 1, 10, 100),
    ),
)
_GAMMA = number(
    "Gamma, γ",
    AUTO,
    1000,
    "A higher γ lets the boundary bend more. With RBF, each sample then affects a smaller area. "
    "Auto is 1 ÷ (number of inputs × the variance of all their values together), which "
    "scikit-learn calls “scale”.",
    symbol="γ",
    stops=(AUTO, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100),
    named={AUTO: "auto"},
    tuning=Tuning(
        (AUTO, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100),
        "higher: more bends",
        lambda g: g,
        ranked=(AUTO, 0.01, 0.1, 1, 10),
    ),
)
_DEGREE = whole(
    "Degree",
    2,
    8,
    "The highest power of the features. More lets the boundary bend more often.",
    tuning=Tuning(range(2, 7), "higher: more bends", lambda degree: degree),
)


class SvmSettings(Weighted):
    kernel: Annotated[str, _KERNEL] = "rbf"
    c: Annotated[float, _C] = 1.0
    gamma: Annotated[float, _GAMMA] = float(AUTO)
    degree: Annotated[int, _DEGREE] = 3

    @property
    def gives_shares(self) -> bool:
        return False

    def own_in_use(self) -> list[str]:
        more = {"linear": [], "poly": ["gamma", "degree"], "rbf": ["gamma"]}
        return ["kernel", "c", *more[self.kernel]]

    def summary(self) -> list[str]:
        kernel = {"linear": "linear", "poly": f"degree {self.degree}", "rbf": "RBF"}[self.kernel]
        parts = [kernel, self.equation("c", self.c)]
        if self.kernel != "linear" and self.gamma != AUTO:
            parts.append(self.equation("gamma", self.gamma))
        return parts

    @property
    def arguments(self) -> dict[str, Any]:
        """For scikit-learn's `SVC`."""
        given: dict[str, Any] = {"kernel": self.kernel, "C": self.c}
        if self.class_weight:
            given["class_weight"] = self.class_weight
        if self.kernel != "linear":
            given["gamma"] = "scale" if self.gamma == AUTO else self.gamma
        return given | {"degree": self.degree, "coef0": 1} if self.kernel == "poly" else given


def settings_of(fitted: Fitted[Any]) -> SvmSettings:
    return cast(SvmSettings, fitted.spec)
