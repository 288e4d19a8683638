"""An error that scikit-learn's tools recognise. Import it only if scikit-learn is loaded."""

from sklearn.exceptions import NotFittedError

from mlcore.errors import InputError


class NotFittedInputError(InputError, NotFittedError):  # type: ignore[misc]  # It has no types.
    """A model was used before `fit`."""
