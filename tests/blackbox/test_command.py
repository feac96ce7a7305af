import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import dnflearn as dl
from support import random_bits

AND = "for line in sys.stdin: print(int(line[0] == line[2] == '1'), flush=True)"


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
        ("print(1, flush=True)\n" + AND, "more lines than it was asked for"),
        ("while True: print(1)", "more lines than it was asked for"),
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


@pytest.mark.parametrize("line", ["python -m rules", "run --use=rules.py", "sh -c 'cat rules.py'"])
def test_a_label_follows_the_files_that_a_command_names(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.py").write_text("old")
    before = dl.Command(line).journal_label
    (tmp_path / "rules.py").write_text("new")
    assert dl.Command(line).journal_label != before


def test_a_closed_command_answers_no_more():
    with program(AND) as command:
        command(random_bits(1, 4, 0))
    with pytest.raises(dl.ParameterError, match="closed"):
        command(random_bits(1, 4, 0))
