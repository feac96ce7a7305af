import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

import dnflearn
from dnflearn_proofs import cli
from dnflearn_proofs.ledger import Outcome, all_claims, catalogue, runner, select

COMMAND = [sys.executable, "-m", "dnflearn_proofs"]


def pretend(monkeypatch, failing=""):
    """Give each claim an outcome without running it."""

    def verify_all(ids, deep, pool):
        return (Outcome(id, 1, 1, 0, (), None, "wrong" if id == failing else None) for id in ids)

    monkeypatch.setattr(cli, "verify_all", verify_all)


def test_it_opens_with_one_screen_of_results(monkeypatch, capsys):
    pretend(monkeypatch)
    assert cli.main(["-j1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    rows = {" ".join(line.split()[:3]): line.split()[3:] for line in lines}
    assert "holds" in rows["BJT Theorem 6"] and "minor" not in rows["BJT Theorem 6"]
    assert {"refuted", "substantive", "exhaustive"} <= set(rows["BJT Claim 11"])
    assert {"gap", "substantive"} <= set(rows["Khardon Theorem 4"])
    assert cli.main(["-j1", "--all"]) == 0
    assert set(all_claims()) <= set(capsys.readouterr().out.split())


def test_a_result_fails_with_any_step_that_it_rests_on(monkeypatch, capsys):
    pretend(monkeypatch, "khardon.item3.tails")
    assert cli.main(["-j1"]) == 1
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    failed = {" ".join(words[1:3]) for words in lines if "FAILED" in words[1:]}
    assert failed == {"item 3", "Lemma 1", *(f"Theorem {i}" for i in "1234")}


def test_table(capsys):
    assert cli.main(["fourier.shift", "-j1", "bjt.claim11"]) == 0
    out, err = capsys.readouterr()
    lines = out.splitlines()
    assert lines[0].split() == ["id", "statement", "verdict", "method", "scope", "cases", "time"]
    assert any(line.startswith("bjt.claim11 ") and " refuted " in line for line in lines)
    assert lines[-1].endswith("Every check agrees with the ledger.")
    assert err == "" and "\x1b" not in out


def test_one_id_shows_the_witness_and_the_repair(capsys):
    assert cli.main(["bjt.claim11"]) == 0
    out, claim = " ".join(capsys.readouterr().out.split()), all_claims()["bjt.claim11"]
    for text in claim.statement, claim.erratum.witness, claim.erratum.repair:
        assert text in out


def test_json_from_worker_processes(tmp_path):
    arguments = [*COMMAND, "fourier", "--json", "--jobs", "2"]
    done = subprocess.run(arguments, capture_output=True, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    assert (done.returncode, done.stderr) == (0, b"")
    report = json.loads(done.stdout)
    assert report["format"] == 1
    for record, claim in zip(report["claims"], select(["fourier"]), strict=True):
        assert record["ok"] is True and record["cases"] > 0
        for key in "id", "verdict", "method", "scope":
            assert record[key] == getattr(claim, key)


def test_deep_is_wider(capsys):
    records = []
    for flags in [], ["--deep"]:
        assert cli.main(["fourier.orthonormality", "--json", *flags]) == 0
        records.append(json.loads(capsys.readouterr().out)["claims"][0])
    assert records[0]["cases"] < records[1]["cases"] and records[0]["scope"] != records[1]["scope"]


@pytest.mark.parametrize("flags", [[], ["--json"], ["fourier.linearity"]])
def test_a_disagreement_fails_the_command(flags, monkeypatch, capsys):
    claims = dict(all_claims())
    claims["fourier.shift"] = replace(
        claims["fourier.shift"], check=lambda run: run.case(False, "[/bold] x[0]")
    )
    monkeypatch.setattr(catalogue, "all_claims", lambda: claims)
    monkeypatch.setattr(runner, "all_claims", lambda: claims)
    assert cli.main(["fourier.shift", *flags]) == 1
    out = capsys.readouterr().out
    assert "the statement is false: [/bold] x[0]" in out
    assert '"ok": false' in out if "--json" in flags else "1 check disagrees" in out


def test_list_runs_no_check(monkeypatch, capsys):
    monkeypatch.delattr(cli, "verify_all")
    assert cli.main(["--list"]) == 0
    assert set(all_claims()) <= set(capsys.readouterr().out.split())
    assert cli.main(["--list", "--json"]) == 0
    assert [c["id"] for c in json.loads(capsys.readouterr().out)["claims"]] == list(all_claims())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bjt.figur4"], "try bjt.figure4"),
        (["--jobs", "0"], "from 1 to 61"),
        (["--jobs", "many"], "from 1 to 61"),
        (["--jobs", "9" * 5000], "from 1 to 61"),
        (["--shallow"], "unrecognized arguments"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(arguments)
    out, err = capsys.readouterr()
    assert out == "" and message in err and err.count("\n") == 1


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"dnflearn-verify {dnflearn.__version__}\n"


def test_a_narrow_terminal_gets_progress_and_a_table_that_fits(monkeypatch, capsys):
    for name in "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    for stream in sys.stdout, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert cli.main(["fourier.shift", "fourier.orthonormality"]) == 0
    out, err = capsys.readouterr()
    assert "0/4" in err
    assert "fourier.orthonormality" in out and "symbolic" in out and "…" not in out


@pytest.mark.skipif(os.name != "posix", reason="other systems report a closed pipe differently")
def test_a_closed_pipe_is_quiet():
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([*COMMAND, "--list"], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")
