"""Learning a DNF from its heavy coefficients alone, after Feldman (COLT 2012)."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import or_

import numpy as np

from dnflearn import fast
from dnflearn.base import validation
from dnflearn.base.points import pack, to_frequency, to_mask
from dnflearn.base.types import Number, Seed
from dnflearn.functions.function import boolean_from, counted
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.result import BooleanResult
from dnflearn.functions.storable import Document, typed
from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.learners.estimation import Estimation
from dnflearn.learners.supply import Supply
from dnflearn.oracle.oracle import Oracle, RealOracle
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle
from dnflearn.papers.backend import Backend, backend_limit

Spectrum = Mapping[int, Fraction]
Weights = Mapping[int, int]
"""A sum h of characters, by frequency as a mask, in units of gamma."""


@dataclass(frozen=True, repr=False)
class MatchedResult(BooleanResult, kind="matched"):
    """A vote of parities whose clipped sum has the target's coefficients, after so many rounds.

    Attributes
    ----------
    hypothesis
        What was learned.
    queries, random_bits
        What the run spent.
    rounds
        The rounds of corrections.

    Examples
    --------
    >>> import dnflearn as dl
    >>> result = learn_from_spectrum(dl.DNF(2, [{0: 1}]), s=1, epsilon=0.9, seed=0)
    >>> result.predict([[1, 0], [0, 0]]).tolist()
    [True, False]
    """

    hypothesis: ParityThreshold
    queries: int
    random_bits: int
    rounds: int

    def headline(self) -> str:
        return f"the spectrum was matched in {counted(self.rounds, 'round')}"

    @classmethod
    def from_fields(cls, fields: Document) -> MatchedResult:
        counts = (validation.integer(k, fields[k]) for k in ("queries", "random_bits", "rounds"))
        return MatchedResult(typed(boolean_from(fields["hypothesis"]), ParityThreshold), *counts)


def accuracy(s: int, epsilon: Fraction) -> Fraction:
    """Return gamma: the largest one over an integer with ``5 gamma (2 s + 1) <= epsilon``."""
    return Fraction(1, math.ceil(5 * (2 * s + 1) / epsilon))


def corrections(target: Spectrum, current: Spectrum, gamma: Fraction) -> dict[int, int]:
    """Return how many times gamma to add to each coefficient that is off by 3 gamma or more.

    Both spectra are known only to within gamma, so a step stays 2 gamma short of their difference.
    """
    gaps = {a: (target.get(a, 0) - current.get(a, 0)) / gamma for a in {*target, *current}}
    return {a: int(gap) - (2 if gap > 0 else -2) for a, gap in gaps.items() if abs(gap) >= 3}


def matching_rounds(
    target: Spectrum, gamma: Fraction, spectrum_of: Callable[[Weights], Spectrum]
) -> Iterator[Weights]:
    """Yield h after each round of `corrections`. ``spectrum_of`` estimates h clipped to [-1, 1].

    If the estimates hold, there are at most ``1 / gamma**2`` rounds.
    """
    h: Counter[int] = Counter()
    for _ in range(int(1 / gamma**2)):
        if not (steps := corrections(target, spectrum_of(h) if h else {}, gamma)):
            return
        h.update(steps)
        yield dict(h)


def learn_from_spectrum(
    f: BooleanTarget,
    s: int,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> MatchedResult:
    """Learn a DNF of at most ``s`` terms in ``n s**2 / epsilon**2`` queries, up to logarithms.

    That is the bound of BJT's section 5.3, with no reuse of a sample. The method is Feldman's
    (*Learning DNF Expressions from Fourier Spectrum*, COLT 2012): one search estimates every
    coefficient of f, and then, with no further query, a bounded function with those coefficients
    is built. Its time is worse than the Sieve's in epsilon. Claims: ``feldman`` and those under it.

    Parameters
    ----------
    f : Oracle or BooleanFunction
        The target. If it is no such DNF, nothing is promised.
    s : int
        A bound on its number of terms.
    epsilon : float
        The most error, on uniform inputs.
    delta : float, default 0.01
        The chance that the error is larger.
    backend : Backend, default `dnflearn.fast`
        What does the arithmetic.
    seed : int or numpy.random.Generator, optional
        Fixes the run.
    max_queries : int, optional
        The most rows to give the function.

    Returns
    -------
    MatchedResult
        A vote of parities. The truth table is read in place of the search when it is smaller.

    Raises
    ------
    LimitError
        Before any query, if the search would pass ``max_queries`` or the backend's limit.

    Notes
    -----
    1. With ``gamma = epsilon / (5 (2s + 1))``, one search by Figure 3 estimates every coefficient
       of f to within gamma. A truth table that is smaller than that search is read instead.
    2. Let g be a sum h of characters, clipped to [-1, 1]. While coefficients of g seem off by 3
       gamma or more, move those of h towards f's. That takes at most ``1 / gamma^2`` rounds.
    3. Every coefficient of g is then within 5 gamma of f's, so the sign of h errs on at most
       epsilon. The constants are ours.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.parse_formula("a & b | c & ~d")
    >>> dl.exact.distance(learn_from_spectrum(f, 2, 0.1).hypothesis, f)
    Fraction(0, 1)
    """
    oracle, s = as_boolean_oracle(f), validation.integer("s, the number of terms,", s, 1)
    gamma = accuracy(s, validation.probability("epsilon", epsilon))
    half = validation.probability("delta", delta) / 2
    supply = Supply(oracle, seed, max_queries, backend_limit(backend))
    search = Estimation.at(oracle.n, gamma, half)
    supply.require(search.queries, f"estimating every coefficient to within {gamma}")
    found = search.run(oracle, supply, backend)
    # From here on, only the variables of those coefficients matter.
    variables = to_frequency(reduce(or_, found, 0)) or (0,)
    target = {to_mask(map(variables.index, to_frequency(a))): c for a, c in found.items()}
    own = Estimation.at(len(variables), gamma, half * gamma**2)

    def spectrum_of(h: Weights) -> Spectrum:
        return own.run(_clipped(h, len(variables), gamma.denominator, backend), supply, backend)

    rounds = [{}, *matching_rounds(target, gamma, spectrum_of)]
    weights = {tuple(variables[i] for i in to_frequency(a)): w for a, w in rounds[-1].items()}
    vote = ParityThreshold(oracle.n, weights, oracle.names)
    return MatchedResult(vote, supply.queries, supply.random_bits, len(rounds) - 1)


def _clipped(h: Weights, n: int, unit: int, backend: Backend) -> RealOracle:
    """Return the oracle of h clipped to [-unit, unit]. Its values are integers, and so exact."""
    if n > MAX_TABLE_VARIABLES:
        polynomial = SparsePolynomial(n, {to_frequency(a): float(w) for a, w in h.items()})
        return Oracle.real(lambda X: polynomial.evaluate(X).clip(-unit, unit), n, unit)
    dense = np.zeros(1 << n, np.int64)
    dense[list(h)] = list(h.values())
    table = np.clip(np.asarray(backend.walsh_hadamard(dense)), -unit, unit)  # type: ignore[arg-type]
    return Oracle.real(lambda X: table[pack(X)[:, 0]], n, unit)
