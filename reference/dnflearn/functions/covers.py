"""Products and complements of lists of terms, for what is not already a DNF."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from dnflearn.base.errors import LimitError
from dnflearn.functions.gates import FALSE, TRUE, Graph
from dnflearn.functions.term import Literal, Term, conjunction

Cover: TypeAlias = list[Term]

MAX_LITERALS = 20_000_000
"""How many literals reading one file may produce or handle, over all its outputs."""

_TERM_OVERHEAD = 4  # Charged beside its literals, so that short terms too run into the limit.
_COMPARISONS_PER_LITERAL = 4  # So many tests of one term inside another cost as a literal does.


class Work:
    """The literals that are left to one reading."""

    def __init__(self) -> None:
        self._left = MAX_LITERALS

    def spend(self, literals: int) -> None:
        """Count some literals, raising if they pass the limit."""
        self._left -= literals
        if self._left < 0:
            raise LimitError(
                f"writing this as a DNF takes more than the limit of {MAX_LITERALS:,} literals; "
                "give it to Oracle.boolean as a function instead"
            )


def weight(cover: Cover) -> int:
    """Return the literals in a cover, counting a few more for each term's own storage."""
    return sum(map(len, cover)) + _TERM_OVERHEAD * len(cover)


def product(left: Cover, right: Cover, work: Work) -> Cover:
    """Return the AND of two covers."""
    work.spend(weight(left) * len(right) + weight(right) * len(left))
    terms = (conjunction(a.literals + b.literals) for a in left for b in right)
    return [term for term in dict.fromkeys(terms) if term is not None]


def multiplied_out(graph: Graph) -> Cover:
    """Return a cover of a graph's first output, in which no term contains another."""
    gates, work = list(enumerate(graph.gates, graph.n + 1)), Work()
    needed = {graph.outputs[0]}
    for node, pair in reversed(gates):
        needed |= {wire ^ s for s in (0, 1) if 2 * node + s in needed for wire in pair}
    covers = {2 * i + 2 + s: [Term({i: 1 - s})] for i in graph.variables for s in (0, 1)}
    covers |= {FALSE: [], TRUE: [Term({})]}
    for node, (a, b) in gates:
        if 2 * node in needed:
            covers[2 * node] = _absorbed(product(covers[a], covers[b], work), work)
        if 2 * node + 1 in needed:
            covers[2 * node + 1] = _absorbed(covers[a ^ 1] + covers[b ^ 1], work)
    return covers[graph.outputs[0]]


def _absorbed(cover: Cover, work: Work) -> Cover:
    kept: dict[frozenset[Literal], Term] = {}
    for term in sorted(cover, key=len):
        work.spend(len(term) + len(kept) // _COMPARISONS_PER_LITERAL)
        literals = frozenset(term.literals)
        if not any(map(literals.issuperset, kept)):
            kept[literals] = term
    return list(kept.values())


def complement(cover: Cover, work: Work) -> Cover:
    """Return a disjoint cover of the points that a cover leaves out, by Shannon expansion."""
    result: Cover = []
    pending: list[tuple[dict[int, int], Cover]] = [({}, cover)]
    while pending:
        path, rest = pending.pop()
        work.spend(len(path) + _TERM_OVERHEAD + weight(rest))
        if not rest:
            result.append(Term(path))
        elif all(rest):
            uses = Counter([i for term in rest for i, _ in term.literals])
            shortest = min(rest, key=len)
            pivot = max(shortest, key=uses.__getitem__)
            pending += [(path | {pivot: v}, _cofactor(rest, pivot, v)) for v in (1, 0)]
    return result


def _cofactor(cover: Cover, pivot: int, value: int) -> Cover:
    return [left for term in cover if (left := term.given(pivot, value)) is not None]
