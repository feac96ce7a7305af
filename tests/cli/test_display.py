import dataclasses

import pytest

import dnflearn as dl
from dnflearn.engine.results import rounded_up

NAMES = ["<b>x</b>", r"$\frac{$", "c"]
TARGET = dl.DNF(3, [{0: 1, 1: 0}, {2: 1}], NAMES)


def test_a_printed_bound_is_never_below_the_true_one():
    assert [rounded_up(x) for x in (0.01, 0.010001, 1.234e-5)] == ["0.01", "0.0101", "1.24e-05"]


def test_names_stay_text_in_a_notebook():
    for result in (dl.learn(TARGET, 0.1), dl.heavy_coefficients(TARGET, 0.1)):
        assert "&lt;b&gt;" in result._repr_html_() and "<b>x" not in result._repr_html_()


def test_a_long_result_is_clipped():
    many = dl.DNF(30, [{i: 1} for i in range(30)])
    result = dl.LearnResult(many, 0.0, True, 1, 0.1, 0.1, "terms")
    assert "and 10 more" in repr(result) and "x29" in result.text(None)


def test_plots_show_the_result(tmp_path):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    found, learned = dl.heavy_coefficients(TARGET, 0.1), dl.learn(dl.DNF(40, [{0: 1}]), 0.1)
    bars = dl.plot.spectrum(found)
    assert [bar.get_width() for bar in bars.patches] == list(found.coefficients.values())
    influences = dl.plot.influences(found)
    assert [bar.get_width() for bar in influences.patches] == [0.75, 0.25, 0.25]
    assert {label.get_text() for label in influences.get_yticklabels()} == set(NAMES)
    curve = dl.plot.error_curve(learned)
    assert curve.lines[0].get_xydata().tolist() == list(map(list, learned.history))
    resumed = dl.plot.error_curve(dataclasses.replace(learned, queries=0))
    assert resumed.lines[-1].get_xdata() == [learned.history[-1][0]]
    for ax in (bars, influences, curve):
        ax.figure.savefig(tmp_path / "plot.png")
    pyplot.close("all")
