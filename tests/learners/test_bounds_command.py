import json

import pytest

from dnflearn.cli.main import main
from dnflearn.learners import theorem8


def bounds(capsys, line):
    assert main(["bounds", *line.split(), "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    return document, {row["name"]: row for row in document["bounds"]}


def test_json_has_every_bound(capsys):
    document, rows = bounds(capsys, "-n 100 -s 8 -r 20 --theta 1/10 --delta 0.1 --epsilon 0.02")
    assert (document["format"], document["theta"], document["r"]) == (1, 0.1, 20)
    assert rows["Lemma 1"]["queries"] == 600
    assert rows["Lemma 2"]["queries"] == 1000
    assert rows["Lemma 10"]["value"] == 0.199
    assert (rows["Figure 1"]["queries"], rows["Figure 1"]["random_bits"]) == (6_553_600, 1600)
    assert rows["Figure 3"]["queries"] == 13_651_968
    assert rows["Figure 4"]["queries"] < rows["Figure 4 as in 4.4"]["queries"]
    assert rows["Figure 5"]["random_bits"] < rows["Figure 1"]["random_bits"]
    assert rows["Lemma 7"]["value"] == pytest.approx((36**0.92 / 2) ** 8, abs=1)
    assert (
        rows["Theorem 6"]["queries"] == rows["Theorem 8"]["queries"] == theorem8(20, 8, 0.02, 0.1)
    )
    assert rows["Sieve, by majority"]["queries"] > rows["Figures 3 and 2"]["queries"]


def test_text(capsys):
    assert main(["bounds", "-n", "8", "-s", "4", "--theta", "0.5", "--delta", "0.1"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Figure", "1", "2,048", "64"] in [line[:4] for line in lines]
    assert ["Theorem", "8", "11"] in [line[:3] for line in lines]


def test_a_row_out_of_reach_leaves_the_others(capsys):
    document, rows = bounds(capsys, "-n 100000 -s 1000000")
    assert document["theta"] == 1 / 2_000_001
    assert rows["Figure 5"]["queries"] is rows["Lemma 7"]["value"] is None
    assert "limit" in rows["Figure 5"]["note"]
    assert rows["Theorem 8"]["queries"] > 10**6


@pytest.mark.parametrize("epsilon", ["0.25", "0.24"])
def test_a_vacuous_lower_bound_says_so(capsys, epsilon):
    _, rows = bounds(capsys, f"-n 10 -s 4 --epsilon {epsilon}")
    assert (rows["Theorem 8"]["queries"], rows["Theorem 8"]["note"]) == (0, "says nothing here")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("-n 0 -s 1", "variables"),
        ("-n 5 -s 0", "terms"),
        ("-n 5 -s 1 -r 6", "relevant"),
        ("-n 5 -s 1 --theta 2", "theta"),
        ("-n 5 -s 1 --delta 1e-200", "1e-100"),
    ],
)
def test_bad_input_takes_one_line(capsys, line, words):
    assert main(["bounds", *line.split()]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message
