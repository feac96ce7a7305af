"""Each broken specimen is rejected, with a report that explains and reproduces the fault.

The seeds are fixed, so these tests are deterministic.
"""

import numpy as np
import pytest

import dnflearn as dl
import dnflearn_proofs as kit
import specimens

KINDS = {
    "finder": (kit.heavy_finder_checks, specimens.BROKEN_FINDERS),
    "learner": (kit.learner_checks, specimens.BROKEN_LEARNERS),
    "transform": (kit.transform_checks, specimens.BROKEN_TRANSFORMS),
    "tabulator": (kit.dnf_to_table_checks, specimens.BROKEN_TABULATORS),
    "coverer": (kit.table_to_dnf_checks, specimens.BROKEN_COVERERS),
}


def failure(checks, name):
    report = kit.run_checks(check for check in checks if check.name == name)
    assert not report.passed
    return report.failures[name]


@pytest.mark.parametrize(
    ("kind", "fault"), [(kind, fault) for kind in KINDS for fault in KINDS[kind][1]]
)
def test_a_broken_implementation_is_rejected_and_diagnosed(kind, fault):
    generate, table = KINDS[kind]
    implementation, name, words = table[fault]
    assert words in str(failure(generate(implementation), name))


def test_a_cutoff_that_only_real_functions_show_is_caught_when_they_are_asked_for():
    find = specimens.keeping(lambda S, c, theta: abs(c) > 1e-9)
    assert kit.check_heavy_finder(find, max_n=8).passed
    report = kit.check_heavy_finder(find, max_n=8, real=True)
    assert list(report.failures) == ["scale"]
    assert "cutoff" in report.failures["scale"].hint


def test_dividing_by_the_number_of_rows_is_caught_in_batches():
    def transform(values):
        return specimens.wht(values) / len(values)

    report = kit.check_transform(transform, normalised=True, batches=True, max_n=5)
    assert list(report.failures) == ["batches"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "returned a NoneType"),
        ([((0,), 1.0)], "returned a list"),
        ({1: 1.0}, "a mask S is"),
        ({(1, 0): 1.0}, "not a sorted tuple"),
        ({(0,): float("nan")}, "not a finite real"),
        ({(0,): 1j}, "not a finite real"),
        ({(0,): "1"}, "not a finite real"),
        ({(0,): np.ones(2)}, "not a finite real"),
        ({(0,): 1.0, (7,): 1.0}, "(7,) is listed"),
    ],
)
def test_a_malformed_answer_is_named(answer, words):
    assert words in str(failure(kit.heavy_finder_checks(lambda *_: answer), "basics"))


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda fn, n: fn(-np.ones((3, n))), "holds the value -1"),
        (lambda fn, n: fn(np.zeros(n)), "one point to a row"),
        (lambda fn, n: fn.at(2**n), "a point is 2"),
        (lambda fn, n: exit(3), "SystemExit"),
    ],
)
def test_a_bad_query_or_an_exit_is_a_failure(ask, words):
    checks = kit.heavy_finder_checks(lambda fn, n, *_: ask(fn, n))
    assert words in failure(checks, "basics").actual


@pytest.mark.parametrize(
    ("kind", "fault", "name"),
    [
        ("finder", "reversed variables", "find"),
        ("finder", "estimate held to theta", "find"),
        ("finder", "64-bit masks", "find"),
        ("transform", "sequency", "transform"),
        ("transform", "16-bit sums", "transform"),
        ("tabulator", "reversed bits", "tabulate"),
    ],
)
def test_the_reported_call_repeats_the_reported_answer(kind, fault, name):
    generate, table = KINDS[kind]
    implementation, check, _ = table[fault]
    found = failure(generate(implementation), check)
    again = eval(found.call, {"dl": dl, "kit": kit, "np": np, name: implementation})
    if kind == "finder":
        again = {S: float(c) for S, c in again.items()}
    else:
        again = np.asarray(again, float if kind == "transform" else bool)[:64].tolist()
    assert repr(again).startswith(found.actual.removesuffix(" ..."))


@pytest.mark.parametrize("fault", ["reversed variables", "strict threshold", "drops the mean"])
def test_the_reported_case_is_small(fault):
    implementation, name, _ = specimens.BROKEN_FINDERS[fault]
    assert failure(kit.heavy_finder_checks(implementation), name).n <= 2
