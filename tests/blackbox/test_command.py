import multiprocessing
import sqlite3
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

import dnflearn as dl
from support import random_bits

AND = "for line in sys.stdin: print(int(line[0] == line[2] == '1'), flush=True)"
SLOW = "for line in sys.stdin: time.sleep(0.1); print(line[0], flush=True)"


def program(code, **options):
    return dl.Command([sys.executable, "-S", "-c", "import sys, time\n" + code], **options)


def test_a_program_is_started_once_and_no_pipe_fills_up(tmp_path):
    starts = tmp_path / "starts"
    noisy = f"open({str(starts)!r}, 'a').write('x'); sys.stderr.write('.' * 10**6)\n"
    X = random_bits(40_000, 50, 0)
    with program(noisy + AND) as command:
        f = dl.Oracle.boolean(command, 50, batch_size=35_000)
        assert np.array_equal(f(X), X[:, 0] & X[:, 2])
    assert starts.read_text() == "x"


@pytest.mark.parametrize(
    "make_pool",
    [ThreadPoolExecutor, lambda k: ProcessPoolExecutor(k, multiprocessing.get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_each_worker_starts_one_copy(make_pool, tmp_path):
    starts = tmp_path / "starts"
    with program(f"open({str(starts)!r}, 'a').write('x')\n" + AND) as command, make_pool(2) as pool:
        result = dl.learn(dl.Oracle.boolean(command, 30), 0.05, executor=pool)
    assert result.hypothesis.terms == [{0: 1, 2: 1}]
    assert starts.read_text() in ("x", "xx")


@pytest.mark.parametrize(
    ("reply", "outputs", "expected"),
    [
        ("True\r", None, 1),
        (" -2.5e-1 \n", None, -0.25),
        ("011", 3, [0, 1, 1]),
        ("0, true 1", 3, [0, 1, 1]),
    ],
)
def test_answers_as_programs_print_them(reply, outputs, expected):
    with program(f"for _ in sys.stdin: print({reply!r}, flush=True)", outputs=outputs) as command:
        assert command(random_bits(2, 4, 0)).tolist() == [expected] * 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "input(); print(0); sys.exit('no licence')",
            "status 1 after answering 1 of 2.*no licence",
        ),
        ("for _ in sys.stdin: print('maybe', flush=True)", "printed 'maybe'"),
        ("for _ in sys.stdin: print('01', flush=True)", "printed '01'"),
        ("print(1, flush=True)\n" + AND, "printed '1' before it was asked"),
        ("while True: print(1)", "before it was asked"),
        ("time.sleep(0.3); print(1, flush=True)\n" + SLOW, "before it was asked"),
        ("print(1)\n" + SLOW, "more lines than it was asked for|before it was asked"),
        ("while True: print('1' * 999, end='')", "endless line"),
    ],
)
def test_a_misbehaving_program_is_reported(code, message):
    with pytest.raises(dl.OracleError, match=message), program(code) as command:
        command(random_bits(2, 4, 0))


def test_a_silent_program_meets_the_time_limit():
    with pytest.raises(dl.OracleError, match=r"no answer within 0\.2 s.*flush"):
        program("time.sleep(600)", timeout=0.2)(random_bits(50_000, 50, 0))


def test_no_shell_is_used(tmp_path):
    with pytest.raises(dl.OracleError, match=r"cannot start .*no shell"):
        dl.Command(f"no-such-program; touch {tmp_path}/made")(random_bits(1, 1, 0))
    assert not (tmp_path / "made").exists()


def test_a_farewell_costs_no_result():
    with program(AND + "\nprint('bye')") as command:
        assert command(np.ones((2, 4), np.uint8)).tolist() == [1, 1]


def test_closing_stops_a_program_at_work(tmp_path):
    command = program(f"input(); open({str(tmp_path / 'busy')!r}, 'w'); time.sleep(600)")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(command, random_bits(1, 4, 0))
        while not (tmp_path / "busy").exists() and not answer.done():
            time.sleep(0.01)
        command.close()
        with pytest.raises(dl.OracleError, match="ended with status"):
            answer.result()


def test_shifted_answers_are_not_left_in_a_journal(tmp_path):
    code = (
        "for i, x in enumerate(sys.stdin): print(*[x[0]] * (1 + (i == 40)), sep='\\n', flush=True)"
    )
    with pytest.raises(dl.OracleError, match="more lines"), program(code) as command:
        dl.learn(dl.Oracle.boolean(command, 30), 0.01, journal=tmp_path / "j")
    with closing(sqlite3.connect(tmp_path / "j")) as database:
        assert database.execute("SELECT * FROM batches").fetchall() == []


def test_a_program_may_finish_its_log_after_its_input_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("dnflearn.oracle.process._GRACE_SECONDS", 0.01)
    with program(AND + f"\ntime.sleep(0.3); open({str(tmp_path / 'log')!r}, 'w')") as command:
        command(random_bits(1, 4, 0))
    assert (tmp_path / "log").exists()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\tools\box.exe --rules=D:\new\a.cfg", [r"C:\tools\box.exe", r"--rules=D:\new\a.cfg"]),
        (r'"C:\Program Files\box.exe" -v', [r"C:\Program Files\box.exe", "-v"]),
        (r"\\server\share\box 'a\b' my\ file", [r"\\server\share\box", r"a\b", "my file"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes(line, words):
    assert list(dl.Command(line).argv) == words


def test_a_closed_command_answers_no_more():
    with program(AND) as command:
        command(random_bits(1, 4, 0))
    with pytest.raises(dl.ParameterError, match="closed"):
        command(random_bits(1, 4, 0))
