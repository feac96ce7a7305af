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

    ``printed`` is what the authors say, and ``fault`` is our objection, if the witness does not
    speak for itself. ``witness`` is, letter for letter, the description of the false case that the
    check must reach, so every figure in it is recomputed. ``survives`` says what becomes of the
    main result. The ``grade`` is minor if the repair changes only a misprint, a constant or a
    logarithmic factor, and substantive if it changes an algorithm, an argument or a result.
    """

    printed: str
    fault: str | None = None
    witness: str
    repair: str
    survives: str
    grade: Grade = "minor"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement, the verdict that the ledger records for it, and the check that must agree."""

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
        """Return, in words, what the default or the deep run covers."""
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

    ``control`` describes the too strong statement that the check tests when `Run.control` is
    set. ``remark`` is a misprint or an omission that leaves the statement true; the errata list
    it. ``functions`` are the dotted names of the library's functions that the check calls.

    ``uses`` are the ids of the claims that the argument rests on, and ``cites`` the facts that it
    takes on trust, each in a few words. The method ``proved`` is for a whole statement, for every
    n, with each step decided by a solver. Such a claim cites nothing and uses only proved claims.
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
"""Record a false statement. Its check asserts it as printed, and must fail at the witness."""

gap = _Faulty("gap")
"""Record a statement whose proof has a false step. Its check asserts that step, and must fail."""
