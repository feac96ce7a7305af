"""The algebra of Figure 4, for all constants."""

from __future__ import annotations

import sympy as sp

from dnflearn.base import rigorous
from dnflearn.papers.parameters import PAPER_CONSTANTS
from dnflearn_proofs.claims.parity.levin_algebra import more, n, theta, w
from dnflearn_proofs.claims.parity.tail_algebra import hoeffding
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.symbolic import identity, nonnegative

c1, c2, delta1, delta2, delta, margin = sp.symbols(
    "c1 c2 delta1 delta2 delta lambda", positive=True
)
small_c = 1 / (18 + w)
"""Every c that lines 1 and 2 allow, and more: they need c1 > 1 and c < 1/(18 c1)."""


@holds(
    "bjt.figure4.constants",
    "Gamma, 7/18 in the example, is the heavy rate less the light one, and lambda^2/2 + 2 lambda.",
    source="BJT, Figure 4, lines 1 to 4 and 30",
    method="symbolic",
    scope="every c1, c2, delta1 and delta2",
    control="lambda = Gamma/2, the text's first choice, leaves room for the bias",
    remark="Line 2's 1/18c1 and 1/4c2 mean 1/(18 c1) and 1/(4 c2).",
    functions=("dnflearn.papers.parameters.Constants",),
)
def constants(run: Run) -> None:
    gamma = 1 + (delta1 + delta2) * (1 / c1 + 1 / c2) - 2 * (delta1 + 1 / c1) - (delta2 + 1 / c2)
    heavy, light = (1 - 1 / c1 - 1 / c2) * (1 - delta1 - delta2), delta1 + 1 / c1
    identity(run, gamma, heavy - light, "Gamma")
    chosen = run.vary(sp.sqrt(4 + 2 * gamma) - 2, gamma / 2)
    identity(run, chosen**2 / 2 + 2 * chosen, gamma, "lambda")
    identity(run, heavy - chosen, light + chosen + chosen**2 / 2, "Theta/l, from both sides")
    paper = PAPER_CONSTANTS
    example = {c1: paper.c1, c2: paper.c2, delta1: paper.delta1, delta2: paper.delta2}
    identity(run, gamma.subs(example), sp.Rational(7, 18), "the example's Gamma")
    identity(run, gamma.subs(example), paper.gamma, "the library's Gamma")
    identity(run, heavy.subs(example), paper.heavy_rate, "the library's heavy rate")
    identity(run, chosen.subs(example), (sp.sqrt(43) - 6) / 3, "the example's lambda")
    low, high = rigorous.enclose(paper.margin)
    run.case(low > 0 and (3 * low + 6) ** 2 < 43 < (3 * high + 6) ** 2, "the library's lambda")
    run.note(f"Gamma = {paper.gamma}, lambda = {sp.factor(chosen.subs(example))}")


@holds(
    "bjt.figure4.shifts",
    "Chebyshev's bound at theta/3 is at most 9c. Lemma 1's bound equals delta1 at line 7's m, and "
    "delta2/n at line 6's t.",
    source="BJT, Figure 4, lines 6 and 7",
    method="symbolic",
    scope="every n, c, c1, c2, delta1 and delta2",
    control="t needs no factor n in its logarithm",
)
def shifts(run: Run) -> None:
    """Chebyshev's bound at theta/3 is 9c, so by Markov's inequality the vote of a magnitude good
    R is wrong at a share of at most 9 c1 c. The decoding's vote uses two sums, each wrong at a
    share of at most c2 c.
    """
    c = sp.Symbol("c", positive=True)
    nonnegative(run, 9 * c - 1 / ((1 / (c * theta**2) + more) * (theta / 3) ** 2), "Chebyshev")
    m = 2 * sp.log(2 / delta1) / (1 - 18 * c1 * c) ** 2
    identity(run, hoeffding(m, 1 - 2 * (9 * c1 * c), 2), delta1, "Lemma 1 at m")
    t = 2 * sp.log(2 * run.vary(n, sp.Integer(1)) / delta2) / (1 - 4 * c2 * c) ** 2
    identity(run, n * hoeffding(t, 1 - 2 * (2 * c2 * c), 2), delta2, "Lemma 1 at t, for n bits")


@holds(
    "bjt.figure4.list_size",
    "The repaired threshold (10) is at least theta/2, and 2/(theta/2)^2 is at most 3/(c theta^2).",
    source="BJT, section 4.4",
    method="symbolic",
    scope="every c <= 1/18, theta <= 1 and k from the formula up",
    control="the 2^k buckets alone show it",
    remark="The text bounds the list L by 3l/(c theta^2) without a reason. Line 3's 2^k can "
    "exceed 3/(c theta^2), as 1,024 exceeds 876 at c = 1/73, theta = 1/2, but Parseval's "
    "identity gives the bound.",
)
def list_size(run: Run) -> None:
    """With (10) repaired, a vote of +1 needs a transform of magnitude theta/2 or more. By
    Parseval's identity each shift gives at most 4/theta^2 such votes. A bucket needs over half of
    the shifts, so a round lists at most 8/theta^2.
    """
    buckets = 2 * (1 + 1 / (small_c * theta**2)) + more
    least = (2 * theta / 3 * (buckets - 1) - 1) / buckets
    nonnegative(run, least - theta / 2, "a vote of +1 needs theta/2")
    listed = run.vary(2 / (theta / 2) ** 2, buckets)
    nonnegative(run, 3 / (small_c * theta**2) - listed, "the entries of one round")


@holds(
    "bjt.figure4.union",
    "At line 5's l, 1/l is at most lambda^2/2, and (3l/(c theta^2) + 1/theta^2) exp(-2 l "
    "lambda^2) is at most delta.",
    source="BJT, Figure 4, lines 5, 30 and 31",
    method="symbolic",
    scope="every c <= 1/18, theta <= 1, delta <= 1 and lambda",
    control="ln(1/delta)/(2 lambda^2) rounds are enough",
    remark="The union bound counts only the entries of L, but a heavy coefficient can be missing "
    "from L. There is room for those too.",
)
def union(run: Run) -> None:
    """An entry of one round is independent of the other rounds. So a light entry survives only if
    they list it l(q + lambda) times, where q is the light rate, provided that its own appearance
    is paid for by 1/l <= lambda^2/2. That and the loss of a heavy coefficient each have
    probability at most exp(-2 l lambda^2). There are at most 3l/(c theta^2) entries and 1/theta^2
    heavy coefficients.
    """
    extra, above = sp.symbols("j y", nonnegative=True)
    rounds, confidence = 1 + extra, 1 / (1 + above)
    argument = 6 * rounds / (small_c * confidence * theta**2)
    nonnegative(run, argument - 108, "the logarithm's argument")
    run.case(rigorous.is_positive(lambda: rigorous.ball(108).log() - 4), "ln 108 > 4")
    nonnegative(run, margin**2 / 2 - 2 * margin**2 / (4 + more), "the bias 1/l")
    size = sp.log(run.vary(argument, 1 / confidence)) / (2 * margin**2)
    one_side = sp.exp(-2 * size * margin**2)
    events = 3 * rounds / (small_c * theta**2) + 1 / theta**2
    nonnegative(run, confidence - events * one_side, "the union bound")
