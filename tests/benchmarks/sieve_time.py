"""What the papers' Sieve pays to weigh one query, as its vote grows, past the tabulated sizes."""

import time

import numpy as np

from dnflearn.base.points import to_integers
from dnflearn.learners.votes import Parity, Votes
from support import random_design, random_points

N = 100


def nanoseconds(margins, points):
    times = []
    for _ in range(3):
        start = time.process_time()
        margins(points)
        times.append(time.process_time() - start)
    return 1e9 * min(times) / len(points)


def main():
    print(f"n = {N}; nanoseconds a query. As in the Sieve, a coset has 16 times the vote's size.")
    print(f"{'parities':>9}{'one transform a coset':>23}{'each parity in turn':>21}")
    rng = np.random.default_rng(0)
    for size in (16, 64, 256, 1024, 4096):
        votes = Votes(N)
        for mask in to_integers(random_points(rng, size, N)):
            votes.add(Parity(mask, 1))
        k = size.bit_length() + 3
        (points,) = random_design(rng, N, k, 1 << (16 - k)).batches()
        in_turn = nanoseconds(lambda X, v=votes: sum(p.values(X) for p in v.members), points[:8192])
        print(f"{size:9,}{nanoseconds(votes.margins, points):23,.0f}{in_turn:21,.0f}")


if __name__ == "__main__":
    main()
