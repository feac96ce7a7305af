"""Splits a rule that is too wide, such as `true`, where no single condition improves it.

The false rows in it are fitted by a rule of their own, a hole. Then r without the hole a & b is the
two rules r & ~a and r & ~b.
"""

from __future__ import annotations

import numpy as np

from dnflearn.inputs.box import complement
from dnflearn.searches.rules.fit import Fit
from dnflearn.searches.rules.grid import Grid

_SEEDS = 6  # As many as for a new rule.


def split_widest(fit: Fit, most: int, rng: np.random.Generator) -> bool:
    """Cut a hole in the rule that alone covers most false rows, and say whether that helped."""
    grid, rules, loss = fit.grid, list(fit.rules), fit.loss()
    alone = [grid.inside(rule, fit.without(i)[0]) for i, rule in enumerate(rules)]
    false = [grid.count(rows)[1] for rows in alone]
    if not any(false):
        return False
    i = int(np.argmax(false))
    rows = np.flatnonzero(alone[i])
    holes = Fit(Grid(grid.features, grid.codes[rows], rows >= grid.positives), rng)
    holes.regrow(0, _SEEDS)
    if not holes.rules or not holes.is_telling(0):
        return False
    fit.rules[i : i + 1] = [
        (*rules[i], cut._replace(side=side))
        for cut in holes.rules[0]
        for side in complement(grid.features[cut.feature], [cut.side])
    ][: most - len(rules) + 1]
    fit.revise()
    if len(fit.rules) <= len(rules) or fit.loss() >= loss:
        fit.rules = rules
    return fit.rules is not rules
