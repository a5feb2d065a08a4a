"""The errors that users are meant to read. Each message names the cause and the next step."""


class OctaveCompatError(Exception):
    """The job could not be done. The command line prints the message and exits with status 2."""


class InputError(OctaveCompatError, ValueError):
    """A file, declaration, option or argument given by the user cannot be used."""


class OctaveError(OctaveCompatError):
    """Octave is missing, did not start, or stopped answering. Never the fault of the code under test."""
