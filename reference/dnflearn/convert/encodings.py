"""Which numbers stand for false and true."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Frequency
from dnflearn.base.validation import MAX_VARIABLES
from dnflearn.convert.arguments import Values, choice, numbers
from dnflearn.functions.polynomial import Value, by_frequency

Encoding: TypeAlias = Literal["sign", "true_positive", "zero_one"]
"""False and true as +1 and -1 (this library's), as -1 and +1, or as 0 and 1."""

_FALSE_AND_TRUE = {"sign": (1, -1), "true_positive": (-1, 1), "zero_one": (0, 1)}


def recode_values(values: Values, source: Encoding, target: Encoding) -> NDArray[np.int64]:
    """Rewrite truth values in another encoding. Booleans count as ``"zero_one"``.

    Parameters
    ----------
    values
        Truth values, in an array of any shape.
    source
        The encoding that the input has: ``"sign"`` (false is +1, true is -1), ``"true_positive"``
        (the reverse) or ``"zero_one"``.
    target
        The encoding wanted, from the same three.

    Returns
    -------
    array
        The same truth values in the new encoding.

    Raises
    ------
    ParameterError
        If an encoding is unknown, or a value is not one of the two in ``source``.

    Examples
    --------
    >>> recode_values([0, 1, 1], "zero_one", "sign").tolist()
    [1, -1, -1]
    """
    false, true = choice("source", source, _FALSE_AND_TRUE)
    new_false, new_true = choice("target", target, _FALSE_AND_TRUE)
    array = numbers(values)
    if array.dtype == np.bool_ and source != "zero_one":
        raise ParameterError(f"the values are booleans; give source='zero_one', not {source!r}")
    stray = array[(array != false) & (array != true)]
    if stray.size:
        raise ParameterError(
            f"the values include {stray[0]}, but {source!r} has only {false} and {true}; "
            "name the encoding that they are in"
        )
    return np.where(array == true, new_true, new_false).astype(np.int64)


def recode_spectrum(
    coefficients: Mapping[Frequency, Value], source: Encoding, target: Encoding
) -> dict[Frequency, Value]:
    """Return the non-zero coefficients that the same function has in another encoding.

    A frequency that is absent counts as zero. If the spectrum was cut at a threshold, put its
    mean back first, since the mean is shifted as well as scaled.

    Parameters
    ----------
    coefficients
        A mapping from frequencies, which are tuples of variables, to numbers.
    source
        The encoding that the input has: ``"sign"`` (false is +1, true is -1), ``"true_positive"``
        (the reverse) or ``"zero_one"``.
    target
        The encoding wanted, from the same three.

    Returns
    -------
    dict[Frequency, Value]
        The coefficients in the new encoding.

    Raises
    ------
    ParameterError
        If an encoding is unknown.

    Examples
    --------
    >>> recode_spectrum({(0,): 1.0}, "sign", "zero_one")
    {(): 0.5, (0,): -0.5}
    """
    false, true = choice("source", source, _FALSE_AND_TRUE)
    new_false, new_true = choice("target", target, _FALSE_AND_TRUE)
    slope = Fraction(new_true - new_false, true - false)
    given = by_frequency(coefficients, MAX_VARIABLES)
    zero = 0 * sum(given.values())  # A float if they are floats.
    result = {key: slope * value for key, value in {(): zero, **given}.items()}
    result[()] += new_false - slope * false
    return {key: value for key, value in result.items() if value}


def flip_inputs(coefficients: Mapping[Frequency, Value]) -> dict[Frequency, Value]:
    """Convert to or from the convention that an input bit 1 is +1, where here it is -1.

    Parameters
    ----------
    coefficients
        A mapping from frequencies, which are tuples of variables, to numbers.

    Returns
    -------
    dict[Frequency, Value]
        The same coefficients, with those of odd degree negated.

    Examples
    --------
    >>> flip_inputs({(0,): 0.5, (0, 1): 0.5})
    {(0,): -0.5, (0, 1): 0.5}
    """
    given = by_frequency(coefficients, MAX_VARIABLES)
    return {key: -value if len(key) % 2 else value for key, value in given.items()}
