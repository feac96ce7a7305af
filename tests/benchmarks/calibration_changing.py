"""How often a bound is false for a function that is flaky, has changed, or was patched.

Every error is that of the function as it answers after the run, and is exact.
Usage: python tests/benchmarks/calibration_changing.py [SEEDS]
"""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

import dnflearn as dl
from spectrum_targets import violations

DELTA = 0.1
BUDGET = 3000
OLD = [{0: 1, 1: 0}]
RARE = dict.fromkeys(range(2, 7), 1)  # Beside OLD, it changes 3 points in 128.


def flaky(n, rate, seed):
    f, rng = dl.DNF(n, OLD), np.random.default_rng([seed, 1])
    return f, dl.Oracle.boolean(lambda X: f.evaluate(X) ^ (rng.random(len(X)) < rate), n)


def learn_flaky(n, rate, epsilon, seed):
    f, oracle = flaky(n, rate, seed)
    result = dl.learn(oracle, epsilon, DELTA, "terms", seed, BUDGET)
    off = float(dl.exact.distance(result.hypothesis, f))
    return result, off * (1 - rate) + (1 - off) * rate > result.error_bound


def spectrum_flaky(n, rate, theta, seed):
    f, oracle = flaky(n, rate, seed)
    truth = {key: float(c) * (1 - 2 * rate) for key, c in dl.exact.spectrum(f).items()}
    result = dl.heavy_coefficients(oracle, theta, DELTA, seed)
    return result, bool(violations(result.coefficients, truth, theta))


def changed(n, seed):
    """The same seed and journal, after a change of just over epsilon. A refusal is no fault."""
    old, new = dl.DNF(n, OLD), dl.DNF(n, [*OLD, RARE])
    with TemporaryDirectory() as folder, suppress(dl.FormatError):
        for f in (old, new):
            oracle = dl.Oracle.boolean(f.predict, n, label="policy")
            result = dl.learn(oracle, 0.023, DELTA, "terms", seed, BUDGET, journal=f"{folder}/j")
        return result, dl.exact.distance(result.hypothesis, new) > result.error_bound
    return None, False


def patched(seed):
    """A rare fault is mended at just the points that a first run saw. Both seeds are fresh."""
    fault, seen, mended = dl.DNF(64, [{i: i % 2 for i in range(5)}]), set(), set()

    def fn(X):
        rows = [bytes(row) for row in X]
        seen.update(rows)
        return fault.evaluate(X) & [row not in mended for row in rows]

    for _ in range(2):
        mended |= seen
        result = dl.learn(dl.Oracle.boolean(fn, 64), 0.031, DELTA, "terms", max_queries=BUDGET)
    return result, dl.exact.distance(result.hypothesis, fault) > result.error_bound


TARGETS = {
    **{
        f"5% flips over {n}, epsilon 0.049": partial(learn_flaky, n, 0.05, 0.049)
        for n in (3, 8, 64)
    },
    "a fair coin over 5, epsilon 0.49": partial(learn_flaky, 5, 0.5, 0.49),
    **{f"spectrum, 10% flips over {n}": partial(spectrum_flaky, n, 0.1, 0.4) for n in (4, 64)},
    **{f"changed since its journal, over {n}": partial(changed, n) for n in (8, 64)},
    "patched where a first run looked": patched,
}


def main(seeds=300):
    print(f"delta = {DELTA}, {seeds} seeds: about {DELTA * seeds:g} broken runs would be allowed")
    print(f"{'target':40}{'broken':>8}{'refused':>9}{'certified':>11}{'queries':>10}")
    for name, trial in TARGETS.items():
        results, broken = zip(*map(trial, range(seeds)), strict=True)
        ran = [result for result in results if result is not None]
        figures = f"{sum(broken):8}{seeds - len(ran):9}{sum(r.certified for r in ran):11}"
        print(f"{name:40}{figures}{median([r.queries for r in ran] or [0]):10,.0f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
