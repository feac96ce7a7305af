"""What to tell a user after a likely slip in giving a target."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from dnflearn.base.errors import ParameterError
from dnflearn.functions.result import Result

_ROWS = "for labelled rows give Dataset(X, y), and for a model Oracle.from_model(model, X)"
_MODEL = (
    "for a classifier's rules give Oracle.from_model(model, X), and for the shares of one "
    "prediction give shapley a prediction_game(model, x, background)"
)
_FILE = "read the file first, with read_pla, read_dimacs, read_netlist, read_dataset or load"
_FUNCTION = "wrap a function as Oracle.boolean(fn, n) or Oracle.real(fn, n)"


def call_box(fn: Callable[[Any], ArrayLike], batch: object) -> ArrayLike:
    """Call a user's function. If it fails as one written for a single point does, say so."""
    try:
        return fn(batch)
    except ValueError as error:
        if "truth value of an array" in str(error):  # NumPy's words for `if x[0]` on a batch.
            error.add_note("The function gets many rows at once. For one, wrap it: pointwise(fn).")
        raise


def not_a_target(given: object) -> ParameterError:
    """Return an error that names the call which makes a target of what was given."""
    return ParameterError(
        f"the target must be an oracle or a formula, not {type(given).__name__}; {_remedy(given)}"
    )


def _remedy(given: object) -> str:
    if isinstance(given, Result):
        return "for what a result holds, give result.as_function()"
    if isinstance(given, os.PathLike):
        return _FILE
    if isinstance(given, str):
        is_file = re.fullmatch(r"[^&|^~]*\.\w+", given)
        return _FILE if is_file else "read a typed formula first, with parse_formula(text)"
    if hasattr(given, "predict"):
        return _MODEL
    if isinstance(given, tuple | list | dict) or len(getattr(given, "shape", ())) > 0:
        return _ROWS
    return _FUNCTION if callable(given) else f"it is the first argument; {_FUNCTION}"
