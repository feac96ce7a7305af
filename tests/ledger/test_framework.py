"""The runner must notice every way in which a check can pass without showing anything."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from dnflearn import ParameterError
from dnflearn_proofs.ledger import (
    Counterexample,
    Erratum,
    Run,
    all_claims,
    catalogue,
    gap,
    holds,
    refuted,
    select,
    verify,
    verify_all,
)


def true_claim(check, id="toy.claim"):
    return holds(id, "s", source="s", method="exhaustive", scope="s", control="stronger")(check)


def false_claim(check, kind=refuted):
    erratum = Erratum(printed="p", witness="3 is odd", repair="r", survives="s")
    return kind("toy.fault", "s", source="s", scope="s", erratum=erratum)(check)


def squares(run):
    for x in range(run.pick(3, 7)):
        run.case(x * x >= run.vary(x, x + 1), f"x = {x}", count=2)
    run.note("a figure")


def test_cases_are_counted_as_they_run_and_without_the_control():
    outcome = verify(true_claim(squares))
    assert outcome.ok and (outcome.cases, outcome.covered) == (3, 6)
    assert (outcome.notes, outcome.counterexample) == (("a figure",), "x = 0")
    assert verify(true_claim(squares), deep=True).cases == 7


@pytest.mark.parametrize(
    ("check", "problem"),
    [
        (lambda run: run.case(False, lambda: "here"), "the statement is false: here"),
        (lambda run: None, "no case met the premise"),
        (lambda run: run.case(not run.control, "", count=0), "no case met the premise"),
        (lambda run: run.each(np.ones(0, bool), str), "no case met the premise"),
        (lambda run: run.case(True, ""), "the control survived: stronger"),
        (lambda run: run.case(1 / run.vary(1, 0) > 0, ""), "raised ZeroDivisionError"),
        (lambda run: (run.require(not run.control, "it"), run.case(True, "")), "is false: it"),
        (lambda run: run.case((False, "a tuple is truthy"), ""), "decided by a bool"),
        (lambda run: run.each(np.array([0.5]), str), "array of bool"),
    ],
)
def test_a_claim_fails(check, problem):
    outcome = verify(true_claim(check))
    assert not outcome.ok and problem in outcome.problem


@pytest.mark.parametrize(("kind", "verdict"), [(refuted, "refuted"), (gap, "gap")])
def test_a_fault_must_reach_its_stored_witness(kind, verdict):
    claim = false_claim(lambda run: run.case(3 % 2 == 0, "3 is odd"), kind)
    assert (claim.verdict, claim.method) == (verdict, "witness")
    assert verify(claim).ok and verify(claim).cases == 1
    for check, problem in [
        (lambda run: run.case(False, "5 is odd"), "came out differently: 5 is odd"),
        (lambda run: run.case(True, "3 is odd"), "does not refute"),
        (lambda run: run.require(False, "3 is odd"), "raised AssertionError"),
    ]:
        assert problem in verify(replace(claim, check=check)).problem


def test_each_names_the_first_false_entry():
    run = Run()
    with pytest.raises(Counterexample, match="entry 2"):
        run.each(np.array([[True, True], [False, False]]), lambda i: f"entry {i}")
    assert run.cases == 4


def test_ids_are_unique_and_in_reading_order():
    ids = ["fourier.z", "bjt.a2", "bjt.a2.repaired", "bjt.a2.b", "bjt.a10", "khardon.a", "auto.a"]
    claims = [true_claim(squares, id) for id in ids]
    assert list(catalogue.index(claims[::-1] + claims)) == ids
    with pytest.raises(ValueError, match="two claims have the id toy"):
        catalogue.index([true_claim(squares), true_claim(squares)])


def test_selection():
    def ids(*patterns):
        return [claim.id for claim in select(patterns)]

    assert ids() == list(all_claims())
    assert "bjt.lemma1" in ids("bjt.lemma1") and "bjt.lemma10" not in ids("bjt.lemma1")
    assert ids("bjt.claim11")[:2] == ["bjt.claim11", "bjt.claim11.repaired"]
    assert ids("Fourier.PAR", "fourier.parseval", "fourier.inv") == [
        "fourier.inversion",
        "fourier.inversion.proved",
        "fourier.parseval",
        "fourier.parseval.proved",
        "fourier.parseval.sampled",
    ]
    with pytest.raises(ParameterError, match=r"try fourier\.parseval"):
        ids("fourier", "parseval")
    with pytest.raises(ParameterError, match="--list"):
        ids("zzz")


def test_an_executor_changes_nothing():
    ids = ["fourier.shift", "fourier.linearity", "fourier.pairwise"]
    with ThreadPoolExecutor(2) as pool:
        spread = [replace(outcome, seconds=0) for outcome in verify_all(ids, executor=pool)]
    assert spread == [replace(outcome, seconds=0) for outcome in verify_all(ids)]
    assert [outcome.id for outcome in spread] == ids
