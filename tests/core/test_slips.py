"""An error for a likely slip names the right call."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import dnflearn as dl

X = np.eye(4, dtype=int)
y = X[:, 0]
MODEL = DecisionTreeClassifier(random_state=0).fit(X, y)
FORMULA = dl.parse_formula("a & b")
SPACE = dl.Features({"a": bool})


def fn(X):
    return X[:, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda f: dl.learn(f, 0.1),
        lambda f: dl.learn_outputs(f, 0.1),
        lambda f: dl.explain(f, [0] * 4, 0.1),
        lambda f: dl.heavy_coefficients(f, 0.1),
        lambda f: dl.approximate(f, max_queries=100),
        lambda f: dl.shapley(f, max_queries=100),
    ],
)
@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ((X, y), "Dataset(X, y)"),
        (pd.DataFrame(X), "Dataset(X, y)"),
        (MODEL, "Oracle.from_model(model, X)"),
        (fn, "Oracle.boolean(fn, n)"),
        (Path("adder"), "read_netlist"),
        ("data/two.pla", "read_pla"),
        ("a & ~bus.ready", "parse_formula"),
        (dl.learn(FORMULA, 0.1, seed=0), "as_function()"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_something_else_for_a_target(call, given, remedy):
    with pytest.raises(dl.ParameterError, match=re.escape(remedy)):
        call(given)


@pytest.mark.parametrize(
    ("call", "arguments", "remedy"),
    [
        (dl.learn, (X, y), "Dataset(X, y)"),
        (dl.learn, (MODEL, X), "Oracle.from_model(model, X)"),
        (dl.learn, (fn, 4, 0.1), "Oracle.boolean(fn, n)"),
        (dl.learn, (0.1, FORMULA), "first argument"),
        (dl.shapley, (MODEL, X), "prediction_game("),
        (dl.Oracle.boolean, (4, fn), "Oracle.boolean(fn, n)"),
        (dl.Oracle.real, (4, fn), "the function comes first"),
        (dl.Oracle.boolean, (fn, SPACE), "Oracle.over("),
        (dl.Oracle.over, (fn, SPACE), "Oracle.over(Features"),
        (dl.Oracle.from_model, (X, MODEL), "Oracle.from_model(model, X)"),
        *[
            (write, ("f.txt", FORMULA), "comes first")
            for write in [dl.save, *(getattr(dl, n) for n in dl.__all__ if n.startswith("write_"))]
        ],
    ],
)
def test_arguments_in_the_wrong_places(call, arguments, remedy):
    with pytest.raises(dl.ParameterError, match=re.escape(remedy)):
        call(*arguments)


def test_a_function_of_one_point_is_told_of_pointwise():
    with pytest.raises(ValueError, match=r"pointwise\(fn\)"):
        dl.learn(dl.Oracle.boolean(lambda x: x[0] and x[1], 4), 0.1)
