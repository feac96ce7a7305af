"""Files of rows, and functions with don't-cares, as targets."""

import json

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import unpack
from dnflearn.cli.main import main
from dnflearn.engine.partial import cubes_of


def every_point(n):
    return np.arange(1 << n)[:, None] >> np.arange(n) & 1


def pla(X, y):
    rows = "".join(f"{''.join(map(str, x))} {int(v)}\n" for x, v in zip(X, y, strict=True))
    return f".i {X.shape[1]}\n.o 1\n.type fr\n{rows}.e\n"


def csv(X, y, header):
    rows = ([*x, v] for x, v in zip(X.tolist(), y.tolist(), strict=True))
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def learned(tmp_path, capsys, name, text, *options):
    (tmp_path / name).write_text(text)
    status = main(["learn", str(tmp_path / name), "--seed", "1", *options])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.pla", ".i 2\n.o 1\n.ilb p q\n.type fr\n11 1\n10 0\n.e\n"),
        ("f.pla", ".i 2\n.o 1\n.ilb p q\n11 1\n01 -\n.e\n"),
        ("f.csv", "p,q,y\n0,0,0\n0,1,x\n1,0,0\n1,1,1\n"),
    ],
)
def test_dont_cares_shorten_the_formula(tmp_path, capsys, name, text):
    status, shown = learned(tmp_path, capsys, name, text)
    assert status == 0 and "%  q\n" in shown and "on the points that have a value" in shown


@pytest.mark.parametrize(("m", "inputs"), [(12, "points that have a value"), (1200, "unseen rows")])
def test_a_pla_of_sampled_points_is_judged_on_rows(tmp_path, capsys, m, inputs):
    X = np.random.default_rng(0).integers(2, size=(m, 16))
    status, shown = learned(tmp_path, capsys, "f.pla", pla(X, X[:, 0]))
    assert status == 0 and "1 term" in shown and "  x0\n" in shown and inputs in shown


@pytest.mark.parametrize("seed", range(12))
def test_a_cover_is_right_wherever_there_is_a_value(seed):
    rng, X = np.random.default_rng(seed), every_point(7)

    def formula():
        picks = (rng.choice(7, 3, replace=False).tolist() for _ in range(5))
        return dl.DNF(7, [{i: int(rng.integers(2)) for i in pick} for pick in picks])

    on, other = formula(), formula()
    if seed % 2:
        on, other = dl.TruthTable.of(on), dl.TruthTable.of(other)
    parts = [dl.PartialFunction(on, free=other), dl.PartialFunction(on, off=other), on]
    for f, result in zip(parts, dl.learn_outputs(parts, 0.01), strict=True):
        cared = X if f is on else X[f.care.predict(X)]
        assert (result.predict(cared) == f.predict(cared)).all() and result.error_bound == 0


def test_max_terms_is_judged_on_the_points_that_have_a_value():
    """Few points have a value, so `false` would pass on uniform inputs."""
    rare = dict.fromkeys(range(3, 23), 1)
    on = dl.DNF(23, [{0: 1} | rare, {0: 0, 1: 1, 2: 1} | rare])
    f = dl.PartialFunction(on, off=dl.DNF(23, [{0: 0, 1: 0} | rare, {0: 0, 2: 0} | rare]))
    result = dl.learn(f, 0.01, seed=1, max_terms=1)
    assert str(result.hypothesis) == "x0" and 1 / 8 < result.error_bound < 0.2
    # The two OFF cubes overlap. Each count is within 5 standard deviations but for 1 run in 10^5.
    points = unpack(cubes_of(f).draw(np.random.default_rng(0), 8000), 23)
    assert points[:, 3:].all() and np.abs(np.bincount(points[:, :3] @ [1, 2, 4]) - 1000).max() < 150


def test_a_csv_of_rows_is_learned_and_saved(tmp_path, capsys):
    rng = np.random.default_rng(1)
    X = np.column_stack([rng.integers(90, size=600), rng.choice(["New York", "Rome"], 600)])
    y = np.where((X[:, 0].astype(int) >= 30) & (X[:, 1] == "Rome"), "yes", "no")
    text, saved = csv(X, y, "age,city,buys"), str(tmp_path / "r.json")
    status, shown = learned(tmp_path, capsys, "r.csv", text, "--epsilon", "0.05", "--save", saved)
    assert status == 0 and "age >= 30 & city == Rome" in shown
    assert dl.load(saved).predict({"age": [31], "city": ["Rome"]}).tolist() == [True]
    status, shown = learned(tmp_path, capsys, "r.csv", text, "--column", "city", "--max-terms", "1")
    assert status == 3 and "buys == yes" in shown and "class 'Rome'" in shown
    assert "did you mean 'city'" in learned(tmp_path, capsys, "r.csv", text, "--column", "cty")[1]


def test_a_csv_of_bits_is_rows_unless_it_is_a_damaged_table(tmp_path, capsys):
    X = np.random.default_rng(2).integers(2, size=(1100, 30))
    header = ",".join(f"v{i}" for i in range(31))
    status, shown = learned(tmp_path, capsys, "r.csv", csv(X, X[:, 3] & X[:, 9], header))
    assert status == 0 and "v3 & v9" in shown and "unseen rows" in shown
    X = every_point(5)[:-1]
    status, shown = learned(tmp_path, capsys, "r.csv", csv(X, X[:, 0], "a,b,c,d,e,y"))
    assert status == 1 and "only 31 of the 32 points" in shown


def test_cells_get_their_types(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text(",n,x,flag,text,y\n0,1,NA,True,NA,2\n1,-3,2.5,false,,7\n2,0,1e3,TRUE,b,7\n")
    data = dl.read_dataset(path, positive="7")
    assert repr({name: column.tolist() for name, column in data.table.columns.items()}) == repr(
        {
            "n": [1, -3, 0],
            "x": [np.nan, 2.5, 1e3],
            "flag": [True, False, True],
            "text": ["NA", None, "b"],
        }
    )
    assert data.y.tolist() == [2, 7, 7] and data.positive == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,y\n1,0\n2\n3,1\n", "line 3: the row has 1 cells"),
        ("a,y\n1,0\n2,\n3,1\n", "line 3: the row has no label"),
        ("a;y\n" + "".join(f"{i},500;0\n" for i in range(1, 20)), "line 2: .* '1,500' is not"),
        ("a;b;y\n" + "".join(f"{i},5;1.200;0\n" for i in range(20)), "line 2: .* '0,5' is not"),
        ("a,y\n" + "".join(f"{i},0\n" for i in [*range(20), "2o"]), "line 22: .* '2o'"),
        ("Sales,2026,\na,b,y\n1,2,0\n", "no title"),
        ("a,a,y\n1,2,0\n", "given twice"),
        ("a,y\n", "give a header and rows"),
    ],
)
def test_damaged_rows_are_refused(tmp_path, text, cause):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(dl.FormatError, match=cause):
        dl.read_dataset(tmp_path / "r.csv")


@pytest.mark.parametrize("classes", [["low", "high", "high"], ["low", "mid", "high"]])
def test_new_rows_may_hold_anything_in_columns_that_no_rule_reads(tmp_path, capsys, classes):
    rows = "".join(f"c{i},{i % 7},{i % 30},{classes[i % 30 // 10]}\n" for i in range(600))
    saved, new = tmp_path / "rules.json", tmp_path / "new.csv"
    options = "--epsilon", "0.1", "--save", str(saved)
    assert learned(tmp_path, capsys, "rows.csv", "id,day,age,y\n" + rows, *options)[0] == 0
    expected = [[False, True, False], [True, False, False]] if "mid" in classes else [True, False]
    columns = {"id": ["new", None], "day": [None, 2.5], "age": [3, 25]}
    assert dl.load(saved).predict(columns).tolist() == expected
    with pytest.raises(dl.ParameterError, match="'age'"):
        dl.load(saved).predict(columns | {"age": [None, 25]})
    new.write_text("ID,Day,Age\nnew,,3\n,2.5,25\n")
    assert main(["predict", str(saved), str(new), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected


@pytest.mark.parametrize("top", ["", "sep=;\n", "Loans;;\nby month;;\n;;\n"])
def test_a_spreadsheet_may_have_titles_and_decimal_commas(tmp_path, capsys, top):
    rows = "".join(f"{i / 8:g};1,{i % 2};{i > 100}\n" for i in range(200)).replace(".", ",")
    saved, new = tmp_path / "rules.json", tmp_path / "new.csv"
    options = "--epsilon", "0.2", "--save", str(saved)
    assert learned(tmp_path, capsys, "rows.csv", top + "rate;codes;y\n" + rows, *options)[0] == 0
    columns = dl.read_dataset(tmp_path / "rows.csv").table.columns
    assert columns["rate"].tolist() == [i / 8 for i in range(200)]
    assert set(columns["codes"]) == {"1,0", "1,1"}
    new.write_text(top + "rate;codes\n2,125;1,0\n20,5;1,1\n")
    assert main(["predict", str(saved), str(new)]) == 0
    assert capsys.readouterr().out == "0\n1\n"
