"""From a fitted plane or a small known function to a `Vote`, and back to a short DNF."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dnflearn.base.points import point_range, unpack
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Variables
from dnflearn.functions.table import TruthTable
from dnflearn.functions.vote import Vote
from dnflearn.searches.terms.table import table_formula
from dnflearn.searches.vote import fit

_TABULATED = 16  # The table of so many variables takes about a millisecond.
_FEWEST_TERMS = 10  # A shorter DNF reads as well as a vote does.
_ROUNDS = 20  # Of adding the points that a fit gets wrong; a few are usual.
_ADDED = 64  # Points in each round.


def vote_of(plane: fit.Plane, voters: Sequence[int], variables: Variables) -> Vote:
    """Return a plane over some variables as a vote over all."""
    common = int(np.gcd.reduce(plane.weights)) or 1
    weights = dict(zip(voters, (plane.weights // common).tolist(), strict=True))
    threshold = -(-plane.least // common) - sum(min(weight, 0) for weight in weights.values())
    return Vote(variables.n, weights, threshold, variables.names)


def shorter_vote(h: BooleanFunction) -> Vote | None:
    """Return an equal vote, if there is one and ``h`` has twice as many parts as it has voters."""
    few = h.size < max(_FEWEST_TERMS, 2 * len(h.mentioned()))
    return None if few or (isinstance(h, DNF) and _has_both_signs(h)) else equal_vote(h)


def short_formula(vote: Vote) -> DNF | None:
    """Return an equal DNF, if it is too short to give way to a vote.

    >>> print(short_formula(Vote(100, {7: 2, 8: 1, 90: 1}, 2)))
    x7 | x8 & x90
    """
    voters = sorted(vote.mentioned()) or [0]
    if len(voters) > _TABULATED:
        return None
    weights = {voters.index(voter): weight for voter, weight in vote.weights.items()}
    table = TruthTable.of(Vote(len(voters), weights, vote.threshold))
    formula = table_formula(table, _FEWEST_TERMS - 1)
    return None if formula is None else formula.renumbered(voters, vote.n, vote.names)


def _has_both_signs(dnf: DNF) -> bool:
    literals = {literal for term in dnf.terms for literal in term.literals}
    return len(literals) > len(dnf.mentioned())


def equal_vote(h: BooleanFunction) -> Vote | None:
    """Return a vote that equals a function of few variables on every point, if one is found."""
    voters = sorted(h.mentioned())
    if not 0 < len(voters) <= _TABULATED or h.n << len(voters) > 1 << 28:
        return None
    rows = unpack(point_range(0, 1 << len(voters)), len(voters))
    bits = np.zeros((len(rows), h.n), np.uint8)
    bits[:, voters] = rows
    labels = h.evaluate(bits)
    changes = [
        np.diff(labels.view(np.int8).reshape(-1, 2, 1 << i), axis=1) for i in range(len(voters))
    ]
    if any(change.min() < 0 < change.max() for change in changes):  # A voter takes one side.
        return None
    used = [i for i, change in enumerate(changes) if change.any()]
    if not used:
        return Vote(h.n, {}, int(not labels[0]), h.names)
    rows, rng = rows[:, used], np.random.default_rng(0)
    chosen, coefficients = rng.integers(0, len(rows), _ADDED), np.zeros(len(used) + 1)
    for _ in range(_ROUNDS):
        coefficients = fit.regression(rows[chosen], labels[chosen], coefficients)
        plane, mistakes = fit.simplest(
            fit.finely_rounded(coefficients), rows[chosen], labels[chosen]
        )
        wrong = np.flatnonzero((plane.margins(rows) > 0) != labels)
        if not len(wrong):
            return vote_of(plane, [voters[i] for i in used], h)
        if mistakes > len(chosen) // _ADDED:
            break
        chosen = np.concatenate([chosen, rng.permutation(wrong)[:_ADDED]])
    return None
