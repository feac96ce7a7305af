"""A program that uses the installed package. It must run, and pass ``mypy --strict``."""

from collections.abc import Mapping
from fractions import Fraction
from typing import assert_type

import numpy as np
from hypothesis import given, settings
from numpy.typing import NDArray

import dnflearn as dl
import dnflearn_proofs as kit


def black_box(X: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.greater(X[:, 0], X[:, 2])


def learn_a_black_box() -> None:
    oracle = dl.Oracle.boolean(black_box, 70)
    result = dl.learn(oracle, 0.01, method="terms", seed=0)
    assert_type(result.hypothesis.predict([[0] * 70]), NDArray[np.bool_])
    assert_type(result.error_bound, float)
    assert_type(result.certified, bool)
    assert_type(oracle.queries, int)
    assert_type(oracle([[0] * 70]), NDArray[np.bool_])
    assert result.queries == oracle.queries - 1


def get_exact_answers() -> None:
    formula = dl.DNF(3, [{0: 1, 2: 0}])
    assert_type(formula.terms, list[dl.Term])
    assert_type(dl.exact.coefficient(formula, (0, 2)), Fraction)
    assert_type(dl.exact.spectrum(formula, at_least=0.1), dict[tuple[int, ...], Fraction])
    assert_type(dl.exact.influences(formula), list[Fraction])
    assert_type(dl.exact.walsh_hadamard([1, -1]), list[int])
    assert_type(dl.fast.walsh_hadamard(np.ones(4, np.float64)), NDArray[np.float64])
    assert assert_type(dl.exact.distance(formula, dl.DNF(3, [])), Fraction) == Fraction(1, 4)
    polynomial = dl.SparsePolynomial(3, dl.exact.spectrum(formula))
    assert_type(polynomial.coefficients, Mapping[tuple[int, ...], Fraction])


def find(
    fn: kit.ValueBox, n: int, theta: float, delta: float, seed: int
) -> dict[dl.Frequency, float]:
    result = dl.heavy_coefficients(dl.Oracle.real(fn, n, fn.bound), theta, delta=delta, seed=seed)
    return assert_type(result.coefficients, dict[tuple[int, ...], float])


def check_an_implementation() -> None:
    report = kit.check_heavy_finder(find, max_n=3, expected_failures=["noise"])
    assert_type(report.failures, dict[str, kit.Failure])
    assert assert_type(report.passed, bool)
    assert kit.check_transform(dl.fast.walsh_hadamard, max_n=3)
    assert (kit.vectors.folder() / "schema.json").is_file()


@settings(max_examples=5, derandomize=True, deadline=None, database=None)
@given(kit.strategies.dnfs(100))
def use_a_strategy(formula: dl.DNF) -> None:
    assert 0 <= assert_type(dl.exact.probability(formula), Fraction) <= 1


if __name__ == "__main__":
    learn_a_black_box()
    get_exact_answers()
    check_an_implementation()
    use_a_strategy()
    print(dl.__file__)
