"""The errors that the library raises. Each message names the cause and the remedy."""


class DnflearnError(Exception):
    """The base of every error below."""


class ParameterError(DnflearnError, ValueError):
    """An argument is of the wrong kind or out of range."""


class OracleError(DnflearnError, ValueError):
    """A black box gave an answer that its oracle cannot accept."""


class FormatError(DnflearnError, ValueError):
    """A file or a typed formula cannot be read."""


class ShiftedAnswersError(OracleError):
    """A program printed more answers than it was asked for, so they may be out of step."""


class StorageError(DnflearnError, OSError):
    """A sound file cannot be used now, because it is locked or its disk is full."""


class LimitError(DnflearnError, RuntimeError):
    """A job needs more queries, memory or work than a stated limit allows."""
