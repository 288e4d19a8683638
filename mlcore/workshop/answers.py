"""Numbers as learners type them."""

import math
import unicodedata

from mlcore.errors import InputError, quoted
from mlcore.scene.table.sheet import read_number


def read_answer(typed: str, percent: bool = False) -> float:
    """`2.08`, `2,08`, full-width digits or a fraction such as `2/3`.

    A percentage comes back as a share: `73`, `73%` and `0.73` all mean 0.73.
    """
    text = unicodedata.normalize("NFKC", typed).strip().replace(",", ".").replace("⁄", "/")
    marked = percent and text.endswith("%")
    top, slash, bottom = text.removesuffix("%" * percent).partition("/")
    try:
        value = read_number(top) / (read_number(bottom) if slash else 1)
    except (InputError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{quoted(typed)} is not a number. Type one such as 1.25 or 1,25.")
    return value / 100 if marked or (percent and abs(value) > 1) else value
