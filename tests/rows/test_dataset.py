"""What a Dataset accepts, keeps and refuses."""

import numpy as np
import pytest

import dnflearn as dl


def test_it_keeps_bits_and_real_values_apart_from_the_callers_arrays():
    X, y = np.array([[0, 1], [1, 1]]), np.array([0.5, -2.0])
    data = dl.Dataset(X, y)
    X[:], y[:] = 0, 0
    assert data.bits().tolist() == [[0, 1], [1, 1]] and data.y.tolist() == [0.5, -2.0]
    assert data.names is None and dl.Dataset({"a": [1], "b": [0]}, [1]).names == ("a", "b")


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 0], [1, 0], r"X has shape \(2,\)"),
        ([[1], [0, 1]], [1, 0], "X has shape"),
        ({"a": [1, 0], "b": [1]}, [1, 0], "shapes"),
        (np.zeros((0, 3)), [], "shapes"),
        ([[1], [0]], [1], "give 2 labels"),
        ([[1], [0]], [1, np.nan], "row 1 has no label"),
        ([[1], [0]], [None, "a"], "row 0 has no label"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(X, y, cause):
    with pytest.raises(dl.ParameterError, match=cause):
        dl.Dataset(X, y)
