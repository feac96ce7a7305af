"""How the Sieve's queries, time and memory grow with the inputs and with the size of a job."""

import numpy as np
from harness import in_new_process, peak_megabytes, timed

import dnflearn as dl
from dnflearn.base.points import pack, sort_keys
from support import random_dnf

HEADING = (
    f"  {'target':<44}{'queries':>12}{'own s':>8}{'ns/query':>10}{'peak MB':>9}"
    f"{'batch MB':>10}{'parities':>10}{'bound':>8}  outcome"
)


def spread_dnf(terms, width, n):
    """A DNF over 60 of n inputs."""
    formula = random_dnf(terms, width, 60, 0)
    places = np.random.default_rng(0).choice(n, 60, replace=False)
    return lambda X: formula.predict(X[:, places])


def random_function(n):
    """One bit of a hash of the point, for n past 64."""
    return lambda X: sort_keys(pack(X)) >> np.uint64(20) & np.uint64(1)


def measure(label, make, arguments, max_queries=None):
    """Return one line of the table. The last argument of `make` is the number of inputs."""
    target, largest = make(*arguments), 0

    def fn(X):
        nonlocal largest
        largest = max(largest, X.nbytes)
        return target(X)

    def tool(metered):
        oracle = dl.Oracle.boolean(metered, arguments[-1])
        try:
            result = dl.learn(oracle, 0.01, method="sieve", seed=0, max_queries=max_queries)
        except dl.OutOfReachError as error:
            return error.best, "out of reach"
        return result, "certified" if result.certified else "budget spent"

    (result, outcome), meter, seconds = timed(tool, fn)
    return (
        f"  {label:<44}{meter.queries:>12,}{seconds:>8.2f}{1e9 * seconds / meter.queries:>10.0f}"
        f"{peak_megabytes():>9.0f}{largest / 1e6:>10.1f}{result.hypothesis.size:>10,}"
        f"{result.error_bound:>8.4f}  {outcome}"
    )


def main():
    jobs = [(f"32 x 6 over 60 of {n:,} inputs", spread_dnf, (32, 6, n)) for n in (60, 2000, 10_000)]
    jobs += [(f"{s} x {w} over 60", spread_dnf, (s, w, 60)) for s, w in [(64, 7), (256, 9)]]
    jobs += [
        (f"random over 100, max_queries={limit:,}", random_function, (100,), limit)
        for limit in (500_000, 5_000_000, 50_000_000)
    ]
    jobs += [("random over 100, default limit", random_function, (100,))]
    print(HEADING)
    for job in jobs:
        print(in_new_process(measure, *job))


if __name__ == "__main__":
    main()
