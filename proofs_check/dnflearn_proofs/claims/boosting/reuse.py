"""Section 5.3: one sample for all stages, on the first two stages of a small Sieve."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from dnflearn import fast
from dnflearn.base.types import Booleans
from dnflearn.learners.schedule import advantage, majority_schedule
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.ledger import Erratum, Run, gap, holds
from dnflearn_proofs.tools import functions
from dnflearn_proofs.tools.functions import Integers

_FUNCTIONS = ("dnflearn.learners.schedule.majority_schedule", "dnflearn.fast.walsh_hadamard")


class _Failures(NamedTuple):
    """Probabilities: of each stage, on its worst fixed target, and of either stage in a run."""

    first: Fraction
    second: Fraction
    shared: Fraction
    fresh: Fraction


@cache
def _samples(n: int, m: int) -> Integers:
    """Return how often each point occurs in each sequence of m points."""
    return np.array([np.bincount(T, minlength=1 << n) for T in product(range(1 << n), repeat=m)])


@cache
def _second_weights(s: int) -> Integers:
    return np.array(majority_schedule(advantage(s, 1), Fraction(1, 2)).weights(1))


def _choose(g: Integers, samples: Integers) -> tuple[Integers, Booleans]:
    """Return the first signed parity that looks best on each sample, and where that is a mistake.

    Number 2a is the character of a, and 2a + 1 is its negation.
    """
    sums = fast.walsh_hadamard(np.vstack([g, samples * g]))
    signed = np.stack([sums, -sums], axis=2).reshape(len(sums), -1)
    chosen = signed[1:].argmax(axis=1)
    return chosen, signed[0, chosen] < signed[0].max()


def _chance(event: Booleans) -> Fraction:
    return Fraction(int(event.sum()), len(event))


def _failures(n: int, number: int, m: int) -> _Failures:
    f, samples = functions.tables(n)[number], _samples(n, m)
    weights = _second_weights(max(1, int(smallest(n).sizes[number])))
    chosen, first = _choose(f, samples)
    shared, fresh, worst = first.copy(), _chance(first), Fraction(0)
    for h in set(chosen.tolist()):
        right = f == functions.characters(n)[h // 2] * (1 - 2 * (h % 2))
        _, second = _choose(f * weights[right.astype(np.intp)], samples)
        shared |= second & (chosen == h)
        fresh += _chance(second) * _chance(~first & (chosen == h))
        worst = max(worst, _chance(second))
    return _Failures(_chance(first), worst, _chance(shared), fresh)


@gap(
    "bjt.sample_reuse",
    "One sample serves all stages: their failure probabilities for fixed targets add up.",
    source="BJT, section 5.3",
    scope="AND of 2, a sample of two points; no witness has n = 1 or one point",
    functions=_FUNCTIONS,
    erratum=Erratum(
        grade="substantive",
        printed="The weak parity algorithm's queries do not depend on its target, and the union "
        "bound needs no independence, so one sample that serves one stage with probability "
        "1 - delta/k serves all k stages with probability 1 - delta.",
        fault="A stage's target depends on the sample through the earlier hypotheses, so the "
        "guarantee for a fixed target does not apply to it.",
        witness="AND of 2, and a learner that picks the best parity on 2 points: two stages fail "
        "with probability at most 1/16 and 5/8 on fixed targets, yet on one sample some stage "
        "fails with probability 1.",
        repair="Draw fresh samples for each stage; or share one, test the result on fresh points, "
        "and fall back on fresh samples.",
        survives="The learning result and the time bounds do. The sample bounds "
        "O~(n s^2/epsilon^2) and O~(r s^2/epsilon^4) are not proved for the Sieve: "
        "fresh samples cost a factor "
        "O~(s^2) more. The witness breaks the argument; it does not show that those bounds are "
        "false. Feldman's learner, learn_from_spectrum, reaches the first, and behind the search "
        "of 5.4 the second, with no reuse of a sample.",
    ),
)
def printed(run: Run) -> None:
    """The learner is oblivious, as the text asks, and the second target has the shipped weights.

    A stage fails if its parity is not one of the best. All 16 samples are tried, and the second
    stage's figure is the largest over the targets that the first can leave it.
    """
    for n, m in (1, 1), (1, 2), (2, 1):
        smaller = (_failures(n, number, m) for number in range(1 << (1 << n)))
        run.require(all(p.shared <= p.first + p.second for p in smaller), "none is smaller")
    p = _failures(2, 0b1000, 2)
    run.case(
        p.shared <= p.first + p.second,
        "AND of 2, and a learner that picks the best parity on 2 points: two stages fail "
        f"with probability at most {p.first} and {p.second} on fixed targets, yet on one sample "
        f"some stage fails with probability {p.shared}.",
    )


@holds(
    "bjt.sample_reuse.repaired",
    "With a fresh sample for each stage, the stages' failure probabilities add up.",
    source="BJT, section 5.3",
    method="exhaustive",
    scope="two stages; all functions and all samples of 2 or 3 points, n <= 3",
    deep_scope="two stages; all functions and all samples of 2 to 4 points, n <= 3",
    control="the larger of the two probabilities is enough",
    functions=_FUNCTIONS,
)
def repaired(run: Run) -> None:
    """Given the earlier stages, a stage's target is fixed and its sample is still uniform.

    The other repair, a final test on fresh points, holds however the hypothesis was found; it is
    bjt.sieve.test.
    """
    for n, m in product((1, 2, 3), range(2, run.pick(4, 5))):
        for number in range(1 << (1 << n)):
            p = _failures(n, number, m)
            if 0 < p.first + p.second < 1:
                run.case(
                    p.fresh <= run.vary(p.first + p.second, max(p.first, p.second)),
                    f"{functions.show(functions.tables(n)[number])}, {m} points",
                )
