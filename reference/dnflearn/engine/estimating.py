"""What `approximate` and `shapley` share: a run whose answer is an estimate, or a whole table."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import pack, point_range, to_frequency
from dnflearn.base.types import Floats, Frequency
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.certificates.table import FEWEST_REPEATS, points_to_repeat
from dnflearn.engine.run import Run
from dnflearn.fast.games import dense_spectrum
from dnflearn.inputs.distribution import Uniform
from dnflearn.inputs.space import BitSpace
from dnflearn.oracle.answers import differences
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.oracle import Oracle
from dnflearn.searches.protocol import Search

UNSPENT_DELTA = Fraction(1, 100)  # A run opens an account, but an estimate draws nothing from it.
MOST_VARIABLES = 5000  # A matrix with a row and a column for each then takes 200 MB.
FEWEST_QUERIES = 16  # With fewer, no point is left over to judge the estimate by.
NOTHING_SEEN = ("No answer differed from the others, so a rare event may have been missed.",)
_DEFAULT_QUERIES, _DEFAULT_PER_VARIABLE = 2000, 25  # Enough to rank a model's main features.
_MOST_COEFFICIENTS = 1 << 16  # The whole spectrum of 16 variables.
_MOST_READINGS = 100  # Of a noisy table; they leave a tenth of the noise's deviation.
_FLOAT_ROUNDING = 2.0**-48  # Of the largest value: what a transform makes of a true zero.


def require_few_variables(n: int) -> None:
    """Refuse more variables than a regression can hold."""
    if n > MOST_VARIABLES:
        raise LimitError(
            f"{n:,} variables are past the limit of {MOST_VARIABLES:,}; "
            "group them, or find those that matter with heavy_coefficients"
        )


def budget_for(oracle: Oracle[Any], max_queries: float | None) -> int:
    """Check that a target can be estimated, and return the most queries to spend on it."""
    if not isinstance(oracle.space, BitSpace):
        raise ParameterError("the target's inputs must be bits; for a model, see prediction_game")
    require_few_variables(oracle.n)
    limit, least = validation.query_limit(max_queries), min(FEWEST_QUERIES, 1 << oracle.n)
    if limit is not None and limit < least:
        raise LimitError(f"max_queries is {limit}, but an estimate needs at least {least}")
    return max(_DEFAULT_QUERIES, _DEFAULT_PER_VARIABLE * oracle.n) if limit is None else limit


def measured_values(data: Dataset) -> NDArray[Any]:
    """Return a dataset's values, if they are numbers or booleans."""
    if data.y.dtype.kind not in "biuf" or not np.isfinite(data.y).all():
        raise ParameterError("y must hold finite numbers or booleans; for classes, call learn")
    return data.y


class _NoCertificate:
    """Stands where the loop expects a certificate, and hands a proposal back uncertified."""

    epsilon = Fraction(0)
    least_cost = reserve = 0

    def cost(self, hypothesis: object) -> int:
        return 0

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        return [Verdict(claim.hypothesis, certified=False) for claim in claims]


def estimate(run: Run, search: Search) -> Any:
    """Run one search to its end, and return what it proposes, or None if it was cut short."""
    (output,) = run.solve(Uniform(run.queries.oracle.n), [(search, _NoCertificate())])
    best = output.best()
    return best and best[1].answer


def table_is_affordable(run: Run) -> bool:
    """Say whether the queries that are left can complete the table."""
    queries, size = run.queries, run.queries.table_cost() or math.inf
    if run.journal and queries.remaining < size <= queries.limit:  # Replaying repays its check.
        points = point_range(0, int(size))
        answers = np.empty((len(points), 1), queries.oracle.dtype)
        queries.ask(points[run.journal.recorded.recall(points, answers)][: queries.remaining])
    cost = queries.table_cost()
    return cost is not None and cost <= queries.remaining


def require_queries_left(run: Run) -> None:
    """Refuse to estimate if the check of a flaky function's journal has used up the budget."""
    if run.queries.remaining < FEWEST_QUERIES // 2:
        raise LimitError("checking the journal left too few queries; raise max_queries")


@dataclass(frozen=True)
class Readings:
    """The mean of ``count`` readings of a table, and the standard deviation of one's ``noise``.

    That was measured with so many degrees of ``freedom``.
    """

    table: Floats
    count: int = 1
    noise: float = 0.0
    freedom: int = 1

    def polynomial(self) -> tuple[dict[Frequency, float], float]:
        """Return the coefficients that stand out, and the share of the variance that they leave."""
        spectrum, unit = dense_spectrum(self.table), float(np.abs(self.table).max()) or 1.0
        squares = (spectrum / unit) ** 2
        blur = (self.noise / unit) ** 2 / self.count / len(spectrum)  # In each coefficient.
        kept = np.flatnonzero(squares > max(_FLOAT_ROUNDING**2, np.log(len(spectrum)) * 2 * blur))
        kept = kept[np.argsort(-squares[kept])[:_MOST_COEFFICIENTS]]
        dropped = np.delete(squares, kept)
        lost = dropped[dropped > _FLOAT_ROUNDING**2].sum() + blur * (2 * len(kept) - len(spectrum))
        again = blur * self.count * len(spectrum)  # The noise in a new answer.
        variance = max(squares[1:].sum() - blur * len(spectrum), 0) + again
        share = float((max(lost, 0) + again) / variance) if variance else 0.0
        return dict(
            zip(map(to_frequency, kept.tolist()), spectrum[kept].tolist(), strict=True)
        ), share


def table_in(data: Dataset, values: Floats) -> Readings | None:
    """Return each point's mean value, if every one has a row. Rows that disagree show noise."""
    masks, first, place, counts = np.unique(pack(data.bits()), True, True, True, axis=0)
    if len(masks) < 1 << data.n:
        return None
    changes, freedom = values - values[first][place.ravel()], max(len(values) - len(masks), 1)
    means = np.bincount(place.ravel(), changes) / counts
    noise = float(np.hypot.reduce(changes - means[place.ravel()])) / math.sqrt(freedom)
    return Readings(values[first] + means, int(counts.min()), noise, freedom)


def read_table(run: Run, true: float, false: float) -> Readings:
    """Read the table. If points that are asked again change, average what the budget allows."""
    queries, n = run.queries, run.queries.oracle.n

    def numbers(answers: NDArray[Any]) -> Floats:
        return np.where(answers[:, 0], true, false) if answers.dtype == np.bool_ else answers[:, 0]

    queries.report("reading the table")
    table = numbers(queries.table())
    count = 0 if queries.oracle.deterministic else min(FEWEST_REPEATS, queries.remaining)
    points = points_to_repeat(n, count, run.stream(0))
    before, now = table[points[:, 0]], numbers(queries.ask_again(points))
    if not differences(before, now).any():
        return Readings(table)
    queries.flaky, more = True, min(queries.remaining >> n, _MOST_READINGS - 1)
    unit = float(np.abs(before - now).max())  # So that no square overflows.
    total, squares = np.zeros(len(table)), float((((before - now) / unit) ** 2).sum())
    for _ in range(more):
        change = (numbers(queries.table(again=True)) - table) / unit
        total, squares = total + change, squares + float(change @ change)
    noise = unit * math.sqrt(squares / (2 * (count + more * len(table))))
    freedom = min(count + more * len(table), len(table))  # Each change is from the first reading.
    return Readings(table + unit * total / (1 + more), 1 + more, noise, freedom)
