"""Weak learning: the correlated parity, weak parity algorithms, and Lemma 3."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
import sympy as sp

from dnflearn import fast
from dnflearn.base import rigorous
from dnflearn.base.points import to_mask
from dnflearn.base.types import Number
from dnflearn.learners.schedule import advantage
from dnflearn.learners.supply import Supply
from dnflearn.learners.weak_learner import learn_weakly
from dnflearn.learners.weak_parity import WeakParity
from dnflearn.oracle.targets import ScalarOracle
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.ledger import Erratum, Run, gap, holds
from dnflearn_proofs.tools import functions, symbolic


@holds(
    "bjt.correlation",
    "Under any distribution, an s-term DNF has a parity with correlation at least 1/(2s+1).",
    source="BJT, proof of Lemma 3 and section 5.2, after Jackson",
    method="exhaustive",
    scope="all functions, n <= 4, at their DNF size; all distributions, by a certificate",
    control="the correlation is at least 1/(2s)",
    functions=("dnflearn.fast.walsh_hadamard", "dnflearn.learners.schedule.advantage"),
)
def correlation(run: Run) -> None:
    """Let p = 1 - 2 (the number of true terms). Then f p >= 1, and p has L1 norm <= 2s+1.

    Under any D, 1 <= E[f p] <= (2s+1) max |E[f chi]|. So p is a certificate for all distributions,
    and it is checked for a smallest DNF of every function. First the conclusion itself is checked,
    under the distribution that weights true points thrice; there AND of 3 has only 2/5.
    """
    for n in range(1, 5):
        f, (sizes, counts) = functions.tables(n)[1:], (part[1:] for part in smallest(n))
        inverse = np.array([0, *(int(1 / (2 * advantage(s, 1))) for s in range(1, 9))])
        norm = inverse[sizes] - run.vary(0, 1)
        D, p = np.where(f < 0, 3, 1), 1 - 2 * counts
        best = np.abs(fast.walsh_hadamard(f * D)).max(axis=1)
        certified = (f * p >= 1).all(axis=1) & (np.abs(fast.walsh_hadamard(p)).sum(1) <= norm << n)
        run.each(certified & (best * norm >= D.sum(axis=1)), lambda i: f"function {i + 1}")


class _Grudging(WeakParity):
    """Keeps Definition 3 as badly as it may: silent for some calls, then the lightest answer."""

    c = 3

    def __init__(self, magnitudes: list[Fraction], silent: int) -> None:
        super().__init__()
        self._magnitudes, self._silent = magnitudes, silent
        self.deltas: list[Fraction] = []

    def queries(self, n: int, theta: Number, delta: Number, bound: Number = 1) -> int:
        return 0

    def _search(
        self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply
    ) -> int | None:
        self.deltas.append(delta)
        if len(self.deltas) <= self._silent and max(self._magnitudes) < theta:
            return None
        allowed = [(size, a) for a, size in enumerate(self._magnitudes) if size >= theta / self.c]
        return min(allowed)[1] if allowed else None


@holds(
    "bjt.lemma3",
    "Guess-and-double finds a signed parity of error at most 1/2 - 1/(4c(2s+1)).",
    source="BJT, Lemma 3",
    method="exhaustive",
    scope="all functions, n <= 4, by symmetry; the worst answers that c = 3 allows",
    control="the error is at most 1/2 - 1/(2(2s+1)), as for the best parity",
    remark="The lemma promises an Omega(1/s)-approximator; the error is 1/2 - Omega(1/s). Its "
    "first call has theta = 1, which the figures exclude and which is not needed. Choosing between "
    "a parity and its negation takes one more estimate.",
    functions=("dnflearn.learners.learn_weakly", "dnflearn.learners.GuessAndDouble"),
)
def lemma3(run: Run) -> None:
    """An answer at theta has magnitude theta/c, and silence at 2 theta puts all below that.

    So the answer is within 2c of the largest coefficient, which is at least 1/(2s+1). The shipped
    learner is run against an adversary that stays silent for any number of calls, if it may, and
    then gives the lightest answer allowed. Permuting and negating variables changes neither the DNF
    size nor the coefficients' magnitudes.
    """
    delta = Fraction(1, 10)
    for n in range(1, 5):
        for f in functions.classes(n, "permute", "shift")[1:]:
            s, sums = int(smallest(n).sizes[f.number]), functions.spectra(n)[f.number].tolist()
            magnitudes = [Fraction(abs(total), 1 << n) for total in sums]
            for silent in range(rigorous.ceil_log2(1 / max(magnitudes)) or 1):
                adversary = _Grudging(magnitudes, silent)
                ((key, sign),) = learn_weakly(f.function, delta, weak=adversary).weights.items()
                error = (1 - Fraction(sign * sums[to_mask(key)], 1 << n)) / 2
                run.case(
                    error <= Fraction(1, 2) - advantage(s, run.vary(2 * adversary.c, 1))
                    and len(adversary.deltas) <= rigorous.ceil_log2(2 * s + 1)
                    and sum(adversary.deltas) <= delta / 2,
                    f"{f}: error {error} with s = {s}",
                    count=f.size,
                )


@gap(
    "bjt.lemma3.time",
    "Guess-and-double takes O(log^2 s) times one call, for any weak parity algorithm.",
    source="BJT, Lemma 3 and Definition 3",
    scope="a time bound that is cubic in log(1/delta)",
    erratum=Erratum(
        printed="By definition, the time bound is logarithmic in log(1/delta).",
        fault="Definition 3 allows any polynomial in log(1/delta).",
        witness="For a time of log(1/delta)^3 at delta = 1/2, with j = ceil(log(2s+1)), the last "
        "call alone takes (j + 2)**3 times as long, which is not O(j^2).",
        repair="Assume a time that is linear in log(1/delta). For degree d the factor is "
        "O(log^(d+1) s).",
        survives="Yes. The paper's own algorithms are linear in log(1/delta) up to logarithms, and "
        "its results hide logarithmic factors.",
    ),
)
def time_as_printed(run: Run) -> None:
    """Call number j + 1 has the confidence delta / 2^(j+1)."""
    j = sp.Symbol("j", positive=True)
    delta = sp.Rational(1, 2)
    growth = sp.expand_log(sp.log(2 ** (j + 1) / delta)) / sp.log(1 / delta)
    ratio = sp.factor(growth**3)
    run.case(
        sp.limit(ratio / j**2, j, sp.oo) != sp.oo,
        "For a time of log(1/delta)^3 at delta = 1/2, with j = ceil(log(2s+1)), the last "
        f"call alone takes {ratio} times as long, which is not O(j^2).",
    )


@holds(
    "bjt.lemma3.time.repaired",
    "For L = log(1/delta) >= 1, the costs L + i of j + 1 calls add up to at most L (j+1)(j+4)/2.",
    source="BJT, Lemma 3",
    method="symbolic",
    scope="all j and all delta <= 1/2",
    control="they take (j+1)(j+3)/2 times one call",
)
def time_repaired(run: Run) -> None:
    """Call i costs at most L + i, where L = log(1/delta) >= 1 is one call at the last theta."""
    i, j = sp.symbols("i j", integer=True, positive=True)
    L = 1 + sp.Symbol("x", nonnegative=True)
    total = sp.summation(L + i, (i, 1, j + 1))
    symbolic.nonnegative(run, L * (j + 1) * (j + run.vary(4, 3)) / 2 - total, "the calls' sum")
