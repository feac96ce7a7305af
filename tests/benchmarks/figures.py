"""Each figure's own time per query in both backends, beside numpy.unpackbits.

Own time is CPU time outside the target's function. The baseline unpacks batches of the sizes
that the run asked for. `exact` runs the same algorithm with smaller parameters.
"""

import sys
import time
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import dnflearn as dl
from dnflearn.papers.parameters import (
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
)
from support import random_dnf

N = 100
REPEATS = 3


class Timed:
    """A target that records its batches' sizes and the time spent in it."""

    def __init__(self, fn):
        self.fn, self.sizes, self.seconds = fn, [], 0.0

    def __call__(self, X):
        start = time.process_time()
        answer = self.fn(X)
        self.sizes.append(len(X))
        self.seconds += time.process_time() - start
        return answer


def targets():
    """Yield each target's name, its function and the way to wrap it."""
    parity = dl.ParityThreshold(N, {tuple(range(0, N, 2)): 1})
    noise = random_dnf(24, 7, N, seed=1)
    formula = random_dnf(8, 4, N, seed=0)
    polynomial = dl.SparsePolynomial(N, {(3, 70): 0.5, (1, 2, 99): -0.3, (): 0.1})
    yield "noisy parity", lambda X: parity.evaluate(X) ^ noise.evaluate(X), dl.Oracle.boolean
    yield "DNF 8 x 4", formula.evaluate, dl.Oracle.boolean
    yield "real, sparse", polynomial.evaluate, partial(dl.Oracle.real, bound=1)


def runs():
    """Yield each algorithm's name, its parameters for `fast` and for `exact`, and any extras."""
    theta, delta = Fraction(1, 5), Fraction(1, 10)
    candidates = [(1 << N) // 3 >> i for i in range(8)]
    four = replace(Figure4.at(N, Fraction(1, 2), delta), rounds=2, quorum=1)
    five = Figure5.at(N, theta)
    search = KushilevitzMansour.at(N, Fraction(1, 4), delta)
    yield "figure1", Figure1.at(N, theta), Figure1(N, 7), ()
    yield "figure2", Figure2(N, 2_000_000, theta), Figure2(N, 10_000, theta), (candidates,)
    yield "figure3", Figure3.at(N, theta), Figure3(N, 7, 1), ()
    yield "figure4", four, replace(four, k=6, t=1), ()
    yield "figure5", five, replace(five, k=4), ()
    yield "kushilevitz_mansour", search, replace(search, groups=20, most=4), ()


def own_time(backend, name, parameters, extras, fn, wrap):
    """Return the seconds outside the target, coins included, and the batches' sizes."""
    target = Timed(fn)
    start = time.process_time()
    getattr(backend, name)(wrap(target, N), parameters, parameters.draw(dl.Coins(0)), *extras)
    return time.process_time() - start - target.seconds, target.sizes


def unpacking_time(sizes):
    packed = np.random.default_rng(0).integers(0, 256, (max(sizes), (N + 7) // 8), dtype=np.uint8)
    start = time.process_time()
    for size in sizes:
        np.unpackbits(packed[:size], axis=1, count=N, bitorder="little")
    return time.process_time() - start


@threadpool_limits.wrap(limits=1)
def main():
    print(f"n = {N}; nanoseconds of own time per query; best of {REPEATS}")
    print(f"{'':<20}{'target':<14}{'queries':>11}{'exact':>8}{'fast':>7}{'unpack':>8}{'ratio':>7}")
    for name, large, small, extras in runs():
        for label, fn, wrap in targets():
            trials = [own_time(dl.fast, name, large, extras, fn, wrap) for _ in range(REPEATS)]
            seconds, sizes = min(trials)
            baseline = min(unpacking_time(sizes) for _ in range(REPEATS))
            slow = own_time(dl.exact, name, small, extras, fn, wrap)[0] / small.queries
            scale = 1e9 / large.queries
            print(
                f"{name:<20}{label:<14}{large.queries:>11,}{slow * 1e9:>8,.0f}"
                f"{seconds * scale:>7.1f}{baseline * scale:>8.1f}{seconds / baseline:>7.1f}"
            )


if __name__ == "__main__":
    main()
