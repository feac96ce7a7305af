"""The certificate for rows: its bound, its use of each row once, and who may see those rows."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

import numpy as np
import sympy as sp

import dnflearn as dl
from dnflearn.base.points import pack
from dnflearn.base.types import Indices
from dnflearn.certificates import held_out
from dnflearn.certificates.account import Account, attempt_share
from dnflearn.certificates.protocol import Claim
from dnflearn.engine.rows import dataset_oracle, hold_out
from dnflearn.engine.run import open_run
from dnflearn.inputs.distribution import Rows
from dnflearn.oracle.queries import Queries
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.chances import Chance, bounded
from dnflearn_proofs.tools.symbolic import identity

SOURCE = "learn"
MODULE = "dnflearn.certificates.held_out"


def _chance(mistakes: int, rows: int, p: Fraction) -> Fraction:
    return comb(rows, mistakes) * p**mistakes * (1 - p) ** (rows - mistakes)


@holds(
    "tuned.held_out.monotone",
    "The chance of at most k mistakes in m rows falls as the error rises.",
    source=SOURCE,
    method="symbolic",
    scope="all errors, and all k < m",
    control="the derivative lacks the factor m - k",
)
def monotone(run: Run) -> None:
    """By induction on k, the derivative of the tail is -(m - k) C(m, k) p^k (1 - p)^(m - k - 1),
    which is negative. So if the tail at the reported bound is at most delta, it is at every larger
    error too, and the bound is too low only on an event of probability at most delta.
    """
    p, m, k, c = sp.symbols("p m k c", positive=True)  # c is C(m, k).
    term, before = c * p**k * (1 - p) ** (m - k), c * k / (m - k + 1)

    def slope(j: sp.Expr, binomial: sp.Expr) -> sp.Expr:
        return -run.vary(m - j, sp.Integer(1)) * binomial * p**j * (1 - p) ** (m - j - 1)

    identity(run, sp.diff((1 - p) ** m, p), slope(sp.Integer(0), sp.Integer(1)), "no mistakes")
    identity(run, (slope(k - 1, before) + sp.diff(term, p)) / term, slope(k, c) / term, "one more")


@holds(
    "tuned.held_out.coverage",
    "On a fixed number of rows, the bound is at most the true error with chance at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="every sample of up to 30 rows; every error at which the chance peaks; 2 values of delta",
    deep_scope="every sample of up to 120 rows; every error at which the chance peaks; 2 deltas",
    control="with probability at most delta / 2",
    functions=(f"{MODULE}.error_bound", f"{MODULE}.excludes"),
)
def coverage(run: Run) -> None:
    """The shipped bound is found in ball arithmetic, and here the chances are added in fractions.
    Between two of its values the chance only falls, so those are the errors to try.
    """
    chances = []
    for delta, rows in product((Fraction(1, 5), Fraction(1, 200)), range(1, run.pick(31, 121))):
        bounds = [held_out.error_bound(mistakes, rows, delta) for mistakes in range(rows + 1)]
        for p in set(bounds) - {1}:
            low = sum(_chance(k, rows, p) for k, bound in enumerate(bounds) if bound <= p)
            chances.append(Chance(Fraction(low), delta, f"{rows} rows, an error of {p}"))
    bounded(run, chances, tighter=2)


@holds(
    "tuned.held_out.attempts",
    "An attempt errs with at most its share of delta, even after its search saw earlier ones.",
    source=SOURCE,
    method="exhaustive",
    scope="every sequence of 8 held-out rows from 2 points, labelled by fair coins; 2 attempts",
    control="the second attempt may take the first one's rows again",
    functions=(f"{MODULE}.HeldOutCertificate",),
)
def attempts(run: Run) -> None:
    """The rows are independent draws, and equal rows are no exception. An attempt's size and
    hypothesis depend only on earlier rows, so its mistakes are binomial, and the shares of delta
    add up. Here every hypothesis errs on half of all rows. The shipped certificate faces a search
    that memorises the rows of the first attempt. A sequence matters only through the counts in each
    attempt, so each is run once and weighted.
    """
    delta, half, ways_too_low = Fraction(1, 2), 4, [0, 0]
    kinds = list(product((0, 1), (False, True)))
    groups = Counter(tuple(sorted(rows)) for rows in product(kinds, repeat=half))
    for (first, ways), (second, more) in product(groups.items(), repeat=2):
        for j, bound in enumerate(_two_bounds(first + second, delta, reuse=run.control)):
            ways_too_low[j] += ways * more * (bound <= Fraction(1, 2))
    run.require(all(ways_too_low), "each attempt can give a bound that is too low")
    chances = (
        Chance(Fraction(ways, len(kinds) ** (2 * half)), attempt_share(delta, j), f"attempt {j}")
        for j, ways in enumerate(ways_too_low, 1)
    )
    bounded(run, chances)


def _two_bounds(
    rows: tuple[tuple[int, bool], ...], delta: Fraction, *, reuse: bool
) -> tuple[Fraction, Fraction]:
    table = np.array(rows, np.uint8)
    queries = Queries(dl.Oracle.boolean(lambda X: X[:, 0], 1))
    points, labels = pack(table[:, :1]), table[:, 1:] == 1
    judge = held_out.HeldOutCertificate(
        queries, Account(delta, [0]), Fraction(1, 2), points, labels
    )
    (first,) = judge.attempt([Claim(0, dl.DNF(1, []))], last=False)
    seen = first.evidence
    votes = [(2 * seen.labels[seen.points[:, 0] == x].astype(int) - 1).sum() for x in (0, 1)]
    if reuse:
        judge.points, judge.labels, judge.used = seen.points, seen.labels[:, None], 0
    (second,) = judge.attempt([Claim(0, dl.TruthTable([bool(v > 0) for v in votes]))], last=True)
    return first.bound, second.bound


@holds(
    "tuned.held_out.unseen",
    "The rules that are fitted to a Dataset do not depend on its held-out rows.",
    source=SOURCE,
    method="sampled",
    scope="4 tables with numbers, categories and gaps, whose held-out rows are replaced by others",
    control="nor do they depend on as many of the other rows",
    functions=(f"{MODULE}.split", "dnflearn.engine.rows.hold_out"),
)
def unseen(run: Run) -> None:
    """The split depends only on the number of rows and the seed. The features are read from all
    rows, but numbers get no bounds, and thresholds and sets of categories are chosen from the
    searched rows alone. So held-out rows with new categories, gaps, outliers and opposite labels
    must leave every prediction on the searched rows, and on new numbers, as it was.
    """
    for seed in range(4):
        rng, size = np.random.default_rng(seed), 300
        X = {"a": rng.random(size), "b": rng.choice(list("kmpt"), size).astype(object)}
        y = ((X["a"] > 0.4) & (X["b"] != "m")) ^ (rng.random(size) < 0.1)
        before, held = dl.learn(dl.Dataset(X, y), 0.3, seed=seed, max_terms=3), _held(size, seed)
        changed = run.vary(held, np.setdiff1d(np.arange(size), held)[: len(held)])
        probe: Any = {"a": rng.random(1000) * 2 - 0.5, "b": rng.choice(list("kmpt"), 1000)}
        X["a"][changed] = np.resize([np.nan, -9.0, 0.4, 9.0], len(held))
        X["b"][changed], y[changed] = np.resize(["a", None, "n", "z"], len(held)), ~y[changed]
        after = dl.learn(dl.Dataset(X, y), 0.3, seed=seed, max_terms=3)
        same = before.hypothesis.scores == after.hypothesis.scores  # type: ignore[attr-defined]
        run.case(same and (before.predict(probe) == after.predict(probe)).all(), f"table {seed}")


def _held(size: int, seed: int) -> Indices:
    """Return the numbers of the rows that a run holds out, by giving it those numbers as rows."""
    numbers = np.arange(size, dtype=np.uint64)[:, None]
    with open_run(dataset_oracle(dl.Dataset([[0]], [0])), 0.01, seed) as run:
        return hold_out(run, Rows(numbers), Fraction(3, 10))[1].points[:, 0].astype(np.intp)
