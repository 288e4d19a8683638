"""Says in plain sentences how a logistic fit went."""

SEPARATED = (
    "The classes are separated: a boundary can leave no sample on its wrong side, for all of them "
    "or for some. Larger weights then always lower the loss, so they would grow without end."
)
