"""The Shapley check passes right code, and names the usual slips."""

import numpy as np
import pytest

import dnflearn as dl
import dnflearn_proofs as kit


def table(fn, n):
    return [fn.at(x) for x in range(2**n)]


def right(fn, n):
    return np.array(dl.exact.shapley_values(table(fn, n)), float)


SLIPS = {
    "in reverse": lambda fn, n: right(fn, n)[::-1],
    "0 as present": lambda fn, n: dl.exact.shapley_values(table(fn, n)[::-1]),
    "Banzhaf": lambda fn, n: dl.exact.banzhaf_values(table(fn, n)),
    "empty coalition": lambda fn, n: dl.exact.shapley_values([0, *table(fn, n)[1:]]),
    "cutoff": lambda fn, n: right(fn, n).round(12),
}


def test_right_code_passes():
    assert kit.check_shapley(right)


@pytest.mark.parametrize("hint", SLIPS)
def test_a_slip_is_named_and_its_call_repeats_it(hint):
    failure = next(iter(kit.check_shapley(SLIPS[hint], max_n=5).failures.values()))
    assert hint in failure.hint
    names = {"dl": dl, "kit": kit, "values": SLIPS[hint]}
    assert str(np.array(eval(failure.call, names), float).tolist()) == failure.actual
