"""Every n-by-k matrix R over GF(2), one by one or grouped by the span of its columns.

A matrix is the tuple of its columns, each an integer. Matrices with the same span differ by an
invertible change of p, which only renames the buckets z; the claim ``fourier.spans`` checks that.
So a probability over all ``2 ** (n * k)`` matrices is a weighted sum over a few subspaces.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod

from dnflearn.papers.codes import span
from dnflearn.papers.draws import Matrix


def every_matrix(n: int, k: int) -> Iterator[Matrix]:
    """Yield all ``2 ** (n * k)`` matrices."""
    return product(range(1 << n), repeat=k)


def character(a: int, x: int) -> int:
    """Return the character of a at x."""
    return -1 if (a & x).bit_count() & 1 else 1


def bucket(a: int, R: Matrix) -> int:
    """Return the product of the row vector a and R."""
    return sum(((a & column).bit_count() & 1) << j for j, column in enumerate(R))


@cache
def bases(n: int) -> tuple[Matrix, ...]:
    """Return one basis for each subspace, by rising dimension.

    >>> [len(bases(n)) for n in range(1, 5)]
    [2, 5, 16, 67]
    """
    found: list[Matrix] = [()]
    spans = {frozenset([0])}
    for basis in found:
        for x in range(1 << n):
            if (points := frozenset(span((*basis, x)))) not in spans:
                spans.add(points)
                found.append((*basis, x))
    return tuple(found)


def span_count(dimension: int, k: int) -> int:
    """Return how many matrices of k columns span a given subspace of this dimension."""
    return prod((1 << k) - (1 << i) for i in range(dimension))


def by_span(n: int, k: int) -> Iterator[tuple[Matrix, int]]:
    """Yield one matrix for each span, with the number of matrices that have that span.

    The matrix is a basis followed by columns of zeros.
    """
    for basis in bases(n):
        if len(basis) <= k:
            yield basis + (0,) * (k - len(basis)), span_count(len(basis), k)
