"""Theorems 1 to 4 and Lemma 1: the shipped learners, against the worst backend allowed.

The adversary lists no coefficient below theta, since listing one can only lower the bound on the
squared error. Permuting and shifting the variables keeps a function's class and its magnitudes.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count, product
from typing import TYPE_CHECKING

from dnflearn import BooleanFunction, TruthTable, exact
from dnflearn.learners import khardon
from dnflearn.learners import khardon_plans as plans
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.claims.khardon.adversary import DELTA, Outcome, worst
from dnflearn_proofs.claims.khardon.formulas import disjoint_sizes
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions
from dnflearn_proofs.tools.sampling import sample

if TYPE_CHECKING:
    from hypothesis.strategies import DataObject

_LEARNERS = "dnflearn.learners.khardon."
_LOOSE = "the squared error is below epsilon/8, the share of the estimates alone"
_RASH = "the estimates may err twice as much"
_EPSILONS = (Fraction(1, 2), Fraction(9, 10), Fraction(1, 4), Fraction(1, 10))


def _against(
    f: BooleanFunction, plan: plans.Plan, learn: partial[khardon.KhardonResult], excess: int = 1
) -> Outcome:
    return worst(f, plan.theta, lambda backend: learn(delta=DELTA, backend=backend), excess)


def _approximates(run: Run, outcome: Outcome, epsilon: Fraction, where: str, size: int = 1) -> None:
    """By item 1 the squared error bounds the error, whichever way the estimates are moved."""
    run.case(outcome.squared_error < epsilon / run.vary(1, 8), f"{where}, epsilon {epsilon}", size)


def _is_exact(
    run: Run, f: functions.Class, plan: plans.Plan, learn: partial[khardon.KhardonResult]
) -> None:
    """If nothing is missed and the errors add up to less than 1, no point can change sign."""
    outcome = _against(f.function, plan, learn, run.vary(1, 2))
    whole = len(exact.spectrum(f.function, plan.theta)) == len(exact.spectrum(f.function))
    right = exact.distance(f.function, outcome.result.hypothesis) == 0
    run.case(whole and outcome.drift < 1 and right, str(f), f.size)


def _disjoint(f: BooleanFunction, m: int, epsilon: Fraction) -> Outcome:
    learn = partial(khardon.learn_disjoint_dnf, f, m, epsilon)
    return _against(f, plans.disjoint(f.n, m, epsilon), learn)


def _few_terms(f: BooleanFunction, m: int, epsilon: Fraction) -> Outcome:
    learn = partial(khardon.learn_few_term_dnf, f, m, epsilon)
    return _against(f, plans.few_terms(f.n, m, epsilon), learn)


def _lengthened(f: functions.Class, extra: int) -> TruthTable:
    """Return f AND so many new variables, which has as many terms and smaller coefficients."""
    true = [value < 0 for value in f.values]
    return TruthTable([False] * ((len(true) << extra) - len(true)) + true)


def _every_formula(
    run: Run,
    sizes: functions.Integers,
    plan: Callable[[int, int, Fraction], plans.Plan],
    learn: Callable[[BooleanFunction, int, Fraction], Outcome],
) -> None:
    """At n = 4 the learners keep every coefficient, so lengthen the terms until they drop some."""
    classes = functions.classes(4, "permute", "shift")[1:]
    for epsilon, f in product(run.pick(_EPSILONS[1:2], _EPSILONS), classes):
        m, values = int(sizes[f.number]), exact.spectrum(f.function, view="zero_one").values()
        least = 2 * min(map(abs, values))
        extra = next(j for j in count(1) if least < plan(4 + j, m, epsilon).theta * 2**j)
        outcome = learn(_lengthened(f, extra), m, epsilon)
        run.require(outcome.dropped > 0, "the learner drops a coefficient")
        _approximates(run, outcome, epsilon, f"{f} with {extra} more literals", f.size)


@holds(
    "khardon.theorem1",
    "A function with a t-sparse approximation is learned from queries to an error below epsilon.",
    source="Khardon, Theorem 1",
    method="exhaustive",
    scope="all functions, n = 4, t in 1, 2, 4, 8, at the least epsilon that each allows",
    deep_scope="all functions, n = 4, every t, at the least epsilon that each allows",
    control="the squared error is below epsilon/2, the share of the approximation alone",
    remark="The approximation must be within epsilon/2, as Theorem 2 has it, and t is an input.",
    functions=(_LEARNERS + "learn_sparse_approximation",),
)
def theorem1(run: Run) -> None:
    """The learner is given the least that item 3 promises and the worst estimates allowed.

    Its squared error, and so by item 1 its error, stays below epsilon. The arithmetic for all n
    and t is khardon.theorem1.budget.
    """
    for f in functions.classes(4, "permute", "shift", "negate"):
        squares = sorted((c**2 for c in exact.spectrum(f.function).values()), reverse=True)
        for t in run.pick([1, 2, 4, 8], list(range(1, 17))):
            if 0 < (epsilon := Fraction(2 * sum(squares[t:]))) < 1:
                learn = partial(khardon.learn_sparse_approximation, f.function, t, epsilon)
                outcome = _against(f.function, plans.sparse_approximation(4, t, epsilon), learn)
                run.case(outcome.squared_error < epsilon / run.vary(1, 2), f"{f}, t = {t}", f.size)


@holds(
    "khardon.lemma1",
    "A t-sparse Boolean function is learned from queries without any error.",
    source="Khardon, Lemma 1",
    method="exhaustive",
    scope="all functions, n = 4, each at its own sparsity",
    control=_RASH,
    remark="The sparsity t is an input.",
    functions=(_LEARNERS + "learn_sparse_exactly",),
)
def lemma1(run: Run) -> None:
    """The learner is given the least that item 3 promises and the worst estimates allowed.

    The arithmetic for all t, at the printed constants too, is khardon.lemma1.margin.
    """
    for f in functions.classes(4, "permute", "shift", "negate"):
        t = len(exact.spectrum(f.function))
        learn = partial(khardon.learn_sparse_exactly, f.function, t)
        _is_exact(run, f, plans.exactly_sparse(4, t), learn)


@holds(
    "khardon.theorem2",
    "A disjoint DNF is learned from queries to an error below epsilon.",
    source="Khardon, Theorem 2",
    method="exhaustive",
    scope="every smallest disjoint DNF, n = 4, lengthened until a coefficient is dropped; "
    "epsilon = 9/10",
    deep_scope="the same at epsilon = 9/10, 1/2, 1/4 and 1/10",
    control=_LOOSE,
    functions=(_LEARNERS + "learn_disjoint_dnf",),
)
def theorem2(run: Run) -> None:
    """The learner is given the least that item 3 promises and the worst estimates allowed."""
    _every_formula(run, disjoint_sizes(4, 4), plans.disjoint, _disjoint)


@holds(
    "khardon.theorem3",
    "A disjoint DNF whose terms have at most log n literals is learned without any error.",
    source="Khardon, Theorem 3",
    method="exhaustive",
    scope="every disjoint DNF of width at most 1, 2 and 3, n = 4",
    control=_RASH,
    remark="Disjoint terms of at most log n literals number at most n, so m need not be known.",
    functions=(_LEARNERS + "learn_disjoint_dnf_exactly",),
)
def theorem3(run: Run) -> None:
    """The learner is given the least that item 3 promises and the worst estimates allowed."""
    for width in range(4):
        for f in functions.classes(4, "permute", "shift"):
            if (m := int(disjoint_sizes(4, width)[f.number])) > 0:
                learn = partial(khardon.learn_disjoint_dnf_exactly, f.function, m, width=width)
                _is_exact(run, f, plans.exactly_disjoint(4, m, width), learn)


@holds(
    "khardon.theorem4.learner",
    "A DNF of m terms is learned from queries to an error below epsilon.",
    source="Khardon, Theorem 4",
    method="exhaustive",
    scope="every smallest DNF, n = 4, lengthened until a coefficient is dropped; epsilon = 9/10",
    deep_scope="the same at epsilon = 9/10, 1/2, 1/4 and 1/10",
    control=_LOOSE,
    functions=(_LEARNERS + "learn_few_term_dnf",),
)
def theorem4_learner(run: Run) -> None:
    """The learner is given the least that item 3 promises and the worst estimates allowed."""
    _every_formula(run, smallest(4).sizes, plans.few_terms, _few_terms)


@holds(
    "khardon.theorem2.sampled",
    "Theorems 2 and 4 hold where terms are long enough to be cut.",
    source="Khardon, Theorems 2 and 4",
    method="sampled",
    scope="up to 3 terms of up to 10 literals, n = 30",
    control=_LOOSE,
    functions=(_LEARNERS + "learn_disjoint_dnf", _LEARNERS + "learn_few_term_dnf"),
)
def theorem2_sampled(run: Run) -> None:
    """The same adversary, with the heavy coefficients found without a table."""
    from hypothesis.strategies import sampled_from

    from dnflearn_proofs.strategies import disjoint_dnfs, dnfs

    def example(data: DataObject) -> None:
        epsilon = data.draw(sampled_from(_EPSILONS))
        for formulas, learn in ((disjoint_dnfs, _disjoint), (dnfs, _few_terms)):
            f = data.draw(formulas(30, max_terms=3, max_width=10))
            _approximates(run, learn(f, max(1, f.size), epsilon), epsilon, str(f))

    sample(run, run.pick(30, 400), example)
