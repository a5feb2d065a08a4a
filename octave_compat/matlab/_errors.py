"""The two ways in which a helper fails."""

from octave_compat.errors import InputError


class MatlabError(InputError):
    """An error that MATLAB raises too. It has the fields that `catch err` gives."""

    def __init__(self, message: str, identifier: str = ""):
        super().__init__(message)
        self.message = message
        self.identifier = identifier


class Unsupported(InputError):
    """A calling form that MATLAB may accept and this package does not. A ported `catch` must let it pass."""

    def __init__(self, form: str):
        super().__init__(
            f"{form} is not supported by octave_compat.matlab; write this step with NumPy or SciPy"
        )
