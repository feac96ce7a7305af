"""What `learn` and `learn_outputs` return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context, Decimal
from typing import TYPE_CHECKING, TypedDict

from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.errors import LimitError
from dnflearn.base.types import Booleans
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.function import (
    SHOWN_ROWS,
    BooleanFunction,
    boolean_from,
    clipped,
    counted,
    quoted,
)
from dnflearn.functions.notebook import Table
from dnflearn.functions.result import BooleanResult, Result
from dnflearn.functions.rules import Rules
from dnflearn.functions.storable import (
    Document,
    from_document,
    real,
    typed,
)
from dnflearn.inputs.distribution import Uniform

if TYPE_CHECKING:
    from dnflearn.engine.explanation import Explanation
    from dnflearn.engine.spectrum_result import SpectrumResult


def rounded_up(bound: float) -> str:
    """Return a bound to three digits, never understating it.

    >>> rounded_up(0.009991), rounded_up(0.0)
    ('0.01', '0')
    """
    return f"{float(Context(3, ROUND_CEILING).plus(Decimal(str(bound)))):g}"


class Facts(TypedDict):
    """The keywords of `RunFacts`."""

    seed: int | None
    distribution: str
    flaky: bool
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class RunFacts:
    """What every result of the engine records of its run.

    Attributes
    ----------
    seed
        It repeats the search; None if a generator was given.
    distribution
        The inputs that the guarantee is about, in words.
    flaky
        Whether the function answered a point in two ways.
    notes
        Sentences that a reader of the result should not miss.
    """

    seed: int | None = field(default=None, compare=False)
    distribution: str = Uniform.name
    flaky: bool = False
    notes: tuple[str, ...] = ()

    def closing_lines(self) -> list[str]:
        """Return the notes and the seed, to print below the result."""
        flaky = ["The function is flaky: it answered a point in two ways."] if self.flaky else []
        return [*flaky, *self.notes, *([] if self.seed is None else [f"seed: {self.seed}"])]

    @staticmethod
    def facts_from(fields: Document) -> Facts:
        """Return the keywords for these fields from a document, which may lack them."""
        seed = fields.get("seed")
        return {
            "seed": None if seed is None else validation.integer("seed", seed),
            "distribution": typed(fields.get("distribution", Uniform.name), str),
            "flaky": typed(fields.get("flaky", False), bool),
            "notes": tuple(typed(note, str) for note in typed(fields.get("notes", []), list)),
        }


@dataclass(frozen=True, repr=False)
class LearnResult(RunFacts, BooleanResult, kind="learned"):
    """What `learn` returns: a hypothesis, with a bound on its error.

    Attributes
    ----------
    hypothesis
        What was learned. `predict` applies it.
    error_bound
        Except with probability ``delta``, it is wrong on at most this share of the inputs.
    certified
        Whether that bound is at most ``epsilon``.
    queries
        The rows that the function was given.
    epsilon, delta
        What the run was asked for.
    method
        What found it: one of the methods, or ``"table"``.
    history
        Pairs of the queries so far and the estimated error.
    error_by_terms
        For rules that were fitted to a sample, entry k estimates the error of the best k.

    Examples
    --------
    >>> import dnflearn as dl
    >>> result = dl.learn(dl.parse_formula("a & ~b"), epsilon=0.01, seed=0)
    >>> result.hypothesis, result.verdict()
    (<DNF a & ~b>, 'error <= 0 (certified)')
    """

    hypothesis: BooleanFunction
    error_bound: float
    certified: bool
    queries: int
    epsilon: float
    delta: float
    method: str
    history: tuple[tuple[int, float], ...] = ()
    error_by_terms: tuple[float, ...] = field(default=(), kw_only=True)

    def verdict(self) -> str:
        """Return the bound on the error, and whether it meets ``epsilon``."""
        status = "certified" if self.certified else f"NOT certified for epsilon = {self.epsilon:g}"
        return f"error <= {rounded_up(self.error_bound)} ({status})"

    def term_lines(self) -> list[str]:
        """Return a DNF's terms, each after the share of all inputs that satisfy it."""
        return self.hypothesis.lines()

    def headline(self) -> str:
        return f"{self.verdict()} on {self.distribution}, except with probability {self.delta:g}"

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return a summary with at most ``rows`` terms; None shows them all."""
        return "\n".join([super().text(rows), *self.closing_lines()])

    def by_output(self) -> Sequence[LearnResult]:
        return (self,)

    @classmethod
    def from_fields(cls, fields: Document) -> LearnResult:
        return LearnResult(
            boolean_from(fields["hypothesis"]),
            real(fields["error_bound"]),
            typed(fields["certified"], bool),
            validation.integer("queries", fields["queries"]),
            real(fields["epsilon"]),
            real(fields["delta"]),
            typed(fields["method"], str),
            tuple((typed(spent, int), real(error)) for spent, error in fields["history"]),
            error_by_terms=tuple(map(real, fields.get("error_by_terms", ()))),
            **cls.facts_from(fields),
        )


@dataclass(frozen=True, repr=False)
class OutputsResult(RunFacts, Result, kind="outputs"):
    """A result for each output. Their bounds hold together, except with the probability given.

    Attributes
    ----------
    results
        A `LearnResult` for each output. Index this result by an output's number or name to get one.
    queries
        The rows that the function was given.
    output_names
        The outputs' names, or None.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.multi(lambda X: X[:, :2], n=3, outputs=2, output_names=["p", "q"])
    >>> result = dl.learn_outputs(f, epsilon=0.01, seed=0)
    >>> result.certified, result["q"].hypothesis
    (True, <DNF x1>)
    """

    results: tuple[LearnResult, ...]
    queries: int
    output_names: tuple[str, ...] | None = None

    @property
    def hypothesis(self) -> Circuit[BooleanFunction]:
        """All the hypotheses, which together predict a row of outputs."""
        return Circuit([result.hypothesis for result in self.results], self.output_names)

    @property
    def certified(self) -> bool:
        """Whether every output is certified."""
        return all(result.certified for result in self.results)

    @property
    def error_bound(self) -> float:
        """The largest bound on the error of one output."""
        return max(result.error_bound for result in self.results)

    def predict(self, X: ArrayLike) -> Booleans:
        """Return a row of outputs for each row of an ``(m, n)`` array of zeros and ones."""
        return self.hypothesis.predict(X)

    def as_function(self) -> Circuit[BooleanFunction]:
        return self.hypothesis

    def by_output(self) -> Sequence[LearnResult]:
        return self.results

    @classmethod
    def from_fields(cls, fields: Document) -> OutputsResult:
        results = tuple(typed(from_document(part), LearnResult) for part in fields["results"])
        circuit = Circuit([result.hypothesis for result in results], fields["output_names"])
        queries = validation.integer("queries", fields["queries"])
        return OutputsResult(results, queries, circuit.output_names, **cls.facts_from(fields))

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[LearnResult]:
        return iter(self.results)

    def __getitem__(self, output: int | str) -> LearnResult:
        if isinstance(output, str):
            output = self.hypothesis.output_number(output)
        return self.results[output]

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return a summary with a line for at most ``rows`` outputs; None shows every term too."""
        circuit, lines = self.hypothesis, []
        few_rules = isinstance(circuit[0], Rules) and circuit.size + len(self) <= (rows or 0)
        for j, result in enumerate(self.results):
            name = quoted(circuit.output_name(j))
            lines.append(f"{name}: {result.verdict()}; {result.hypothesis.summary()}")
            lines += result.term_lines() if rows is None or few_rules else []
            lines += [f"  {note}" for note in result.notes if note not in self.notes]
        return "\n".join([*clipped(lines, rows), *self._above_table(), *self.closing_lines()])

    def _above_table(self) -> list[str]:
        each = "each with" if self.certified else "and every output has"
        return [
            f"{sum(result.certified for result in self):,} of {counted(len(self), 'output')} "
            f"certified, {each} error <= {rounded_up(self.error_bound)} "
            f"on {self.distribution}; {counted(self.queries, 'query', 'queries')} in all"
        ]

    def _as_table(self) -> Table:
        circuit, rows = self.hypothesis, []
        for j, result in enumerate(self.results):
            notes = [note for note in result.notes if note not in self.notes]
            verdict = ". ".join([result.verdict(), *notes])
            rows.append((circuit.output_name(j), verdict, repr(result.hypothesis)[1:-1]))
        return Table(("output", "verdict", "hypothesis"), rows)


class OutOfReachError(LimitError):
    """A default limit was met before a certificate; ``best`` is the best result until then.

    Parameters
    ----------
    message
        Which limit was met, and what to do.
    best
        The best result, whose bound is still true.

    Examples
    --------
    >>> import dnflearn as dl
    >>> few_rows = dl.Dataset([[0, 1], [1, 0]] * 10, [True, False] * 10)
    >>> try:
    ...     dl.learn(few_rows, epsilon=0.01, seed=0)
    ... except OutOfReachError as error:
    ...     print(error.best.certified)
    False
    """

    def __init__(
        self, message: str, best: LearnResult | OutputsResult | SpectrumResult | Explanation
    ) -> None:
        super().__init__(message, best)
        self.best = best

    def __str__(self) -> str:
        return str(self.args[0])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a run; ``best`` is the best result until then, with an honest bound.

    Parameters
    ----------
    best
        The best result, whose bound is still true.

    Examples
    --------
    >>> import dnflearn as dl
    >>> def impatient(progress):
    ...     if progress.queries > 100:
    ...         raise KeyboardInterrupt  # As Ctrl-C does.
    >>> try:
    ...     dl.learn(dl.DNF(40, [{0: 1, 9: 1}]), 0.001, seed=0, progress=impatient)
    ... except Interrupted as stop:
    ...     print(stop.best.certified)
    False
    """

    def __init__(self, best: LearnResult | OutputsResult | SpectrumResult | Explanation) -> None:
        super().__init__(best)
        self.best = best

    def __str__(self) -> str:
        return f"the best result so far is this exception's `best`:\n{self.best}"
