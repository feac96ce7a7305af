"""The residual on points that are drawn after the model is fixed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dnflearn.base.design import characters, inner_products, span
from dnflearn.base.points import blocks, word_count
from dnflearn.base.types import Floats, Packed
from dnflearn.certificates.spectrum.plan import Cosets
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model, Scale
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.queries import Queries

_BLOCK_WORDS = 1 << 18  # 2 MiB of points at a time.


@dataclass(frozen=True)
class FreshCosets:
    """Independent uniform cosets from one attempt's random stream."""

    queries: Queries[Any]
    scale: Scale
    rng: np.random.Generator

    def means(
        self, model: Model, cosets: Cosets, parts: int = 1
    ) -> Iterator[tuple[Floats, Floats]]:
        """Yield the `coset_means` of new cosets, in at least ``parts`` groups."""
        uniform, words = Uniform(self.queries.oracle.n), word_count(self.queries.oracle.n)
        group = min(_BLOCK_WORDS // (words << cosets.k), 4 * _BLOCK_WORDS // (len(model) + 1))
        for block in blocks(cosets.count, min(group, -(-cosets.count // parts))):
            count = block.stop - block.start
            points = uniform.draw(self.rng, (cosets.k + 1) * count).reshape(-1, count, words)
            yield coset_means(self._values(points[1:], points[0]), points[1:], points[0], model)

    def _values(self, columns: Packed, shifts: Packed) -> Floats:
        """Return a row of values for each coset, whose columns are ``columns[:, coset]``."""
        flat = columns.reshape(len(columns), shifts.size)
        low = max(_BLOCK_WORDS // shifts.size, 1).bit_length() - 1
        inner, starts = span(flat[:low]), span(flat[low:]) ^ shifts.reshape(-1)
        batches = ((inner ^ start).reshape(-1, shifts.shape[1]) for start in starts)
        answers = self.queries.ask_bulk(batches, fresh=True)
        return self.scale.values(answers).reshape(-1, len(shifts)).T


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
