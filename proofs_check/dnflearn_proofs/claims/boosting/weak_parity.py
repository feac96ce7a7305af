"""Section 4.2.2: the shipped weak parity algorithms, which repeat a figure and test its lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import cast

from dnflearn.base import rigorous
from dnflearn.base.points import to_mask
from dnflearn.base.rigorous import ball
from dnflearn.functions.dnf import DNF
from dnflearn.learners import weak_parity as shipped
from dnflearn.papers.backend import Backend
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure1, Figure2, Figure3, Figure5
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions

_SOURCE = "BJT, sections 4.2.2 and 4.3"
_FUNCTIONS = tuple(f"dnflearn.learners.Figure{i}Parity" for i in (1, 3, 5))
# Each algorithm, the chance that its figure misses, and what the figure lists for each bucket.
_FIGURES: tuple[tuple[type[shipped.WeakParity], Fraction, int], ...] = (
    (shipped.Figure1Parity, Fraction(1, 2), 2),
    (shipped.Figure3Parity, Fraction(3, 4), 1),
    (shipped.Figure5Parity, Fraction(1, 2), 2),
)
_HEAVY = 1  # The frequency of the target x0.


class _Unlucky:
    """A backend whose runs list only light frequencies, all different, except on one turn."""

    QUERY_LIMIT = 1 << 200

    def __init__(self, per_bucket: int, lucky: int | None) -> None:
        self._per_bucket, self._lucky = per_bucket, lucky
        self.coins: list[object] = []
        self.tested: tuple[Figure2, int, int]

    def figure1(self, _: object, p: Figure1 | Figure3 | Figure5, coins: object) -> frozenset[int]:
        turn, size = len(self.coins), self._per_bucket << p.k
        self.coins.append(coins)
        light = range(2 + turn * size, 2 + (turn + 1) * size)
        return frozenset([_HEAVY, *light[1:]] if turn == self._lucky else light)

    figure3 = figure5 = figure1

    def figure2(self, _: object, test: Figure2, T: Sample, S: Sequence[int]) -> int | None:
        self.tested = test, T.size, len(S)
        return _HEAVY if _HEAVY in S else None


@holds(
    "bjt.weak_parity",
    "The weak parity algorithms run Figure 1, 3 or 5 on new coins until all miss w.p. <= delta/2, "
    "and test all that is listed on a sample that Lemma 1 makes enough for delta/2.",
    source=_SOURCE,
    method="exhaustive",
    scope="3 figures, n = 30, 2 thetas, 4 deltas; every turn at which a run first succeeds",
    control="one repetition fewer is enough",
    functions=_FUNCTIONS,
)
def weak_parity(run: Run) -> None:
    """The shipped algorithm runs on a backend that lists as much as a figure can, and the heavy
    frequency on one turn at most. The runs and the sample are counted as they happen. With the
    figure's own guarantee and bjt.figure2.repaired, a union bound gives Definition 3.
    """
    f, deltas = DNF(30, [{0: 1}]), [Fraction(1, d) for d in (2, 3, 10, 1024)]
    thetas = Fraction(1), Fraction(1, 2)
    for (kind, miss, listed), theta, delta in product(_FIGURES, thetas, deltas):
        where = f"{kind.__name__}, theta = {theta}, delta = {delta}"
        never = _Unlucky(listed, None)
        silent = kind(cast("Backend", never))(f, theta, delta, seed=0) is None
        runs, (test, size, candidates) = len(set(never.coins)), never.tested
        run.case(silent and miss ** run.vary(runs, runs - 1) <= delta / 2, f"{where}: {runs} runs")
        enough = _exceeds(size * theta**2 / 18, 4 * candidates / delta)
        run.case(enough and test.cutoff == 2 * theta / 3, f"{where}: a test on {size} points")
        for turn in range(runs):
            found = kind(cast("Backend", _Unlucky(listed, turn)))(f, theta, delta, seed=0)
            run.case(found == (0,), f"{where}: run {turn + 1} is ignored")


def _exceeds(exponent: Fraction, value: Fraction) -> bool:
    return rigorous.is_positive(lambda: ball(exponent) - ball(value).log())


def _algorithms() -> Iterator[shipped.WeakParity]:
    yield from (kind() for kind, _, _ in _FIGURES)
    yield shipped.KushilevitzMansourParity()


@holds(
    "bjt.weak_parity.sampled",
    "A weak parity algorithm answers if a coefficient reaches theta, and with one of theta/c.",
    source="BJT, Definition 3",
    method="sampled",
    scope="4 algorithms; one seed for a function of each class, n = 3; 3 thetas",
    deep_scope="the same at n = 4",
    control="any answer reaches theta",
    functions=(*_FUNCTIONS, "dnflearn.learners.KushilevitzMansourParity"),
)
def whole_runs(run: Run) -> None:
    """Nothing is replaced here. Each run may fail with probability 1/10,000, and none does."""
    n, thetas = run.pick(3, 4), (Fraction(1, 2), Fraction(5, 8), Fraction(1))
    classes = functions.classes(n, "permute", "shift", "negate")
    for algorithm, f, theta in product(_algorithms(), classes, thetas):
        sizes = [Fraction(abs(total), 1 << n) for total in functions.spectra(n)[f.number].tolist()]
        found = algorithm(f.function, theta, Fraction(1, 10_000), seed=f.number)
        least = theta / run.vary(algorithm.c, 1)
        right = max(sizes) < theta if found is None else sizes[to_mask(found)] >= least
        run.case(right, f"{type(algorithm).__name__}, {f}, theta = {theta}: {found}")
