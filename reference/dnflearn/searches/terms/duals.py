"""Turning a DNF into a CNF, or back, where that makes it shorter."""

from __future__ import annotations

from dnflearn.functions.cnf import CNF
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Literal, Term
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
    most, found = share * sum(map(len, parts)), [frozenset[Literal]()]
    for part in parts:
        kept = [chosen for chosen in found if not chosen.isdisjoint(part.literals)]
        if (len(found) - len(kept)) * len(part) > 4 * most + 4:
            return None
        grown = [
            chosen | {(i, value)}
            for chosen in found
            if chosen.isdisjoint(part.literals)
            for i, value in part.literals
            if (i, 1 - value) not in chosen
        ]
        found = kept + [new for new in grown if not any(map(new.issuperset, kept))]
        if len(found) > len(parts) + len(part) + 2 * _FEW_TERMS:
            return None
    return [Term(dict(chosen)) for chosen in found] if sum(map(len, found)) <= most else None
