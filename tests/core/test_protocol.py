"""A new kind of hypothesis needs no edit elsewhere, and all results behave alike."""

import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction

import pytest

import dnflearn as dl
from dnflearn import learners
from dnflearn.cli import paths
from support import all_points


class Clause(dl.BooleanFunction, kind="test clause"):
    """The OR of some variables."""

    size = 1

    def __init__(self, n, variables):
        super().__init__(n)
        self.variables = tuple(variables)

    def evaluate(self, bits):
        return bits[:, self.variables].any(axis=1)

    def description(self):
        return self.variables

    def summary(self):
        return "clause"

    def lines(self):
        return [f"or {self.name(i)}" for i in self.variables]

    def fields(self):
        return super().fields() | {"variables": self.variables}

    @classmethod
    def from_fields(cls, fields):
        return cls(fields["n"], fields["variables"])

    def to_dnf(self):
        return dl.DNF(self.n, [{i: 1} for i in self.variables])

    def mentioned(self):
        return set(self.variables)

    def counted_by(self, counting):
        return self.to_dnf().counted_by(counting)


def test_a_new_kind_prints_saves_converts_and_is_counted(tmp_path):
    clause = Clause(1000, (3, 999))
    result = dl.LearnResult(clause, 0.0, True, 5, 0.1, 0.01, "mine")
    assert result.text(1).splitlines()[1:] == ["5 queries; clause", "or x3", "  ... and 1 more"]
    for name in ("a.json", "a.pla"):
        paths.write(result, str(tmp_path / name), "y")
    assert dl.load(tmp_path / "a.json") == result
    assert str(dl.read_pla(tmp_path / "a.pla")["y"]) == "x3 | x999"
    assert dl.exact.probability(clause) == Fraction(3, 4)


def test_a_kind_has_one_class():
    with pytest.raises(dl.ParameterError, match="belongs to DNF"):

        class Other(Clause, kind="dnf"):
            pass


TARGET = dl.DNF(3, [{1: 0}])


def sieve(f, **given):
    return learners.harmonic_sieve(f, s=1, weak=learners.ExactSearch(), **given)


RUNS = {
    "learn": lambda: dl.learn(TARGET, 0.1, seed=0),
    "outputs": lambda: dl.learn_outputs([TARGET], 0.1, seed=0),
    "spectrum": lambda: dl.heavy_coefficients(TARGET, 0.5, seed=0),
    "sieve": lambda: sieve(TARGET, epsilon=0.1, seed=0),
    "khardon": lambda: learners.learn_sparse_exactly(TARGET, 1, seed=0),
    "projected": lambda: learners.attribute_efficient(sieve, TARGET, 0.1, seed=0),
}


@pytest.mark.parametrize("run", RUNS)
def test_every_result_prints_predicts_and_saves(run, tmp_path):
    result, X = RUNS[run](), all_points(3)
    assert f"{result.queries:,} quer" in str(result) and result._repr_html_()
    values = result.predict(X).ravel()
    assert ((values < 0 if run == "spectrum" else values) == TARGET.predict(X)).all()
    dl.save(result, tmp_path / "a.json")
    assert dl.load(tmp_path / "a.json", dl.Result) == result


def test_a_new_process_finds_the_classes_that_a_file_needs(tmp_path):
    result = RUNS["projected"]()
    dl.save(result, tmp_path / "a.json")
    code = "import sys, dnflearn; print(dnflearn.load(sys.argv[1]))"
    command = [sys.executable, "-c", code, tmp_path / "a.json"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == f"{result}\n"


def test_a_foreign_inner_result_is_refused_by_name(tmp_path):
    @dataclass
    class Mine:
        hypothesis: dl.DNF

    result = learners.ProjectedResult(TARGET, (1,), Mine(TARGET), 1, 1)
    with pytest.raises(dl.ParameterError, match="a Mine cannot be saved"):
        dl.save(result, tmp_path / "a.json")
