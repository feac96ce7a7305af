"""Turning a DNF into a CNF, or back, where that makes it shorter."""

from __future__ import annotations

from dnflearn.base.points import to_frequency, to_mask
from dnflearn.functions.cnf import CNF
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Term
from dnflearn.searches.terms.cover import readable

_FEW_TERMS = 8  # A shorter DNF is easy to read as it is.


def shorter_form(formula: DNF | CNF) -> DNF | CNF:
    """Return the other form if it is easily found, and is a DNF no longer or a CNF half as long.

    >>> print(shorter_form(CNF(100, [{7: 1, 90: 1}, {7: 1, 91: 1}])))
    x7 | x90 & x91
    """
    n, names = formula.n, formula.names
    if isinstance(formula, CNF):
        terms = _multiplied(formula.clauses, 1)
        return formula if terms is None else readable(n, terms, names)
    clauses = _multiplied(formula.terms, 1 / 2) if formula.size >= _FEW_TERMS else None
    return formula if clauses is None else CNF(n, readable(n, clauses, names).terms, names)


def _multiplied(parts: list[Term], share: float) -> list[Term] | None:
    """Return the least sets that take a literal from each part, by Berge's method.

    Return None if they have more than that share of the parts' literals, or grow far past it.
    """
    most, found = share * sum(map(len, parts)), [0]
    places: dict[int, int] = {}  # A set of literals is an integer, with two bits for each variable.
    for part in parts:
        bits = [2 * places.setdefault(i, len(places)) + value for i, value in part.literals]
        mask = to_mask(bits)
        kept, missed = [x for x in found if x & mask], [x for x in found if not x & mask]
        if len(missed) * len(part) > 4 * most + 4:
            return None
        found = list(kept)
        for bit in bits:
            rivals = [x ^ 1 << bit for x in kept if x & mask == 1 << bit]
            fitting = (x for x in missed if not x >> (bit ^ 1) & 1)
            found += [x | 1 << bit for x in fitting if not rivals or all(r & ~x for r in rivals)]
        if len(found) > len(parts) + len(part) + 2 * _FEW_TERMS:
            return None
    if sum(x.bit_count() for x in found) > most:
        return None
    variables = list(places)
    return [Term({variables[bit >> 1]: bit & 1 for bit in to_frequency(x)}) for x in found]
