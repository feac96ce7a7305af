"""How real runs spend delta and randomness.

The inequalities are watched as they are called, so these tests see the deltas and the points
that the verdicts really rest on, and compare them with the run's account.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import dnflearn as dl
import spectrum_targets as targets
from dnflearn.certificates import attempt, betting
from dnflearn.certificates.account import Account
from dnflearn.certificates.spectrum import certificate, formula, inequalities
from dnflearn.inputs.distribution import Uniform
from dnflearn.searches.terms.outlook import Outlook
from dnflearn.searches.terms.side import Side
from support import random_dnf

DELTA = Fraction(1, 100)


def noisy(f, rate):
    return dl.Oracle.boolean(lambda X: f.evaluate(X) ^ (targets.noise(X, 0) < rate), f.n)


def hard_spectrum(monkeypatch):
    monkeypatch.setattr(formula, "MAX_WORK", 1)
    return dl.heavy_coefficients(random_dnf(4, 3, 80, 0), 0.1, seed=0)


def both_routes(monkeypatch):
    """The formula is proposed too early and fails, and then the spectral search succeeds."""
    f = noisy(random_dnf(4, 3, 100, 0), 0.05)
    return eager(monkeypatch, lambda: dl.heavy_coefficients(f, 0.1, seed=0))


def eager(monkeypatch, run):
    """Make the term search propose as soon as it has no work in hand, so that attempts fail."""
    monkeypatch.setattr(Outlook, "settled", property(lambda outlook: outlook._known.drawn > 0))
    monkeypatch.setattr(Side, "_room", lambda side: 1)
    return run()


OUTPUTS = [random_dnf(12, 5, 64, seed) for seed in range(3)]
RUNS = {
    "terms": lambda m: eager(m, lambda: dl.learn(random_dnf(24, 6, 64, 0), 0.01, seed=0)),
    "outputs": lambda m: eager(m, lambda: dl.learn_outputs(OUTPUTS, 0.01, seed=0)),
    "budget": lambda m: eager(
        m, lambda: dl.learn(random_dnf(24, 6, 64, 0), 0.01, seed=0, max_queries=2000)
    ),
    "both routes": both_routes,
    "estimated formula": hard_spectrum,
}


class Audit:
    """What one run did: its accounts, each attempt's tests, and each generator's points."""

    def __init__(self, monkeypatch):
        self.accounts, self.shares = set(), []
        self.tests = defaultdict(lambda: defaultdict(dict))  # attempt -> kind -> which -> delta
        self.points = defaultdict(set)
        self._watch(monkeypatch, Account, "withdraw", self._withdrawn)
        self._watch(monkeypatch, Uniform, "draw", self._drawn)
        self._watch(monkeypatch, attempt.Attempt, "judge", self._tallied)
        self._watch(monkeypatch, inequalities, "mean_bound", self._bounded)
        self._watch(monkeypatch, inequalities, "pinned", self._pinned)
        self._watch(monkeypatch, certificate.SpectrumCertificate, "_unexplained", self._surveyed)

    @staticmethod
    def _watch(monkeypatch, owner, name, note):
        original = getattr(owner, name)

        def watched(*arguments):
            result = original(*arguments)
            note(result, *arguments)
            return result

        monkeypatch.setattr(owner, name, watched)

    def _now(self, kind):
        return self.tests[len(self.shares) - 1][kind]

    def _withdrawn(self, share, account, purpose):
        self.accounts.add(account)
        self.shares.append(share)

    def _drawn(self, points, distribution, rng, m):
        self.points[rng].update(map(bytes, points))

    def _tallied(self, _, trial):
        passed = [t for t in trial.tallies if t.passed]
        assert all(
            betting.excludes(t.mistakes, t.points, trial.epsilon, trial.delta) for t in passed
        )
        self._now("error")["all outputs together"] = trial.delta

    def _bounded(self, bound, total, cosets, size, stake, delta):
        self._now("mean")["one sample, looked at as it grows"] = delta

    def _pinned(self, shown, offsets, width, variance, delta):
        self._now("pinning")[len(self._now("pinning"))] = delta * len(offsets)

    def _surveyed(self, peak, certificate, model, cosets, variance, delta):
        self._now("survey")[len(self._now("survey"))] = delta

    def risk(self, attempt):
        """A wrong model must fail the survey or the pinning, so only one can be at fault."""
        total = defaultdict(int, {k: sum(v.values()) for k, v in self.tests[attempt].items()})
        return total["error"] + total["mean"] + max(total["survey"], total["pinning"])


@pytest.fixture(params=RUNS, scope="module")
def audit(request):
    with pytest.MonkeyPatch.context() as monkeypatch:
        audit = Audit(monkeypatch)
        RUNS[request.param](monkeypatch)
    assert len(audit.shares) >= 2, "the run must retry, or it shows nothing"
    if request.param == "both routes":
        assert {share.purpose for share in audit.shares} == {"error", "spectrum"}
        assert any(tests["pinning"] and tests["survey"] for tests in audit.tests.values())
    return audit


def test_the_shares_of_one_account_add_up_to_at_most_delta(audit):
    (account,) = audit.accounts
    assert account.delta == DELTA
    assert sum(share.delta for share in audit.shares) <= DELTA


def test_each_attempt_keeps_within_its_share(audit):
    assert set(audit.tests) == set(range(len(audit.shares)))
    for number, share in enumerate(audit.shares):
        assert 0 < audit.risk(number) <= share.delta


def test_no_attempt_shares_a_point_with_another_or_with_a_search(audit):
    """Over 64 or more variables, independent streams share a point with a chance below 1e-9."""
    attempts = [audit.points[share.rng] for share in audit.shares]
    streams = {share.rng for share in audit.shares}
    searched = set().union(*(p for rng, p in audit.points.items() if rng not in streams))
    assert all(attempts) and searched
    for one, other in combinations([*attempts, searched], 2):
        assert not one & other


def test_no_number_of_attempts_overdraws_the_account():
    account = Account(DELTA, [0])
    shares = [account.withdraw("error") for _ in range(500)]
    assert sum(share.delta for share in shares) < DELTA
    assert len({share.rng.integers(1 << 63) for share in shares}) == 500


def test_a_certificate_draws_only_from_its_attempt(monkeypatch):
    """With the account's stream replaced, the search asks the same and the certificate does not."""

    def asked():
        rows = []
        dl.learn(
            dl.Oracle.boolean(lambda X: rows.extend(map(bytes, X)) or X[:, 0], 64), 0.01, seed=0
        )
        return rows

    first, start = asked(), Account.__init__
    monkeypatch.setattr(Account, "__init__", lambda self, delta, seed: start(self, delta, [7]))
    second = asked()
    changed = np.array(first, object) != np.array(second, object)
    assert changed.sum() == attempt.planned_points(0, DELTA, DELTA / 2) and not changed[:50].any()
