"""Claims carried past their exhaustive ranges. Each example is decided exactly."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from dnflearn import exact, fast
from dnflearn.base.points import to_frequency
from dnflearn.base.types import Bits, Floats
from dnflearn.oracle.oracle import Oracle
from dnflearn.papers.backend import Backend
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Matrix
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.parameters import Figure1, Figure3, Figure4, Figure5
from dnflearn.papers.small_bias import SmallBias
from dnflearn_proofs.claims.parity.levin import figure1_misses, figure3_misses
from dnflearn_proofs.claims.parity.magnitude import DELTA, figure4_errs
from dnflearn_proofs.claims.randomness.parts import CODE
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.functions import characters, show
from dnflearn_proofs.tools.matrices import bucket
from dnflearn_proofs.tools.sampling import sample

if TYPE_CHECKING:
    from hypothesis.strategies import DataObject


def _integer(data: DataObject, least: int, most: int) -> int:
    from hypothesis.strategies import integers

    return data.draw(integers(least, most))


def _generator(data: DataObject) -> np.random.Generator:
    return np.random.default_rng(_integer(data, 0, 1 << 32))


@holds(
    "fourier.parseval.sampled",
    "Both backends' transforms meet the definition and Parseval's identity on large integers.",
    source="Parseval's identity, as both papers use it",
    method="sampled",
    scope="30 tables, n = 5 to 8, with entries of up to 80 bits",
    deep_scope="300 tables, n = 5 to 8, with entries of up to 80 bits",
    control="the constant coefficient may be left out of the sum",
    functions=("dnflearn.exact.walsh_hadamard", "dnflearn.fast.walsh_hadamard"),
)
def parseval(run: Run) -> None:
    def example(data: DataObject) -> None:
        n, bits = _integer(data, 5, 8), _integer(data, 0, 72)
        small = _generator(data).integers(-100, 100, 1 << n).tolist()
        values: list[int] = [(value << bits) + 1 for value in small]
        sums = exact.walsh_hadamard(values)
        defined = (characters(n) @ np.array(values, object)).tolist()
        energy = sum(total**2 for total in sums[run.vary(0, 1) :])
        same = sums == defined == fast.walsh_hadamard(values).tolist()
        run.case(same and energy == sum(x**2 for x in values) << n, f"n = {n}, {bits} bits")

    sample(run, run.pick(30, 300), example)


@holds(
    "bjt.figure4.sampled",
    "Figures 1, 3 and 4 keep their guarantees at n = 5, each as an exact sum over all coins.",
    source="BJT, Figures 1, 3 and 4",
    method="sampled",
    scope="25 functions of 5 variables",
    deep_scope="400 functions of 5 variables",
    control="Figure 1 never fails",
    functions=tuple(f"dnflearn.papers.parameters.Figure{i}.at" for i in (1, 3, 4)),
)
def five_variables(run: Run) -> None:
    def example(data: DataObject) -> None:
        true = _integer(data, 1, 12)
        g = _generator(data).permutation([-1] * true + [1] * (32 - true)).tolist()
        theta = Fraction(sum(g), 32)
        limit = run.vary(Fraction(1, 2), Fraction(0))
        run.case(figure1_misses(g, Figure1.at(5, theta)) <= limit, f"Figure 1, {show(g)}")
        run.case(4 * figure3_misses(g, Figure3.at(5, theta)) <= 3, f"Figure 3, {show(g)}")
        error = figure4_errs(g, Figure4.at(5, theta, DELTA), heavy=True)
        run.case(32 * error <= DELTA, f"Figure 4, {show(g)}")

    sample(run, run.pick(25, 400), example)


def _leaders(spectrum: dict[int, int], R: Matrix, margin: int) -> set[int]:
    """Return the frequencies that outweigh the rest of their bucket by at least the margin."""
    return {
        a
        for a, size in spectrum.items()
        if 2 * abs(size) - margin
        >= sum(abs(other) for b, other in spectrum.items() if bucket(a ^ b, R) == 0)
    }


def _find(run: Run, backend: Backend, n: int, spectrum: dict[int, int], coins: Coins) -> None:
    bound = sum(map(abs, spectrum.values()))
    terms = [(list(to_frequency(a)), size) for a, size in spectrum.items()]

    def values(X: Bits) -> Floats:
        parts = (size * (-1.0) ** X[:, a].sum(axis=1) for a, size in terms)
        return sum(parts, np.zeros(len(X)))

    f, first, third = Oracle.real(values, n, bound), Figure1(n, 3), Figure3(n, 3, 1)
    fourth = Figure4(n, 3, 1, 1, Fraction(1, 7), 1)
    fifth = Figure5(n, 3, JustesenCode.cached(n), SmallBias(n, 12))
    R, drawn, coset = first.draw(coins), third.draw(coins), fifth.draw(coins)
    for name, listed, matrix, margin in [
        ("1", backend.figure1(f, first, R), R, 1),
        ("3", backend.figure3(f, third, drawn), drawn.R, 1),
        ("4", backend.figure4(f, fourth, (drawn,)), drawn.R, bound // 8 + 1),
        ("5", backend.figure5(f, fifth, coset), coset.R, 1),
    ]:
        for a in run.vary(_leaders(spectrum, matrix, margin), set(spectrum)):
            run.case(a in listed, f"Figure {name}, n = {n}, sizes {list(spectrum.values())}")


@holds(
    "bjt.figure1.listing.sampled",
    "Figures 1, 3, 4 and 5 list any coefficient that outweighs the rest of its bucket.",
    source="BJT, Figures 1, 3, 4 and 5",
    method="sampled",
    scope="12 sparse polynomials, n <= 70; both backends",
    deep_scope="150 sparse polynomials, n <= 200; both backends",
    control="they list every coefficient",
    functions=tuple(f"dnflearn.{name}.figure{i}" for name in ("exact", "fast") for i in "1345"),
)
def large_n(run: Run) -> None:
    """Figure 4 needs a margin, since its vote leaves out one point of the eight."""

    def example(data: DataObject) -> None:
        top = run.pick(70, 200)
        n, coins = top - _integer(data, 0, top - 5), Coins(_generator(data))
        frequencies = coins.vectors(_integer(data, 2, 6), n)
        spectrum = {a: _integer(data, -9, 9) or 10 for a in frequencies}
        for backend in exact, fast:
            _find(run, backend, n, spectrum, coins)

    sample(run, run.pick(12, 150), example)


@holds(
    "bjt.justesen.sampled",
    "Long Justesen codes correct errors right up to their radius, scattered or in a burst.",
    source="BJT, section 7",
    method="sampled",
    scope="30 words, n <= 300",
    deep_scope="300 words, n <= 1,000",
    control="they correct one error more",
    functions=CODE,
)
def long_codes(run: Run) -> None:
    def example(data: DataObject) -> None:
        code, rng = JustesenCode(_integer(data, 5, run.pick(300, 1000))), _generator(data)
        errors = code.radius + run.vary(0, 1)
        window = min(code.length, errors * _integer(data, 1, 16))
        start = _integer(data, 0, code.length - window)
        error = sum(1 << start + j for j in rng.permutation(window)[:errors].tolist())
        message = Coins(rng).bits(code.n)
        found = code.decode(bucket(message, code.rows) ^ error)
        run.case(found == message, f"n = {code.n}, {errors} errors in {window} places")

    sample(run, run.pick(30, 300), example)
