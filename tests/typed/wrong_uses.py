"""Mistakes that a type checker must find. It is never run.

``mypy --strict`` reports an ignore that is not needed, so this file passes only if each marked
line has the error that its mark names.
"""

from fractions import Fraction

import dnflearn as dl
import dnflearn_proofs as kit


def two_arguments(fn: kit.ValueBox, n: int) -> dict[dl.Frequency, float]:
    return {}


def masks(fn: kit.ValueBox, n: int, theta: float, delta: float, seed: int) -> dict[int, float]:
    return {}


def mistakes(real: dl.RealOracle, formula: dl.DNF) -> None:
    dl.learn(real, 0.01)  # type: ignore[arg-type]
    dl.learn(dl.Oracle.real(lambda X: X[:, 0], 3), 0.01)  # type: ignore[arg-type]
    dl.learn(formula, 0.01, method="boost")  # type: ignore[arg-type]
    dl.learn(formula, "0.01")  # type: ignore[arg-type]
    dl.heavy_coefficients(formula.predict, 0.1)  # type: ignore[arg-type]
    dl.exact.spectrum(real)  # type: ignore[arg-type]
    dl.lern(formula, 0.01)  # type: ignore[attr-defined]
    kit.check_heavy_finder(two_arguments)  # type: ignore[arg-type]
    kit.check_heavy_finder(masks)  # type: ignore[arg-type]
    kit.check_transform(dl.fast.walsh_hadamard, maxn=3)  # type: ignore[call-arg]


def a_fraction_is_no_float(formula: dl.DNF) -> float:
    return dl.exact.coefficient(formula, (0,))  # type: ignore[return-value]


def a_float_is_no_fraction(formula: dl.DNF) -> Fraction:
    return dl.heavy_coefficients(formula, 0.1).coefficients[()]  # type: ignore[return-value]
