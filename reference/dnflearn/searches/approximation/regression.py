"""A sparse polynomial that improves in rounds: fit, look at the neighbours, learn the prior."""

from __future__ import annotations

import math

import numpy as np

from dnflearn.base.types import Floats, Frequency, Indices, Packed
from dnflearn.searches.approximation.candidates import candidates
from dnflearn.searches.approximation.prior import FIRST_WEIGHTS, learned_weights, prior_variances
from dnflearn.searches.approximation.ridge import Posterior, ridge
from dnflearn.searches.approximation.rows import Rows, degrees, linear, listed, padded, values_at

SPARE_POINTS = 5
"""A fit with so many more points than coefficients is seldom perfect by accident."""

_FIRST_SIZE = 200  # Beyond the variables. It doubles each round, as the prior becomes reliable.
_SIZE_FACTOR = 18  # Times the root of the points. Four times the size gains only 5%.
_LAST_WIDTH = 2  # The last round has this many times the size.
_LEAST_SIZE = 600  # So many are cheap however few the points.
_MOST_SIZE = 2400  # Factoring their matrix takes a third of a second.
_MOST_PRODUCTS = 2e11  # Points times pairs of frequencies, in a round of about three seconds.
_MOST_ROUNDS = 10  # Past these, the error has always stopped falling or reached 0.
_FALLING = 0.8  # Overfitting alone does not lower the error to this share in a round.
_FIRST_NOISE = 0.3  # Of the variance: about what a linear fit to a model leaves.
_NOISE_SHARE = 0.3  # Of the error, at least. With less, the fit comes to pass through every point.
_LEAST_NOISE = 1e-8  # Below this, the matrices are too ill-conditioned to factor.
_NEGLIGIBLE = 0.001  # With less trust than this, a coefficient is not worth its place.
_DROPPED = 0.005  # The smallest coefficients go, until they add this share to the error.
_ROUNDING = 1e-5  # Of the values' spread: a sum in single precision can be off by this much.
_SURE = 20  # A squared z-score that noise reaches once in 100,000 tries.
_LITTLE = 0.1  # Of the noise: the most that is risked for a far shorter polynomial.
_NEARLY_EXACT = 0.05  # Least squares is tried once the noise is under this share.


def spread(values: Floats) -> float:
    """Return the standard deviation, even of values whose squares would overflow."""
    largest = float(np.abs(values).max())
    return largest and largest * float(np.std(values / largest))


def tolerance(values: Floats) -> float:
    """Return how far off a prediction of these values may be from rounding alone."""
    return _ROUNDING * spread(values) + 64 * float(np.spacing(np.abs(values).max()))


class Regression:
    """The fit to some points. What it has learned carries over when it is given more."""

    def __init__(self, n: int) -> None:
        self.n, self.frequencies = n, linear(n)
        self._variances, self._noise = np.full(n + 1, 1 / n), _FIRST_NOISE
        self._weights, self._size = FIRST_WEIGHTS, _FIRST_SIZE

    def use(self, points: Packed, values: Floats) -> None:
        """Fit these points from now on, in place of any earlier ones."""
        self._rows, self._mean = Rows(points, self.n), float(values.mean())
        self._unit = spread(values) or 1.0
        self._values = (values - self._mean) / self._unit
        self._tolerance = tolerance(values / self._unit)
        self._fit = self._solve()

    @property
    def _is_linear(self) -> bool:
        return bool(self.frequencies.shape[1] == 1)

    def _solve(self) -> Posterior:
        return ridge(self._rows, self._values, self.frequencies, self._variances / self._noise)

    def improve(self, rounds: int) -> None:
        """Choose the frequencies anew so many times, and then for as long as the error falls."""
        if rounds and self._is_linear and self.exact() is not None:
            return
        before = math.inf
        for done in range(rounds and _MOST_ROUNDS):
            error = self._fit.error
            if error < _LEAST_NOISE or (done >= rounds and error > _FALLING * before):
                return
            self._round()
            before = error

    def widen(self) -> None:
        """End with one round that admits more frequencies than every round could afford."""
        if self._fit.noise > _LEAST_NOISE:
            self._round(_LAST_WIDTH)

    def _round(self, width: int = 1) -> None:
        old, noise = self._variances, self._fit.noise
        found = candidates(self._rows, self.frequencies, old / self._noise, self._fit)
        self._weights = learned_weights(found, self._weights)
        variances = prior_variances(found, self._weights)
        variances[: len(old)] = np.sqrt(variances[: len(old)] * old)  # Damping stops oscillation.
        variances[0] = 1
        kept = self._chosen(variances, _NEGLIGIBLE * noise / self._rows.m, width)
        newcomers = variances[kept[kept >= len(old)]].sum()  # They will explain part of the noise.
        self._noise = max(noise - newcomers, _NOISE_SHARE * min(self._fit.error, 1), _LEAST_NOISE)
        degree = degrees(found.frequencies[kept], self.n).max()
        self.frequencies, self._variances = found.frequencies[kept, :degree], variances[kept]
        self._fit = self._solve()

    def _chosen(self, variances: Floats, least: float, width: int) -> Indices:
        """Return the mean, and the frequencies with the largest variances."""
        m = self._rows.m
        self._size = min(self._size, max(int(_SIZE_FACTOR * math.sqrt(m)), _LEAST_SIZE))
        affordable = min(_MOST_SIZE, int(math.sqrt(_MOST_PRODUCTS / m)))
        size = min(self.n + width * self._size, max(affordable, self.n + _LEAST_SIZE))
        self._size *= 2
        order = 1 + np.argsort(-variances[1:])[:size]
        return np.concatenate([[0], order[: max(1, np.count_nonzero(variances[order] > least))]])

    def suggest(self, coefficients: dict[Frequency, float]) -> None:
        """Take in frequencies that were found in another way, with about their coefficients."""
        known = dict(zip(listed(self.frequencies, self.n), self._variances, strict=True))
        for key, value in coefficients.items():
            known[key] = max(known.get(key, 0), (value / self._unit) ** 2)
        self.frequencies = padded(list(known), self.n)
        self._variances = np.array(list(known.values()))
        self._fit = self._solve()

    def predict(self, points: Packed) -> Floats:
        """Return the fit's value at some points."""
        values = Rows(points, self.n).values(self.frequencies, self._fit.coefficients)
        return self._mean + self._unit * values

    def coefficients(self) -> dict[Frequency, float]:
        """Return the polynomial, less the coefficients that hardly change its error."""
        values = self._fit.coefficients
        order = np.argsort(values**2)
        small = np.cumsum(values[order] ** 2) <= _DROPPED * self._fit.noise
        return self._polynomial(self.frequencies[order[~small]], values[order[~small]])

    def sure_coefficients(self) -> dict[Frequency, float] | None:
        """Return those that stand far out of the noise, if all the others add up to little."""
        values, noise = self._fit.coefficients, self._fit.noise
        sure = values**2 > _SURE * noise / self._rows.m
        if values[~sure] @ values[~sure] > _LITTLE * noise or not sure.any():
            return None
        flat = np.full(sure.sum(), 1 / _LEAST_NOISE)
        refitted = ridge(self._rows, self._values, self.frequencies[sure], flat).coefficients
        return self._polynomial(self.frequencies[sure], refitted)

    def meets(self, coefficients: dict[Frequency, float], points: Packed, values: Floats) -> bool:
        """Say whether a polynomial has these values at these points, to within rounding."""
        errors = np.abs(values_at(coefficients, points, self.n) - values)
        return bool(errors.max(initial=0) <= 2 * self._tolerance * self._unit)

    def exact(self) -> dict[Frequency, float] | None:
        """Return a polynomial that meets every point, with some to spare, if one is at hand."""
        room = self._rows.m - SPARE_POINTS
        if len(self.frequencies) <= room and self._is_linear:
            return self._least_squares(self.frequencies)
        if self._fit.noise > _NEARLY_EXACT or room < 2:
            return None
        # Rows that are not uniform can leave weak characters collinear, so first try without them.
        sizes = np.append(np.inf, self._fit.coefficients[1:] ** 2)
        order = np.argsort(-sizes)[: 1 + 3 * room // 4]
        strong = order[sizes[order] > max(self._fit.noise, _ROUNDING)]
        found = self._least_squares(self.frequencies[strong])
        return self._least_squares(self.frequencies[order]) if found is None else found

    def _least_squares(self, frequencies: Indices) -> dict[Frequency, float] | None:
        """Fit without shrinking. If that is perfect, drop the zeros and fit the rest again."""
        for _ in range(2):
            flat = np.full(len(frequencies), 1 / _LEAST_NOISE)
            fit = ridge(self._rows, self._values, frequencies, flat)
            if np.abs(fit.residuals).max() > self._tolerance:
                return None
            refinement = ridge(self._rows, fit.residuals, frequencies, flat)
            values = fit.coefficients + refinement.coefficients
            kept = np.abs(values) > self._tolerance / math.sqrt(self._rows.m)
            frequencies, values = frequencies[kept], values[kept]
            if not kept.any():
                break
        return self._polynomial(frequencies, values)

    def _polynomial(self, frequencies: Indices, values: Floats) -> dict[Frequency, float]:
        keys = listed(frequencies, self.n)
        result = dict(zip(keys, (self._unit * values).tolist(), strict=True))
        mean = result.pop((), 0.0) + self._mean
        rounding = self._tolerance * self._unit / self._rows.m
        return {(): mean, **result} if abs(mean) > rounding else result
