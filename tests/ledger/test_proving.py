"""The kernel refuses what is unsound, and a proved claim fails when it should."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
import z3

from dnflearn.certificates import betting
from dnflearn_proofs.claims.proved import cuts, fourier
from dnflearn_proofs.claims.proved.entry import settle
from dnflearn_proofs.ledger import Run, all_claims, holds, verify, verify_all
from dnflearn_proofs.tools.proving import kernel
from dnflearn_proofs.tools.proving.evaluation import value
from dnflearn_proofs.tools.proving.kernel import Refused, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import ONE, TRUE, Weighted, every, size, some, total
from dnflearn_proofs.tools.proving.rules import member, summed
from support import ROOT

PROVED = [id for id, claim in all_claims().items() if claim.method == "proved"]
n, k = z3.Ints("n k")
r, s = z3.Reals("r s")
W = z3.Array("W", z3.IntSort(), z3.RealSort())
ZERO = z3.IntVal(0)
later = z3.Function("later", z3.IntSort(), z3.IntSort())
same = define("same", [n], ZERO, lambda same: same(n) + 1)


def _z3s_own_recursion():
    loop = z3.RecFunction("loop", z3.IntSort(), z3.IntSort())
    z3.RecAddDefinition(loop, [n], loop(n) + 1)
    return prove(loop(0) == loop(0) + 1)


UNSOUND = {
    "a theorem by hand": lambda: Theorem(z3.BoolVal(False)),
    "an altered theorem": lambda: replace(prove(TRUE), formula=z3.BoolVal(False)),
    "a fact that is no theorem": lambda: prove(n < 0, SimpleNamespace(formula=n < 0)),
    "a false goal": lambda: prove(n > 0),
    "a quantifier": lambda: prove(z3.ForAll([k], k == k)),
    "z3's own recursion": _z3s_own_recursion,
    "a hidden 0/0": lambda: prove(r / r == 1),
    "a call that does not descend": lambda: define("up", [n], ZERO, lambda f: f(n + 1) + 1),
    "a descent in another parameter": lambda: define("swap", [n, k], k, lambda f: f(k, n) + 1),
    "a call inside an allowed one": lambda: define("in", [n, k], k, lambda f: f(n, f(n + 1, k))),
    "a call inside a sum": lambda: define("sum", [n], ONE, lambda f: total(n + 2, f)),
    "a call inside an operator": lambda: define(
        "mapped", [n], ZERO, lambda f: z3.Map(f, z3.K(z3.IntSort(), n + 1))[0] + 1
    ),
    "a call in the base": lambda: define("later", [n], later(0) + 1, lambda f: ZERO),
    "a function that is defined later": lambda: define("early", [n], ZERO, lambda f: later(n + 1)),
    "a variable that is no parameter": lambda: define("free", [n], ZERO, lambda f: k),
    "the counter in the base": lambda: define("counter", [n], n, lambda f: ZERO),
    "a second definition": lambda: define("same", [n], ZERO + 1, lambda f: ZERO),
    "a repeated parameter": lambda: define("twice", [n, k, k], k, lambda f: k),
    "a parameter that is a term": lambda: define("term", [n, k + 1], ZERO, lambda f: ZERO),
    "recursion on a real": lambda: define("real", [r], ZERO, lambda f: f(r) + 1),
    "induction with no base": lambda: induct(same(n) == n + 1, n),
    "induction with no step": lambda: induct(same(n) <= 5, n),
    "induction on a real": lambda: induct(z3.IsInt(r), r),
    "induction on a term": lambda: induct(2 * n == 0, 2 * n),
    "assuming the next case": lambda: induct(n == 0, n, at=[{n: n + 1}]),
    "a hypothesis at a negative": lambda: induct(z3.And(k >= 0, n == 0), n, at=[{k: -1}]),
    "an instance at a negative": lambda: prove(n < 0, prove(k >= 0).at({k: -1})),
    "replacing a call": lambda: induct(size(n) > 0, n).at({size(n): 0}),
    "unfolding below 0": lambda: prove(same(n - 1 + 1) == same(n - 1) + 1),
    "an index past the end": lambda: prove(
        z3.Implies(every(n, lambda i: W[i] > 0), W[n] > 0), member(every(n, lambda i: W[i] > 0), n)
    ),
    "summing with a negative weight": lambda: summed(
        Weighted(n, W.__getitem__), k, lambda E: E(lambda _: ONE) >= 0
    ),
    "summing what is not linear": lambda: summed(Weighted(n), k, lambda S: S(lambda _: ONE) <= 1),
}


@pytest.mark.parametrize("name", UNSOUND)
def test_the_kernel_refuses(name):
    with pytest.raises(Refused):
        UNSOUND[name]()


def test_induction_proves_what_z3_alone_cannot():
    goal = 2 * total(n, z3.ToReal) == z3.ToReal(n) * (z3.ToReal(n) - 1)
    with pytest.raises(Refused):
        prove(goal)
    assert induct(goal, n).formula.eq(goal)


def test_sums_and_quantifiers_mean_what_they_say():
    nested = total(n, lambda i: W[i] * total(i, lambda j: W[j] + r))
    ordered = every(n, lambda i: some(i + 1, lambda j: W[j] > W[i] - r))
    for count, step, table in product(range(-1, 4), (0, 1), product((-1, 2), repeat=3)):
        at = {"n": count, "r": step, "W": table}
        pairs = [(i, j) for i in range(count) for j in range(i)]
        assert value(nested, **at) == sum(table[i] * (table[j] + step) for i, j in pairs)
        assert value(ordered, **at) == all(
            any(table[j] > table[i] - step for j in range(i + 1)) for i in range(count)
        )


def test_evaluation_agrees_with_z3():
    p, q = n < k, n <= 1
    terms = [n / k, n % k, n - k, -n * k, z3.ToReal(n) / k + z3.Q(1, 3), z3.If(p, n, k)]
    terms += [n == k, n != k, n > k, n >= k, z3.And(p, q), z3.Or(p, q), z3.Implies(p, z3.Not(q))]
    for term, i, j in product(terms, range(-3, 4), (-2, 1, 3)):
        found = z3.simplify(z3.substitute(term, (n, z3.IntVal(i)), (k, z3.IntVal(j))))
        expected = z3.is_true(found) if z3.is_bool(found) else Fraction(found.as_string())
        assert value(term, n=i, k=j) == expected, term


def _problem(premise, claimed, control, **example):
    @holds("test.claim", "", source="", method="proved", scope="", control="")
    def claim(run):
        settle(run, premise, run.vary(claimed, control), list, **example)

    return verify(claim).problem


def test_a_claim_needs_a_premise_that_can_hold_a_proof_and_a_counterexample():
    assert _problem(r > 1, r > 0, r > 2, r=2) is None
    assert "the premise holds" in _problem(z3.And(r > 1, r < 1), r > 5, r > 9, r=2)
    assert "Refused" in _problem(r > 0, r > 1, r > 2, r=2)
    assert "Refused" in _problem(r > 1, r > 0, r > 2, r=3)  # A failed proof refutes no control.
    assert "control survived" in _problem(r > 1, r > 0, r > 1, r=2)


def test_running_out_of_resources_is_no_proof(monkeypatch):
    claim = z3.And(r > 1, s > 1), r * s > 1, r * s > 4
    assert _problem(*claim, r=2, s=2) is None
    monkeypatch.setattr(kernel, "RESOURCE_LIMIT", 1)
    assert "unknown" in _problem(*claim, r=2, s=2)


@pytest.mark.parametrize("id", PROVED)
def test_no_control_can_be_proved(id, monkeypatch):
    """Each control is false, so a proof of one would show the kernel or a rule to be unsound."""
    monkeypatch.setattr(Run, "case", lambda *_: None)
    with pytest.raises(Refused, match="z3 answers"):
        all_claims()[id].check(Run(control=True))


@pytest.mark.parametrize(
    ("id", "module", "name", "fault"),
    [
        ("fourier.parseval.proved", fourier, "fft", lambda table: table[::-1]),
        ("khardon.theorem4.repaired.proved", cuts, "signed_sum_width", cuts.disjoint_width),
        ("tuned.error_certificate.stopping.proved", betting, "excludes", lambda *_: True),
        ("tuned.error_certificate.monotone.proved", betting, "wealth", lambda *_: Fraction(1)),
    ],
)
def test_a_proof_fails_when_the_library_differs(id, module, name, fault, monkeypatch):
    monkeypatch.setattr(module, name, fault)
    assert "a definition gives" in verify(all_claims()[id]).problem


def test_the_page_lists_every_proof():
    page = (ROOT / "docs/proofs.md").read_text("utf-8")
    assert len(PROVED) >= 12 and not [id for id in PROVED if f"`{id}`" not in page]


def test_threads_can_share_the_proofs():
    ids = [id for id in PROVED if id.startswith("probability.")] * 2
    with ThreadPoolExecutor(4) as pool:
        assert [outcome.problem for outcome in verify_all(ids, executor=pool)] == [None] * len(ids)
