"""Local search for a few rules with few mistakes and few conditions.

A rule is grown from each of several missed rows, and the best is kept. Then every rule is revisited
given the others: each condition is dropped, or replaced by the best there is, and one may be added.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from dnflearn.base.types import Booleans
from dnflearn.searches.rules.axes import Cut
from dnflearn.searches.rules.grid import Grid

Rule: TypeAlias = tuple[Cut, ...]

_PURE = 8  # Growth stops at 8 true rows to a false one; from there, counting mistakes does better.
_PRICE = 0.6  # Of a condition's description length: the full price leaves real structure unfitted.
_NOISIEST = 0.25  # Early on, most mistakes are rules still to be found, and not noise.
_CHEAPEST_NAT = 0.25  # Naming one of many categories then costs over a row; ids stay out.
_READABLE = 4  # Conditions in the average rule, beyond which each pays a surcharge: the lesser of
_OF_MISTAKES = 0.03  # this share of the mistakes, so that an exact fit is never given up,
_OF_A_RULE = 0.04  # and this share of a rule's gain, so that long pure rules stay.


class Fit:
    """Rules for the rows of a grid, and the moves that improve them."""

    def __init__(self, grid: Grid, rng: np.random.Generator, least_price: float = 0) -> None:
        self.grid, self._rng, self._least_price = grid, rng, least_price
        self.rules: list[Rule] = []
        self._price = self._nat = self._surcharge = 0.0
        self._allowance = 0
        self.set_prices()

    def set_prices(self, most: int = 0) -> None:
        """Price a condition in mistakes, by the information that each takes to describe.

        With ``most``, the final number of rules, conditions beyond a readable number cost more.
        """
        mistakes = self.mistakes()
        noise = min((mistakes + 0.5) / (self.grid.size + 1), _NOISIEST)
        nat = 1 / math.log(1 / noise - 1)
        self._price = max(_PRICE * nat * math.log(2 + self.grid.bins), self._least_price)
        self._nat = max(nat, _CHEAPEST_NAT)
        gain = (self.grid.positives - mistakes) / max(len(self.rules), 1)
        self._surcharge = min(_OF_MISTAKES * mistakes, _OF_A_RULE * gain) if most else 0
        self._allowance = _READABLE * most

    def uncovered(self, rules: list[Rule]) -> Booleans:
        """Say which rows none of some rules covers."""
        covered = np.zeros(self.grid.size, np.bool_)
        for rule in rules:
            covered |= self.grid.inside(rule)
        return ~covered

    def mistakes(self) -> int:
        """Return the rows that the rules get wrong."""
        return self.grid.positives - self.grid.gain(~self.uncovered(self.rules))

    def loss(self) -> float:
        """Return the mistakes plus the price of the conditions."""
        return self.mistakes() + self._cost(sum(self.rules, ()), 0)

    def _cost(self, cuts: Rule, others: int) -> float:
        """Price some conditions, given the number of the other rules'."""
        beyond = max(0, min(len(cuts), len(cuts) + others - self._allowance))
        named = self._nat * sum(cut.extra for cut in cuts)
        return self._price * len(cuts) + self._surcharge * beyond + named

    def _worth(self, rule: Rule, free: Booleans, others: int) -> float:
        return self.grid.gain(self.grid.inside(rule, free)) - self._cost(rule, others)

    def without(self, i: int) -> tuple[Booleans, int]:
        """Return the rows that the other rules leave, and the number of their conditions."""
        others = self.rules[:i] + self.rules[i + 1 :]
        return self.uncovered(others), sum(map(len, others))

    def worths(self) -> list[float]:
        """Return what the loss would rise by without each rule."""
        return [self._worth(rule, *self.without(i)) for i, rule in enumerate(self.rules)]

    def regrow(self, i: int, seeds: int, heat: float = 0, known: Sequence[Rule] = ()) -> None:
        """Replace rule i, or add one past the last, if a new one or a ``known`` one is better."""
        free, others = self.without(i)
        missed = np.flatnonzero(free[: self.grid.positives])
        rows = self._rng.permutation(missed)[:seeds].tolist()
        starts = sorted(known, key=lambda rule: self._worth(rule, free, others))[-1:]
        grown = [self._climb(rule, free, others) for rule in starts + self._grow(rows, free)]
        old = max([0.0, *(self._worth(rule, free, others) for rule in self.rules[i : i + 1])])
        best = max(grown, key=lambda rule: self._worth(rule, free, others), default=None)
        if best is not None and self._worth(best, free, others) > old - heat:
            self.rules[i : i + 1] = [best]

    def _grow(self, seeds: list[int], free: Booleans) -> list[Rule]:
        """Around each row, add the most informative condition, as FOIL does, until pure."""
        grid, root, rules = self.grid, self.grid.choices(free), []
        for seed in seeds:
            rule, rows = tuple[Cut, ...](), free
            while grid.bins and (count := grid.count(rows))[0] < _PURE * count[1]:
                choices = grid.choices(rows) if rule else root
                precision = (choices.true + 1e-9) / (choices.true + choices.false + 1e-9)
                gain = choices.true * np.log(precision * sum(count) / count[0]) - choices.extra
                gain[~grid.keeping(seed, choices)] = 0
                if gain.max() <= 1e-6:
                    break
                rule += (grid.cut(choices, int(gain.argmax())),)
                rows = rows & grid.rows(rule[-1])
            rules.append(rule)
        return list(dict.fromkeys(rules))

    def _climb(self, rule: Rule, free: Booleans, others: int) -> Rule:
        while True:
            better = self._revised(rule, free, others, 0)
            if self._worth(better, free, others) <= self._worth(rule, free, others):
                return rule
            rule = better

    def revise(self, heat: float = 0) -> None:
        """Revisit every rule once. With ``heat``, a choice may lose about so many rows."""
        for i, rule in enumerate(self.rules):
            self.rules[i] = self._revised(rule, *self.without(i), heat)

    def _revised(self, rule: Rule, free: Booleans, others: int, heat: float) -> Rule:
        for cut in rule:
            rest = tuple(other for other in rule if other != cut)
            new = self._extended(rest, free, others, heat)
            # A threshold that was placed between the edges of bins may be better than any of those.
            if heat or self._worth(new, free, others) >= self._worth(rule, free, others):
                rule = new
        return self._extended(rule, free, others, heat)

    def _extended(self, rule: Rule, free: Booleans, others: int, heat: float) -> Rule:
        """Return a rule with the best further condition, if that is worth its price."""
        if not self.grid.bins:
            return rule
        choices = self.grid.choices(self.grid.inside(rule, free))
        gain = choices.true - choices.false - self._nat * choices.extra
        near = np.flatnonzero(gain >= gain.max() - 4 * heat)  # The rest would hardly ever win.
        best = near[(gain[near] + heat * self._rng.gumbel(size=len(near))).argmax()]
        longer = (*rule, self.grid.cut(choices, int(best)))
        better = self._worth(longer, free, others) > self._worth(rule, free, others)
        return longer if better else rule

    def prune(self) -> None:
        """Drop the rules that are not worth their price, and those that chance could give."""
        while self.rules and min(worths := self.worths()) <= 0:
            del self.rules[int(np.argmin(worths))]
        for i in reversed(range(len(self.rules))):
            if not self.is_telling(i):
                del self.rules[i]

    def is_telling(self, i: int) -> bool:
        """Say whether a rule's rows differ from the others by more than it takes to describe."""
        free, rule = self.without(i)[0], self.rules[i]
        inside = self.grid.inside(rule, free)
        whole, *parts = (_nats(*self.grid.count(rows)) for rows in (free, inside, free & ~inside))
        return not rule or whole - sum(parts) >= _PRICE * len(rule) * math.log(self.grid.bins)


def _nats(true: int, false: int) -> float:
    """Return the information in the labels of some rows."""
    return sum(count * math.log((true + false) / count) for count in (true, false) if count)
