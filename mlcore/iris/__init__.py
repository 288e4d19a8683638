"""The iris walk-through: one lecture on nearest neighbours, with its own split."""
