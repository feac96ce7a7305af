import io
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.cli.main import COMMANDS, main
from support import PLA, needs_circuits, random_bits

BOX = """
import numpy as np
def batch(X):
    print("chatter")
    return X[:, 0] & X[:, 3]
def one(x): return x[0] + x[3] == 2
def row(X): return np.c_[X[:, 1], X[:, 0] & X[:, 3]]
def real(X): return 5.0 - 10.0 * X[:, 2]
def signs(X): return 1 - 2 * X[:, 0].astype(int)
def broken(X): raise ValueError("first\\nsecond")
def leaves(X): raise SystemExit(0)
def cut(X): raise BrokenPipeError('its own pipe')
class Model:
    def predict(self, X): return X[:, 0] & X[:, 3]
model = Model()
if __name__ == "__main__":
    import sys
    for line in sys.stdin: print(line[0] == line[3] == "1", flush=True)
"""
PROGRAM = shlex.quote(shlex.join([sys.executable, "box.py"]))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "box.py").write_text(BOX)
    (tmp_path / "two.pla").write_text(".i 3\n.o 2\n.ilb a b c\n.ob f g\n1-0 10\n-11 01\n")

    def run(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    yield run
    sys.modules.pop("box", None)


@pytest.mark.parametrize(
    "target",
    [
        "box:batch -n 30",
        "box.py:one -n 30 --pointwise",
        "box:model.predict -n 30",
        "box:row -n 30 --outputs 2 --output 1",
        "box:batch -n 30 --jobs 2",
        f"--command {PROGRAM} -n 30",
        f"--command {PROGRAM} -n 30 --jobs 2",
        "--formula 'x0 & x3'",
    ],
)
def test_each_kind_of_black_box_is_learned(run, target):
    status, out, _ = run(f"learn {target} --json")
    assert status == 0 and json.loads(out)["hypothesis"]["terms"] == [[[0, 1], [3, 1]]]


def test_learn_prints_terms_with_names_and_shares_and_is_silent_when_piped(run):
    status, out, err = run("learn two.pla --output g")
    assert (status, err) == (0, "")
    assert "error <= 0 (certified)" in out and "25%  b & c" in out and "time:" in out


def test_a_whole_file_is_learned_saved_converted_and_applied(run):
    assert run("learn two.pla --save all.json --plot all.png")[0] == 0
    assert run("convert all.json back.pla")[0] == run("convert back.pla back.txt")[0] == 0
    assert dl.read_formulas("back.txt") == dl.read_pla("two.pla")
    assert run("predict all.json", "100\n011\n")[1] == "10\n01\n"
    assert run("predict back.txt --output f --json", "c,b,a\n0,0,1")[1] == "[true]\n"
    Path("points").write_text("011")
    assert run("predict all.json --output g points")[1] == "1\n"
    assert os.path.getsize("all.png") > 0


def test_a_real_spectrum_is_saved_and_applied(run):
    assert run("spectrum box:real --names a,b,c --bound 5 --theta 1/2 --save s.json")[0] == 0
    assert run("convert s.json s.csv")[0] == 0
    with open("s.csv") as file:
        assert file.read().splitlines()[1:] == ["5.0,1,2,c"]
    assert run("predict s.json", "001")[1] == "-5.0\n"


def test_a_journal_resumes_and_notices_an_edited_program(run, tmp_path):
    line = f"learn --command {PROGRAM} -n 30 --journal j --json"
    assert json.loads(run(line)[1])["seed"] == json.loads(run(line)[1])["seed"]
    (tmp_path / "box.py").write_text(BOX.replace("line[3]", "line[4]"))
    assert "function has changed" in run(line)[2]


@pytest.mark.parametrize("edited", ["model.txt", "helper.py"])
def test_a_journal_notices_a_change_in_what_a_module_loads(edited, tmp_path):
    def learn():
        line = "-m dnflearn learn box:f -n 30 --journal j"
        return subprocess.run([sys.executable, *line.split()], cwd=tmp_path, capture_output=True)

    (tmp_path / "box.py").write_text(
        "import helper\nk = len(open('model.txt').read())\ndef f(X): return X[:, k + helper.k]"
    )
    for name in ("model.txt", "helper.py"):
        (tmp_path / name).write_text("k = 1")
    assert learn().returncode == 0 and learn().returncode == 0
    (tmp_path / edited).write_text("k = 10")
    assert b"function has changed" in learn().stderr


@pytest.mark.parametrize("target", ["box:row -n 30 --outputs 2", "two.pla"])
def test_a_label_does_not_let_two_outputs_share_a_journal(run, target):
    line = f"learn {target} --journal j --label mine --output"
    assert run(f"{line} 0")[0] == 0
    assert "another target" in run(f"{line} 1")[2]


@pytest.mark.parametrize("line", ["learn two.pla --output g --save", "convert --output 1 two.pla"])
def test_a_chosen_output_keeps_its_name(run, line):
    assert run(f"{line} g.pla")[0] == 0
    assert dl.read_pla("g.pla").output_names == ("g",)


STUCK = """
import time
def f(X):
    open("pipe", "w").close()
    time.sleep(600)
if __name__ == "__main__": f(input())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there are no process groups")
@pytest.mark.parametrize(
    ("target", "killed"), [("box:f", False), ("box:f", True), (f"--command {PROGRAM}", False)]
)
def test_workers_end_with_the_command(target, killed, tmp_path):
    (tmp_path / "box.py").write_text(STUCK)
    os.mkfifo(tmp_path / "pipe")
    argv = [
        sys.executable,
        *shlex.split(f"-m dnflearn learn {target} -n 30 --jobs 2 --timeout 600"),
    ]
    with subprocess.Popen(argv, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0) as command:
        (tmp_path / "pipe").read_text()
        if killed:
            command.kill()
        else:
            os.killpg(command.pid, signal.SIGINT)
        said = command.communicate(timeout=120)[1]  # It lasts while any worker holds stderr.
    assert killed or (command.returncode == 130 and said.endswith(b"dnflearn: interrupted\n"))


def test_no_certificate_has_its_own_status(run):
    status, out, err = run("learn box:one -n 30 --pointwise --max-queries 5e1")
    assert status == 3 and "NOT certified" in out and "--max-queries" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learn missing.pla", "missing.pla: No such file"),
        ("learn box.py", "--format"),
        ("learn two.pla --output 2", "from 0 to 1"),
        ("learn two.pla --epsilon 2", "epsilon is 2"),
        ("learn two.pla --epsilon nan", "--epsilon"),
        ("learn two.pla --seed -1", "seed is -1"),
        ("learn two.pla --save two.pla", "already in use"),
        ("learn two.pla --save no/such.json", "cannot be written"),
        ("learn two.pla --save a.pla --method sieve", "not a DNF"),
        ("learn two.pla --save a.dnf", "one output"),
        ("learn box:batch", "--inputs"),
        ("learn box:nothing -n 4", "cannot load"),
        ("learn box:model -n 4", "box:model.predict"),
        ("learn box:signs -n 4", "returned -1"),
        ("learn box:broken -n 4", "box.py, line 10: first / second"),
        ("learn box:leaves -n 4", "SystemExit at"),
        ("learn box:cut -n 4", "its own pipe"),
        ("learn two.pla --outputs 1", "give --output"),
        ("learn two.pla --names c,b,a", "leave out --names"),
        ("learn two.pla --max-queries 1,5", "--max-queries"),
        ("learn --formula 'a &'", "end of the formula"),
        ("learn --command no-such-program -n 4", "cannot start"),
        ("learn", "required"),
        ("spectrum two.pla --theta 0.1", "--output"),
        ("spectrum box:real -n 3 --bound 1 --theta 0.1", "past its bound"),
        ("convert two.pla two.csv", "must end in"),
        ("unknown", "invalid choice"),
    ],
)
def test_bad_input_gives_one_line_and_a_failing_status(run, line, message):
    status, out, err = run(line)
    assert status in (1, 2) and out == ""
    assert message in err and err.count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_help(run, command):
    status, out, _ = run(f"{command} --help")
    assert status == 0 and out.startswith(f"usage: dnflearn {command}")


def test_version(run):
    from importlib.metadata import version

    assert run("--version")[:2] == (0, f"dnflearn {version('dnflearn')}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="there is no pseudo-terminal")
def test_a_terminal_sees_progress():
    ours, theirs = os.openpty()
    argv = [sys.executable, "-m", "dnflearn", "learn", "--formula", "x0 & x40"]
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(argv, stderr=theirs, stdout=subprocess.DEVNULL, env=environment, check=True)
    assert b"queries, error about" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


@needs_circuits
def test_the_sieve_certifies_a_real_circuit(run):
    """A hypothesis within its bound of 0.01 fails with probability below 1e-9."""
    path = PLA / "apex1.pla"
    assert run(f"learn {path} --output 37 --epsilon 0.01 --method sieve --save r.json")[0] == 0
    result, X = dl.load("r.json", dl.LearnResult), random_bits(100_000, 45, 1)
    assert result.certified and result.queries <= 2_000_000
    assert np.mean(result.hypothesis.predict(X) != dl.read_pla(path)[37].predict(X)) <= 0.012


@pytest.mark.parametrize("ending", ["aig", "aag", "blif", "v"])
def test_netlists_are_converted_learned_and_applied(run, ending):
    assert run(f"convert two.pla two.{ending}")[0] == 0
    assert run(f"learn two.{ending} --method sieve --seed 1 --save learned.{ending}")[0] == 0
    assert run(f"predict learned.{ending}", "100\n011\n000\n")[1] == "10\n01\n00\n"
    assert run(f"convert two.{ending} back.txt --output f")[0] == 0
    assert str(dl.read_formulas("back.txt")["f"]) == "a & ~c"
