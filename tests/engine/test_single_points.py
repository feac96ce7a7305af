"""What a result says of a single point is true now, though no sample would notice a change."""

import numpy as np
import pytest

import dnflearn as dl

X0 = np.array([0, 1] * 20)


def before(X):
    return X[:, 0] & X[:, 2]


def after(X):
    return before(X) | (X == X0).all(axis=1)


def test_an_example_gets_todays_answer_and_not_the_journals(tmp_path):
    for fn in before, after:
        f = dl.Oracle.boolean(fn, 40)
        result = dl.learn(f, 0.001, seed=1, examples=[X0], journal=tmp_path / "j")
        assert result.predict([X0]) == f([X0])


def test_the_point_to_explain_gets_todays_answer(tmp_path):
    for fn in before, after:
        f = dl.Oracle.boolean(fn, 40)
        why = dl.explain(f, X0, 0.001, seed=1, max_queries=20_000, journal=tmp_path / "j")
        assert why.answer == f([X0])[0]


def test_a_journal_does_not_hide_a_change_at_a_corner(tmp_path):
    for fn in (lambda X: X[:, 0] & 0), (lambda X: X[:, :30].all(axis=1)):
        f = dl.Oracle.boolean(fn, 40)
        result = dl.learn(f, 0.001, seed=1, journal=tmp_path / "j")
        assert result.predict([[1] * 40]) == f([[1] * 40])


def test_examples_that_do_not_fit_beside_a_journals_check_are_refused(tmp_path):
    f, examples = dl.Oracle.boolean(before, 40), np.eye(40, dtype=int)[:18]
    dl.learn(f, 0.01, seed=1, journal=tmp_path / "j")
    with pytest.raises(dl.ParameterError, match="18 examples take more queries"):
        dl.learn(f, 0.01, max_queries=20, examples=examples, journal=tmp_path / "j")


def test_shapley_values_from_a_journals_table_are_not_called_exact(tmp_path):
    """A change at the grand coalition alone changes every value, and a sample misses it."""
    runs = (
        lambda f: dl.shapley(f, 5000, seed=1, journal=tmp_path / "values"),
        lambda f: dl.heavy_coefficients(f, 0.1, seed=1, journal=tmp_path / "spectrum"),
    )

    def old(X):
        return np.sin(1.7 * X @ np.arange(1, 13) ** 2) / 2

    values, spectrum = (run(dl.Oracle.real(old, 12, 1)) for run in runs)
    assert values.exact and spectrum.shapley_values() == pytest.approx(values.values)
    assert "assumes that the function always repeats itself" in str(spectrum)
    changed = dl.Oracle.real(lambda X: old(X) + X.all(axis=1) / 2, 12, 1)
    values, spectrum = (run(changed) for run in runs)
    assert not values.exact and "journal" in str(values) and spectrum.certified
    with pytest.raises(dl.ParameterError, match=r"dl\.shapley"):
        spectrum.shapley_values()


def test_an_output_is_no_constant_once_a_dense_point_tells_it_from_a_constant_twin():
    def fn(X):
        return np.c_[X[:, 0] & 0, X[:, :20].all(axis=1) & (X[:, 20] == 0)]

    results = [dl.learn_outputs(dl.Oracle.multi(fn, 60, 2), 0.01, seed=s)[1] for s in range(12)]
    assert any(result.hypothesis.size for result in results)
    assert all(result.hypothesis.size or "no true point" in str(result) for result in results)


@pytest.mark.parametrize("method", ["auto", "terms", "sieve", "vote", "diagram"])
def test_examples_are_right_even_if_the_budget_allows_no_search(method):
    f = dl.Oracle.multi(lambda X: np.c_[after(X), after(X) == 0], 40, 2)
    examples = [X0, X0 * 0]
    result = dl.learn_outputs(f, 0.01, method=method, seed=1, max_queries=3, examples=examples)
    assert (result.predict(examples) == f(examples)).all() and not result.certified
