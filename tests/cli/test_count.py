"""``dnflearn count`` and ``dnflearn diff``."""

import json
import shlex
from fractions import Fraction

import pytest

import dnflearn as dl
from dnflearn.cli.main import main
from support import NETLISTS, needs_netlists, random_dnf

FILES = {
    "two.pla": ".i 3\n.o 2\n.ilb a b c\n.ob f g\n1-0 10\n-11 01\n.e\n",
    "same.txt": "g = c & b\nf = ~c & a\n",
    "other.txt": "g = c & b & ~a\nf = ~c & a\n",
    "one.txt": "c & b\n",
    "typo.txt": "f = a & ~c\ng = B & c\n",
    "renamed.txt": "f = a & ~c\nh = b & c\n",
    "free.pla": ".i 2\n.o 1\n.ilb c b\n11 1\n10 -\n.e\n",
    "c.txt": "c\n",
    "b.txt": "b\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda line: (main(shlex.split(line)), "".join(capsys.readouterr()))


def test_count(run):
    lines = "f: true on 2 of 2^3 points (0.25)\ng: true on 2 of 2^3 points (0.25)\n"
    assert run("count two.pla") == (0, lines)
    found = json.loads(run("count two.pla --output g --json")[1])
    assert found == {"inputs": 3, "outputs": {"g": {"probability": "1/4"}}}


def test_a_count_of_thousands_of_digits(run):
    dl.save(dl.DNF(20_000, [dict.fromkeys(range(19_998), 1)]), "long.json")
    assert run("count long.json") == (0, "y0: true on 4 of 2^20000 points (1.00496e-6020)\n")
    assert len(run("count long.json --json")[1]) > 6020


def test_a_count_out_of_reach_names_the_output_and_the_option(run):
    dl.write_dimacs(random_dnf(100, 3, 100, 0), "hard.dnf")
    status, said = run("count hard.dnf --max-work 100000")
    assert status == 1 and "y0 is out of reach" in said and "raise --max-work" in said


def test_diff_matches_inputs_and_outputs_by_name(run):
    assert run("diff two.pla same.txt") == (0, "f: equal\ng: equal\n")
    status, said = run("diff two.pla other.txt")
    assert status == 4
    assert said.endswith("on 1 of 2^3 points (0.125), such as where only these are 1: a, b, c\n")
    assert run("diff one.txt two.pla --output g") == (0, "g: equal\n")
    assert run("diff two.pla renamed.txt --output f") == (0, "f: equal\n")
    found = json.loads(run("diff one.txt two.pla --output f --json")[1])["outputs"]["f"]
    x = found["point"]
    assert found["distance"] == "1/2" and (x["c"] and x["b"]) != (x["a"] and not x["c"])


@pytest.mark.parametrize(
    ("other", "cause"), [("typo.txt", "'B'"), ("renamed.txt", "'g', 'h'"), ("one.txt", "2 and 1")]
)
def test_diff_refuses_what_does_not_match(run, other, cause):
    status, said = run(f"diff two.pla {other}")
    assert status == 1 and cause in said


def test_diff_passes_over_dont_cares(run):
    assert run("diff free.pla c.txt")[0] == run("diff one.txt free.pla")[0] == 0
    found = json.loads(run("diff b.txt free.pla --json")[1])["outputs"]["y0"]
    assert found == {"distance": "1/4", "point": {"c": 0, "b": 1}}


@needs_netlists
def test_real_circuits(run):
    assert run(f"diff {NETLISTS}/c432.v {NETLISTS}/c432.aig")[0] == 0
    assert run(f"diff {NETLISTS}/voter.aig {NETLISTS}/voter.aig")[0] == 0
    found = json.loads(run(f"count {NETLISTS}/adder.aig --output 128 --json")[1])["outputs"]
    assert Fraction(found["cOut"]["probability"]) == Fraction(2**128 - 1, 2**129)
