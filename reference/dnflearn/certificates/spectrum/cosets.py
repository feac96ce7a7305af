"""The residual on points that are drawn after the model is fixed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dnflearn.base.design import characters, inner_products, span
from dnflearn.base.points import blocks, random_points, word_count
from dnflearn.base.types import Floats, Packed
from dnflearn.certificates.spectrum.plan import Cosets
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model
from dnflearn.oracle.signal import Signal

_BLOCK_WORDS = 1 << 18


def hashed(
    signal: Signal, model: Model, cosets: Cosets, rng: np.random.Generator, parts: int = 1
) -> Iterator[tuple[Floats, Floats]]:
    """Yield `coset_means` of independent uniform cosets, in at least ``parts`` groups."""
    words = word_count(signal.n)
    group = min(_BLOCK_WORDS // (words << cosets.k), 4 * _BLOCK_WORDS // (len(model) + 1))
    for block in blocks(cosets.count, min(group, -(-cosets.count // parts))):
        count = block.stop - block.start
        points = random_points(rng, (cosets.k + 1) * count, signal.n).reshape(-1, count, words)
        values = _values(signal, points[1:], points[0])
        yield coset_means(values, points[1:], points[0], model)


def _values(signal: Signal, columns: Packed, shifts: Packed) -> Floats:
    """Return a row of values for each coset, whose columns are ``columns[:, coset]``."""
    flat = columns.reshape(len(columns), shifts.size)
    low = max(_BLOCK_WORDS // shifts.size, 1).bit_length() - 1
    inner = span(flat[:low])
    parts = [
        signal.values((inner ^ start).reshape(-1, shifts.shape[1]), keep=False)
        for start in span(flat[low:]) ^ shifts.reshape(-1)
    ]
    return np.concatenate(parts).reshape(-1, len(shifts)).T


def coset_means(
    values: Floats, columns: Packed, shifts: Packed, model: Model
) -> tuple[Floats, Floats]:
    """Return the residual's buckets, and its estimates at the model's frequencies.

    Each has a row for each coset. An estimate is the mean of the residual times the character.
    """
    places = np.zeros((len(shifts), len(model)), np.intp)
    for bit, column in enumerate(columns):
        places |= inner_products(column, model.frequencies).astype(np.intp) << bit
    signs = characters(shifts, model.frequencies)
    buckets = walsh_hadamard(values) / values.shape[1]
    rows = np.arange(len(shifts))[:, None]
    np.subtract.at(buckets, (rows, places), signs * model.values)
    return buckets, signs * buckets[rows, places]
