"""``dnflearn approximate`` and ``dnflearn shapley``, and the plots of a game."""

import json
import shlex
import sys

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.cli.main import main
from support import all_points

GAME = """
def worth(X): return 3.0 * X[:, 0] + 4.0 * X[:, 1] * X[:, 2]
if __name__ == "__main__":
    import sys
    for x in sys.stdin: print(3 * int(x[0]) + 4 * int(x[1]) * int(x[2]), flush=True)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "game.py").write_text(GAME)
    rows = [f"r{i},{a},{b},{c},{3 * a + 4 * b * c}" for i, (a, b, c) in enumerate(all_points(3))]
    (tmp_path / "all.csv").write_text("\n".join(["id,a,b,c,worth", *rows]))
    (tmp_path / "some.csv").write_text("\n".join(["id,a,b,c,worth", *rows[1:]]))
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


PROGRAM = shlex.quote(shlex.join([sys.executable, "game.py"]))


@pytest.mark.parametrize(
    "target",
    ["game:worth -n 20 --max-queries 300", f"--command {PROGRAM} -n 4", "all.csv --drop id"],
)
def test_values_of_a_function_a_program_and_a_table(run, target):
    status, out, _ = run(f"shapley {target} --json")
    assert status == 0 and json.loads(out)["shares"][:3] == pytest.approx([3, 2, 2])


def test_a_fit_is_saved_and_serves_as_a_game(run):
    status, out, _ = run("approximate game:worth -n 20 --save fit.json")
    assert status == 0 and "x1 ^ x2" in out
    assert json.loads(run("shapley fit.json --max-queries 200 --json")[1])["shares"][
        1
    ] == pytest.approx(2)
    status, out, _ = run("approximate some.csv --drop id --save fit.csv")
    assert status == 0 and "held-out" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("approximate all.csv", "'id' holds more than 0 and 1"),
        ("approximate all.csv --drop nothing", "no column 'nothing'"),
        ("shapley some.csv --drop id", "7 of the 2 ** 3"),
        ("shapley game:worth -n 3 --save values.csv", ".json"),
    ],
)
def test_refusals(run, line, cause):
    status, _, err = run(line)
    assert status == 1 and cause in err


def test_plots_show_values_intervals_and_interactions(run, tmp_path):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    polynomial = dl.SparsePolynomial(3, {(0, 2): 0.5}, [r"$\frac{$", "b", "c"])
    result = dl.ShapleyResult(polynomial, (1.0, -3.0, 2.0), (0.1, 0.3, 0.2), 0.0, False, 9)
    ax = dl.plot.shapley_values(result, top=2)
    assert [bar.get_width() for bar in ax.patches] == [-3, 2]
    assert np.array(ax.collections[0].get_segments())[:, :, 0] == pytest.approx(
        result.intervals[1:]
    )
    ax = dl.plot.interactions(result)
    assert [bar.get_width() for bar in ax.patches] == [2]
    ax.figure.savefig(tmp_path / "pairs.png")
    pyplot.close("all")
    for command in ("shapley", "approximate"):
        assert run(f"{command} game:worth -n 4 --plot {command}.svg")[0] == 0
        assert "<svg" in (tmp_path / f"{command}.svg").read_text()
