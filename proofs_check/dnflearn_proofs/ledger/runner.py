"""Running checks, and judging whether they found what the ledger records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from time import process_time

from dnflearn.base.parallel import ordered_map
from dnflearn_proofs.ledger.catalogue import all_claims
from dnflearn_proofs.ledger.entry import Claim
from dnflearn_proofs.ledger.run import Counterexample, Run


@dataclass(frozen=True)
class Outcome:
    """What checking one claim found.

    Attributes
    ----------
    id
        The claim's id.
    cases, covered
        The cases decided one by one, and the instances that they stand for.
    seconds
        How long it took.
    notes
        The figures that the check recorded.
    counterexample
        The recomputed witness or, for a claim that holds, the control's.
    problem
        How the check disagrees with the ledger, or None.

    Examples
    --------
    >>> outcome = next(verify_all(["fourier.parseval"]))
    >>> outcome.ok, outcome.problem
    (True, None)
    """

    id: str
    cases: int
    covered: int
    seconds: float
    notes: tuple[str, ...]
    counterexample: str | None
    problem: str | None

    @property
    def ok(self) -> bool:
        """Whether the check found what the ledger records."""
        return self.problem is None


def verify(claim: Claim, deep: bool = False) -> Outcome:
    """Run a claim's check and its control. An exception in either is a disagreement.

    Parameters
    ----------
    claim
        The claim to check.
    deep
        Whether to cover the larger range.

    Returns
    -------
    Outcome
        What was found. It is ``ok`` if that is what the ledger records.

    Examples
    --------
    >>> verify(all_claims()["fourier.parseval"]).ok
    True
    """
    start, run = process_time(), Run(deep=deep)
    try:
        found, problem = _judge(claim, run)
    except Exception as error:
        found, problem = None, f"the check raised {type(error).__name__}: {error}"
    seconds = process_time() - start
    return Outcome(claim.id, run.cases, run.covered, seconds, tuple(run.notes), found, problem)


def _judge(claim: Claim, run: Run) -> tuple[str | None, str | None]:
    found = _counterexample(claim, run)
    if claim.erratum is not None:
        if found is None:
            return None, "the witness does not refute the statement"
        agrees = found == claim.erratum.witness
        return found, None if agrees else f"the witness came out differently: {found}"
    if found is not None:
        return None, f"the statement is false: {found}"
    if run.cases == 0:
        return None, "no case met the premise"
    found = _counterexample(claim, Run(control=True))
    return found, None if found is not None else f"the control survived: {claim.control}"


def _counterexample(claim: Claim, run: Run) -> str | None:
    try:
        claim.check(run)
    except Counterexample as found:
        return str(found)
    return None


def verify_all(
    ids: Iterable[str], deep: bool = False, executor: Executor | None = None
) -> Iterator[Outcome]:
    """Yield the outcome of each claim in order. Only ids and outcomes pass between processes.

    Parameters
    ----------
    ids
        The claims' ids.
    deep
        Whether to cover the larger range.
    executor
        A pool in which to run the checks. By default they run here, one by one.

    Examples
    --------
    >>> [outcome.ok for outcome in verify_all(["fourier.parseval"])]
    [True]
    """
    return ordered_map(partial(_verify_id, deep=deep), ids, executor)


def _verify_id(id: str, deep: bool) -> Outcome:
    return verify(all_claims()[id], deep)
