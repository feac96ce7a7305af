"""The algebra of Figures 1 to 3, for all parameters."""

from __future__ import annotations

import sympy as sp

from dnflearn_proofs.claims.parity.tail_algebra import hoeffding
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.symbolic import identity, nonnegative

u, v, w, more = sp.symbols("u v w more", nonnegative=True)
delta, epsilon, s, scale = sp.symbols("delta epsilon s g", positive=True)
n, theta = 1 + v, 1 / (1 + u)


def extra_term(run: Run, size: sp.Expr, failure: sp.Expr, bound: sp.Expr | int = 1) -> None:
    """State that ``size`` points, and one of the wrong sign, still show a heavy mean's sign.

    The values lie within ``bound`` of 0, the mean is ``theta * bound``, and it may fail with
    probability ``failure``.
    """
    mean, share = theta * bound, sp.Rational(5, 7)
    chebyshev = bound**2 / (size * mean**2 / 2)
    nonnegative(run, failure - chebyshev, "Chebyshev's bound at theta/sqrt(2)")
    nonnegative(run, share**2 - sp.Rational(1, 2), "5/7 is at least 1/sqrt(2)")
    margin = size * mean * (1 - share) - sp.Rational(8, 7) * bound
    nonnegative(run, margin, "the sum outweighs the extra term")


@holds(
    "bjt.figure1.off_by_one",
    "At Figure 1's k, Chebyshev's bound at theta/sqrt(2) is at most 1/(2n), and a sum that is so "
    "close outweighs the term p = 0.",
    source="BJT, section 4.2.1, after (3)",
    method="symbolic",
    scope="every n, theta <= 1 and k from the formula up",
    control="the argument works without the added 1",
)
def figure1_off_by_one(run: Run) -> None:
    """Y has at least 1 + 4n/theta^2 points. So (4) fails with probability at most 1/(2n), and
    where it holds, the sum over Y has the right sign and a magnitude of at least 8/7. The
    transform is then not 0 either, so the meaning of sign(0) does not matter.
    """
    buckets = run.vary(2, 1) * (1 + 2 * n / theta**2) + more
    extra_term(run, buckets - 1, 1 / (2 * n))


@holds(
    "bjt.figure3.off_by_one",
    "At Figure 3's k, Chebyshev's bound at theta/sqrt(2) is at most c, and a sum that is so close "
    "outweighs the term p = 0.",
    source="BJT, end of section 4.3",
    method="symbolic",
    scope="every c <= 1/8, theta <= 1 and k from the formula up",
    control="the argument works without the added 1",
)
def figure3_off_by_one(run: Run) -> None:
    c = 1 / (8 + w)
    extra_term(run, run.vary(2, 1) * (1 + 1 / (c * theta**2)) + more - 1, c)


@holds(
    "bjt.lemma5.signs",
    "With |g|^2/theta^2 for 1/theta^2 in k, the two inequalities of bjt.figure1.off_by_one and "
    "bjt.figure3.off_by_one hold for a variance of |g|^2 and an extra term of |g|.",
    source="BJT, Lemma 5, first two items",
    method="symbolic",
    scope="every |g|, n, c <= 1/8 and theta <= |g|",
    control="|g|/theta^2 serves for |g|^2/theta^2",
    remark="The premise |g| >= 1 is not needed.",
)
def lemma5_signs(run: Run) -> None:
    """Both figures read only signs, so all that changes is the variance, which is at most |g|^2,
    and the extra term, which is at most |g|.
    """
    ratio = scale ** run.vary(2, 1) / (theta * scale) ** 2
    for failure in 1 / (2 * n), 1 / (8 + w):
        extra_term(run, 2 * (1 + ratio / failure) + more - 1, failure, scale)


@holds(
    "bjt.equation7",
    "At t = 2 ln(4n)/(1 - 8c)^2, Lemma 1's bound for votes of mean 1 - 8c equals 1/(2n).",
    source="BJT, (7)",
    method="symbolic",
    scope="every n and c < 1/8",
    control="Lemma 1 gives that with ln(2n) for ln(4n)",
)
def equation7(run: Run) -> None:
    """A vote is wrong for at most a share 4c of the shifts, so its mean is at least 1 - 8c on the
    right side of 0. The union over n bits and the chance of a good R then give Figure 3's 1/4.
    """
    c = sp.Symbol("c", positive=True)
    mean = (1 - 4 * c) - 4 * c
    t = 2 * sp.log(run.vary(4, 2) * n) / (1 - 8 * c) ** 2
    wrong_bit = hoeffding(t, mean, 2)
    identity(run, wrong_bit, 1 / (2 * n), "Lemma 1 at t")


@holds(
    "bjt.figure2.sample_size.repaired",
    "At 18 ln(2|S|/delta)/theta^2 points, |S| times Lemma 1's bound at theta/3 equals delta.",
    source="BJT, Figure 2, line 1",
    method="symbolic",
    scope="every |S|, theta and delta",
    control="the printed sample covers the 8 + 16n/theta^2 candidates of one run of Figure 1",
)
def sample_size_repaired(run: Run) -> None:
    """Lemma 1 and a union bound over S. The printed size is this one at |S| = 8n/theta^2."""
    candidates = run.vary(s, 8 + 16 * n / theta**2)
    printed = 18 * sp.log(16 * n / (delta * theta**2)) / theta**2
    repaired = 18 * sp.log(2 * s / delta) / theta**2
    union = candidates * hoeffding(run.vary(repaired, printed), theta / 3, 2)
    identity(run, union, delta, "the union bound")
    identity(run, repaired.subs(s, 8 * n / theta**2), printed, "the printed size")


@holds(
    "bjt.complexity",
    "The weak learners' stated costs, times s^2 stages, give the printed powers of s and epsilon.",
    source="BJT, sections 1, 5.2 and 5.3",
    method="symbolic",
    scope="the powers of n, s and epsilon, without logarithms",
    control="the time with B_Comb is n s^2/epsilon^2, as the introduction's order of words has it",
    remark="The introduction gives the time and sample complexity with B_Comb as r s^2/epsilon^2 "
    'and r s^4/epsilon^2, "respectively". They are the other way round, as in 5.2 and 5.3.',
)
def complexity(run: Run) -> None:
    """There are s^2 stages, theta is 1/s, and |g| is 1/epsilon^2, or 1/epsilon with B_Comb. The
    sample bounds also need one sample to serve every stage: see bjt.sample_reuse.
    """
    stages, majority, combined = s**2, s / epsilon**2, s / epsilon
    identity(run, stages * n * majority**6, n * s**8 / epsilon**12, "the original time")
    identity(run, n * majority**4, n * s**4 / epsilon**8, "the original sample")
    identity(run, stages * n * majority**2, n * s**4 / epsilon**4, "the new time")
    identity(run, n * majority**2, n * s**2 / epsilon**4, "the new sample")
    time = n * s ** run.vary(4, 2) / epsilon**2
    identity(run, stages * n * combined**2, time, "the time with B_Comb")
    identity(run, n * combined**2, n * s**2 / epsilon**2, "the sample with B_Comb")
