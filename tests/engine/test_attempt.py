"""What the tallies of one attempt lend one another, and what they may not."""

from fractions import Fraction

from dnflearn.certificates import betting
from dnflearn.certificates.attempt import Attempt, Tally
from dnflearn.certificates.protocol import Claim

EPSILON, DELTA = Fraction(1, 100), Fraction(1, 200)


def needed(mistakes, parts):
    return betting.points_needed(mistakes, EPSILON, DELTA / parts)


def judged(mistakes, points):
    tallies = [Tally(Claim(j, None), 100, 1000, k, points) for j, k in enumerate(mistakes)]
    attempt = Attempt(tallies, EPSILON, DELTA)
    attempt.judge()
    return attempt


def passed(mistakes, points):
    return [tally.passed for tally in judged(mistakes, points).tallies]


def test_a_claim_pays_for_each_one_that_is_short_and_for_no_other():
    mistakes = [0, 0, 0, 50, 60]
    assert passed(mistakes, needed(0, 3)) == [True, True, True, False, False]
    assert not any(passed(mistakes, needed(0, 3) - 1))
    assert all(passed([0, 1, 1], needed(1, 1)))


def test_no_bound_is_below_epsilon_while_a_claim_may_be_false():
    assert judged([0, 90], 3000).bounds() == [EPSILON, betting.error_bound(90, 3000, DELTA / 2)]
    assert judged([0, 1], 3000).bounds() == [
        betting.error_bound(k, 3000, DELTA / 2) for k in (0, 1)
    ]


def test_sampling_goes_on_for_a_close_claim_and_not_for_a_hopeless_one():
    assert judged([0, 50], needed(0, 2) - 7).wanted() == 7
    assert judged([2], 1000).wanted() == needed(2, 1) - 1000
    assert judged([9], 1000).wanted() == 0
