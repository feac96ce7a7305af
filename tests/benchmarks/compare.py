"""Runs `learn` and `heavy_coefficients` beside the peers, on the same targets and seeds.

A peer does not size itself, so it climbs a ladder of settings until every seed is right. Each rung
is shown on which most seeds are, and so is the last. Its failed rungs are not charged to it.
"""

import argparse
import importlib
import importlib.util
from dataclasses import dataclass
from functools import partial

import numpy as np
import peers
from harness import HEADING, Run, in_new_process, line, median, peak_megabytes, sampled_error, timed

import dnflearn as dl
from spectrum_targets import TABLE, violations
from support import PLA, random_dnf

EPSILON = 0.01


def dnf(terms, width, n, seed, among=None):
    formula = random_dnf(terms, width, n, seed)
    if among:
        place = np.random.default_rng(seed).permutation(among)
        formula = dl.DNF(among, [{place[i]: v for i, v in term.items()} for term in formula.terms])
    return formula.evaluate, formula.n


def circuit(name, output, seed):
    formula = dl.read_pla(PLA / f"{name}.pla")[output]
    return formula.evaluate, formula.n


def two_parities(seed):
    a, b = np.random.default_rng(seed).permutation(60)[:14].reshape(2, 7)
    return lambda X: (X[:, a].sum(axis=1) | X[:, b].sum(axis=1)) % 2 == 1, 60


def ladder(peer, name, *values):
    return peer, [{name: value} for value in values]


def examples(peer, *counts):
    return ladder(peer, "examples", *counts)


def hashed(*sizes, **settings):
    return peers.sparse_transform, [{"b": b, "groups": c} | settings for b, c in sizes]


@dataclass(frozen=True)
class Row:
    """`make(seed)` builds the target. A `goal` in queries is missing for shapes never tuned to."""

    name: str
    make: object
    goal: int | None = None
    rivals: tuple = ()
    theta: float | None = None


def shape(terms, width, n, goal=None, *rivals):
    return Row(f"{terms} x {width} over {n:,}", partial(dnf, terms, width, n), goal, rivals)


def output(name, j, goal=None, *rivals):
    return Row(f"{name}:{j}", partial(circuit, name, j), goal, rivals)


def spectral(index, *rivals):
    case = TABLE[index]
    return Row(case.name, partial(spectral_target, index), case.required, rivals, case.theta)


def spectral_target(index, seed):
    return TABLE[index].make(seed)


BOOSTED = examples(peers.lightgbm, 2_000, 8_000, 32_000, 128_000, 512_000)
SUITES = {
    "sieve": [
        shape(32, 6, 60, 500_000),
        Row("the same among 2,000 inputs", partial(dnf, 32, 6, 60, among=2_000), 550_000),
        shape(64, 7, 60, 4_000_000, BOOSTED),
        output("apex1", 37, 400_000),
        output("apex2", 2, 400_000),
        output("x7dn", 8, 70_000),
        output("signet", 1, 1_000_000),
        output("t481", 0, 65_536),
    ],
    "spectrum": [
        spectral(0, hashed((6, 1), (7, 1), (8, 1), noise=0.9)),
        spectral(1),  # sparse-transform runs out of memory here, with 24 GB.
        spectral(2, hashed((8, 3), (8, 4), (9, 3), degree=6)),
        spectral(
            3,
            hashed((7, 3), (8, 2), (8, 3), (9, 2), degree=4, noise=0.3, refined=True),
            ladder(peers.proxyspex, "budget", 4_000, 16_000),
        ),
    ],
    "auto": [
        shape(8, 4, 100, 1_500, examples(peers.ripper, 500, 2_000, 8_000), BOOSTED),
        shape(32, 6, 60, 4_000, examples(peers.ripper, 2_000, 8_000, 32_000), BOOSTED),
        shape(64, 7, 60, 12_000, BOOSTED),
        shape(256, 9, 60, 60_000),
        output("apex1", 37, 14_000, BOOSTED),
        Row(
            "OR of two 7-variable parities",
            two_parities,
            5_000,
            (examples(peers.lightgbm, 512_000),),
        ),
        shape(2, 2, 6, None, examples(peers.ripper, 32, 128, 512)),
        shape(3, 3, 30, None, examples(peers.ripper, 32, 128, 512, 2_000)),
        shape(20, 5, 25, None, examples(peers.ripper, 2_000, 8_000, 32_000), BOOSTED),
        shape(48, 7, 5_000),
        output("cordic", 1, None, BOOSTED),
        output("x6dn", 2, None, BOOSTED),
    ],
}


def learn_once(tool, row, seed):
    fn, n = row.make(seed)
    (predict, size), meter, seconds = timed(lambda meter: tool(meter, n, seed), fn)
    megabytes, error = peak_megabytes(), sampled_error(predict, fn, n)
    return Run(meter.queries, meter.calls, seconds, megabytes, size, error, error <= EPSILON)


def find_once(tool, row, seed):
    """The error is that of the worst coefficient, and the contract allows theta / 4.

    A peer's list is cut at 3 theta / 4 for it, and is right if its frequencies are, whatever
    their values.
    """
    target, truth = row.make(seed)
    if tool.func is our_finder:
        found, meter, seconds = timed(lambda fn: tool(fn, target.n, seed), target.fn)
        judged = found
    else:
        found, meter, seconds = timed(
            lambda fn: tool(lambda X: 1.0 - 2.0 * fn(X), target.n, seed), target.fn
        )
        found = {key: value for key, value in found.items() if abs(value) >= 0.75 * row.theta}
        judged = {key: truth.get(key, 0) for key in found}
    keys = set(found) | {key for key, value in truth.items() if abs(value) >= row.theta}
    error = max((abs(found.get(key, 0) - float(truth.get(key, 0))) for key in keys), default=0)
    right = not violations(judged, truth, row.theta)
    return Run(meter.queries, meter.calls, seconds, peak_megabytes(), len(found), error, right)


def our_learner(fn, n, seed, method):
    result = dl.learn(dl.Oracle.boolean(fn, n), EPSILON, method=method, seed=seed)
    assert result.certified and result.queries == fn.queries
    return result.hypothesis.predict, result.hypothesis.size


def our_finder(fn, n, seed, theta):
    result = dl.heavy_coefficients(dl.Oracle.boolean(fn, n), theta, seed=seed)
    assert result.certified and result.queries == fn.queries
    return result.coefficients


def over_seeds(tool, module, row, seeds):
    """Imports come first, and the median passes over what the first seed pays for compiling."""
    importlib.import_module(module)
    once = learn_once if row.theta is None else find_once
    return [once(tool, row, seed) for seed in range(seeds)]


def show_rival(peer, rungs, row, seeds, ours):
    module = peers.MODULES[peer]
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        print(f"  {peer.__name__} is not installed")
        return
    varied = [key for key in rungs[0] if any(rung[key] != rungs[0][key] for rung in rungs)]
    for settings in rungs:
        runs = in_new_process(over_seeds, partial(peer, **settings), module, row, seeds)
        right = sum(run.right for run in runs)
        if 2 * right > seeds or settings is rungs[-1]:
            label = " ".join([peer.__name__, *(f"{key}={settings[key]}" for key in varied)])
            ratios = (median(runs, field) / median(ours, field) for field in ("queries", "seconds"))
            print(line(label, runs), "  {:.3g}x our queries, {:.3g}x our time".format(*ratios))
        if right == seeds:
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=SUITES)
    parser.add_argument("--only", default="", help="the targets whose name holds this text")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peer-seeds", type=int, default=3, help="0 leaves the peers out")
    args = parser.parse_args()
    for suite in [args.suite] if args.suite else SUITES:
        print(f"\n{suite}\n{HEADING}")
        for row in SUITES[suite]:
            if args.only not in row.name or (":" in row.name and not PLA.is_dir()):
                continue
            if row.theta is None:
                tool, module = partial(our_learner, method=suite), "dnflearn.engine.learn"
            else:
                tool, module = partial(our_finder, theta=row.theta), "dnflearn.engine.heavy"
            ours = in_new_process(over_seeds, tool, module, row, args.seeds)
            met = "met" if median(ours, "queries") <= (row.goal or 0) else "MISSED"
            print(row.name + (f": goal {row.goal:,} queries, {met}" if row.goal else ""))
            print(line("dnflearn", ours))
            for peer, rungs in row.rivals if args.peer_seeds else ():
                show_rival(peer, rungs, row, args.peer_seeds, ours)


if __name__ == "__main__":
    main()
