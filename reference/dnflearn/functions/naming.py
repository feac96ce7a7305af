"""What happens when functions that name their variables meet: they are aligned, or refused."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable

from dnflearn.base.errors import ParameterError
from dnflearn.functions.function import Variables


def common_names(functions: Iterable[Variables]) -> tuple[str, ...] | None:
    """Return the names that some functions of the same n share, or raise if they disagree."""
    # They mostly share one tuple of names, which is then hashed only once.
    distinct = {id(f.names): f.names for f in functions}.values()
    named = {names for names in distinct if names is not None}
    if len(named) > 1 or (None in distinct and any(map(_renumbers, named))):
        raise ParameterError(
            "the functions name their variables differently; give them one list of names"
        )
    return next(iter(named), None)


def places(f: Variables, g: Variables) -> list[int] | None:
    """Return where each variable of f stands among those of g, or None if they go by position.

    >>> places(Variables(2, ["q", "p"]), Variables(3, ["p", "q", "r"]))
    [1, 0]
    """
    if f.names == g.names or (
        (f.names is None or g.names is None) and not _renumbers(f.names or g.names or ())
    ):
        return None
    index = {g.name(i): i for i in range(g.n)}
    if missing := [f.name(i) for i in range(f.n) if f.name(i) not in index]:
        raise ParameterError(
            f"only one of the functions has the variables {reprlib.repr(missing)}; "
            "give both the same names"
        )
    return [index[f.name(i)] for i in range(f.n)]


def _renumbers(names: tuple[str, ...]) -> bool:
    """Say whether a name such as ``x1`` would mean another variable in a function without names."""
    numbers = {f"x{i}": i for i in range(len(names))}
    return any(numbers.get(name, i) != i for i, name in enumerate(names))
