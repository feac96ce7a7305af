"""Variable orders for decision diagrams.

Each is greedy: the next variable is the one with the highest score. Each of its terms adds a
priority, which depends on the term's width and on how many of its variables are still unplaced.
"""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

from dnflearn.base.points import to_frequency
from dnflearn.counting.work import STEP, Work

Priority: TypeAlias = Callable[[int, int], int]

_LONGEST_RANKED = 32  # Terms with more unplaced variables count alike, which keeps scores short.

# A term is open while only some of its variables are placed, and each open term can double a
# diagram's width. So opening one costs about what closing one gains, and progress counts less.
_OPENS = -60
_CONTINUES = 18
_CLOSES = _CONTINUES - _OPENS


def shortest_first(width: int, unplaced: int) -> int:
    """Decide the terms that are nearest to a decision. It suits circuits' dense covers."""
    return 1 << max(_LONGEST_RANKED - unplaced, 0)


def fewest_open(width: int, unplaced: int) -> int:
    """Finish the terms that are begun, and begin few. It suits terms that overlap little."""
    begun = _CONTINUES if unplaced < width else _OPENS
    return begun + (_CLOSES if unplaced == 1 else _CONTINUES // unplaced)


def greedy_order(terms: Sequence[int], priority: Priority, work: Work) -> list[int]:
    """Order the variables of some masks."""
    unplaced = [set(to_frequency(term)) for term in terms]
    widths = [len(variables) for variables in unplaced]
    score: Counter[int] = Counter()
    holders = defaultdict(list)
    for term, variables in enumerate(unplaced):
        work.spend(STEP * widths[term])
        for variable in variables:
            score[variable] += priority(widths[term], widths[term])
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
            if rest and (change := priority(width, len(rest)) - priority(width, len(rest) + 1)):
                work.spend(len(rest))
                changed |= rest
                for variable in rest:
                    score[variable] += change
        for variable in changed:
            heapq.heappush(heap, (-score[variable], variable))
    return order
