"""What `explain` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from dnflearn.base import validation
from dnflearn.engine.results import RunFacts, rounded_up
from dnflearn.functions.conditions import Condition
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import SHOWN_ROWS, counted
from dnflearn.functions.notebook import Table
from dnflearn.functions.result import BooleanResult
from dnflearn.functions.rules import Rules
from dnflearn.functions.storable import Document, from_document, real, typed


@dataclass(frozen=True, repr=False)
class Explanation(RunFacts, BooleanResult, kind="explanation"):
    """A rule under which a function keeps one ``answer``.

    Attributes
    ----------
    hypothesis : DNF or Rules
        The rule, as a function that is true where it applies. `predict` gives that.
    answer : bool
        The function's answer at the point that was explained.
    error_bound : float
        Except with probability ``delta``, at most this share of the distribution's points that
        meet the rule get another answer.
    coverage : float
        The share of the distribution that meets the rule. For rows or a sampler, an estimate.
    certified : bool
        Whether ``error_bound`` is at most ``epsilon``.
    queries : int
        The rows that the function was given.
    epsilon, delta : float
        What the run was asked for.

    Examples
    --------
    >>> import dnflearn as dl
    >>> why = dl.explain(dl.parse_formula("a & b | c"), [1, 0, 0], 0.05, seed=1)
    >>> why.answer, str(why.hypothesis), why.coverage
    (False, '~b & ~c', 0.25)
    """

    hypothesis: DNF | Rules
    answer: bool
    error_bound: float
    certified: bool
    coverage: float
    queries: int
    epsilon: float
    delta: float

    @property
    def term(self) -> Mapping[int, int] | Mapping[str, Condition]:
        """The rule, mapping each variable's number or feature's name to its condition."""
        return self.hypothesis.terms[0]

    def headline(self) -> str:
        return f"{str(self.answer).lower()} when {self.hypothesis}"

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return the rule, with what is known of it."""
        return "\n".join([*self._above_table(), *self.closing_lines()])

    def _as_table(self) -> Table:
        return Table()  # Its one rule is in the headline.

    def _above_table(self) -> list[str]:
        status = "certified" if self.certified else f"NOT certified for epsilon = {self.epsilon:g}"
        bound = (
            f"error <= {rounded_up(self.error_bound)} ({status}) on {self.distribution} that meet "
            f"the rule, except with probability {self.delta:g}"
        )
        cost = f"{counted(self.queries, 'query', 'queries')}; it covers {100 * self.coverage:.3g}%"
        return [self.headline(), bound, cost]

    @classmethod
    def from_fields(cls, fields: Document) -> Explanation:
        rule = from_document(fields["hypothesis"])
        if not isinstance(rule, DNF | Rules) or rule.size != 1:
            raise TypeError("an explanation holds one rule")
        return Explanation(
            rule,
            typed(fields["answer"], bool),
            real(fields["error_bound"]),
            typed(fields["certified"], bool),
            real(fields["coverage"]),
            validation.integer("queries", fields["queries"]),
            real(fields["epsilon"]),
            real(fields["delta"]),
            **cls.facts_from(fields),
        )
