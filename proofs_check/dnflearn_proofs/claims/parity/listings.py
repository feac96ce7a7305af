"""The library's figures, run on small coins and compared with what the analysis says they list.

The expected lists come from the true coefficients through ``fourier.aliasing``, with no transform.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product

from dnflearn import exact, fast
from dnflearn.oracle.oracle import BooleanOracle
from dnflearn.oracle.targets import as_boolean_oracle
from dnflearn.papers.backend import Backend
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.draws import Coset, Matrix, Round, Sample
from dnflearn.papers.parameters import Figure1, Figure2, Figure3, Figure4, Figure5
from dnflearn.papers.small_bias import SmallBias
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.functions import Class, classes, spectra
from dnflearn_proofs.tools.matrices import bucket, by_span, character

_BACKENDS: tuple[Backend, ...] = exact, fast
_SCOPE = "both backends; every function and span of R at n = 2"
_DEEP_SCOPE = "the same, and at n = 3 one function of each of 14 classes"


class _Buckets:
    """A function and a matrix: ``held[z][I]`` is ``2 ** n`` times the transform of f_{R,I} at z."""

    def __init__(self, n: int, f: Class, R: Matrix) -> None:
        self.n, self.f, self.R, self.k = n, f, R, len(R)
        self.held = [[0] * (1 << n) for _ in range(1 << self.k)]
        for (a, size), flips in product(enumerate(spectra(n)[f.number].tolist()), range(1 << n)):
            self.held[bucket(a, R)][flips] += character(a, flips) * size

    def __str__(self) -> str:
        return f"{self.f}, R = {self.R}"

    def elected(self, z: int, T: Sequence[int]) -> int:
        row = self.held[z]
        return _vector(
            2 * sum(row[flips] * row[flips ^ 1 << i] < 0 for flips in T) > len(T)
            for i in range(self.n)
        )

    def passes(self, z: int, T: Sequence[int], cutoff: Fraction) -> bool:
        scale = Fraction(1 << self.k, 1 << self.n)
        sums = (scale * self.held[z][flips] - self.f.values[flips] for flips in T)
        return 2 * sum(abs(total) >= cutoff * ((1 << self.k) - 1) for total in sums) > len(T)


def _vector(bits: Iterable[bool]) -> int:
    return sum(bit << i for i, bit in enumerate(bits))


def _settings(run: Run) -> Iterator[tuple[BooleanOracle, _Buckets]]:
    larger = [(3, f) for f in classes(3, "permute", "shift", "negate")] if run.deep else []
    for n, f in [*((2, f) for f in classes(2)), *larger]:
        oracle = as_boolean_oracle(f.function)
        for R, _ in by_span(n, 3):
            yield oracle, _Buckets(n, f, R)


def _in_both(name: str) -> tuple[str, ...]:
    return f"dnflearn.exact.{name}", f"dnflearn.fast.{name}"


def _multisets(n: int, *sizes: int) -> list[tuple[int, ...]]:
    return [T for t in sizes for T in combinations_with_replacement(range(1 << n), t)]


@holds(
    "bjt.figure1.listing",
    "The library's Figure 1 lists each bucket's signs under the n flips, and their complement.",
    source="BJT, Figure 1, lines 3 to 14",
    method="exhaustive",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the complements add nothing",
    functions=_in_both("figure1"),
)
def figure1(run: Run) -> None:
    for f, b in _settings(run):
        signs = {_vector(row[1 << i] >= 0 for i in range(b.n)) for row in b.held}
        expected = signs | {a ^ run.vary((1 << b.n) - 1, 0) for a in signs}
        listed = {backend.figure1(f, Figure1(b.n, b.k), b.R) for backend in _BACKENDS}
        run.case(listed == {frozenset(expected)}, str(b))


@holds(
    "bjt.figure2.listing",
    "The library's Figure 2 returns the first candidate whose estimate reaches the cutoff.",
    source="BJT, Figure 2, lines 2 to 8",
    method="exhaustive",
    scope="both backends; every function and T of 3 or 4 points at n = 2",
    control="an estimate at the cutoff does not pass",
    functions=_in_both("figure2"),
)
def figure2(run: Run) -> None:
    """S holds three of the four frequencies, in an order that changes from one T to the next."""
    for f, (turn, T) in product(classes(2), enumerate(_multisets(2, 3, 4))):
        S, oracle = [(turn + j) % 4 for j in range(3)], as_boolean_oracle(f.function)
        sums = {a: abs(sum(f.values[x] * character(a, x) for x in T)) for a in S}
        expected = next((a for a in S if 2 * sums[a] >= len(T) + run.vary(0, 1)), None)
        p, sample = Figure2(2, len(T), Fraction(1, 2)), Sample.of(T, 2)
        found = {backend.figure2(oracle, p, sample, S) for backend in _BACKENDS}
        run.case(found == {expected}, f"{f}, T = {T}, S = {S}")


@holds(
    "bjt.figure3.listing",
    "The library's Figure 3 lists each bucket's bits on which most shifts see a change of sign.",
    source="BJT, Figure 3, lines 6 to 22",
    method="exhaustive",
    scope=f"{_SCOPE}; T of up to 3 shifts",
    deep_scope=_DEEP_SCOPE,
    control="line 19's sign s becomes a bit by Figure 1's map (s + 1)/2",
    remark="Line 19, like line 25 of Figure 4, yields a sign s where a bit is needed. The bit is "
    "(1 - s)/2. With Figure 1's map (s + 1)/2, no R finds f = x0 at n = 2.",
    functions=_in_both("figure3"),
)
def figure3(run: Run) -> None:
    found = 0
    for f, b in _settings(run):
        ones = (1 << b.n) - 1
        for T in _multisets(b.n, 1, 2, 3):
            p, drawn = Figure3(b.n, b.k, len(T)), Round(b.R, T)
            listed = {backend.figure3(f, p, drawn) for backend in _BACKENDS}
            expected = {b.elected(z, T) ^ run.vary(0, ones) for z in range(1 << b.k)}
            run.case(listed == {frozenset(expected)}, f"{b}, T = {T}")
            found += b.f.values == (1, -1, 1, -1) and 1 ^ ones in expected
    run.require(found == 0, "Figure 1's map never finds x0")


@holds(
    "bjt.figure4.listing",
    "The library's Figure 4 lists what passes the votes and line 26 in at least Theta rounds.",
    source="BJT, Figure 4, lines 8 to 31",
    method="exhaustive",
    scope=f"{_SCOPE}; T of 2 or 3 shifts",
    deep_scope=_DEEP_SCOPE,
    control="one round more than Theta is needed",
    functions=_in_both("figure4"),
)
def figure4(run: Run) -> None:
    """Each run has two rounds, which differ in T. The cutoff and the quorum take turns."""
    for f, b in _settings(run):
        for turn, T in enumerate(_multisets(b.n, 2, 3)):
            cutoff, quorum = Fraction((2, 3, 5)[turn % 3], 7), 1 + turn % 2
            rounds = Round(b.R, T), Round(b.R, (turn % (1 << b.n),) * len(T))
            L = Counter(
                a
                for (_, shifts), z in product(rounds, range(1 << b.k))
                if b.passes(z, shifts, cutoff) and bucket(a := b.elected(z, shifts), b.R) == z
            )
            p = Figure4(b.n, b.k, len(T), 2, cutoff, quorum)
            listed = {backend.figure4(f, p, rounds) for backend in _BACKENDS}
            expected = {a for a in L if L[a] >= quorum + run.vary(0, 1)}
            run.case(listed == {frozenset(expected)}, f"{b}, T = {T}")


@holds(
    "bjt.figure5.listing",
    "The library's Figure 5 lists each a whose word is near a bucket's signs or their complement.",
    source="BJT, Figure 5, lines 5 to 18, repaired",
    method="exhaustive",
    scope=f"{_SCOPE}; every shift",
    deep_scope=_DEEP_SCOPE,
    control="the complements add nothing",
    functions=(*_in_both("figure5"), "dnflearn.papers.codes.LinearCode"),
)
def figure5(run: Run) -> None:
    for f, b in _settings(run):
        code = LinearCode(b.n, [*range(1, 1 << b.n)] * 2)
        for shift in range(1 << b.n):
            expected = {
                a
                for a, row, side in product(range(1 << b.n), b.held, run.vary((1, -1), (-1,)))
                if sum((row[x ^ shift] >= 0) != (side == character(a, x)) for x in code.rows)
                <= code.radius
            }
            p = Figure5(b.n, b.k, code, SmallBias(b.n, 1))
            listed = {backend.figure5(f, p, Coset(b.R, shift)) for backend in _BACKENDS}
            run.case(listed == {frozenset(expected)}, f"{b}, shift = {shift}")
