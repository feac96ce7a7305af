"""The frequencies at which an OR of cubes can be heavy.

Split the true points by the first cube that covers them, among those that mention a variable of
S; the other cubes do not depend on it and cancel. Repeat inside that cube with a variable of S
that is still free. Each chain of compatible cubes ends in a conjunction on all of S, and the 0/1
coefficient at S, or at any superset, is at most the total volume of those conjunctions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

from dnflearn.counting.cubes import by_variable, union
from dnflearn.counting.work import ENTRY_BYTES, STEP, Work
from dnflearn.functions.term import Masks


def candidates(
    cubes: Sequence[Masks], at_least: Fraction, work: Work, *, disjoint: bool
) -> Iterator[tuple[int, list[Masks]]]:
    """Yield each non-empty mask whose +1/-1 coefficient may be ``at_least``, with its conjunctions.

    Masks with the same lowest variable come together.
    """
    index = by_variable(cubes)
    scale = union(care for care, _ in cubes).bit_count()
    least = max(1, ceil(at_least * 2**scale / 2))
    compatible = {} if disjoint else index

    def passes(chains: list[Masks]) -> bool:
        return sum(1 << scale - care.bit_count() for care, _ in chains) >= least

    # An entry is a mask, its conjunctions, and the later variables that its parent could add.
    first = [i for i in sorted(index) if passes(index[i])]
    stack = [(1 << i, index[i], first, place + 1) for place, i in enumerate(first)]
    while stack:
        mask, chains, siblings, start = stack.pop()
        work.hold(-ENTRY_BYTES * len(chains))
        yield mask, chains
        children = {}
        for variable in siblings[start:]:
            longer = _extended(chains, 1 << variable, compatible.get(variable, ()), work)
            if longer and passes(longer):
                work.hold(ENTRY_BYTES * len(longer))
                children[variable] = longer
        later = list(children)
        stack += [(mask | 1 << i, children[i], later, place + 1) for place, i in enumerate(later)]


def _extended(chains: list[Masks], bit: int, cubes: Sequence[Masks], work: Work) -> list[Masks]:
    work.spend(2 * STEP + len(chains) * (1 + 2 * len(cubes)))
    # Refuse beforehand a list that might not fit.
    work.hold(most := ENTRY_BYTES * len(chains) * len(cubes))
    work.hold(-most)
    return [chain for chain in chains if chain[0] & bit] + [
        (care | more, value | values)
        for care, value in chains
        if not care & bit
        for more, values in cubes
        if not care & more & (value ^ values)
    ]
