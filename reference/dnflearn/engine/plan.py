"""Chooses a run's searches and certificate, by its target, its inputs and ``max_terms``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from dnflearn.base.errors import ParameterError
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Certificate, Verdict
from dnflearn.certificates.table import TableCertificate
from dnflearn.engine import rows
from dnflearn.engine.loop import Route
from dnflearn.engine.partial import covering, cubes_of, open_outputs
from dnflearn.engine.run import Run
from dnflearn.engine.turns import Output
from dnflearn.functions.cubes import Cubes
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.distribution import Distribution, Rows
from dnflearn.inputs.features import Features
from dnflearn.searches.protocol import Search
from dnflearn.searches.table import TRUTH_TABLE

if TYPE_CHECKING:
    from dnflearn.searches.rules.search import RuleSearch

_ON_ONLY = "Its don't-cares were taken as false, since a method or a distribution was chosen."


@dataclass(frozen=True)
class Plan:
    """What the searches draw from, their routes, and what to call the inputs of the guarantee.

    ``settled`` outputs need no run. An ``obstacle`` says why no certificate can be had.
    """

    distribution: Distribution
    routes: Sequence[Route]
    inputs: str
    settled: Sequence[Output] = ()
    obstacle: str = ""
    notes: tuple[str, ...] = ()


def make_plan(
    run: Run,
    distribution: Distribution,
    epsilon: Fraction,
    searches: Sequence[Search],
    max_terms: int | None,
) -> Plan:
    """Plan a run. The first of the method's ``searches`` says what kind of result is wanted."""
    oracle = run.queries.oracle
    parts = open_outputs(oracle.known)
    gives_terms = searches[0].name in ("terms", "boxes")
    if not gives_terms and (max_terms or oracle.classes):
        what = "max_terms" if max_terms else "a model or a Dataset"
        raise ParameterError(
            f"{searches[0].name} gives no rules; with {what}, leave out the method"
        )
    if parts and distribution is oracle.distribution and gives_terms:
        return _partial_plan(run, parts, epsilon, _fitter(run, max_terms))
    if oracle.classes:
        searches = [_fitter(run, max_terms).search]
    elif max_terms:
        from dnflearn.searches.rules.capped import capped

        searches = [capped(searches[0], _fitter(run, max_terms))]
    if isinstance(distribution, Rows):
        return _rows_plan(run, distribution, epsilon, searches)
    certificate = ErrorCertificate(run.queries, distribution, run.account, epsilon)
    routes: list[Route] = [(search, certificate) for search in searches]
    if not (max_terms or oracle.classes):
        routes.append((TRUTH_TABLE, TableCertificate(certificate)))
    obstacle, notes = _too_costly(run, certificate), (_ON_ONLY,) * bool(parts)
    return Plan(distribution, routes, distribution.name, obstacle=obstacle, notes=notes)


def _fitter(run: Run, max_terms: int | None) -> RuleSearch:
    from dnflearn.searches.rules.search import RuleSearch  # Most runs never load it.

    oracle = run.queries.oracle
    space = oracle.space if isinstance(oracle.space, Features) else None
    return RuleSearch(space, max_terms, oracle.outputs)


def _too_costly(run: Run, certificate: Certificate) -> str:
    queries = run.queries
    if certificate.least_cost <= queries.limit or queries.table_cost() is not None:
        return ""
    return (
        f"a certificate for epsilon = {float(certificate.epsilon):g} takes more than the default "
        f"limit of {queries.limit:,} queries; raise epsilon or max_queries"
    )


def _rows_plan(run: Run, table: Rows, epsilon: Fraction, searches: Sequence[Search]) -> Plan:
    seen, certificate = rows.hold_out(run, table, epsilon)
    routes = [(search, certificate) for search in searches]
    obstacle, notes = rows.too_few(run, table, epsilon), rows.caveats(run.queries.oracle, table)
    return Plan(seen, routes, rows.UNSEEN, obstacle=obstacle, notes=notes)


def _partial_plan(
    run: Run, parts: Sequence[BooleanFunction], epsilon: Fraction, fitter: RuleSearch
) -> Plan:
    """Cover each output exactly. If that takes too many terms, fit fewer where it has a value."""
    covers, oracle = [covering(part) for part in parts], run.queries.oracle
    if fitter.max_terms is None or all(cover.size <= fitter.max_terms for cover in covers):
        verdicts = [Verdict(cover, True, Fraction(0)) for cover in covers]
        settled = [Output([], [("cover", verdict)], certified=True) for verdict in verdicts]
        return Plan(oracle.distribution, [], Cubes.name, settled)
    if len(parts) > 1:
        raise ParameterError("with don't-cares, max_terms takes one output at a time; choose one")
    cubes = cubes_of(parts[0])
    search = Search("rules", partial(fitter.steps, known=covers[0].to_dnf()))
    certificate = ErrorCertificate(run.queries, cubes, run.account, epsilon)
    return Plan(cubes, [(search, certificate)], cubes.name)
