"""Takes proposals to their certificates, and the verdicts back to the searches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dnflearn.certificates.account import Account
from dnflearn.certificates.protocol import Certificate, Claim, Verdict
from dnflearn.engine.examples import Examples
from dnflearn.engine.turns import Output, Runner
from dnflearn.oracle.queries import BudgetSpent, Queries
from dnflearn.searches.protocol import Ask

_MOST_REFUSALS = 2  # A search that still errs on an example cannot learn it, so it is patched in.


@dataclass(frozen=True)
class Judge:
    """``failed`` is called after an attempt whose points go on to a search."""

    queries: Queries[Any]
    account: Account
    examples: Examples | None
    failed: Callable[[], None]

    def attempt(self, outputs: list[Output], runners: list[Runner], *, last: bool = False) -> None:
        """Have the runners' proposals judged, together if they share a certificate."""
        if last or any(runner.rehearsed for runner in runners):
            self.account.end_rehearsal()
        for certificate in {id(r.certificate): r.certificate for r in runners}.values():
            claims = {
                runner: claim
                for runner in runners
                if runner.certificate is certificate
                if (claim := self._claim(runner, outputs[runner.output], last=last))
            }
            if claims and not any(
                isinstance(runner.request, Ask) for runner in runners if not last
            ):
                self._settle(certificate, claims, outputs, last=last)

    def _claim(self, runner: Runner, output: Output, *, last: bool) -> Claim | None:
        """Fix a runner's hypothesis, or send it back with the examples that it gets wrong."""
        assert runner.proposal is not None
        hypothesis = runner.proposal.hypothesis
        last = last or runner.request is None  # One that has ended can learn from no more examples.
        wrong = self.examples and self.examples.mistakes(runner.output, hypothesis, last=last)
        if not last and (self.queries.twins.first[output.twins] != runner.output).any():
            return None  # Trying a constant has parted a twin, which first gets its own searches.
        if self.examples and wrong and len(wrong.points):
            if not last and runner.refusals < _MOST_REFUSALS and runner.name != "table":
                runner.refusals += 1
                runner.resume(wrong)
                return None
            if not self.queries.flaky:  # Or else the example's one answer may be the mistake.
                hypothesis = self.examples.patched(hypothesis, wrong)
        effort = sum(other.spent for other in output.runners)
        noisy = runner.proposal.noisy or self.queries.flaky
        return Claim(
            runner.output, hypothesis, effort, noisy, output.twins, runner.proposal.surcharge
        )

    def _settle(
        self,
        certificate: Certificate,
        claims: dict[Runner, Claim],
        outputs: list[Output],
        *,
        last: bool,
    ) -> None:
        """Make one attempt. The searches whose attempt cannot be paid for end."""
        rehearsal, before = self.account.rehearsing, self.queries.spent
        try:
            verdicts = self._verdicts(certificate, list(claims.values()), last=last)
        except BudgetSpent:
            for runner in claims:
                runner.stop()
            return
        if not (last or rehearsal or all(verdict.certified for verdict in verdicts)):
            self.failed()
        for runner, verdict in zip(claims, verdicts, strict=True):
            runner.rehearsed = rehearsal and verdict.certified
            runner.failed += (
                0 if verdict.certified else (self.queries.spent - before) // len(claims)
            )
            if not rehearsal:
                outputs[runner.output].record(runner, verdict, self.queries.spent)
            if runner.request is not None and not (last or runner.rehearsed):
                runner.resume(verdict.evidence)

    def _verdicts(
        self, certificate: Certificate, claims: list[Claim], *, last: bool
    ) -> list[Verdict]:
        queries = self.queries
        if not last and certificate.cost(claims[0].hypothesis) > queries.remaining:
            raise BudgetSpent
        if not last:
            queries.report("certifying")
        queries.rehearsing = self.account.rehearsing
        try:
            return certificate.attempt(claims, last=last)
        finally:
            queries.rehearsing = False
