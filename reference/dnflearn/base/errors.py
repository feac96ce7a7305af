"""The errors that the library raises. Each message names the cause and the remedy."""


class DnflearnError(Exception):
    """The base of every error below.

    Examples
    --------
    >>> import dnflearn as dl
    >>> try:
    ...     dl.parse_formula("a &")
    ... except DnflearnError as error:
    ...     print(type(error).__name__)
    FormatError
    """


class ParameterError(DnflearnError, ValueError):
    """An argument is of the wrong kind or out of range.

    Examples
    --------
    >>> import dnflearn as dl
    >>> try:
    ...     dl.DNF(0, [])
    ... except ParameterError as error:
    ...     print(error)
    n, the number of variables, is 0; give an integer from 1 to 1,000,000
    """


class OracleError(DnflearnError, ValueError):
    """A black box gave an answer that its oracle cannot accept.

    Examples
    --------
    >>> import dnflearn as dl
    >>> try:
    ...     dl.Oracle.boolean(lambda X: X[:, 0] + 2, n=1)([[0]])
    ... except OracleError:
    ...     print("2 is no truth value")
    2 is no truth value
    """


class FormatError(DnflearnError, ValueError):
    """A file or a typed formula cannot be read.

    Examples
    --------
    >>> import dnflearn as dl
    >>> try:
    ...     dl.parse_formula("a & & b")
    ... except FormatError:
    ...     print("not a formula")
    not a formula
    """


class ShiftedAnswersError(OracleError):
    """A program printed more answers than it was asked for, so they may be out of step."""


class StorageError(DnflearnError, OSError):
    """A sound file cannot be used now, because it is locked or its disk is full.

    Examples
    --------
    >>> issubclass(StorageError, OSError)  # So a handler for files catches it.
    True
    """


class LimitError(DnflearnError, RuntimeError):
    """A job needs more queries, memory or work than a stated limit allows.

    Examples
    --------
    >>> import dnflearn as dl
    >>> try:
    ...     dl.TruthTable.of(dl.DNF(100, []))
    ... except LimitError:
    ...     print("too large")
    too large
    """
