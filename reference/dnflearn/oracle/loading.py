"""Finds the Python function that a command line names."""

from __future__ import annotations

import os
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.oracle.oracle import BatchFunction
from dnflearn.oracle.pointwise import pointwise


def load_callable(spec: str) -> Callable[..., Any]:
    """Import ``module:function`` or ``module:object.method``, looking in this folder first.

    >>> load_callable("math:sqrt")(4)
    2.0
    """
    module, _, attribute = spec.rpartition(":")
    if not module or not attribute:
        raise ParameterError(f"{spec!r} does not name a function; write module:function")
    folder = os.getcwd()
    if module.endswith(".py"):
        folder, module = os.path.split(os.path.abspath(module.removesuffix(".py")))
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        found: object = pkgutil.resolve_name(f"{module}:{attribute}")
    except (Exception, SystemExit) as error:
        raise ParameterError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not callable(found):
        raise ParameterError(
            f"{spec} is of type {type(found).__name__}, which cannot be called; "
            f"for a model, name its method: {spec}.predict"
        )
    return found


class NamedFunction:
    """The batch function that ``module:function`` names. A worker process imports it by name."""

    def __init__(self, spec: str, one_point: bool) -> None:
        self._spec, self.point_by_point = spec, one_point
        fn = load_callable(spec)
        self._fn: BatchFunction = pointwise(fn) if one_point else fn

    def __str__(self) -> str:
        return self._spec + " pointwise" * self.point_by_point

    def __call__(self, bits: Bits) -> ArrayLike:
        return self._fn(bits)

    def __reduce__(self) -> tuple[object, ...]:
        return NamedFunction, (self._spec, self.point_by_point)
