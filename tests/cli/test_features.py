"""Features, rows and programs on the command line. A run's bound fails 1 time in 100 at most."""

import itertools
import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.cli.main import main
from dnflearn.formats.features import parse_rows

FEATURES = """
role = ["guest", "admin", "night shift"]
amount = { min = 0, max = 9999 }
mfa = "flag"
"""
POLICY = "def allows(X): return (X['role'] != 'guest') & (X['amount'] <= 5000) & X['mfa']"
posix = pytest.mark.skipif(sys.platform == "win32", reason="it runs sh")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "access", raising=False)
    Path("features.toml").write_text(FEATURES)
    Path("access.py").write_text(POLICY)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def test_rules_are_learned_saved_applied_and_exported(run):
    status, out, _ = run("learn access:allows --features features.toml --save rules.json")
    assert status == 0 and "amount <= 5000" in out
    Path("rows.csv").write_text("id;mfa;amount;role\n1;TRUE;5000;night shift\n2;1;5001;admin\n")
    assert run("predict rules.json rows.csv")[1] == "1\n0\n"
    assert [run(f"convert rules.json rules.{end}")[0] for end in ("txt", "sql", "py")] == [0] * 3
    assert run("predict rules.txt rows.csv")[1] == "1\n0\n"
    row = "SELECT 'admin' AS role, 7 AS amount, 1 AS mfa"
    query = f"SELECT count(*) FROM ({row}) WHERE {Path('rules.sql').read_text()}"
    assert sqlite3.connect(":memory:").execute(query).fetchone() == (1,)


def test_examples_and_a_distribution_come_from_files(run):
    Path("access.py").write_text("def f(X): return (X['amount'] == 4242) | (X['amount'] < 10)")
    Path("known.csv").write_text("role,amount,mfa\nguest,4242,no\n")
    amounts = np.random.default_rng(0).integers(40, size=3000)
    Path("seen.csv").write_text("role,amount,mfa\n" + "".join(f"admin,{a},1\n" for a in amounts))
    line = "learn access:f --features features.toml --examples known.csv --distribution seen.csv"
    assert run(f"{line} --save r.json")[0] == 0
    rows = {
        "role": ["guest", "admin", "admin"],
        "amount": [4242, 9, 10],
        "mfa": [False, True, True],
    }
    assert dl.load("r.json").predict(rows).tolist() == [True, True, False]


def test_a_chance_is_a_distribution_of_bits(run):
    result = json.loads(run("learn --formula '~x1 & ~x30' --distribution 0.05 --json")[1])
    assert result["certified"] and "0.05" in result["distribution"]


@posix
@pytest.mark.parametrize(
    "command",
    [
        "test {role} != guest -a {amount} -le 5000 -a {mfa} = 1",
        """sh -c 'test "$role" != guest -a "${amount}" -le 5000 -a "$mfa" = 1'""",
    ],
    ids=["arguments", "environment"],
)
def test_a_program_answers_by_its_exit_status(run, command):
    line = f"learn --run {shlex.quote(command)} --features features.toml --epsilon 0.05 --jobs 2"
    status, out, _ = run(line)
    assert status == 0 and "amount <= 5000 & mfa" in out


@posix
def test_the_options_that_cause_a_crash_are_explained(run):
    Path("tool").write_text('case " $* " in *" --o3 "*" --o17 "*) kill -9 $$;; esac')
    names = ",".join(f"o{i}" for i in range(20))
    Path("crash.csv").write_text("1" * 20)
    line = f"explain --run 'sh tool --{{}}' --fails --names {names} --at crash.csv --epsilon 0.1"
    assert run(line)[1].startswith("true when o3 & o17\n")


def test_a_row_of_features_is_explained(run):
    Path("x.csv").write_text("role,amount,mfa\nadmin,7000,yes\n")
    out = run("explain access:allows --features features.toml --at x.csv")[1]
    assert out.startswith("false when amount >")


def test_values_stay_text():
    program = dl.Program("tool --name={a} {{a}} ${a} --size={b} x{}", ["a", "b", "c", "d"])
    point = {"a": "{b}; $(touch x)", "b": float("nan"), "c": False, "d": 3.0}
    words = ["tool", "--name={b}; $(touch x)", "{a}", "${a}", "xa={b}; $(touch x)", "xd=3"]
    assert program.command_line(point) == (words, {})


@posix
def test_a_program_that_hangs_is_stopped_and_named():
    f = dl.Oracle.boolean(dl.Program("sleep 60", ["a"], timeout=0.05), 1)
    with pytest.raises(dl.OracleError, match=r"a=1 sleep 60 did not end within 0\.05 s"):
        f([[1]])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learn --run 'tool {amout}' --features features.toml", "{amout}"),
        ("learn --run no-such-program --features features.toml", "cannot start"),
        ("learn --run tool", "--features or --names"),
        ("learn --formula a --features features.toml", "'a' is not one of the features"),
        ("learn --command cat --features features.toml", "--formula or --run"),
        ("learn --formula a --fails", "--fails"),
        ("learn access:allows --features features.toml --names a,b,c", "--names"),
        ("learn access:allows --features features.toml --distribution 0.1", "over features"),
        ("learn access:allows --features features.toml --save r.pla", ".json"),
        ("learn access:allows --features features.toml --save features.toml", "must end in"),
        ("learn access:allows --features access.py", "not TOML"),
    ],
)
def test_a_slip_is_named(run, line, message):
    status, _, error = run(line)
    assert status == 1 and message in error


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[features]\na = 'bool'", dl.Features({"a": bool})),
        ("[a]\nmin = 0\nmax = 10\nstep = 5", dl.Features({"a": range(0, 11, 5)})),
        ("a = {min = 0, max = 1.0, missing = true}", dl.Features({"a": (0.0, 1.0)}, ["a"])),
        ("a = {values = [1, 2], missing = true}", dl.Features({"a": [1, 2, None]})),
        ("a = {min = 0}", "the feature 'a'"),
        ("a = {min = 0, max = 5, mising = true}", "the feature 'a'"),
        ("a = true", '"flag"'),
        ("", "no feature"),
    ],
)
def test_features_in_toml(text, expected, tmp_path):
    (tmp_path / "f.toml").write_text(text)
    if isinstance(expected, str):
        with pytest.raises(dl.FormatError, match=expected):
            dl.read_features(tmp_path / "f.toml")
    else:
        assert dl.read_features(tmp_path / "f.toml") == expected


def test_cells_are_read_as_their_feature_spells_them():
    space = dl.Features({"zip": ["007", "NA"], "k": [1, 2], "x": (0.0, 9.0)}, ["x"])
    rows = parse_rows("Export\nzip,k,x\n007,2.0,NA\nNA,1,1e-1\n", "f", space)
    assert rows == {"zip": ["007", "NA"], "k": [2, 1], "x": [None, 0.1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("role,amount\nadmin,1", "'mfa'"),
        ("role,amount,mfa\nadmin,1,1\nroot,1,1", "3.*no value 'root'"),
        ("role,amount,mfa\nadmin,1.5,1", "2.*takes integers"),
        ("role,amount,mfa\nadmin,1", "2.*2 cells"),
        ("role,amount,mfa\n,,", "2.*no value"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(text, message, run):
    with pytest.raises(dl.FormatError, match=message):
        parse_rows(text, "f", dl.read_features("features.toml"))


MACROS = {
    "_GNU_SOURCE": [False, True],
    "_DEFAULT_SOURCE": [False, True],
    "__STRICT_ANSI__": [False, True],
    "_XOPEN_SOURCE": [None, 500, 700],
    "_POSIX_C_SOURCE": [None, 200112, 200809],
}


@pytest.mark.skipif(
    not shutil.which("gcc") or not Path("/usr/include/features.h").exists(),
    reason="it needs gcc and the GNU C library's headers",
)
def test_the_condition_under_which_a_real_header_defines_a_symbol(run):
    """The rules are compared with the compiler's own list of macros on every setting."""
    Path("probe.c").write_text("#include <features.h>\n#ifndef __USE_XOPEN2K8\n#error\n#endif\n")
    forms = {name: {"values": v[1:], "missing": True} for name, v in MACROS.items() if None in v}
    lines = (
        f"{name} = {json.dumps(forms.get(name, 'flag'), separators=(', ', ' = '))}\n"
        for name in MACROS
    )
    Path("macros.toml").write_text("".join(lines))
    line = "learn --run 'gcc -E -D{} probe.c' --features macros.toml --deterministic --save r.json"
    assert run(line)[0] == 0

    def defined(point):
        options = [f"-D{k}" if v is True else f"-D{k}={v}" for k, v in point.items() if v]
        words = ["gcc", "-E", "-dM", *options, "/usr/include/features.h"]
        return b"#define __USE_XOPEN2K8 " in subprocess.check_output(words)

    points = [dict(zip(MACROS, v, strict=True)) for v in itertools.product(*MACROS.values())]
    result, truth = dl.load("r.json"), list(map(defined, points))
    assert result.predict(points).tolist() == truth and 0 < sum(truth) < len(truth)
    assert result.hypothesis.size <= 6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a = { min = 5, max = 1 }", "min above its max"),
        ("a = { min = 0, max = 1, mising = true }", "the key 'mising'"),
        ('log.level = "flag"', "put the name in quotes"),
    ],
)
def test_a_slip_in_a_feature_is_named(run, line, cause):
    Path("features.toml").write_text(line)
    assert cause in run("learn access:allows --features features.toml")[2]


@posix
def test_a_program_that_always_fails_shows_why(run):
    line = "learn --features features.toml --epsilon 0.3 --seed 1 --run "
    error = run(line + """ "sh -c 'echo no such option >&2; exit 2'" """)[2]
    assert "every run failed" in error and "status 2, and said 'no such option'" in error
    assert run(line + "'test {mfa} = 1'")[2] == ""


@pytest.mark.parametrize("rest", ["&& b", "| grep x", ">/dev/null", "2>&1", "x; b"])
def test_a_shell_operator_is_refused_unless_it_is_quoted(rest):
    with pytest.raises(dl.ParameterError, match="no shell is used"):
        dl.Program(f"a {rest}", ["n"])
    assert dl.Program(f"a '{rest}'", ["n"]).argv == ("a", rest)


def test_rules_are_a_target_when_typed_or_saved(run):
    typed = "--features features.toml --formula 'role == admin & amount <= 70 | mfa'"
    assert run(f"learn {typed} --epsilon 0.0005 --seed 1 --save r.json")[0] == 0
    Path("x.csv").write_text("role,amount,mfa\nadmin,5,no\n")
    out = run("explain r.json --at x.csv --seed 1")[1]
    assert out.startswith("true when role == admin & amount <= 70\n")
    status, out, error = run("learn r.json --max-terms 1 --epsilon 0.001 --seed 1")
    assert status == 3 and ":  mfa\n" in out and "--max-terms" in error
    assert "--features" in run("learn --formula 'amount <= 70'")[2]
    assert "needs a function of bits" in run("spectrum r.json --theta 0.1")[2]
