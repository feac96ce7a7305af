"""Exact answers without a table, beside tabulating and transforming 24 variables."""

import time

import numpy as np

import dnflearn as dl
from support import PLA, random_dnf, random_tree


def by_table(f):
    values = dl.TruthTable.of(f).values
    return dl.fast.walsh_hadamard(1 - 2 * values.astype(np.float32))


def nearly(f):
    """The formula with one term lost and another cut short."""
    _, second, *rest = f.terms
    return dl.DNF(f.n, [dict(list(second.items())[1:]), *rest])


def jobs():
    """Yield a label, a function and its arguments."""
    exact = dl.exact
    yield "table and transform, 8 x 4 over 24", by_table, random_dnf(8, 4, 24, 0)
    yield "spectrum >= 1/20, 8 x 4 over 1,000", exact.spectrum, random_dnf(8, 4, 1000, 0), 0.05
    yield "whole spectrum, depth 6 over 100", exact.spectrum, random_tree(6, 100, 0)
    for name in ("apex1", "apex2", "x7dn") if PLA.is_dir() else ():
        circuit = dl.read_pla(PLA / f"{name}.pla")
        yield f"probabilities, {name}", lambda c: [exact.probability(f) for f in c], circuit
    yield "spectrum >= 1/50, 32 x 6 over 60", exact.spectrum, random_dnf(32, 6, 60, 0), 0.02
    for terms, width in ((32, 6), (64, 7)):
        f = random_dnf(terms, width, 60, 0)
        yield f"distance to a near copy, {terms} x {width} over 60", exact.distance, f, nearly(f)
    yield "probability, 256 x 9 over 60", exact.probability, random_dnf(256, 9, 60, 0)


def main():
    dl.exact.probability(random_dnf(8, 4, 20, 0))  # Load the libraries.
    print(f"{'job':48}{'seconds':>9}{'/ table':>9}  answers")
    baseline = None
    for label, function, *arguments in jobs():
        start = time.process_time()
        try:
            answer = function(*arguments)
            outcome = f"{len(answer) if hasattr(answer, '__len__') else 1:,}"
        except dl.LimitError:
            outcome = "refused"
        seconds = time.process_time() - start
        baseline = baseline or seconds
        print(f"{label:48}{seconds:9.3f}{seconds / baseline:9.2f}  {outcome}", flush=True)


if __name__ == "__main__":
    main()
