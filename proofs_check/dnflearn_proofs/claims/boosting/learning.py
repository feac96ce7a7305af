"""The shipped Sieves, from end to end."""

from __future__ import annotations

from fractions import Fraction

from dnflearn.functions.table import TruthTable
from dnflearn.learners.sieve import Booster, harmonic_sieve
from dnflearn.learners.weak_learner import ExactSearch
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions

_FUNCTIONS = "dnflearn.learners.harmonic_sieve", "dnflearn.learners.ExactSearch"


def _learn_each(run: Run, booster: Booster, n: int, *symmetries: functions.Symmetry) -> None:
    """Learn one function of each class, at its DNF size, to an error below one point."""
    for f in functions.classes(n, *symmetries):
        s, target = max(1, int(smallest(n).sizes[f.number])), f.function
        result = harmonic_sieve(
            target, s, Fraction(1, 1 << n), weak=ExactSearch(), booster=booster, seed=f.number
        )
        run.case(
            result.certified
            and TruthTable.of(result.hypothesis) == target
            and run.vary(True, result.stages <= 2 * s + 1),
            f"{f}: {result.hypothesis.summary()} after {result.stages} stages",
        )


@holds(
    "bjt.sieve",
    "Boost-by-majority on the best parity learns an s-term DNF as a majority of parities.",
    source="BJT, section 5.2, after Jackson",
    method="exhaustive",
    scope="one function of each class under permuting and negating variables, n <= 4",
    deep_scope="all functions, n <= 3; one of each class under permuting variables, n = 4",
    control="2s + 1 stages are enough",
    functions=_FUNCTIONS,
)
def sieve(run: Run) -> None:
    """The general argument is the chain of claims below this one.

    bjt.correlation gives each stage a parity. bjt.sieve.recurrence and .potential bound the error
    by a binomial tail and the stages' costs; .stage, .weights and .peaks bound those costs; .budget
    adds them to epsilon/2; and .test lets the run end early. Here the shipped Sieve must return
    each function exactly. Permuting and negating variables keeps the DNF size, but changes how ties
    between equally good parities are broken, so a run does not stand for the rest of its class.
    """
    for n in range(1, 5):
        deep: tuple[functions.Symmetry, ...] = ("permute",) if n == 4 else ()
        _learn_each(run, "majority", n, *(deep if run.deep else ("permute", "shift")))


@holds(
    "bjt.comb.sampled",
    "B_Comb on the best parity learns an s-term DNF as a majority of majorities of parities.",
    source="BJT, section 5.2, after Klivans and Servedio",
    method="sampled",
    scope="one seed for a function of each class, n <= 3",
    deep_scope="one seed for a function of each class, n <= 4",
    control="2s + 1 calls of the weak learner are enough",
    functions=_FUNCTIONS,
)
def comb(run: Run) -> None:
    """Only the filter is random. Each run may fail with probability 1/100, and none does."""
    for n in range(1, run.pick(4, 5)):
        _learn_each(run, "comb", n, "permute", "shift")
