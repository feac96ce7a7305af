"""What each route is charged. A change here moves the line between answered and refused.

The counts also show, without a clock, when a worse route or variable order is taken.
"""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting.work import Work
from support import random_dnf, random_tree

SPARSE, TREE, VOTE = random_dnf(5, 4, 40, 0), random_tree(5, 40, 0), {(0, 9): 2, (3,): -1, (): 1}
TWO_TERMS = dl.DNF(40, [dict.fromkeys(range(9, 12), 1), {20: 1, 21: 0, 22: 1, 23: 0, 24: 1}])
JOBS = {
    "table": (exact.spectrum, random_dnf(6, 3, 10, 0)),
    "long table": (exact.influences, dl.TruthTable(np.arange(2**16) % 3 == 0)),
    "dense, by transform": (exact.spectrum, random_dnf(40, 5, 12, 0), 0.1),
    "dense, by diagram": (exact.probability, random_dnf(40, 5, 20, 0)),
    "dense, by walk": (exact.spectrum, random_dnf(14, 3, 40, 0), 0.1),
    "sparse, by walk": (exact.spectrum, SPARSE, 0.05),
    "sparse, by search": (exact.spectrum, random_dnf(14, 6, 40, 0), 0.04),
    "weights": (exact.weight_by_degree, SPARSE),
    "influences": (exact.influences, SPARSE),
    "distance": (exact.distance, SPARSE, TREE),
    "many levels": (
        exact.coefficient,
        dl.DNF(601, [dict.fromkeys(range(600), 1), {0: 1, 600: 1}]),
        [0],
    ),
    "tree spectrum": (exact.spectrum, TREE.to_dnf(), 0.1),
    "tree weights": (exact.weight_by_degree, TREE),
    "tree influences": (exact.influences, TREE),
    "tree distance": (exact.distance, TREE, random_tree(4, 40, 1)),
    "vote, by table": (exact.spectrum, dl.ParityThreshold(40, VOTE)),
    "vote, by diagram": (exact.spectrum, dl.ParityThreshold(40, {**VOTE, tuple(range(23)): 3})),
    "polynomial": (
        exact.probability,
        dl.SparsePolynomial(40, exact.spectrum(TWO_TERMS)),
    ),
}
STEPS_AND_PEAK_BYTES = {
    "table": (1_308, 129_244),
    "long table": (128, 0),
    "dense, by transform": (38_703, 620_156),
    "dense, by diagram": (15_462, 200),
    "dense, by walk": (40_946, 7_100),
    "sparse, by walk": (16_330, 76_654),
    "sparse, by search": (215_974, 24_786),
    "weights": (5_801, 15_298),
    "influences": (4_973, 18),
    "distance": (3_204, 120),
    "many levels": (20_146, 300),
    "tree spectrum": (11_612, 3_216),
    "tree weights": (544, 76),
    "tree influences": (141, 76),
    "tree distance": (80, 115),
    "vote, by table": (524, 3_255),
    "vote, by diagram": (43_486, 7_139),
    "polynomial": (131_072, 38_505),
}


def measure(monkeypatch, job):
    spent, held = [], [0]
    monkeypatch.setattr(Work, "spend", lambda _, units: spent.append(units))
    monkeypatch.setattr(Work, "hold", lambda _, size: held.append(held[-1] + size))
    question, *arguments = JOBS[job]
    question(*arguments)
    return sum(spent), max(held)


@pytest.mark.parametrize("job", JOBS)
def test_the_charge(monkeypatch, job):
    assert measure(monkeypatch, job) == STEPS_AND_PEAK_BYTES[job]
