"""How a proof enters the ledger."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from threading import Lock
from typing import Any

import z3

from dnflearn_proofs.ledger import Claim, Run
from dnflearn_proofs.tools.proving.evaluation import value
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, prove

# All terms live in z3's one main context, which only one thread at a time may use. The garbage
# collector may still free a term from any thread.
_TURN = Lock()
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())


def in_turn(claim: Claim) -> Claim:
    """Make a claim's check wait until no other thread is using z3."""

    @wraps(claim.check)
    def check(run: Run) -> None:
        with _TURN:
            claim.check(run)

    return replace(claim, check=check)


def settle(
    run: Run,
    premise: Term,
    conclusion: Term,
    facts: Callable[[], Iterable[Theorem]],
    **example: Any,
) -> None:
    """Prove that the premise implies the conclusion, from the facts.

    First both are computed exactly at the example. It must meet the premise, so the theorem is not
    empty, and it is the case that refutes the control. A failed proof refutes nothing: it raises.
    """
    shown = ", ".join(f"{name} = {_shown(given)}" for name, given in example.items())
    run.require(value(premise, **example), f"the premise holds at {shown}")
    run.case(value(conclusion, **example), shown)
    prove(z3.Implies(premise, conclusion), *facts())
    run.note(f"The premise holds at {shown}.")


def agree(run: Run, term: Term, expected: object, **example: Any) -> None:
    """Insist that a term of the statement has the value that is computed without it."""
    run.require(value(term, **example) == expected, f"a definition gives {expected} at {example}")


def _shown(given: object) -> str:
    return f"[{', '.join(map(_shown, given))}]" if isinstance(given, list | tuple) else str(given)
