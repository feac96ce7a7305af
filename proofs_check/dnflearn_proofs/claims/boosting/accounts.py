"""What the shipped Sieve hands its stages: their shares of delta, and their coins."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from dnflearn.functions.dnf import DNF
from dnflearn.learners import schedule
from dnflearn.learners.sieve import Booster, SievePlan, harmonic_sieve
from dnflearn.learners.supply import Supply
from dnflearn.learners.weak_learner import WeakLearner
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.parameters import Figure1
from dnflearn_proofs.ledger import Run, holds

_SIEVE = "dnflearn.learners.harmonic_sieve"
_BOOSTERS: tuple[Booster, ...] = ("majority", "comb")
_EPSILON = Fraction(1, 2)
_N = 30  # Too many variables for the final test to take every point, or for coins to repeat.


class _Silent(WeakLearner):
    """Draws one matrix a stage and never answers, so that the Sieve runs all its stages."""

    ratio = 1

    def __init__(self) -> None:
        super().__init__()
        self.deltas: list[Fraction] = []
        self.matrices: list[object] = []

    def learn(self, g: ScalarOracle, floor: Fraction, delta: Fraction, supply: Supply) -> None:
        self.deltas.append(delta)
        self.matrices.append(supply.draw(Figure1(g.n, 3)))

    def queries(self, n: int, floor: Fraction, delta: Fraction) -> int:
        return 0


def _longest(s: int, delta: Fraction, booster: Booster, **options: bool) -> _Silent:
    """Run the Sieve to its end on x0, and return the record of its stages."""
    weak, f = _Silent(), DNF(_N, [{0: 1}])
    harmonic_sieve(f, s, _EPSILON, delta, weak=weak, booster=booster, seed=0, **options)
    return weak


@holds(
    "bjt.sieve.delta",
    "The chances that the Sieve allows its steps add up to at most delta/2, and so do its tests'.",
    source="BJT, sections 5.2 and 5.3",
    method="exhaustive",
    scope="both boosters, s = 1, delta = 1/2; n = 30, epsilon = 1/2",
    deep_scope="both boosters, s <= 3, 2 deltas; n = 30, epsilon = 1/2",
    control="the steps' chances add up to at most delta/4",
    functions=(_SIEVE, "dnflearn.learners.SievePlan"),
)
def shares(run: Run) -> None:
    """The shipped Sieve runs with a weak learner that never answers, and its calls are counted.

    In B_Comb each call is followed by a test on the filtered points, and each outer stage may
    starve; the sum allows for every stage that the plan has. The final test judges a hypothesis
    after each stage, in at most two runs.
    """
    deltas = [Fraction(1, d) for d in run.pick([2], [2, 100])]
    for booster, s, delta in product(_BOOSTERS, run.pick([1], [1, 2, 3]), deltas):
        weak = _longest(s, delta, booster)
        plan = SievePlan.at(_N, s, _EPSILON, delta, weak, booster)
        steps = 2 * plan.stages + plan.outer.stages if plan.outer else plan.stages
        where = f"{booster}, s = {s}, delta = {delta}"
        spent = steps * max(*weak.deltas, plan.step_delta)
        run.case(len(weak.deltas) <= plan.stages and spent <= delta / run.vary(2, 4), where)
        tested = 2 * (plan.outer or plan.inner).stages
        needed = schedule.final_test_size(_EPSILON, delta / 2 / tested)
        run.case(plan.test_size >= needed, f"{where}: a final test on {plan.test_size} points")


@holds(
    "bjt.sample_reuse.fresh",
    "The Sieve gives each stage new coins. If told to share them, it falls back on new ones.",
    source="BJT, section 5.3, repaired",
    method="exhaustive",
    scope="every stage of a majority's run to its end; s = 1, n = 30",
    deep_scope="the same for both boosters",
    control="the stages get new coins even while sharing",
    functions=(_SIEVE, "dnflearn.learners.Supply"),
)
def fresh(run: Run) -> None:
    """Each stage draws 90 bits, so equal draws mean shared coins. No hypothesis passes the test."""
    for booster in run.pick(_BOOSTERS[:1], _BOOSTERS):
        default = _longest(1, Fraction(1, 10), booster).matrices
        run.case(len(set(default)) == len(default) > 1, f"{booster}: two stages share coins")
        sharing = _longest(1, Fraction(1, 10), booster, shared_sample=True).matrices
        later = sharing[run.vary(sharing.count(sharing[0]), 0) :]
        run.case(len(set(later)) == len(later) > 1, f"{booster}: no run on new coins follows")
