import dataclasses
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.memory import Memory
from dnflearn.oracle.queries import Queries
from dnflearn.oracle.staleness import require_current
from support import ROOT, random_bits, random_dnf

TARGET = random_dnf(6, 4, 70, 0)
CHECKED = 66  # A resumed run asks 64 recorded points again, and the all-zero and all-one points.


def recording(asked, fail_after=None, failure=RuntimeError):
    def fn(X):
        if fail_after is not None and len(asked) >= fail_after:
            raise failure
        asked.extend(map(bytes, X))
        return TARGET.predict(X)

    return fn


RUNS = {
    "auto": lambda fn, **kw: dl.learn(dl.Oracle.boolean(fn, 70, label="t"), 0.02, **kw),
    "sieve": lambda fn, **kw: dl.learn(
        dl.Oracle.boolean(fn, 70, label="t"), 0.1, method="sieve", **kw
    ),
    "real": lambda fn, **kw: dl.heavy_coefficients(
        dl.Oracle.real(lambda X: fn(X) / 3, 70, 0.4, label="t"), 0.1, **kw
    ),
    "outputs": lambda fn, **kw: dl.learn_outputs(
        dl.Oracle.multi(lambda X: np.c_[fn(X), X[:, 0]], 70, 2, label="t"), 0.05, **kw
    ),
}


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_an_interrupted_run_does_not_repeat_its_search(run, failure, tmp_path, fresh_seeds):
    first, second = [], []
    with pytest.raises(failure):
        run(recording(first, 100, failure), journal=tmp_path / "j")
    resumed = run(recording(second), journal=tmp_path / "j")
    assert resumed.certified and resumed.queries == len(second)
    assert 0 < len(set(first) & set(second)) <= CHECKED
    assert resumed.seed == 1000


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_finished_run_buys_only_a_new_certificate(run, tmp_path):
    """Even under the same seed, its points are ones that the function has never been given."""
    first, second = [], []
    run(recording(first), journal=tmp_path / "j", seed=3)
    again = run(recording(second), journal=tmp_path / "j", seed=3)
    assert again.certified and len(set(first) & set(second)) <= CHECKED + 4
    assert CHECKED < len(second) < len(first)


def test_failed_attempts_are_retraced_and_never_reported(tmp_path, monkeypatch, fresh_seeds):
    monkeypatch.setattr("dnflearn.searches.sieve.holdout.READY", 30)  # It proposes too early.
    first, second = [], []
    whole = RUNS["sieve"](recording(first), journal=tmp_path / "j")
    with closing(sqlite3.connect(tmp_path / "j")) as database:
        assert database.execute("SELECT * FROM attempts").fetchall()
    again = RUNS["sieve"](recording(second), journal=tmp_path / "j")
    assert again.certified and again.hypothesis == whole.hypothesis
    assert len(second) < len(first) / 3


def test_a_deterministic_function_is_asked_nothing_twice(tmp_path, fresh_seeds):
    f = dl.Oracle.boolean(recording([]), 70, label="t", deterministic=True)
    first, again = (dl.learn(f, 0.02, journal=tmp_path / "j") for _ in range(2))
    assert again == dataclasses.replace(first, queries=0) and again.seed == first.seed


def rule(variable):
    return dl.Oracle.boolean(lambda X: X[:, 0] & X[:, variable], 70, label="policy")


@pytest.mark.parametrize("run", [dl.learn, dl.heavy_coefficients])
def test_a_changed_function_is_refused_and_its_journal_kept(run, tmp_path):
    run(rule(1), 0.1, journal=tmp_path / "j")
    before = (tmp_path / "j").read_bytes()
    with pytest.raises(dl.FormatError, match="function has changed"):
        run(rule(2), 0.1, journal=tmp_path / "j")
    assert (tmp_path / "j").read_bytes() == before


@pytest.mark.parametrize("n", [11, 70])
def test_a_change_that_the_sample_misses_is_not_certified(n, tmp_path, monkeypatch):
    monkeypatch.setattr("dnflearn.oracle.staleness._SAMPLE", 0)
    old = dl.TruthTable(random_bits(1, 1 << 11, 0)[0]) if n == 11 else TARGET

    def new(X):
        return old.evaluate(X) ^ X[:, :5].all(axis=1)

    dl.learn(dl.Oracle.boolean(lambda X: old.evaluate(X), n), 0.01, journal=tmp_path / "j")
    result = dl.learn(dl.Oracle.boolean(new, n), 0.01, journal=tmp_path / "j", max_queries=20_000)
    X = random_bits(50_000, n, 1)
    assert np.mean(result.predict(X) != new(X)) <= result.error_bound + 0.003


def test_a_flaky_function_may_resume(tmp_path):
    rng = np.random.default_rng(0)
    f = dl.Oracle.boolean(lambda X: X[:, 0] ^ (rng.random(len(X)) < 0.05), 70)
    for _ in range(2):
        result = dl.learn(f, 0.15, journal=tmp_path / "j")
        assert result.certified and result.flaky


def test_a_rarely_flaky_function_is_seldom_taken_for_a_changed_one(tmp_path):
    """About 2 of these 400 resumes are refused, and over 12 with a chance under 1 in a million."""
    rng, refused = np.random.default_rng(0), 0
    f = dl.Oracle.boolean(lambda X: X[:, 0] ^ (rng.random(len(X)) < 0.003), 70)
    points = Uniform(70).draw(rng, 400)
    for _ in range(400):
        journal = SimpleNamespace(path="j", recorded=Memory())
        journal.recorded.add(points, f.query(points)[:, None])
        try:
            require_current(journal, Queries(f), rng)
        except dl.FormatError:
            refused += 1
    assert refused <= 12


def test_a_run_leaves_one_plain_file_even_if_it_fails(tmp_path):
    with pytest.raises(RuntimeError):
        RUNS["auto"](recording([], 100), journal=tmp_path / "j")
    assert [path.name for path in tmp_path.iterdir()] == ["j"]
    with closing(sqlite3.connect(tmp_path / "j")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_a_second_run_may_share_a_journal_that_is_open(tmp_path):
    inner = []

    def meanwhile(progress):
        if progress.queries > 100 and not inner:
            inner.append(dl.learn(TARGET, 0.02, seed=1, journal=tmp_path / "j"))

    outer = dl.learn(TARGET, 0.02, seed=1, journal=tmp_path / "j", progress=meanwhile)
    assert outer.certified and inner[0].certified and inner[0].queries < outer.queries - 100


def test_a_locked_journal_is_called_locked(tmp_path, monkeypatch):
    dl.learn(TARGET, 0.1, journal=tmp_path / "j")
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(tmp_path / "j")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(dl.StorageError, match=r"locked; wait.*are safe"):
            dl.learn(TARGET, 0.1, journal=tmp_path / "j")
    assert dl.learn(TARGET, 0.1, journal=tmp_path / "j").queries == 0


def test_a_full_disk_is_named_and_loses_no_answer(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def small(*arguments, **keywords):
        database = connect(*arguments, **keywords)
        database.execute("PRAGMA max_page_count = 7")
        return database

    with monkeypatch.context() as patch, pytest.raises(dl.StorageError, match="disk is full"):
        patch.setattr(sqlite3, "connect", small)
        dl.learn(TARGET, 0.001, journal=tmp_path / "j")
    assert dl.learn(TARGET, 0.001, journal=tmp_path / "j").queries < dl.learn(TARGET, 0.001).queries


VICTIM = """
import sys, time, dnflearn as dl
target, calls = dl.load("target.json"), []
def fn(X):
    calls.append(len(X))
    if len(calls) == 6:
        print(sum(calls[:-1]), flush=True)
        time.sleep(600)
    return target.predict(X)
dl.learn(dl.Oracle.boolean(fn, 70, label="t"), 0.02, seed=0, journal="j")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGKILL")
def test_a_run_resumes_after_kill_9(tmp_path):
    dl.save(TARGET, tmp_path / "target.json")
    argv = [sys.executable, "-c", VICTIM]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as victim:
        answered = int(victim.stdout.readline())
        victim.send_signal(signal.SIGKILL)
    assert victim.returncode == -9 and answered > 0
    whole = RUNS["auto"](recording([]))
    resumed = RUNS["auto"](recording([]), journal=tmp_path / "j")
    assert resumed.certified and resumed.hypothesis == whole.hypothesis
    assert resumed.queries <= whole.queries - answered + CHECKED + 4


@pytest.mark.parametrize(
    "other",
    [
        random_dnf(6, 4, 70, 1),
        dl.Oracle.boolean(lambda X: X[:, 0], 70, label="another"),
    ],
)
def test_a_journal_of_another_target_is_refused_and_kept(other, tmp_path):
    dl.learn(TARGET, 0.1, journal=tmp_path / "j")
    before = (tmp_path / "j").read_bytes()
    with pytest.raises(dl.FormatError, match="for another target"):
        dl.learn(other, 0.1, journal=tmp_path / "j")
    assert (tmp_path / "j").read_bytes() == before


def test_a_deterministic_function_needs_a_label(tmp_path):
    with pytest.raises(dl.ParameterError, match="label="):
        dl.learn(
            dl.Oracle.boolean(lambda X: X[:, 0], 70, deterministic=True),
            0.1,
            journal=tmp_path / "j",
        )
    assert not (tmp_path / "j").exists()


def test_other_files_are_refused_and_kept(tmp_path):
    (tmp_path / "text").write_text("my notes\n" * 100)
    (tmp_path / "byte").write_text("x")
    with closing(sqlite3.connect(tmp_path / "database")) as database:
        database.execute("CREATE TABLE mine (x)")
    for path in list(tmp_path.iterdir()):
        before = path.read_bytes()
        with pytest.raises(dl.FormatError, match="journal"):
            dl.learn(TARGET, 0.1, journal=path)
        assert path.read_bytes() == before


def test_a_journal_of_format_version_1_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "j")) as database:
        database.executescript((ROOT / "tests/blackbox/version1.sql").read_text())
    result = dl.learn(dl.DNF(2, [{0: 1, 1: 0}]), 0.01, journal=tmp_path / "j")
    assert result.queries == 0 and result.hypothesis.terms == [{0: 1, 1: 0}]


@pytest.mark.parametrize(
    "wrap", [lambda d: dl.learners.Junta(d, range(70), 70), lambda d: dl.learners.Majority([d])]
)
def test_functions_that_differ_only_inside_a_part_are_told_apart(wrap, tmp_path):
    first, second = (wrap(dl.ParityThreshold(70, {(i,): 1})) for i in (0, 1))
    dl.learn(first, 0.1, journal=tmp_path / "j")
    with pytest.raises(dl.FormatError, match="for another target"):
        dl.learn(second, 0.1, journal=tmp_path / "j")


def test_a_slow_function_of_one_point_loses_no_answer(tmp_path, monkeypatch):
    asked = []

    def fn(x):
        if len(asked) == 100 and broken:
            raise RuntimeError
        asked.append(bytes(x))
        return x[0] & x[9]

    f, broken = dl.Oracle.boolean(dl.pointwise(fn), 70, label="t"), True
    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr("time.perf_counter", lambda: len(asked))  # Each answer takes a second.
        dl.learn(f, 0.01, journal=tmp_path / "j")
    broken = False
    assert dl.learn(f, 0.01, journal=tmp_path / "j").certified
    assert len(asked) - len(set(asked)) <= CHECKED
