"""Variable orders for decision diagrams.

Each is greedy: the next variable is the one that its terms want most. A term's wish depends on
its width and on how many of its variables are still unplaced.
"""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

from dnflearn.base.points import to_frequency
from dnflearn.counting.work import STEP, Work

Wish: TypeAlias = Callable[[int, int], int]


def shortest_first(width: int, unplaced: int) -> int:
    """Decide the terms that are nearest to a decision. It suits circuits' dense covers."""
    return 1 << max(32 - unplaced, 0)


def fewest_open(width: int, unplaced: int) -> int:
    """Finish the terms that are begun, and begin few. It suits terms that overlap little."""
    return (18 if unplaced < width else -60) + (78 if unplaced == 1 else 18 // unplaced)


def greedy_order(terms: Sequence[int], wish: Wish, work: Work) -> list[int]:
    """Order the variables of some masks."""
    unplaced = [set(to_frequency(term)) for term in terms]
    widths = [len(variables) for variables in unplaced]
    score: Counter[int] = Counter()
    holders = defaultdict(list)
    for term, variables in enumerate(unplaced):
        work.spend(STEP * widths[term])
        for variable in variables:
            score[variable] += wish(widths[term], widths[term])
            holders[variable].append(term)
    heap = sorted((-value, variable) for variable, value in score.items())
    order = []
    while score:
        value, best = heapq.heappop(heap)
        if score.get(best) != -value:  # The entry is out of date.
            continue
        order.append(best)
        del score[best]
        changed = set()
        for term in holders[best]:
            rest, width = unplaced[term], widths[term]
            rest.remove(best)
            if rest and (change := wish(width, len(rest)) - wish(width, len(rest) + 1)):
                work.spend(len(rest))
                changed |= rest
                for variable in rest:
                    score[variable] += change
        for variable in changed:
            heapq.heappush(heap, (-score[variable], variable))
    return order
