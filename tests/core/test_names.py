"""Things that both have names are matched by name, or refused."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import dnflearn as dl
from dnflearn.cli.main import main

F = dl.parse_formula("p & ~q")
COLUMNS = {"q": [0, 1], "id": ["u", "v"], "p": [1, 0]}


@pytest.mark.parametrize(
    ("g", "distance"),
    [
        (dl.parse_formula("q & ~p"), Fraction(1, 2)),
        (dl.parse_formula("~q & p"), 0),
        (dl.parse_formula("r & ~q & p"), Fraction(1, 8)),
        (dl.parse_formula("~q"), Fraction(1, 4)),
        (dl.TruthTable([0, 0, 1, 0], ["q", "p"]), 0),
        (dl.DecisionTree(2, (1, False, (0, True, False)), ["q", "p"]), 0),
        (dl.SparsePolynomial(2, dl.exact.spectrum(F), ["q", "p"]), Fraction(1, 2)),
        (dl.SparsePolynomial(1, {(0,): -1}, ["q"]), Fraction(1, 4)),
        (dl.DNF(2, [{0: 1, 1: 0}]), 0),
    ],
)
def test_a_distance_goes_by_name(g, distance):
    assert dl.exact.distance(F, g) == dl.exact.distance(g, F) == distance


def test_numbered_names_meet_a_function_without_names():
    swapped, plain = dl.parse_formula("x0 & ~x1", ["x1", "x0"]), dl.parse_formula("x0 & ~x1")
    assert dl.exact.distance(swapped, plain) == dl.exact.distance(plain, swapped) == 0
    with pytest.raises(dl.ParameterError, match="differently"):
        dl.Circuit([swapped, plain])


def test_names_that_cannot_be_matched_are_refused():
    with pytest.raises(dl.ParameterError, match="only one of the functions has"):
        dl.exact.distance(F, dl.parse_formula("p & ~r"))
    other = dl.parse_formula("q & ~p")
    assert other != F
    for join in (dl.Circuit, dl.learners.Majority, lambda fs: dl.PartialFunction(F, off=other)):
        with pytest.raises(dl.ParameterError, match="differently"):
            join([F, other])


def test_the_command_does_not_rename_numbered_variables(tmp_path, capsys):
    (tmp_path / "f.txt").write_text("x0 & ~x1")
    assert main(["learn", str(tmp_path / "f.txt"), "--names", "x1,x0"]) == 1
    assert "differently" in capsys.readouterr().err


@pytest.mark.parametrize(
    "table",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).rename(columns=str.upper),
        pd.DataFrame(COLUMNS).to_records(),
        pd.DataFrame({"q": [False, True], "p": [True, False]}, dtype="boolean"),
        pd.DataFrame([[1, 0], [0, 1]]),
        pd.DataFrame([[1, 0], [0, 1]])[[1, 0]],
    ],
)
def test_columns_go_by_name(table):
    oracle = dl.Oracle.boolean(F.evaluate, 2, names=F.names)
    for predict in (F.predict, oracle, dl.Circuit([F]).predict):
        assert predict(table).ravel().tolist() == [True, False]
    assert dl.SparsePolynomial(2, {(0,): 1}, F.names).predict(table).tolist() == [-1, 1]


def test_variables_without_names_go_by_number_or_by_position():
    f = dl.DNF(2, F.terms)
    assert f.predict(pd.DataFrame({"x1": [0], "x0": [1]})).tolist() == [True]
    assert f.predict(pd.DataFrame({"b": [1], "a": [0]})).tolist() == [True]
    with pytest.raises(dl.ParameterError, match="named 'x0'"):
        f.predict(pd.DataFrame({"x1": [1], "x2": [0]}))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"p": [1], "r": [0]}), "named 'q'"),
        (pd.DataFrame([[1, 0, 0]], columns=["p", "q", "q"]), "named 'q'"),
        (pd.DataFrame({"p": [True], "q": [None]}, dtype="boolean"), "missing"),
        (pd.DataFrame({"p": [1], "q": [np.nan]}), "nan"),
        (pd.DataFrame([[1, 0]], columns=[5, 3]), "numbered"),
        ({"p": [1, 0], "q": [0]}, "one length"),
    ],
)
def test_columns_that_do_not_fit_are_refused(table, message):
    with pytest.raises(dl.ParameterError, match=message):
        F.predict(table)


@pytest.mark.parametrize("backend", [dl.exact, dl.fast])
def test_a_table_of_zeros_and_ones_must_say_what_it_means(backend):
    for table in ([0, 1], np.array([0, 0], np.uint8), np.array([False, True], object)):
        with pytest.raises(dl.ParameterError, match="two things"):
            backend.table_spectrum(table)
    assert backend.table_spectrum([False, True]) == {(0,): 1}
    assert backend.table_spectrum([0.0, 1.0]) == {(): 0.5, (0,): -0.5}
