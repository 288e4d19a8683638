"""Scenes of whole tables, made without the dialog's proposal."""

import numpy as np
import pandas as pd

from mlcore.data.table_samples import samples_from
from mlcore.data.tables import read
from mlcore.families.switching import opening
from mlcore.scene.changes import with_data


def passengers(rows=240, seed=0):
    """A made-up voyage, with names, categories, whole numbers and gaps."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "name": [f"Passenger {number:03}, Mx." for number in range(rows)],
            "class": rng.integers(1, 4, rows),
            "sex": rng.choice(["female", "male"], rows),
            "age": rng.uniform(1, 80, rows).round(1),
            "fare": rng.lognormal(3, 1, rows).round(3) * (np.arange(rows) > 2),
            "port": rng.choice([*"SCQ"], rows),
        }
    )
    odds = 3.5 - frame["class"] - 2 * (frame["sex"] == "male") - frame["age"] / 40
    frame["survived"] = (rng.logistic(size=rows) < odds).astype(int)
    frame.loc[5::6, "age"] = frame.loc[7::12, "port"] = None
    return frame


def survey(rows=60):
    """Made-up answers, whose long names differ by one word."""
    rng = np.random.default_rng(0)
    topics = ("price", "speed", "quality", "design", "range", "safety", "support", "comfort")
    names = [f"How satisfied are you with the {topic} of our service?" for topic in topics]
    frame = pd.DataFrame(rng.integers(1, 6, (rows, len(names))), columns=names)
    pleased = frame[names[0]] + rng.normal(0, 2, rows) > 3
    whom = np.where(pleased, "a friend", "nobody")
    return frame.assign(Verdict=[f"Would recommend the service to {each}" for each in whom])


def table_scene(table, page="knn", label="survived"):
    """Every column is a feature, but for the label and `name`."""
    content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    whole = read(content, header=True, separator=",").table
    features = [name for name in whole.names if name not in (label, "name")]
    return with_data(opening(page), "upload", samples_from(whole, label, features))
