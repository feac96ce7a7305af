"""Targets and brute-force definitions that tests and benchmarks share."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.design import Design
from dnflearn.certificates.protocol import Sample
from dnflearn.inputs.distribution import Uniform
from dnflearn.searches.protocol import Ask, Task

ROOT = Path(__file__).resolve().parents[1]
PLA = ROOT.parent / "shared" / "data" / "pla"
NETLISTS = PLA.parent / "netlists"
needs_netlists = pytest.mark.skipif(
    not NETLISTS.is_dir(), reason="the ISCAS and EPFL circuits are not in ../shared/data/netlists"
)
needs_circuits = pytest.mark.skipif(
    not PLA.is_dir(), reason="the Espresso benchmark circuits are not in ../shared/data/pla"
)


def random_dnf(terms, width, n, seed):
    """A DNF of random terms, each with `width` literals on distinct variables."""
    rng = np.random.default_rng(seed)
    return dl.DNF(
        n,
        [
            {int(i): int(rng.integers(2)) for i in rng.choice(n, width, replace=False)}
            for _ in range(terms)
        ],
    )


def random_tree(depth, n, seed):
    """A full decision tree with distinct variables on each path and random leaves."""
    rng = np.random.default_rng(seed)

    def grow(free, depth):
        if depth == 0:
            return bool(rng.integers(2))
        variable = int(rng.choice(free))
        rest = [i for i in free if i != variable]
        return variable, grow(rest, depth - 1), grow(rest, depth - 1)

    return dl.DecisionTree(n, grow(list(range(n)), depth))


def random_bits(m, n, seed):
    return np.random.default_rng(seed).integers(0, 2, (m, n), dtype=np.uint8)


def all_points(n):
    """Every point, in truth-table order."""
    return ((np.arange(1 << n)[:, None] >> np.arange(n)) & 1).astype(np.uint8)


def brute_spectrum(values):
    """Every Fourier coefficient of a table of numbers, by the definition, indexed by mask."""
    values = [Fraction(value) for value in np.asarray(values).tolist()]
    return [
        sum(value * (-1) ** (a & x).bit_count() for x, value in enumerate(values)) / len(values)
        for a in range(len(values))
    ]


def random_points(rng, m, n):
    return Uniform(n).draw(rng, m)


def random_design(rng, n, k, shifts):
    return Design(random_points(rng, k, n), random_points(rng, shifts, n))


def task_of(n, seed=0):
    """What a part of a search needs, if it looks at neither the certificate nor the budget."""
    return Task(dl.DNF(n, []), Uniform(n), np.random.default_rng(seed), None, None)


def drive(steps, oracle):
    """Answer the requests of a part of a search, and return its result."""
    reply = None
    while True:
        try:
            request = steps.send(reply)
        except StopIteration as stop:
            return stop.value
        if isinstance(request, Ask):
            reply = Sample(request.points, oracle.query(request.points))
        else:
            reply = np.concatenate([oracle.query(points) for points in request.batches])
