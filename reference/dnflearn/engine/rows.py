"""Learning where the inputs are a table of rows: setting some aside, and saying what went wrong."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import distinct
from dnflearn.base.types import Number, Packed
from dnflearn.certificates import held_out
from dnflearn.certificates.account import attempt_share
from dnflearn.certificates.held_out import HeldOutCertificate
from dnflearn.engine.partial import as_sample
from dnflearn.engine.results import OutputsResult, rounded_up
from dnflearn.engine.run import Run
from dnflearn.functions.partial import PartialFunction
from dnflearn.inputs.distribution import Distribution, Rows
from dnflearn.oracle.classes import Classes
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.model import Model
from dnflearn.oracle.oracle import BooleanOracle, MultiOracle, Oracle, oracle_of_rows

UNSEEN = "unseen rows from the same source"

_NOT_TRAINED = "The bound assumes that the model was not trained on these rows."
_SPLIT_STREAM = 3
_TELLING_ROWS = 30  # Independent draws hardly ever give so many rows, each an even number of times.


def as_target(f: Any, epsilon: Fraction, delta: Number) -> Any:
    """Return the oracle of a `Dataset` or of a file's sample, and any other target as it is."""
    known = f.known if isinstance(f, BooleanOracle) else f
    if isinstance(known, PartialFunction):
        f = as_sample(known, 2 * rows_needed(epsilon, validation.probability("delta", delta))) or f
    return dataset_oracle(f) if isinstance(f, Dataset) else f


def dataset_oracle(data: Dataset) -> BooleanOracle | MultiOracle:
    """Return an oracle that is never asked, whose own distribution is the labelled rows."""
    classes = Classes.among(data.y, data.positive)
    labels, options = classes.outputs(data.y), {"deterministic": True}
    return oracle_of_rows(_unasked, data.table, classes, labels, options)


def _unasked(batch: object) -> NoReturn:
    raise ParameterError("a Dataset has no answers beyond its own rows")


def caveats(oracle: Oracle[Any], table: Distribution) -> tuple[str, ...]:
    """Return what a bound on a model's own rows assumes, since no query can check it."""
    return (_NOT_TRAINED,) if isinstance(oracle.fn, Model) and table is oracle.distribution else ()


def is_labelled(distribution: object) -> bool:
    """Say whether a distribution is a dataset's."""
    return isinstance(distribution, Rows) and distribution.labels is not None


def rows_needed(epsilon: Fraction, delta: Fraction, outputs: int = 1) -> int:
    """Return the fewest held-out rows with which a run can certify epsilon."""
    return held_out.rows_needed(epsilon, attempt_share(delta, 1) / outputs)


def hold_out(run: Run, rows: Rows, epsilon: Fraction) -> tuple[Rows, HeldOutCertificate]:
    """Return the rows that searches may see, and a certificate that alone has the others."""
    _require_no_copies(rows)
    needed = rows_needed(epsilon, run.account.delta, run.queries.oracle.outputs)
    # Queries make up for rows that a search lacks, so it can spare more if a certificate is a must.
    ample = Fraction(1, 2 if run.must_certify and rows.labels is None else 3)
    parts = held_out.split(len(rows.points), needed, ample, run.stream(_SPLIT_STREAM))
    seen, held = (
        Rows(rows.points[p], None if rows.labels is None else rows.labels[p]) for p in parts
    )
    if seen.labels is not None:  # These are all the answers that the searches will have.
        run.queries.twins.see(seen.points, seen.labels)
    return seen, HeldOutCertificate(run.queries, run.account, epsilon, held.points, held.labels)


def halves(run: Run, rows: Rows) -> tuple[Rows, Packed]:
    """Return half of the rows to search with, and the others in random order."""
    _require_no_copies(rows)
    held, seen = np.split(
        run.stream(_SPLIT_STREAM).permutation(rows.points), [len(rows.points) // 2]
    )
    return Rows(seen), held


def _require_no_copies(rows: Rows) -> None:
    """Refuse a table that was stacked on itself, since its held-out rows would all be seen."""
    counts = np.bincount(distinct(rows.points)[1])
    if len(counts) >= _TELLING_ROWS and (copies := np.gcd.reduce(counts)) > 1:
        raise ParameterError(
            f"each of the {len(counts):,} different rows is there {copies} times, or a multiple of "
            "that; copies say nothing more about unseen rows, so give each once. If these rows are "
            "all the inputs there are, give a sampler of them as the distribution"
        )


def too_few(run: Run, rows: Rows, epsilon: Fraction) -> str:
    """Return why a table is too short for any certificate, or nothing if it is not."""
    size, delta, outputs = len(rows.points), run.account.delta, run.queries.oracle.outputs
    if (needed := rows_needed(epsilon, delta, outputs)) <= size // 2:
        return ""
    least = held_out.error_bound(0, size // 2, attempt_share(delta, 1) / outputs)
    return (
        f"{size:,} rows are too few for epsilon = {float(epsilon):g}: that takes {needed:,} held "
        f"out, and so {2 * needed:,} in all. These can certify {float(least):g} at best; raise "
        "epsilon, or set max_terms for the best rules with the bound that the rows allow"
    )


def shortfall(rows: Rows, results: OutputsResult) -> str:
    """Return why no certificate came of a table that was long enough."""
    worst = max(results, key=lambda result: result.error_bound)
    seen = f" err on {worst.history[-1][1]:.3g} of the held-out rows, and" if worst.history else ""
    return (
        f"{_contradiction(rows, worst.epsilon)}the best rules found ({worst.hypothesis.summary()})"
        f"{seen} have a bound of {rounded_up(worst.error_bound)} where {worst.epsilon:g} was asked "
        "for; raise epsilon, give more rows, or set max_terms to accept the best rules of that "
        "number (the best so far are in this error's `best`)"
    )


def _contradiction(rows: Rows, epsilon: float) -> str:
    """Name two equal rows with different labels, if such rows use up half of epsilon."""
    if rows.labels is None:
        return ""
    group = distinct(rows.points)[1]
    trues = np.stack([np.bincount(group, column) for column in rows.labels.T])
    forced = np.minimum(trues, np.bincount(group) - trues)
    output = int(forced.sum(axis=1).argmax())
    if (share := forced[output].sum() / len(group)) < epsilon / 2:
        return ""
    equal = np.flatnonzero(group == forced[output].argmax())
    first, second = sorted(
        equal[[rows.labels[equal, output].argmin(), rows.labels[equal, output].argmax()]]
    )
    return (
        f"the rows contradict each other: rows {first} and {second}, counting from 0, are equal "
        f"but have different labels, and such rows make any rules wrong on {share:.3g} of the "
        "table unless a column tells them apart. So "
    )
