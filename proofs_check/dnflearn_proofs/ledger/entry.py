"""An entry of the ledger, and the three decorators that make one from a check."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc
from typing import Literal, TypeAlias

from dnflearn_proofs.ledger.run import Run

Verdict: TypeAlias = Literal["holds", "refuted", "gap"]
Method: TypeAlias = Literal["proved", "symbolic", "exhaustive", "witness", "sampled"]
Grade: TypeAlias = Literal["substantive", "minor"]
Check: TypeAlias = Callable[[Run], None]


@dataclass(frozen=True, kw_only=True)
class Erratum:
    """What is wrong with a printed statement or proof.

    Parameters
    ----------
    printed
        What the authors say.
    fault
        Our objection, if the witness does not speak for itself.
    witness
        Letter for letter, the description of the false case that the check must reach, so every
        figure in it is recomputed.
    repair
        What to say instead.
    survives
        What becomes of the main result.
    grade
        ``"minor"`` if the repair changes only a misprint, a constant or a logarithmic factor, and
        ``"substantive"`` if it changes an algorithm, an argument or a result.

    Examples
    --------
    >>> Erratum(printed="n < 2", witness="n = 2", repair="n <= 2", survives="All.").grade
    'minor'
    """

    printed: str
    fault: str | None = None
    witness: str
    repair: str
    survives: str
    grade: Grade = "minor"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement, the verdict that the ledger records for it, and the check that must agree.

    Make one with `holds`, `refuted` or `gap`.

    Attributes
    ----------
    id
        Its dotted name, such as ``"bjt.lemma1"``.
    statement, source
        The statement in words, and where it comes from.
    verdict
        ``"holds"``, ``"refuted"`` or ``"gap"``.
    method
        How it is checked.
    scope, deep_scope
        What the default run covers, and what ``--deep`` does, in words.
    check
        The function that tests it, given a `Run`.
    control
        The too strong statement that the check tests when `Run.control` is set.
    erratum
        What is wrong, unless it holds.
    remark
        A misprint or an omission that leaves the statement true. The errata list it.
    functions
        The dotted names of the library's functions that the check calls.
    uses
        The ids of the claims that the argument rests on.
    cites
        The facts that it takes on trust, each in a few words.

    Examples
    --------
    >>> from dnflearn_proofs.ledger import all_claims
    >>> claim = all_claims()["bjt.lemma1"]
    >>> claim.verdict, claim.scope_of(deep=False) == claim.scope
    ('holds', True)
    """

    id: str
    statement: str
    source: str
    verdict: Verdict
    method: Method
    scope: str
    check: Check
    deep_scope: str | None = None
    control: str | None = None
    erratum: Erratum | None = None
    remark: str | None = None
    functions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()

    def scope_of(self, deep: bool) -> str:
        """Return, in words, what the default or the deep run covers.

        Parameters
        ----------
        deep
            Whether the run is that of ``--deep``.
        """
        return self.deep_scope or self.scope if deep else self.scope

    @property
    def argument(self) -> str:
        """How the check works: its docstring, with each paragraph on one line."""
        return re.sub(r"(?<=\S)\n(?=[^\s-])", " ", cleandoc(self.check.__doc__ or ""))


def holds(
    id: str,
    statement: str,
    *,
    source: str,
    method: Literal["proved", "symbolic", "exhaustive", "sampled"],
    scope: str,
    control: str,
    deep_scope: str | None = None,
    remark: str | None = None,
    functions: tuple[str, ...] = (),
    uses: tuple[str, ...] = (),
    cites: tuple[str, ...] = (),
) -> Callable[[Check], Claim]:
    """Record a true statement. Its check must meet a case, and must refute the control.

    Parameters
    ----------
    id
        Its dotted name, such as ``"bjt.lemma1"``.
    statement, source
        The statement in words, and where it comes from.
    method
        ``"proved"``, ``"symbolic"``, ``"exhaustive"`` or ``"sampled"``. The first is for a whole
        statement, for every n, with each step decided by a solver. Such a claim cites nothing and
        uses only proved claims.
    scope, deep_scope
        What the default run covers, and what ``--deep`` does, in words.
    control
        The too strong statement that the check tests when `Run.control` is set.
    remark
        A misprint or an omission that leaves the statement true. The errata list it.
    functions
        The dotted names of the library's functions that the check calls.
    uses
        The ids of the claims that the argument rests on.
    cites
        The facts that it takes on trust, each in a few words.

    Returns
    -------
    Callable[[Check], Claim]
        A decorator that turns a check into a `Claim`.

    Examples
    --------
    >>> from dnflearn_proofs.ledger import verify
    >>> @holds("example.squares", "x^2 >= x", source="arithmetic", method="exhaustive",
    ...        scope="x below 10", control="x^2 > x")
    ... def squares(run):
    ...     for x in range(10):
    ...         run.case(x * x >= x + run.vary(0, 1), f"x = {x}")
    >>> verify(squares).ok
    True
    """
    return lambda check: Claim(
        id=id,
        statement=statement,
        source=source,
        verdict="holds",
        method=method,
        scope=scope,
        check=check,
        deep_scope=deep_scope,
        control=control,
        remark=remark,
        functions=functions,
        uses=uses,
        cites=cites,
    )


@dataclass(frozen=True)
class _Faulty:
    """Record a faulty statement: this is `refuted` and `gap`, which return a decorator.

    Parameters
    ----------
    id, statement, source, scope, functions
        As in `holds`.
    erratum
        What is wrong. The check must fail at its ``witness``.

    Examples
    --------
    >>> from dnflearn_proofs.ledger import verify
    >>> wrong = Erratum(printed="x^2 > x", witness="x = 0", repair="x^2 >= x", survives="All.")
    >>> @refuted("example.squares", "x^2 > x", source="a misprint", scope="x = 0", erratum=wrong)
    ... def squares(run):
    ...     run.case(0 * 0 > 0, "x = 0")
    >>> verify(squares).ok
    True
    """

    verdict: Verdict

    def __call__(
        self,
        id: str,
        statement: str,
        *,
        source: str,
        scope: str,
        erratum: Erratum,
        functions: tuple[str, ...] = (),
    ) -> Callable[[Check], Claim]:
        return lambda check: Claim(
            id=id,
            statement=statement,
            source=source,
            verdict=self.verdict,
            method="witness",
            scope=scope,
            check=check,
            erratum=erratum,
            functions=functions,
        )


refuted = _Faulty("refuted")
"""Record a false statement. Its check asserts it as printed, and must fail at the witness.

It takes the ``id``, ``statement``, ``source``, ``scope`` and ``functions`` of `holds`, and an
`Erratum` as ``erratum``.
"""

gap = _Faulty("gap")
"""Record a statement whose proof has a false step. Its check asserts that step, and must fail.

It takes the ``id``, ``statement``, ``source``, ``scope`` and ``functions`` of `holds`, and an
`Erratum` as ``erratum``.
"""
