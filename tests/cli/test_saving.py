"""What a report leaves behind: a word of a missing certificate, the old file, and the result."""

import csv
import io
import json
import os
import sys
from itertools import permutations
from pathlib import Path

import pytest

import dnflearn as dl
from dnflearn.cli.main import main

F = dl.parse_formula("p & ~q")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learned(certified):
    return dl.LearnResult(F, 0.25, certified, 7, 0.01, 0.01, "terms")


def says_so(path):
    return "NOT certified" in Path(path).read_text()


@pytest.mark.parametrize("certified", [False, True])
@pytest.mark.parametrize("endings", list(permutations(["pla", "dnf", "txt", "json"], 3))[::3])
def test_a_missing_certificate_follows_a_formula_through_every_file(endings, certified):
    dl.save(learned(certified), source := "result.json")
    for ending in endings:
        assert main(["convert", source, f"a.{ending}"]) == 0
        source = f"a.{ending}"
        if ending != "json" or "certified" not in json.loads(Path(source).read_text()):
            assert says_so(source) != certified
    assert main(["convert", source, "last.pla"]) == 0
    assert dl.read_pla("last.pla")[0] == F and says_so("last.pla") != certified


def test_each_output_keeps_its_own_status():
    dl.save(dl.OutputsResult((learned(True), learned(False)), 7, ("good", "bad")), "a.json")
    for options, noted in (([], True), (["--output", "good"], False), (["--output", "bad"], True)):
        assert main(["convert", "a.json", "a.pla", *options]) == 0
        assert says_so("a.pla") == noted


@pytest.mark.parametrize("coefficients", [{}, {(1,): 0.5}])
def test_a_spectrum_says_so_and_is_still_plain_csv(coefficients):
    dl.save(dl.SpectrumResult(dl.SparsePolynomial(2, coefficients), False, 5, 0.1, 0.01), "a.json")
    assert main(["convert", "a.json", "a.csv"]) == 0 and says_so("a.csv")
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [float(row["coefficient"]) for row in rows] == list(coefficients.values())


@pytest.mark.parametrize("certified", [False, True])
def test_a_plot_says_so(certified):
    axes = pytest.importorskip("matplotlib.figure").Figure().subplots(2)
    spectrum = dl.SpectrumResult(dl.SparsePolynomial(2, {(1,): 1.0}), certified, 5, 0.1, 0.01)
    dl.plot.error_curve(learned(certified), axes[0])
    dl.plot.spectrum(spectrum, ax=axes[1])
    assert all(("NOT certified" in ax.get_title()) != certified for ax in axes)


def test_a_full_disk_leaves_the_old_picture_and_prints_the_result(monkeypatch, capsys):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    pytest.importorskip("matplotlib")
    Path("old.svg").write_text("precious")
    monkeypatch.setattr(os, "fsync", disk_full)
    assert main(["learn", "--formula", "p & ~q", "--plot", "old.svg"]) == 1
    assert [path.read_text() for path in Path().iterdir()] == ["precious"]
    printed = capsys.readouterr()
    assert "p & ~q" in printed.out and "old.svg: No space" in printed.err


def test_a_result_is_printed_in_any_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    assert main(["learn", "--formula", "門 & ~q"]) == 0
    assert rb"\u9580 & ~q" in written.getvalue()
