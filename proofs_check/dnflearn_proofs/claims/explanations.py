"""The certificate of `dnflearn.explain`, and that of outputs which share one hypothesis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.certificates import betting
from dnflearn.certificates.account import Account
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.precision import PrecisionCertificate
from dnflearn.certificates.protocol import Claim
from dnflearn.functions.dnf import DNF
from dnflearn.inputs.box import NO_NUMBER, Box, Span
from dnflearn.inputs.box import holds as is_inside
from dnflearn.inputs.conditional import Coding, Conditional
from dnflearn.inputs.distribution import BiasedBits, Distribution, Uniform
from dnflearn.inputs.features import Features, UniformValues
from dnflearn.inputs.space import BitSpace
from dnflearn.oracle.oracle import Oracle
from dnflearn.oracle.queries import Queries
from dnflearn_proofs.ledger import Run, holds

SOURCE = "explain"
_ERROR_CLAIMS = tuple(f"tuned.error_certificate.{s}" for s in ("fair", "monotone", "attempts"))
_DELTA, _EPSILON = Fraction(1, 5), Fraction(1, 4)
_MOST_CHOICES = 8  # Rejection can go on for ever, so its longer runs are left out.
_DENOMINATOR = 1000  # Every chance here is a fraction with a smaller one, held as a float.


class _Unscripted(Exception):
    """A script has ended, and the next choice has these chances."""


class _Script:
    """Stands in for a generator, making given choices."""

    def __init__(self, choices: tuple[int, ...]) -> None:
        self._choices = iter(choices)

    def _choose(self, chances: list[Fraction]) -> int:
        if (choice := next(self._choices, None)) is None:
            raise _Unscripted(chances)
        return choice

    def integers(self, low: int, high: int | None = None, *, size: int, dtype: Any = int) -> Any:
        values = np.arange(low) if high is None else np.arange(low, high)
        return self.choice(values.astype(dtype), size)

    def choice(self, values: Any, size: int) -> Any:
        return values[[self._choose([Fraction(1, len(values))] * len(values)) for _ in range(size)]]

    def random(self, shape: int | tuple[int, ...]) -> _Script:
        self._shape = shape
        return self

    def __lt__(self, chances: Any) -> Any:
        """Toss the coins that the numbers from `random` are used for."""
        each = np.broadcast_to(chances, self._shape)
        exact = [Fraction(p).limit_denominator(_DENOMINATOR) for p in each.ravel().tolist()]
        return np.array([self._choose([1 - p, p]) for p in exact], np.bool_).reshape(each.shape)


def _law(distribution: Distribution, coding: Coding) -> dict[tuple[int, ...], Fraction]:
    """Return the chance of each point, by following every choice that one draw can make."""
    law: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    paths: list[tuple[tuple[int, ...], Fraction]] = [((), Fraction(1))]
    while paths:
        choices, chance = paths.pop()
        try:
            script: Any = _Script(choices)
            law[tuple(coding.codes(distribution.draw(script, 1))[0].tolist())] += chance
        except _Unscripted as end:
            if len(choices) < _MOST_CHOICES:
                paths += [((*choices, i), chance * p) for i, p in enumerate(end.args[0]) if p]
    return law


@dataclass
class _Opaque:
    """A distribution of which nothing is known, as with a user's sampler."""

    draw: Callable[[np.random.Generator, int], Packed]
    name: str = "a sampler"


def _cubes(n: int) -> Iterator[Box]:
    for values in product((None, 0, 1), repeat=n):
        yield {j: frozenset([value]) for j, value in enumerate(values) if value is not None}


def _settings() -> Iterator[tuple[Any, Coding, Box]]:
    biased, bits = BiasedBits(np.array([0.25, 0.5, 0.9])), Coding(BitSpace(3), 3)
    yield from ((base, bits, box) for base in (biased, _Opaque(biased.draw)) for box in _cubes(3))
    space = Features({"c": ["a", "b", None], "k": range(3)}, missing=["k"])
    spans = [
        Span(low, high, m) for low in range(3) for high in range(low, 3) for m in (False, True)
    ]
    for span, values in product([*spans, NO_NUMBER._replace(missing=True)], ([0], [0, 2])):
        yield UniformValues(space), Coding(space, 2), {0: frozenset(values), 1: span}


@holds(
    "tuned.explain.conditional",
    "The points that test a rule have the law of the distribution, given that they meet the rule.",
    source=SOURCE,
    method="exhaustive",
    scope="every coin of a draw; 3 biased bits, directly and by rejection, under all 27 rules; "
    "a category and an integer that may be missing, under 26 rules; no real numbers",
    control="they are uniform over the rule",
    functions=("dnflearn.inputs.conditional.Conditional",),
)
def conditional(run: Run) -> None:
    """A rule restricts each feature separately. So if features are independent, they stay so
    given the rule, and each is drawn from its own allowed values. For any other distribution,
    draws outside the rule are thrown away; how many were says nothing about the one that is kept.
    The shipped code is run on every outcome of its coins, and the chances are compared exactly.
    """
    for base, coding, box in _settings():
        law = _law(base, coding)
        given = {x: p for x, p in law.items() if is_inside([box], np.array(x, np.uint64))}
        wanted = run.vary(given, dict.fromkeys(given, Fraction(1)))
        drawn = _law(Conditional(base, coding, box), coding)
        scale = sum(drawn.values()) / sum(wanted.values())
        run.case(drawn == {x: p * scale for x, p in wanted.items()}, f"{base.name} in {box}")


def _oracle(tables: list[int], n: int) -> Oracle[np.bool_]:
    """Return the functions whose truth tables are the bits of some integers."""
    return Oracle.multi(
        lambda X: np.array(tables) >> (X @ (1 << np.arange(n)))[:, None] & 1, n, len(tables)
    )


def _is_supported(bound: Fraction, mistakes: int, points: int, account: Account) -> bool:
    (share,) = account.shares
    return bound == 1 or betting.excludes(mistakes, points, bound, share.delta)


@holds(
    "tuned.explain.bound",
    "Except with probability delta, an explanation's bound exceeds the chance of another answer, "
    "given its rule.",
    source=SOURCE,
    method="exhaustive",
    scope="one attempt for every function of 2 bits, rule and answer; the argument is general",
    control="the bound allows for one more mistake than was seen",
    functions=("dnflearn.certificates.precision.PrecisionCertificate",),
    uses=("tuned.explain.conditional", *_ERROR_CLAIMS),
)
def bound(run: Run) -> None:
    """The rule and the answer are fixed before an attempt starts. Its points are fresh and
    independent draws given the rule, so each gets another answer with the same chance p, whatever
    came before. That is all that the error certificate needs, and the attempt takes its share
    from the same account. Different attempts may test different rules; the union bound does not
    mind. Here the shipped attempt's points, mistakes and share are recounted.
    """
    for table, box, answer in product(range(16), _cubes(2), (False, True)):
        account, coding = Account(_DELTA, [table]), Coding(BitSpace(2), 2)
        error = ErrorCertificate(Queries(_oracle([table], 2)), Uniform(2), account, _EPSILON)
        certificate = PrecisionCertificate(error, coding, DNF(2, [{}] * answer))
        (verdict,) = certificate.attempt([Claim(0, box)], last=True)
        points = verdict.evidence.points
        mistakes = sum((table >> x & 1) != answer for x in points[:, 0].tolist()) + run.vary(0, 1)
        met = all(is_inside([box], codes) for codes in coding.codes(points))
        supported = _is_supported(verdict.bound, mistakes, len(points), account)
        run.case(met and supported, f"table {table}, rule {box}, answer {answer}")


@holds(
    "tuned.explain.rows",
    "With a table, each attempt tests a rule on held-out rows that meet it and that no earlier "
    "attempt has looked at.",
    source=SOURCE,
    method="exhaustive",
    scope="two attempts on the 64 rows of 6 bits, for every pair of rules over 2 of the bits",
    control="the second attempt may start again from the first row",
    functions=("dnflearn.certificates.precision.PrecisionCertificate",),
    uses=("tuned.error_certificate.attempts",),
)
def rows(run: Run) -> None:
    """Held-out rows are independent draws from the source, so those that meet a fixed rule are
    independent draws given the rule. How many an attempt takes depends only on which rows meet
    it, and not on their answers. Given that number its mistakes are binomial, as the claims
    ``tuned.held_out.*`` need. The rows after the last one looked at are still untouched.
    """
    table, coding = np.arange(64, dtype=np.uint64)[:, None], Coding(BitSpace(6), 6)
    for boxes in product(_cubes(2), repeat=2):
        account = Account(Fraction(1, 2), [0])
        error = ErrorCertificate(Queries(_oracle([0], 6)), Uniform(6), account, Fraction(1, 2))
        certificate, last = PrecisionCertificate(error, coding, DNF(6, []), table), -1
        for box in boxes:
            certificate.held = run.vary(certificate.held, table)
            points = certificate.attempt([Claim(0, box)], last=False)[0].evidence.points
            met = all(is_inside([box], codes) for codes in coding.codes(points))
            run.case(met and int(points.min()) > last, f"the rules {boxes}")
            last = int(points.max())


@holds(
    "tuned.error_certificate.twins",
    "The bound on a hypothesis that several outputs share holds for each of them.",
    source="learn",
    method="exhaustive",
    scope="one attempt for every pair of functions of 2 bits; the argument is general",
    control="it does if only the first output is looked at",
    functions=("dnflearn.certificates.error.ErrorCertificate",),
    uses=_ERROR_CLAIMS,
)
def twins(run: Run) -> None:
    """The outputs that share a claim are fixed before the attempt. A point is a mistake if any
    of them differs from the hypothesis there. The certificate bounds the chance of that event,
    which is at least each output's error, so one share of delta serves them all.
    """
    for tables in product(range(16), repeat=2):
        account, claim = Account(_DELTA, tables), Claim(0, DNF(2, []), twins=run.vary([1], []))
        error = ErrorCertificate(Queries(_oracle([*tables], 2)), Uniform(2), account, _EPSILON)
        (verdict,) = error.attempt([claim], last=True)
        points = verdict.evidence.points[:, 0].tolist()
        mistakes = sum((tables[0] | tables[1]) >> x & 1 for x in points)
        run.case(_is_supported(verdict.bound, mistakes, len(points), account), f"tables {tables}")
