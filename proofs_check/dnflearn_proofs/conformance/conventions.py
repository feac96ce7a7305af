"""Naming the convention, or the common slip, that accounts for a wrong list of coefficients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from dnflearn.base.types import Frequency

Spectrum: TypeAlias = dict[Frequency, float]


@dataclass(frozen=True)
class Sighting:
    """An answer beside the true spectrum."""

    n: int
    theta: float
    truth: Spectrum
    answer: Spectrum


def _affine(scale: float, offset: float = 0) -> Callable[[Spectrum, int], Spectrum]:
    """Return the change from the spectrum of f to that of ``scale * f + offset``."""
    return lambda s, n: (
        {key: scale * c for key, c in s.items()} | {(): scale * s.get((), 0) + offset}
    )


_NUMBERINGS: dict[str, Callable[[Frequency, int], Frequency]] = {
    "": lambda key, n: key,
    "numbers the variables in reverse (variable i must be column i)": lambda key, n: tuple(
        n - 1 - i for i in reversed(key)
    ),
    "counts the variables from 1, not from 0": lambda key, n: tuple(i + 1 for i in key),
}
_VALUES: dict[str, Callable[[Spectrum, int], Spectrum]] = {
    "": lambda s, n: s,
    "negates the function (false must be +1, and true -1)": _affine(-1),
    "takes an input bit of 1 as +1 (it must be -1)": lambda s, n: {
        key: (-1) ** len(key) * c for key, c in s.items()
    },
    "takes true as +1, in the inputs and in the output": lambda s, n: {
        key: -((-1) ** len(key)) * c for key, c in s.items()
    },
    "gives the spectrum of the 0/1 view, (1 - f) / 2": _affine(-0.5, 0.5),
    "gives the spectrum of the 0/1 view, (1 + f) / 2": _affine(0.5, 0.5),
    "reads the +1/-1 values as 0/1, and so transforms 1 - 2f": _affine(-2, 1),
    "reads the +1/-1 values as 0/1, and so transforms 2f - 1": _affine(2, -1),
    "reads the +1/-1 values as 0/1, and so sees a constant true": _affine(0, -1),
    "gives magnitudes, without their signs": lambda s, n: {key: abs(c) for key, c in s.items()},
    "gives squared coefficients": lambda s, n: {key: c * c for key, c in s.items()},
    "gives sums, not divided by 2^n": lambda s, n: _affine(2.0**n)(s, n),
    "divides by 2^(n/2), not by 2^n": lambda s, n: _affine(2.0 ** (n / 2))(s, n),
}


def diagnose(seen: Sequence[Sighting]) -> str | None:
    """Return an account of the last answer, which is wrong; a convention must fit them all."""
    for values, numbering in product(_VALUES, _NUMBERINGS):
        if (values or numbering) and all(_fits(s, numbering, values) for s in seen):
            return f"The answers fit code that {' and '.join(filter(None, (numbering, values)))}."
    return _slip(seen[-1]) or _factor(seen[-1])


def _fits(seen: Sighting, numbering: str, values: str) -> bool:
    changed = _VALUES[values](seen.truth, seen.n)
    want = {_NUMBERINGS[numbering](key, seen.n): value for key, value in changed.items()}
    return (
        bool(seen.answer)
        and all(key in seen.answer for key, c in want.items() if abs(c) >= seen.theta)
        and all(
            want.get(key) and abs(c - want[key]) <= max(seen.theta, abs(want[key])) / 4
            for key, c in seen.answer.items()
        )
    )


def _slip(seen: Sighting) -> str | None:
    missing = {k: c for k, c in seen.truth.items() if abs(c) >= seen.theta and k not in seen.answer}
    if not missing:
        light = any(0 < abs(seen.truth.get(key, 0)) < seen.theta / 2 for key in seen.answer)
        return "Estimate each candidate, and keep those that reach 3/4 of theta." if light else None
    if all(key and key[-1] >= 63 for key in missing):
        return "All that is missing has a variable from 63 up: look for masks held in 64 bits."
    if max(map(abs, missing.values())) < min([0.1, *map(abs, seen.answer.values())]):
        return "These coefficients are small: look for a cutoff that is not relative to theta."
    if all(abs(value) == seen.theta for value in missing.values()):
        return (
            "All that is missing is exactly at theta, or the list is capped. An estimate may "
            "fall short, so keep those that reach 3/4 of theta."
        )
    if list(missing) == [()]:
        return "The mean is a coefficient too; its frequency is ()."
    if len(seen.truth) == 1 and (degree := max(map(len, missing))) > 1:
        return f"The target is a parity of degree {degree}: look for a limit on the degree."
    return None


def _factor(seen: Sighting) -> str | None:
    if not seen.answer or not seen.answer.keys() <= seen.truth.keys():
        return None
    ratios = [value / seen.truth[key] for key, value in seen.answer.items()]
    if max(ratios) - min(ratios) > 0.05 * abs(ratios[0]) or abs(ratios[0] - 1) < 1e-3:
        return None
    return f"Each value is {ratios[0]:.4g} times the true one: look for a wrong divisor."
