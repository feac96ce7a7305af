"""The frequencies that might join a fit: its own, and those that differ by one variable."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dnflearn.base.types import Booleans, Floats, Indices
from dnflearn.searches.approximation.ridge import Posterior
from dnflearn.searches.approximation.rows import Rows, degrees, flipped

_PARENTS = 600  # Besides the variables. Weaker frequencies seldom have a neighbour that matters.
_MOST_NEIGHBOURS = 1 << 21  # Bounds the memory and the time of one look at them.
_MOST_FLIPS = 100_000  # The rest add little to any candidate, and sorting them would be slow.
_LIKELY = 9000  # The candidates with the strongest neighbours: several times any fit's size.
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


@dataclass(frozen=True)
class _Flips:
    """Neighbours, each as a frequency of the fit and a variable to flip, with what it passes on."""

    parents: Indices
    variables: Indices
    estimates: Floats
    removes: Booleans
    energy: Floats


def candidates(rows: Rows, frequencies: Indices, ratios: Floats, fit: Posterior) -> Candidates:
    """Look at the neighbours of a fit's strongest frequencies."""
    n, count, unit = rows.n, len(frequencies), fit.noise / fit.freedom
    doubt = fit.noise * ratios * (1 - fit.trust)
    energy, influence = _strengths(frequencies, fit.coefficients**2 + doubt, n)
    flips = _flips(rows, frequencies, energy, influence, fit)
    # One list holds the fit's own frequencies, as flips of no variable, and then the neighbours.
    parents = np.concatenate([np.arange(count), flips.parents])
    variables = np.concatenate([np.full(count, n), flips.variables])
    estimates = np.concatenate([fit.coefficients / fit.trust, flips.estimates])
    variances = np.concatenate([doubt / fit.trust, np.full(len(flips.parents), unit)])
    first, place = _distinct(frequencies, parents, variables, n)
    support = _support(flips, place[count:], len(first))
    scores = np.where(estimates[first] ** 2 > _STRIKING * unit, np.inf, support[0] + support[1])
    kept = np.union1d(place[:count], _largest(scores, _LIKELY))
    kept = kept[np.argsort(first[kept])]
    found = flipped(frequencies[parents[first[kept]]], variables[first[kept]], n)
    traits = _traits(found, support[:, kept], influence, _FAINT * unit)
    return Candidates(found, estimates[first[kept]], variances[first[kept]], traits)


def _flips(
    rows: Rows, frequencies: Indices, energy: Floats, influence: Floats, fit: Posterior
) -> _Flips:
    """Estimate every neighbour's coefficient, and keep the striking ones and the likeliest."""
    parents = _parents(frequencies, energy, rows.n)
    estimates = rows.neighbour_sums(frequencies[parents], fit.residuals / fit.freedom).ravel()
    inside = np.zeros((len(parents), rows.n + 1), np.bool_)
    np.put_along_axis(inside, frequencies[parents], True, axis=1)
    passed = (energy[parents, None] * np.where(inside[:, :-1], 1, influence)).ravel()
    striking = estimates**2 > _STRIKING * fit.noise / fit.freedom
    kept = _largest(np.where(striking, 1 + passed, passed), _MOST_FLIPS)
    row, variables = np.divmod(kept, rows.n)
    found = estimates[kept].astype(np.float64)
    return _Flips(parents[row], variables, found, inside[row, variables], passed[kept])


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


def _distinct(
    frequencies: Indices, parents: Indices, variables: Indices, n: int
) -> tuple[Indices, Indices]:
    """Return the first flip that gives each frequency, and which frequency each flip gives.

    A frequency's key is the XOR of a random word for each variable, so no neighbour is built.
    """
    words = np.append(np.random.default_rng(0).integers(1 << 63, size=n), 0)
    keys = np.bitwise_xor.reduce(words[frequencies], axis=1)[parents] ^ words[variables]
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return first, place


def _support(flips: _Flips, place: Indices, count: int) -> Floats:
    """Return each candidate's energy from subsets, from supersets, and from subsets' roots."""
    up, down = flips.energy * ~flips.removes, flips.energy * flips.removes
    return np.array([np.bincount(place, amount, count) for amount in (up, down, np.sqrt(up))])


def _traits(frequencies: Indices, support: Floats, influence: Floats, faint: float) -> Floats:
    degree = degrees(frequencies, len(influence))
    subsets = np.log(support[0] + faint)
    supersets = np.log1p(support[1] / (1000 * faint))
    evenness = np.log(support[2] ** 2 + faint) - subsets  # Large if all its subsets are strong.
    members = np.append(np.log(influence), 0)[frequencies].sum(axis=1) / 2
    by_degree = [degree >= 0, degree == 1, degree == 2, degree == 3, np.maximum(degree - 4, 0)]
    return np.column_stack([subsets, supersets, evenness, members, *by_degree])
