"""Fixed families of functions, from which the conformance checks and test vectors are made."""

from __future__ import annotations

import random

from dnflearn.base.points import to_frequency, to_mask
from dnflearn.functions.dnf import DNF
from dnflearn_proofs.noisy_parity import NoisyParity


def _spread(n: int, count: int) -> list[int]:
    """Return ``count`` distinct variables, in no regular pattern."""
    return sorted(random.Random(n).sample(range(n), count))


def noisy(n: int, value: float, selectors: int = 8) -> NoisyParity:
    """Return a parity of about n / 2 variables whose coefficient is ``value``.

    That is exact for a multiple of ``2 ** (1 - min(n, selectors))``: the selectors have distinct
    highest variables, so they are independent.

    >>> f = noisy(70, -0.75)
    >>> f.spectrum()[f.frequency]
    Fraction(-3, 4)
    """
    rng, count = random.Random(n), min(n, selectors)
    forms = [
        (*to_frequency(rng.getrandbits(top) & rng.getrandbits(top)), top)
        for top in _spread(n, count)
    ]
    flips = to_mask(rng.sample(range(1 << count), round((1 - value) / 2 * (1 << count))))
    return NoisyParity(n, to_frequency(rng.getrandbits(n)), forms, flips)


def bent(n: int, pairs: int) -> NoisyParity:
    """Return an inner product of bits, which has ``4 ** pairs`` coefficients of equal magnitude."""
    odd = (i for i in range(4**pairs) if (i & i >> pairs).bit_count() % 2)
    return NoisyParity(n, (), [(i,) for i in _spread(n, 2 * pairs)], to_mask(odd))


def term(n: int, width: int) -> DNF:
    """Return one term. Its coefficients have magnitude ``2 ** (1 - width)``, but for the mean."""
    return DNF(n, [{i: int(place % 3 != 1) for place, i in enumerate(_spread(n, width))}])


def random_dnf(n: int, size: int, max_width: int) -> DNF:
    """Return ``size`` terms, of two literals or more where there is room."""
    rng = random.Random(100 * n + size)
    widths = [rng.randint(min(n, 2), min(n, max_width)) for _ in range(size)]
    return DNF(n, [{i: rng.getrandbits(1) for i in rng.sample(range(n), w)} for w in widths])
