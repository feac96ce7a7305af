"""A short DNF that holds every ON cube of a function with don't-cares, and meets no OFF cube."""

from __future__ import annotations

import numpy as np

from dnflearn.base.types import Booleans, Indices


def cover(on: Booleans, off: Booleans) -> Booleans:
    """Return terms. Each cube or term is a row of flags, as in `Cubes`."""
    # A literal excludes the OFF cubes that have its opposite.
    excluded = np.ascontiguousarray(off[:, np.arange(off.shape[1]) ^ 1].T)
    held, missed = np.ascontiguousarray(on.T), np.ones(len(on), np.bool_)
    terms, holds = [], []
    for seed in np.argsort(on.sum(axis=1), kind="stable"):
        if missed[seed]:
            literals = np.flatnonzero(on[seed])
            terms.append(literals[_chosen(held[literals][:, missed], excluded[literals])])
            holds.append(np.flatnonzero(held[terms[-1]].all(axis=0)))
            missed[holds[-1]] = False
    result, counts = np.zeros((len(terms), on.shape[1]), np.bool_), np.zeros(len(on), np.intp)
    for row, term, cubes in zip(result, terms, holds, strict=True):
        row[term] = True
        counts[cubes] += 1
    needed = np.ones(len(terms), np.bool_)
    for i in sorted(range(len(terms)), key=lambda i: len(holds[i])):
        needed[i] = counts[holds[i]].min() == 1
        counts[holds[i]] -= ~needed[i]
    return result[needed]


def _chosen(held: Booleans, excluded: Booleans) -> Indices:
    """Pick literals, each for the ON cubes that it keeps and the OFF cubes that it excludes."""
    chosen: list[int] = []
    left = excluded
    while (ended := np.count_nonzero(left, axis=1)).any():
        kept = np.count_nonzero(held, axis=1)
        before = held.shape[1] / (held.shape[1] + left.shape[1])
        gain = kept * np.log(kept / (kept + left.shape[1] - ended) / before)
        chosen.append(int(np.where(ended > 0, gain, -np.inf).argmax()))
        held, left = held[:, held[chosen[-1]]], left[:, ~left[chosen[-1]]]
    for literal in list(chosen):
        rest = [other for other in chosen if other != literal]
        chosen = rest if excluded[rest].any(axis=0).all() else chosen
    return np.array(chosen, np.intp)
