import dataclasses
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

import dnflearn as dl
from support import ROOT, random_dnf

TARGET = random_dnf(6, 4, 70, 0)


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


def found(result):
    return result.coefficients if isinstance(result, dl.SpectrumResult) else result.hypothesis


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_an_interrupted_run_resumes_to_the_same_result(run, failure, tmp_path):
    whole, first, second = run(recording([])), [], []
    with pytest.raises(failure):
        run(recording(first, whole.queries // 4, failure), journal=tmp_path / "j")
    resumed = run(recording(second), journal=tmp_path / "j")
    assert first and not set(first) & set(second)
    assert resumed.queries == len(second) == whole.queries - len(first)
    assert found(resumed) == found(whole) and resumed.certified
    assert run(recording([], 0), journal=tmp_path / "j").queries == 0


VICTIM = """
import sys, time, dnflearn as dl
target, calls = dl.load("target.json"), []
def fn(X):
    calls.append(len(X))
    if len(calls) == 6:
        print(sum(calls[:-1]), flush=True)
        time.sleep(600)
    return target.predict(X)
dl.learn(dl.Oracle.boolean(fn, 70, label="t"), 0.02, journal="j")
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
    assert resumed == dataclasses.replace(whole, queries=whole.queries - answered)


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


def test_a_function_needs_a_label(tmp_path):
    with pytest.raises(dl.ParameterError, match="label="):
        dl.learn(dl.Oracle.boolean(lambda X: X[:, 0], 70), 0.1, journal=tmp_path / "j")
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
    assert len(set(asked)) == len(asked)
