"""The frequencies that might join a fit: its own, and those that differ by one variable."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dnflearn.base.types import Floats, Indices
from dnflearn.searches.approximation.ridge import Posterior
from dnflearn.searches.approximation.rows import Rows, degrees, flipped

_PARENTS = 600  # Besides the variables. Weaker frequencies seldom have a neighbour that matters.
_MOST_NEIGHBOURS = 1 << 21  # Bounds the memory and the time of one look at them.
_LIKELY = 8000  # The candidates with the strongest neighbours: several times any fit's size.
_STRIKING = 20  # A squared z-score that noise reaches once in 100,000 tries.
_FAINT = 1e-5  # Of an estimate's variance: a neighbour this weak is as good as none.


@dataclass(frozen=True)
class Candidates:
    """Frequencies, each with an estimate of its coefficient that ignores its own prior.

    The fit's own come first, in their order. ``traits`` has a row for each, from which
    `prior_variances` judges how large a coefficient to expect.
    """

    frequencies: Indices
    estimates: Floats
    variances: Floats
    traits: Floats


def candidates(rows: Rows, frequencies: Indices, ratios: Floats, fit: Posterior) -> Candidates:
    """Look at the neighbours of a fit's strongest frequencies."""
    n, count, unit = rows.n, len(frequencies), fit.noise / fit.freedom
    doubt = fit.noise * ratios * (1 - fit.trust)
    energy, influence = _strengths(frequencies, fit.coefficients**2 + doubt, n)
    parents = _parents(frequencies, energy, n)
    first, place = _distinct(frequencies, parents, n)
    support = _support(frequencies[parents], energy[parents], influence, place[count:], len(first))
    sums = rows.neighbour_sums(frequencies[parents], fit.residuals / fit.freedom).ravel()
    estimates = np.concatenate([fit.coefficients / fit.trust, sums])
    variances = np.concatenate([doubt / fit.trust, np.full(len(sums), unit)])
    certain = (first < count) | (estimates[first] ** 2 > _STRIKING * unit)
    kept = _largest(np.where(certain, np.inf, support[0] + support[1]), count + _LIKELY)
    kept = np.union1d(place[:count], kept)
    kept = kept[np.argsort(first[kept])]
    parent, variable = np.divmod(first[kept][count:] - count, n)
    sources = frequencies[np.concatenate([np.arange(count), parents[parent]])]
    found = flipped(sources, np.concatenate([np.full(count, n), variable]), n)
    traits = _traits(found, support[:, kept], influence, _FAINT * unit)
    return Candidates(found, estimates[first[kept]], variances[first[kept]], traits)


def _largest(scores: Floats, count: int) -> Indices:
    return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]


def _strengths(frequencies: Indices, energy: Floats, n: int) -> tuple[Floats, Floats]:
    """Return each frequency's expected square, and each variable's share of their sum."""
    energy[0] = energy[1:].max()  # The mean's own size says nothing of its neighbours.
    totals = np.bincount(frequencies.ravel(), energy.repeat(frequencies.shape[1]), n + 1)
    return energy, totals[:n] / energy[1:].sum() + _FAINT / n


def _parents(frequencies: Indices, energy: Floats, n: int) -> Indices:
    """Prefer single variables, so that a pair is seen even if neither matters alone."""
    single = degrees(frequencies, n) <= 1
    count = min(int(single.sum()) + _PARENTS, max(_MOST_NEIGHBOURS // n, 2))
    return _largest(energy + single * energy[0], count)


def _distinct(frequencies: Indices, parents: Indices, n: int) -> tuple[Indices, Indices]:
    """List the frequencies and then the neighbours. Return who is first of a kind, and the kinds.

    A frequency's key is the XOR of a random word for each variable, so no neighbour is built.
    """
    words = np.random.default_rng(0).integers(1 << 63, size=n + 1)
    words[n] = 0
    keys = np.bitwise_xor.reduce(words[frequencies], axis=1)
    keys = np.concatenate([keys, (keys[parents, None] ^ words[:n]).ravel()])
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return first, place


def _support(
    parents: Indices, energy: Floats, influence: Floats, place: Indices, count: int
) -> Floats:
    """Return each candidate's energy from subsets, from supersets, and from subsets' roots."""
    inside = np.zeros((len(parents), len(influence) + 1), np.bool_)
    np.put_along_axis(inside, parents, True, axis=1)
    up = np.outer(energy, influence) * ~inside[:, :-1]
    amounts = up, energy[:, None] * inside[:, :-1], np.sqrt(up)
    return np.array([np.bincount(place, amount.ravel(), count) for amount in amounts])


def _traits(frequencies: Indices, support: Floats, influence: Floats, faint: float) -> Floats:
    degree = degrees(frequencies, len(influence))
    subsets = np.log(support[0] + faint)
    supersets = np.log1p(support[1] / (1000 * faint))
    evenness = np.log(support[2] ** 2 + faint) - subsets  # Large if all its subsets are strong.
    members = np.append(np.log(influence), 0)[frequencies].sum(axis=1) / 2
    by_degree = [degree >= 0, degree == 1, degree == 2, degree == 3, np.maximum(degree - 4, 0)]
    return np.column_stack([subsets, supersets, evenness, members, *by_degree])
