"""Asks pairs of coalitions, and blends two models of the game by how well they predict."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from dnflearn.base.points import pack
from dnflearn.base.types import Bits, Floats, Frequency, Indices
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.searches.approximation.regression import Regression, spread
from dnflearn.searches.approximation.rows import values_at
from dnflearn.searches.approximation.search import MOST_POINTS, held_out_count
from dnflearn.searches.games import process
from dnflearn.searches.games.coalitions import Correction, spread_over_sizes
from dnflearn.searches.protocol import Proposal, Search, Steps, Task, ask

LEVEL = 0.95
"""How often an interval is meant to hold the true value."""

_POOL = 2200  # Pairs to choose among; choosing half of them takes half a second.
_POOL_FACTOR = 6  # A larger pool than this many times the pairs gains little.
_MOST_PAIRS = 4000  # For the Gaussian process, whose matrices then take 128 MB each.
_MOST_STEPS = 3e7  # Pairs times the square of the players: the process's closed form.
_ROUNDS = 4  # As for a plain fit.
_DOUBT = 8  # The blend is chosen on the held-out pairs, so as many more count as no gain.
_LEADERS = 0.5  # A fit shrinks the largest values most, so they bear this much more of its error.
_FEW_WORTHS = 4  # With so many answers to each worth, a fit can meet them all by chance.
_WIDENING = 1.3  # Times players over pairs: with few pairs, a model's own errors flatter it.


@dataclass(frozen=True)
class Estimate:
    """Shapley values with the half-widths of their intervals, if any, and a polynomial."""

    values: Floats
    margins: Floats | None
    baseline: float
    coefficients: dict[Frequency, float]


def shapley_search(most: int) -> Search:
    """Return the search that estimates Shapley values within ``most`` queries."""

    def steps(task: Task) -> Steps[None]:
        count = min(most, MOST_POINTS, (1 << task.n) - 1) // 2
        pairs, worths = yield from _answered(task, chosen_pairs(task.n, count, task.rng))
        found = estimate(pairs, worths, task.rng)
        yield Proposal(lambda: found, error=0)

    return Search("asking coalitions", steps, needs_uniform=True)


def _answered(task: Task, pairs: Bits) -> Steps[tuple[Bits, Floats]]:
    """Ask the pairs that the budget allows, and return them with their worths.

    Checking a journal takes from the budget, and replaying it gives that back. So a resumed run
    plans the same pairs and asks in rounds, in a random order in case the last never comes.
    """
    order = np.append(0, 1 + task.rng.spawn(1)[0].permutation(len(pairs) - 1))
    worths, done = np.zeros((2, len(pairs))), 0
    while len(part := order[done : done + task.budget.remaining // 2]):
        answers = yield from ask(np.concatenate([pack(pairs[part]), pack(1 - pairs[part])]))
        worths[:, part], done = answers.reshape(2, -1), done + len(part)
    asked = np.sort(order[:done])
    return pairs[asked], worths[:, asked]


def chosen_pairs(n: int, count: int, rng: np.random.Generator) -> Bits:
    """Return the pairs to ask: the most telling, or random ones if choosing would be slow."""
    pool = min(_POOL_FACTOR * count, _POOL, int(_MOST_STEPS / 2) // n**2)
    if 2 * pool < 3 * count:
        return spread_over_sizes(n, count, rng)
    pairs = spread_over_sizes(n, pool, rng)
    return process.most_telling(pairs, count) if len(pairs) > count else pairs


def estimate(pairs: Bits, worths: Floats, rng: np.random.Generator) -> Estimate:
    """Estimate from the worths of each pair's smaller side, in row 0, and larger side, in row 1."""
    (m, n), correction = pairs.shape, Correction(pairs)
    unit = spread(worths.ravel()) or 1.0
    odd = (worths[0] - worths[1]) / (2 * unit)
    held = 1 + rng.choice(m - 1, held_out_count(m), replace=False)
    coefficients, held_errors = _polynomial(pairs, worths, held)
    polynomial = SparsePolynomial(n, coefficients)
    left = odd - (polynomial.evaluate(pairs) - polynomial.evaluate(1 - pairs)) / (2 * unit)
    values = polynomial.shapley_values() / unit + correction.values(left)
    errors, weights = np.zeros(m), correction.importance[held]
    errors[held] = held_errors / unit
    squares = errors**2 * (m / len(held))
    if np.abs(left).max() > 1e-9 and m <= _MOST_PAIRS and m * n**2 <= _MOST_STEPS:
        other, other_errors = process.posterior(pairs, odd)
        share = _share(errors[held], other_errors[held], weights)
        values = share * values + (1 - share) * other
        blended = share * errors[held] + (1 - share) * other_errors[held]
        gain = (weights @ blended**2 + 1e-300) / (weights @ other_errors[held] ** 2 + 1e-300)
        squares = other_errors**2 * (gain * len(held) + _DOUBT) / (len(held) + _DOUBT)
    values += (-2 * odd[0] - values.sum()) / n
    kinds = len(np.unique(worths))
    if _FEW_WORTHS * kinds <= worths.size:
        squares += 1 / m  # As if one pair had been off by the worths' deviation.
    known = kinds > 1 and m >= n  # Fewer pairs than players cannot tell whose a large value is.
    margins = unit * _margins(correction, squares, values) if known else None
    return Estimate(unit * values, margins, float(worths[0, 0]), coefficients)


def _polynomial(
    pairs: Bits, worths: Floats, held: Indices
) -> tuple[dict[Frequency, float], Floats]:
    """Fit all the answers. Also return the errors on the odd parts of pairs that were held out."""
    points, fit = np.stack([pack(pairs), pack(1 - pairs)]), Regression(pairs.shape[1])
    words = points.shape[-1]
    fit.use(np.delete(points, held, 1).reshape(-1, words), np.delete(worths, held, 1).ravel())
    fit.improve(_ROUNDS)
    errors = worths[:, held] - [fit.predict(side[held]) for side in points]
    exact = fit.exact()
    if exact is not None and fit.meets(exact, points.reshape(-1, words), worths.ravel()):
        errors = worths[:, held] - [values_at(exact, side[held], fit.n) for side in points]
        return exact, (errors[0] - errors[1]) / 2
    fit.use(points.reshape(-1, words), worths.ravel())
    return fit.coefficients(), (errors[0] - errors[1]) / 2


def _share(first: Floats, second: Floats, weights: Floats) -> float:
    """Return the share of the first model in the blend whose errors are least."""
    gap = second - first
    return float(np.clip((weights @ (second * gap)) / (weights @ gap**2 + 1e-300), 0, 1))


def _margins(correction: Correction, squares: Floats, values: Floats) -> Floats:
    """Return half-widths by Student's t, with as many degrees as errors that really count."""
    parts = correction.importance * squares
    if not parts.any():
        return np.zeros(len(values))
    parts /= parts.max()
    shares = 1 / len(values) + _LEADERS * values**2 / (values @ values + 1e-300)
    unseen = 4 * squares.mean() * shares * correction.blindness
    variances = correction.variances(squares * correction.unasked) + unseen
    freedom = 3 * parts.sum() ** 2 / (parts @ parts)  # A normal error's square varies by itself.
    widening = 1 + _WIDENING * len(variances) / len(squares)
    margins: Floats = widening * special.stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(variances)
    return margins
