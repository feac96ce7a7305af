"""The only code that makes a `Theorem`: recursive definitions, instances, induction and z3.

Formulas have no quantifiers. A theorem holds for all values of its variables, and an integer
variable ranges over 0, 1, 2, ... To z3 a defined function is an unknown one, so all that it learns
of a definition comes from `_unfold`.

>>> n = z3.Int("n")
>>> odd_sum = define("odd_sum", [n], z3.IntVal(0), lambda odd_sum: odd_sum(n) + 2 * n + 1)
>>> induct(odd_sum(n) == n * n, n).formula
odd_sum(n) == n*n
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass
from functools import wraps
from typing import NamedTuple, TypeAlias, TypeVar

import z3

Term: TypeAlias = z3.ExprRef
Values: TypeAlias = Mapping[Term, Term | int]

RESOURCE_LIMIT = 2_000_000  # z3's own count of work, which a busy machine does not change.
_SEAL = object()
_Result = TypeVar("_Result")


class Refused(Exception):
    """A definition or a step that the kernel does not accept. It refutes nothing."""


class Definition(NamedTuple):
    """A function is ``base`` if its first argument is 0 or less, and ``step`` at n + 1."""

    parameters: Sequence[Term]
    base: Term
    step: Term


DEFINITIONS: dict[str, Definition] = {}


@dataclass(frozen=True, eq=False)
class Theorem:
    """A formula that the kernel has accepted."""

    formula: Term
    seal: InitVar[object] = None

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Refused("a theorem comes only from prove, induct or another theorem")

    def at(self, values: Values) -> Theorem:
        """Put terms for variables, on condition that no integer among them is negative."""
        return Theorem(_instance(self.formula, values), _SEAL)


def define(name: str, parameters: Sequence[Term], base: Term, step: Callable[[Term], Term]) -> Term:
    """Define a function by recursion on its first parameter n, which must be an integer.

    ``step`` is given the function, and returns its value at n + 1. It may call it only at n.
    Apart from that, ``base`` and ``step`` may use only the parameters and earlier definitions.
    """
    n = parameters[0]
    function = z3.Function(name, *(p.sort() for p in parameters), base.sort())
    body = step(function)
    if name in DEFINITIONS or not z3.is_int(n) or body.sort() != base.sort():
        raise Refused(f"{name} needs a new name, an integer to recur on, and one type of value")
    if not all(map(is_variable, parameters)) or len({p.get_id() for p in parameters}) < len(
        parameters
    ):
        raise Refused(f"the parameters of {name} must be distinct variables")
    recursion = [t for t in unknowns(body).values() if t.decl().eq(function) and t.arg(0).eq(n)]
    for part, allowed in (base, parameters[1:]), (body, [*parameters, *recursion]):
        for term in unknowns(part).values():
            earlier = not is_variable(term) and term.decl().name() in DEFINITIONS
            if not earlier and not any(map(term.eq, allowed)):
                raise Refused(f"{name} may not use {term}")
    DEFINITIONS[name] = Definition(tuple(parameters), base, body)
    return function


def prove(goal: Term, *facts: Theorem) -> Theorem:
    """Accept a formula that follows from earlier theorems, taken at their variables as named."""
    _decide(goal, facts)
    return Theorem(goal, _SEAL)


def induct(
    goal: Term, n: Term, *facts: Theorem, at: Iterable[Values] = ({},), base: Iterable[Theorem] = ()
) -> Theorem:
    """Accept a formula that holds at n = 0, by ``base``, and passes from n to n + 1, by ``facts``.

    The step may assume the formula at n, for each choice in ``at`` of the other variables.
    """
    choices = list(at)
    if not z3.is_int(n) or any(n.eq(variable) for values in choices for variable in values):
        raise Refused("induction is on an integer, which the hypothesis must leave as it is")
    hypothesis = z3.And(*(_instance(goal, values) for values in choices))
    _decide(_instance(goal, {n: 0}), base)
    _decide(z3.Implies(hypothesis, _instance(goal, {n: n + 1})), facts)
    return Theorem(goal, _SEAL)


def remembered(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """Cache a function of terms. `functools.cache` would not do, since z3 overloads ``==``."""
    known: dict[tuple[int, ...], tuple[_Result, object]] = {}

    @wraps(function)
    def cached(*terms: Term) -> _Result:
        if (key := tuple(term.get_id() for term in terms)) not in known:
            known[key] = function(*terms), terms  # A term that is kept keeps its id.
        return known[key][0]

    return cached


@remembered
def is_variable(term: Term) -> bool:
    """Say whether a term is a variable."""
    return bool(z3.is_const(term) and term.decl().kind() == z3.Z3_OP_UNINTERPRETED)


@remembered
def unknowns(term: Term) -> Mapping[int, Term]:
    """Return by id the variables in a term, and its calls of functions that are not z3's own."""
    if not z3.is_app(term) or term.decl().kind() == z3.Z3_OP_RECURSIVE:
        raise Refused(f"quantifiers and z3's recursive functions are not allowed: {term}")
    if any(isinstance(part, z3.FuncDeclRef) for part in term.decl().params()):
        raise Refused(f"an operator that holds a function would hide its calls: {term}")
    own = {term.get_id(): term} if term.decl().kind() == z3.Z3_OP_UNINTERPRETED else {}
    return own | {id: t for part in term.children() for id, t in unknowns(part).items()}


def _instance(formula: Term, values: Values) -> Term:
    if not all(map(is_variable, values)):
        raise Refused("only a variable can be replaced")
    pairs = [(variable, variable.sort().cast(value)) for variable, value in values.items()]
    natural = [value >= 0 for _, value in pairs if z3.is_int(value)]
    return z3.Implies(z3.And(*natural), z3.substitute(formula, *pairs))


@remembered
def _unfold(call: Term) -> Term | None:
    """Return what its definition makes of a call at 0, or at n + 1 for a variable n."""
    if is_variable(call) or (definition := DEFINITIONS.get(call.decl().name())) is None:
        return None
    first, *others = call.children()
    pairs = list(zip(definition.parameters[1:], others, strict=True))
    if first.eq(z3.IntVal(0)):
        return z3.substitute(definition.base, *pairs)
    if z3.is_add(first) and is_variable(n := first.arg(0)) and first.eq(n + 1):
        return z3.substitute(definition.step, (definition.parameters[0], n), *pairs)
    return None


def _decide(goal: Term, facts: Iterable[Theorem]) -> None:
    """Raise unless z3 finds that the facts and the goal's negation have no model."""
    facts = list(facts)
    if not all(isinstance(fact, Theorem) for fact in facts):
        raise Refused("only a theorem can serve as a fact")
    query = z3.And(z3.Not(goal), *(fact.formula for fact in facts))
    natural = [v >= 0 for v in unknowns(query).values() if is_variable(v) and z3.is_int(v)]
    while pairs := [
        (c, body) for c in unknowns(query).values() if (body := _unfold(c)) is not None
    ]:
        query = z3.substitute(query, *pairs)
    context = z3.Context()  # A new one, so that no earlier query can sway the search.
    expand = z3.With(z3.Tactic("simplify", context), som=True, som_blowup=10_000)
    solver = z3.Then(expand, z3.Tactic("smt", context)).solver()
    solver.set(rlimit=RESOURCE_LIMIT)
    solver.add(z3.And(query, *natural).translate(context))
    if (answer := solver.check()) != z3.unsat:
        raise Refused(f"z3 answers {answer} to the negation of {goal}")
