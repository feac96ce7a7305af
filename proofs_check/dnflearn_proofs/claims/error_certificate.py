"""The certificate of `dnflearn.learn`: its algebra, and the shipped rule on every sample."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import lcm
from operator import add
from typing import Any, TypeAlias

import sympy as sp

from dnflearn.certificates import attempt as sampling
from dnflearn.certificates import betting as certificate
from dnflearn.certificates.account import Account, attempt_share
from dnflearn.certificates.attempt import Attempt, Tally
from dnflearn.certificates.protocol import Claim
from dnflearn.functions.dnf import DNF
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.chances import Chance, bounded
from dnflearn_proofs.tools.symbolic import identity, nonnegative

SOURCE = "learn"
MODULE = "dnflearn.certificates.betting"
ATTEMPT = "dnflearn.certificates.attempt"


def _symbol(name: str, **assumptions: bool) -> Any:
    """Return a symbol, which the shipped functions take in place of a number."""
    return sp.Symbol(name, **assumptions)


def _wealth(mistakes: int, points: int, p: sp.Expr) -> sp.Expr:
    return certificate.wealth(mistakes, points, p, sp.sympify)


@holds(
    "tuned.error_certificate.fair",
    "At the true error, the gambler's wealth starts at 1 and keeps its expectation.",
    source=SOURCE,
    method="symbolic",
    scope="all errors, and all counts of mistakes and points",
    control="the bet is also fair when mistakes come half as often",
    functions=(f"{MODULE}.wealth",),
    uses=("probability.ville",),
)
def fair(run: Run) -> None:
    """A fresh uniform point is a mistake with probability p, whatever came before, because the
    hypothesis is fixed before the attempt starts. Each bet gains r on a mistake and
    (1 - r p)/(1 - p) otherwise, which averages to 1. So the wealth is a non-negative martingale,
    and by Ville's inequality it ever reaches 1/delta with probability at most delta.
    """
    p, right = _symbol("p", positive=True), _symbol("right", positive=True, integer=True)
    chance = run.vary(p, p / 2)
    identity(run, _wealth(0, 0, p), 1, "the stakes sum to 1")
    for k, c in product((0, _symbol("k", positive=True, integer=True)), (0, right)):
        now = _wealth(k, k + c, p)
        after = chance * _wealth(k + 1, k + c + 1, p) + (1 - chance) * _wealth(k, k + c + 1, p)
        identity(run, after, now, f"one step from {k} mistakes and {c} other points")


@holds(
    "tuned.error_certificate.monotone",
    "The gain (1 - r p)/(1 - p) of each shipped bet is at least 1, and rises with p.",
    source=SOURCE,
    method="symbolic",
    scope="all p in (0, 1), and every ratio in [0, 1]",
    control="the same for ratios above 1",
)
def monotone(run: Run) -> None:
    """The wealth is a sum, with non-negative factors, of powers of the gain (1 - r p)/(1 - p),
    which is at least 1 and rises with p. If the reported bound is at most the true error, the
    wealth at the true error has therefore reached 1/delta too. One event covers every p, so the
    bound may be read off after the sample is seen.
    """
    p, u, v = (_symbol(name, positive=True) for name in "puv")
    for stake, ratio in certificate.BETS:
        run.require(stake > 0 and 0 <= ratio <= 1, "the shipped bets are in range")
    for r in (0, 1, run.vary(1 / (1 + v), 1 + v)):
        gain = (1 - r * p) / (1 - p)
        nonnegative(run, (gain - 1).subs(p, 1 / (1 + u)), "the gain is at least 1")
        nonnegative(run, sp.diff(gain, p).subs(p, 1 / (1 + u)), "the gain rises with p")


@holds(
    "tuned.error_certificate.attempts",
    "The shares of delta that any number of attempts use sum to less than delta.",
    source=SOURCE,
    method="symbolic",
    scope="all delta, and any number of attempts",
    control="they sum to less than delta / 2",
    functions=("dnflearn.certificates.account.attempt_share",),
    uses=("probability.union",),
)
def attempts(run: Run) -> None:
    """By induction, j attempts use delta j/(j + 1). A union bound then makes every attempt's
    bound true at once, so the least of them may be reported. The outputs that are judged in one
    attempt have its share between them.
    """
    delta, j = _symbol("delta", positive=True), _symbol("j", positive=True)
    used = delta * j / (j + 1)
    identity(run, used.subs(j, 0), 0, "nothing is used at first")
    identity(run, used - used.subs(j, j - 1), attempt_share(delta, j), "attempt j")
    nonnegative(run, run.vary(delta, delta / 2) - used, "some delta is left")


@holds(
    "tuned.error_certificate.rounding",
    "The reported bound is rounded outward: the exact wealth there is at least 1/delta.",
    source=SOURCE,
    method="exhaustive",
    scope="all tallies of up to 30 points, two values of delta",
    deep_scope="all tallies of up to 90 points, two values of delta",
    control="a bound 1% lower would do",
    functions=(f"{MODULE}.error_bound", f"{MODULE}.excludes"),
)
def rounding(run: Run) -> None:
    """The shipped bound is found in ball arithmetic. Here the wealth is recomputed in fractions."""
    for delta, points in product((Fraction(1, 5), Fraction(1, 200)), range(run.pick(31, 91))):
        for mistakes in range(points + 1):
            bound = certificate.error_bound(mistakes, points, delta)
            if bound < 1:
                p = bound * run.vary(Fraction(1), Fraction(99, 100))
                wealth = certificate.wealth(mistakes, points, p, Fraction)
                run.case(wealth * delta >= 1, f"{mistakes} mistakes in {points}, delta = {delta}")


@holds(
    "tuned.error_certificate.stopping",
    "Looking after every point, the true error is ever excluded with probability at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="every sequence of 150 answers; 5 errors, 3 values of delta",
    deep_scope="every sequence of 600 answers; 5 errors, 3 values of delta",
    control="with probability at most delta / 2",
    functions=(f"{MODULE}.excludes",),
    uses=("tuned.error_certificate.stopping.proved",),
)
def stopping(run: Run) -> None:
    """Ville's inequality for the shipped test, by counting the paths that first exclude p."""
    errors = [Fraction(1, 50), Fraction(1, 10), Fraction(1, 4), Fraction(1, 2), Fraction(9, 10)]
    deltas = [Fraction(1, 2), Fraction(1, 10), Fraction(1, 200)]
    chances = (
        Chance(_ever_excluded(p, delta, run.pick(150, 600)), delta, f"p = {p}, delta = {delta}")
        for p, delta in product(errors, deltas)
    )
    bounded(run, chances, tighter=2)


def _ever_excluded(p: Fraction, delta: Fraction, length: int) -> Fraction:
    """A mistake lowers the wealth, so only the fewest mistakes still in play need testing."""
    paths, fewest, chance = [1], 0, Fraction(0)
    for points in range(1, length + 1):
        paths = [right + wrong for right, wrong in zip([*paths, 0], [0, *paths], strict=True)]
        while certificate.excludes(fewest, points, p, delta):
            chance += paths.pop(0) * p**fewest * (1 - p) ** (points - fewest)
            fewest += 1
    return chance


@holds(
    "tuned.error_certificate.retries",
    "Over all attempts, a bound at or below the true error has probability at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="every sample of 6 attempts and a last one; epsilon = 1/4, 3 errors",
    deep_scope="every sample of 12 attempts and a last one; epsilon = 1/4, 3 errors",
    control="every attempt may use the whole of delta",
    functions=("dnflearn.certificates.account.Account", f"{ATTEMPT}.Attempt"),
)
def retries(run: Run) -> None:
    """The shipped attempts are run on every possible sample, with their own batch sizes and rules
    for giving up. Each attempt's hypothesis has the same error, at or above epsilon. The chances
    are added over the attempts, so it does not matter which hypothesis is returned.
    """
    epsilon, delta, count = Fraction(1, 4), Fraction(1, 5), run.pick(6, 12)
    account, claims = Account(delta, [0]), [Claim(0, DNF(1, []))]
    trials = [
        sampling.begin(claims, epsilon, account, last=j == count)[0] for j in range(count + 1)
    ]
    if run.control:
        trials = [replace(trial, delta=delta) for trial in trials]
    chances = []
    for p in (epsilon, Fraction(3, 10), Fraction(1, 2)):
        chance = sum((_too_low(trial, _alike(1, p)) for trial in trials), Fraction(0))
        chances.append(Chance(chance, delta, f"a true error of {p}"))
    bounded(run, chances)


@holds(
    "tuned.error_certificate.outputs.mean",
    "If a claim passes, every set of claims that holds it has a mean wealth of at least 1/delta.",
    source=SOURCE,
    method="symbolic",
    scope="any number of claims, of which any number are short of 1/delta",
    control="the same if a claim passed with s/delta, where s claims are short",
    uses=("tuned.error_certificate.fair", "tuned.error_certificate.monotone"),
)
def mean_wealth(run: Run) -> None:
    """Take the claims whose error is epsilon or more. Each has a fair bet at its own error, which
    stops when it passes, and their mean is a fair bet whatever ties the outputs together. By
    Ville's inequality it reaches 1/delta with probability at most delta. If one of them passes
    while s claims are short, it has (1 + s)/delta, the short have at least 0, and the rest
    1/delta, so the mean has got there. A bound above epsilon is read at delta/k for k claims, so
    one that is too low lifts the same mean by itself. Bounds below epsilon, also at delta/k, are
    given only once all have passed. They can thus be the first fault only if no claim is false,
    and then the mean over all k claims takes the place of that mean.
    """
    delta, inside, outside, rest, spare = (
        _symbol(name, positive=True) for name in ("delta", "inside", "outside", "rest", "spare")
    )
    for short_in, short_out, others in product((0, inside), (0, outside), (0, rest)):
        own = (run.vary(1, 0) + short_in + short_out) / delta + spare
        mean = (own + others / delta) / (1 + short_in + others)
        nonnegative(run, mean - 1 / delta, "the mean reaches 1/delta")


@holds(
    "tuned.error_certificate.outputs",
    "In one attempt, the chance that any output's bound is too low is at most its share.",
    source=SOURCE,
    method="exhaustive",
    scope="every sample; epsilon = 1/2; 2 to 12 outputs that err together, apart, or never",
    control="it is at most an eighth of its share",
    functions=(f"{ATTEMPT}.begin", f"{ATTEMPT}.Attempt"),
    uses=("tuned.error_certificate.outputs.mean",),
)
def outputs(run: Run) -> None:
    """The shipped attempt is run on every sample. Outputs that never err at the same point are
    the worst case for sharing delta, and perfect ones beside a bad one test what those lend it.
    """
    half, quarter, risk = Fraction(1, 2), Fraction(1, 4), Fraction(1, 2)
    laws: dict[str, Law] = {
        "12 that err together": _alike(12, half),
        "2 that err apart": {(1, 0): half, (0, 1): half},
        "3 that err independently": dict.fromkeys(product((0, 1), repeat=3), half**3),
        "1 beside 11 perfect ones": {(1,) + (0,) * 11: half, (0,) * 12: half},
        "a bad one beside a fair one": {(1, 0): half, (0, 1): quarter, (0, 0): quarter},
        "2 fair ones that err apart": {(1, 0): quarter, (0, 1): quarter, (0, 0): half},
    }

    def chance(name: str) -> Chance:
        account, count = Account(risk, [0]), len(next(iter(laws[name])))
        share, claims = account.next_delta, [Claim(j, DNF(1, [])) for j in range(count)]
        trial, _ = sampling.begin(claims, half, account, last=False)
        return Chance(_too_low(trial, laws[name]), share, name)

    bounded(run, map(chance, laws), tighter=8)


Law: TypeAlias = Mapping[tuple[int, ...], Fraction]
"""The chance of each pattern of mistakes that the outputs can make at a point."""
_State: TypeAlias = tuple[tuple[int, int, bool], ...]
"""Each tally's mistakes and points, and whether it has passed."""


def _alike(count: int, p: Fraction) -> Law:
    return {(1,) * count: p, (0,) * count: 1 - p}


def _too_low(trial: Attempt, law: Law) -> Fraction:
    """Return the probability that an attempt ends with a bound of at most some true error."""
    errors = [sum(p * wrong[j] for wrong, p in law.items()) for j in range(len(trial.tallies))]
    scale, chance = lcm(*(p.denominator for p in law.values())), Fraction(0)

    @cache
    def batch(points: int) -> Counter[tuple[int, ...]]:
        """Count the samples of that size by their outputs' mistakes, out of scale ** points."""
        counts = Counter({} if points else {(0,) * len(errors): 1})
        for before, count in batch(points - 1).items() if points else ():
            for wrong, p in law.items():
                counts[tuple(map(add, before, wrong))] += count * int(p * scale)
        return counts

    paths = defaultdict(Counter, {0: Counter({((0, 0, False),) * len(errors): 1})})
    while paths:
        for state, count in paths.pop(points := min(paths)).items():
            (now := _at(trial, state)).judge()
            if more := now.wanted():
                for wrong, ways in batch(more).items():
                    paths[points + more][_after(now, wrong, more)] += count * ways
            elif any(bound <= error for bound, error in zip(now.bounds(), errors, strict=True)):
                chance += Fraction(count, scale**points)
    return chance


def _at(trial: Attempt, state: _State) -> Attempt:
    pairs = zip(trial.tallies, state, strict=True)
    return replace(trial, tallies=[Tally(t.claim, t.least, t.patience, *s) for t, s in pairs])


def _after(trial: Attempt, wrong: tuple[int, ...], more: int) -> _State:
    """Return the state after more points with these mistakes, which passed tallies ignore."""
    return tuple(
        (t.mistakes, t.points, True) if t.passed else (t.mistakes + k, t.points + more, False)
        for t, k in zip(trial.tallies, wrong, strict=True)
    )
