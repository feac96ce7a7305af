"""Figure 2 of Bshouty, Jackson and Tamon. The comments give its line numbers."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from dnflearn.base.points import to_integers
from dnflearn.exact.sampling import QUERY_LIMIT, chi, mem
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure2
from dnflearn.papers.parameters.base import admit_estimate


def estimate(f: ScalarOracle, T: Sample, S: Sequence[int]) -> list[Fraction]:
    """Return the mean of ``f * chi_a`` over T for each a in S (line 3), in ``len(T)`` queries.

    Parameters
    ----------
    f
        A Boolean or real oracle.
    T
        The points to ask.
    S
        The frequencies, each an integer whose bit i stands for variable i.

    Returns
    -------
    list[Fraction]
        The estimates, in the order of S.

    Raises
    ------
    ParameterError
        If the oracle, the sizes and the coins do not fit each other.
    LimitError
        Before any query, if the run needs more than ``QUERY_LIMIT``.

    Examples
    --------
    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] & X[:, 1], n=2)
    >>> estimate(f, Sample.of([0, 1, 3], n=2), S=[0b00, 0b10])
    [Fraction(1, 3), Fraction(1, 1)]
    """
    admit_estimate(f, T, S, QUERY_LIMIT)
    sums = [Fraction(0) for _ in S]
    for X in map(to_integers, T.batches()):
        examples = list(zip(X, mem(f, X, 0), strict=True))
        for i, a in enumerate(S):
            sums[i] += sum(f_x * chi(a, x) for x, f_x in examples)
    return [total / len(T) for total in sums]


def figure2(f: ScalarOracle, parameters: Figure2, T: Sample, S: Sequence[int]) -> int | None:
    """The testing phase: return the first of S whose estimate passes, in ``len(T)`` queries.

    At `Figure2.at`, except with probability delta, there is an answer if a coefficient in S has
    magnitude theta or more, and any answer has magnitude at least theta/3. The text promises an
    answer from theta/3 up, which is false, and sizes T without regard to S.
    Claim: ``bjt.figure2.repaired``.

    Parameters
    ----------
    f
        A Boolean or real oracle.
    parameters
        The sizes of the run. Their class's ``at`` gives those that carry the guarantee.
    T
        The points to ask.
    S
        The frequencies, each an integer whose bit i stands for variable i.

    Returns
    -------
    int | None
        That frequency, or None if none passes.

    Raises
    ------
    ParameterError
        If the oracle, the sizes and the coins do not fit each other.
    LimitError
        Before any query, if the run needs more than ``QUERY_LIMIT``.

    Examples
    --------
    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 1], n=2)
    >>> figure2(f, Figure2(n=2, size=4, cutoff=Fraction(2, 3)), Sample.of(range(4), 2), [1, 2, 3])
    2
    """
    # Line 1: T is the sample of uniform points.
    parameters.admit(f, T, QUERY_LIMIT)
    # Lines 2-3: estimate the coefficient of each candidate a, all from that one sample.
    for a, f_tilde in zip(S, estimate(f, T, S), strict=True):
        # Lines 4-5: return the first whose estimate has magnitude 2 theta/3 or more.
        if abs(f_tilde) >= parameters.cutoff:
            return a
    # Line 8: no candidate passed.
    return None
