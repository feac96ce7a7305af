"""fast.walsh_hadamard beside sliced NumPy butterflies and fht_cpu's SIMD C, on one thread."""

import time
from importlib.util import find_spec

import numpy as np
from threadpoolctl import threadpool_limits

import dnflearn as dl

ENTRIES = 1 << 22
REPEATS = 5


def butterflies(values):
    """The textbook transform, with one pass of sliced sums and differences for each bit."""
    out = values.copy()
    for level in range(values.shape[-1].bit_length() - 1):
        pairs = out.reshape(-1, 2, 1 << level)
        total = pairs[:, 0] + pairs[:, 1]
        pairs[:, 1] = pairs[:, 0] - pairs[:, 1]
        pairs[:, 0] = total
    return out


def simd(values):
    import fht_cpu

    return fht_cpu.fht(values, inplace=False, num_threads=1)


def best_time(transform, values, expected):
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = transform(values)
        times.append(time.process_time() - start)
    assert np.array_equal(result, expected)
    return min(times)


@threadpool_limits.wrap(limits=1)
def main():
    print(f"{ENTRIES:,} entries of +1 and -1; CPU time, best of {REPEATS}")
    print(
        f"{'type':<9}{'rows':>8}{'length':>11}{'ms':>7}{'butterflies / us':>18}{'us / fht_cpu':>14}"
    )
    signs = np.random.default_rng(0).choice([-1, 1], ENTRIES)
    for kind in ("float32", "float64", "int64"):
        for k in (6, 8, 10, 12, 16, 22):
            values = signs.astype(kind).reshape(-1, 1 << k)
            expected = butterflies(values)
            ours = best_time(dl.fast.walsh_hadamard, values, expected)
            sliced = best_time(butterflies, values, expected)
            comparable = kind != "int64" and find_spec("fht_cpu")
            peer = f"{ours / best_time(simd, values, expected):.1f}" if comparable else "-"
            print(
                f"{kind:<9}{len(values):>8,}{1 << k:>11,}{ours * 1e3:>7.1f}"
                f"{sliced / ours:>18.1f}{peer:>14}"
            )
    if find_spec("fht_cpu"):
        table = np.random.default_rng(0).choice([-1, 1], 1 << 24).astype(np.int8)
        expected = dl.fast.walsh_hadamard(table)
        ours = best_time(dl.fast.walsh_hadamard, table, expected)
        ready = best_time(simd, table.astype(np.float32), expected)
        converting = best_time(lambda values: simd(values.astype(np.float32)), table, expected)
        print(
            f"a Boolean table of 24 variables: {ours * 1e3:.0f} ms, {ours / converting:.1f} times "
            f"fht_cpu from the same bytes, and {ours / ready:.1f} times from ready floats"
        )


if __name__ == "__main__":
    main()
