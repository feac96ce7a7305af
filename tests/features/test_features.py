"""Features keep values as they are, and rules mean what their conditions say."""

import math
import sys

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.inputs.features import UniformValues

SPACE = dl.Features(
    {
        "role": ["guest", "admin", "owner"],
        "odd": [1, "1", 2.5, (1, "a"), None],
        "amount": range(-50, 100_000, 5),
        "load": (-1.0, 1.0),
        "mfa": bool,
        "vpn": bool,
    },
    missing=["load", "vpn"],
)
ROW = {"role": "admin", "odd": (1, "a"), "amount": 5, "load": None, "mfa": True, "vpn": None}


def sample(m=500):
    return UniformValues(SPACE).draw(np.random.default_rng(0), m)


def test_every_form_of_rows_gives_the_same_points():
    points = sample()
    columns = SPACE.decode(points)
    dicts = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    lists = [list(row.values()) for row in dicts]
    for rows in (dict(reversed(columns.items())), dicts, lists):
        assert (SPACE.encode(rows) == points).all()
    frame = pytest.importorskip("pandas").DataFrame(columns)
    for rows in (frame, frame.to_numpy(), frame.convert_dtypes(), [r for _, r in frame.iterrows()]):
        assert (SPACE.encode(rows) == points).all()


def test_codes_of_reals_follow_their_order_and_lose_nothing():
    big = sys.float_info.max
    values = [-big, -1.5, -5e-324, 0.0, 5e-324, 0.1, math.nextafter(0.1, 1), big]
    space = dl.Features({"x": float})
    points = space.encode({"x": values})
    assert (points[1:] > points[:-1]).all() and space.decode(points)["x"].tolist() == values
    assert space.encode([[-0.0]]) == space.encode([[0.0]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"role": "root"}, "'role' has no value 'root'; it takes 'guest'"),
        ({"amount": 7}, "in steps of 5, not 7"),
        ({"amount": "5"}, "not '5'"),
        ({"amount": None}, "not a missing value"),
        ({"load": 1.5}, "numbers from -1 to 1, not 1.5"),
        ({"mfa": 2}, "'mfa' has no value 2"),
        ({"rol": "admin"}, "did you mean 'role'"),
    ],
)
def test_a_bad_row_is_refused_by_name(change, message):
    with pytest.raises(dl.ParameterError, match=message):
        SPACE.encode([ROW | change])


@pytest.mark.parametrize("values", [[], ["a", "a"], range(0), (1.0, 0.0), "ab", 3, [object()]])
def test_a_bad_feature_is_refused_by_name(values):
    with pytest.raises(dl.ParameterError, match="the feature 'x'"):
        dl.Features({"x": values})


def test_rules_predict_print_and_save(tmp_path):
    terms = [
        {"role": {"admin", "owner"}, "amount": dl.Interval(high=5000), "mfa": True},
        {"odd": {"1", (1, "a")}, "load": dl.Interval(low=math.nextafter(0.5, 1), missing=True)},
        {"vpn": {None}, "load": dl.Interval(math.inf, -math.inf, missing=True)},
    ]
    rules, points = dl.Rules(SPACE, terms), sample()
    X = SPACE.decode(points)
    truth = [
        any(all(X[k][i] == c if c is True else X[k][i] in c for k, c in t.items()) for t in terms)
        for i in range(len(points))
    ]
    assert rules.predict(X).tolist() == rules.evaluate(X).tolist() == truth and any(truth)
    assert rules.terms == terms
    assert rules.term_texts() == [
        "role in {admin, owner} & amount <= 5000 & mfa",
        'odd in {"1", [1, "a"]} & (load > 0.5 | load is missing)',
        "load is missing & vpn is missing",
    ]
    scored = rules.scored(points, np.array(truth))
    dl.save(scored, tmp_path / "r.json")
    loaded = dl.load(tmp_path / "r.json")
    assert loaded == rules and loaded.scores == scored.scores
    assert "precision 100.0%" in loaded.text()
