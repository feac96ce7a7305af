"""Products and complements of lists of terms, for what is not already a DNF."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import TypeAlias

from dnflearn.base.errors import LimitError
from dnflearn.functions.gates import FALSE, TRUE, Graph
from dnflearn.functions.term import Literal, Term, conjunction

Cover: TypeAlias = list[Term]
_Terms: TypeAlias = frozenset[tuple[int, ...]]
"""Terms whose literals are ``2 * variable + value``, which compare faster than pairs."""

_TRUE: _Terms = frozenset({()})

MAX_LITERALS = 20_000_000
"""How many literals reading one file may produce or handle, over all its outputs."""

_TERM_OVERHEAD = 4  # Charged beside its literals, so that short terms too run into the limit.
_SPLIT_OVERHEAD = 128  # What splitting a cover costs beside its terms.
_COMPARISONS_PER_LITERAL = 4  # So many tests of one term inside another cost as a literal does.


class Work:
    """The literals that are left to one reading."""

    def __init__(self, limit: int | None = None) -> None:
        self._left = MAX_LITERALS if limit is None else min(limit, MAX_LITERALS)

    def spend(self, literals: int) -> None:
        """Count some literals, raising if they pass the limit."""
        self._left -= literals
        if self._left < 0:
            raise LimitError(
                f"writing this as a DNF takes more than the limit of {MAX_LITERALS:,} literals; "
                "keep it as a netlist (.aig), or give it to Oracle.boolean as a function"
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
    root = frozenset(tuple(2 * i + value for i, value in term.literals) for term in cover)
    splits = _splits(root, work)
    result, pending = [], [(root, dict[int, int]())]
    while pending:
        rest, path = pending.pop()
        if not rest:
            result.append(Term(path))
        elif rest in splits:
            pivot, low, high = splits[rest]
            pending += [(high, path | {pivot: 1}), (low, path | {pivot: 0})]
    return result


def _splits(root: _Terms, work: Work) -> dict[_Terms, tuple[int, _Terms, _Terms]]:
    """Split each distinct remainder once, and charge for the whole tree before it is unfolded."""
    splits: dict[_Terms, tuple[int, _Terms, _Terms]] = {}
    # For each finished remainder: the terms of its complement, and their literals.
    sizes = {frozenset[tuple[int, ...]](): (1, 0), _TRUE: (0, 0)}
    pending = [] if () in root else [root]
    while pending:
        if (rest := pending[-1]) in sizes:
            pending.pop()
        elif rest in splits:
            low, high = (sizes[part] for part in splits[rest][1:])
            sizes[rest] = low[0] + high[0], sum(low) + sum(high)
            Work().spend(sizes[rest][1])
        else:
            literals = list(chain.from_iterable(rest))
            work.spend(_SPLIT_OVERHEAD + len(literals) + _TERM_OVERHEAD * len(rest))
            uses = Counter(literals)
            _, shortest = min(zip(map(len, rest), rest, strict=True))
            pivot = max(shortest, key=lambda code: uses[code] + uses[code ^ 1]) >> 1
            splits[rest] = pivot, _cofactor(rest, pivot, 0), _cofactor(rest, pivot, 1)
            pending += splits[rest][1:]
    count, literals_in_all = sizes.get(root, (0, 0))
    work.spend(literals_in_all + _TERM_OVERHEAD * count)
    return splits


def _cofactor(terms: _Terms, pivot: int, value: int) -> _Terms:
    met, failed = 2 * pivot + value, 2 * pivot + 1 - value
    left = frozenset(
        [tuple(filter(met.__ne__, t)) if met in t else t for t in terms if failed not in t]
    )
    return _TRUE if () in left else left
