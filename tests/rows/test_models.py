"""Classifiers as black boxes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import dnflearn as dl


class Model:
    def __init__(self, fn):
        self.fn, self.batches = fn, []

    def predict(self, X):
        self.batches.append(X)
        return self.fn(X)


def customers(m, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "plan": pd.Categorical(rng.choice(["free", "pro"], m), ["pro", "free", "trial"]),
            "city": pd.array(rng.choice(["Oslo", "Rome", "Lima"], m), "str"),
            "note": pd.Series(rng.choice(["a", "b"], m), dtype=object),
            "age": rng.integers(18, 80, m).astype(np.int8),
            "visits": pd.array(rng.integers(9, size=m), "Int64"),
            "spend": rng.exponential(50, m).astype(np.float32),
            "member": rng.random(m) < 0.5,
        }
    )
    for name in ("plan", "city", "note", "visits", "spend"):
        frame.loc[rng.random(m) < 0.1, name] = np.nan
    return frame


def test_a_pipeline_with_named_columns_gaps_and_string_labels():
    X, unseen = customers(1000, 0), customers(3000, 1)
    y = np.where((X.city == "Rome") & (X.age > 40) | X.spend.isna(), "stays", "leaves")
    columns = make_column_transformer(
        (OneHotEncoder(), ["plan", "city", "note"]),
        (SimpleImputer(add_indicator=True), ["age", "spend"]),
    )
    model = make_pipeline(columns, DecisionTreeClassifier(random_state=0)).fit(X, y)
    result = dl.learn(dl.Oracle.from_model(model, X), 0.03, seed=1)
    assert result.certified and result.hypothesis.size == 2
    assert "spend is missing" in result.hypothesis.term_texts()
    assert (result.predict(unseen) == (model.predict(unseen) == "stays")).all()


def test_a_model_gets_the_frames_types_and_only_values_that_the_frame_has():
    X, model = customers(300, 2), Model(lambda X: X.age > 50)
    f = dl.Oracle.from_model(model, X)
    before = f.queries
    result = dl.learn(f, 0.1, seed=1)
    assert sum(map(len, model.batches)) == f.queries == before + result.queries
    for batch in model.batches:
        assert batch.dtypes.equals(X.dtypes)
        assert all(batch[name].dropna().isin(X[name]).all() for name in X)
        assert not any(value is None for value in batch.note)


@pytest.mark.parametrize("dtype", [np.float32, np.int16, bool, object])
def test_an_array_keeps_its_type(dtype):
    X = np.random.default_rng(3).integers(3, size=(400, 4)).astype(dtype)
    model = Model(lambda X: np.where((X[:, 1] > 0) & (X[:, 3] < 1), 1, -1))
    result = dl.learn(dl.Oracle.from_model(model, X, names=list("abcd")), 0.05, seed=1)
    assert {batch.dtype for batch in model.batches} == {X.dtype}
    assert result.hypothesis.mentioned() == {1, 3} and result.certified


def test_several_classes_are_judged_together():
    X = np.random.default_rng(4).random((800, 2))
    model = Model(lambda X: np.array(["low", "mid", "top"])[(X[:, 0] * 3).astype(int)])
    results = dl.learn_outputs(dl.Oracle.from_model(model, X), 0.05, seed=1)
    assert results.certified and results.output_names == ("low", "mid", "top")
    assert np.mean(results.predict(X).argmax(axis=1) == (X[:, 0] * 3).astype(int)) > 0.98


def test_a_smooth_model_gets_few_rules_and_a_true_bound():
    """With delta = 0.01, a correct certificate fails this for 1 seed in 200."""
    rng, model = np.random.default_rng(5), Model(lambda X: X[:, :3].sum(axis=1) > 0)
    X, unseen = rng.normal(size=(1500, 5)), rng.normal(size=(50_000, 5))
    result = dl.learn(dl.Oracle.from_model(model, X), 0.2, seed=1)
    error = np.mean(result.predict(unseen) != model.predict(unseen))
    assert result.hypothesis.size <= 6 and error <= result.error_bound <= 0.2


def test_examples_are_got_right():
    X = np.random.default_rng(6).random((500, 2))
    model = Model(lambda X: (X[:, 0] > 0.5) | (X[:, 1] > 7))
    result = dl.learn(dl.Oracle.from_model(model, X), 0.05, seed=1, examples=[[0.1, 9.0]])
    assert result.predict([[0.1, 9.0], [0.1, 0.5]]).tolist() == [True, False]


def test_unknown_columns_and_categories_are_named():
    X = customers(300, 7)
    result = dl.learn(dl.Oracle.from_model(Model(lambda X: X.city == "Rome"), X), 0.1, seed=1)
    with pytest.raises(dl.ParameterError, match="'city' has no value 'Bonn'"):
        result.predict(X.assign(city="Bonn"))
    with pytest.raises(dl.ParameterError, match="city"):
        result.predict(X.rename(columns={"city": "town"}))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (len, "predict method"),
        (Model(lambda X: X[:, 0]), "threshold"),
        (Model(lambda X: X), "one class for each"),
    ],
)
def test_what_is_no_classifier_is_refused(model, cause):
    with pytest.raises(dl.DnflearnError, match=cause):
        dl.Oracle.from_model(model, np.random.default_rng(8).random((50, 2)))


def test_a_frame_without_names_goes_by_position():
    X = pd.DataFrame(np.random.default_rng(9).random((500, 3)))
    result = dl.learn(dl.Oracle.from_model(Model(lambda X: X[1] >= 0.5), X), 0.1, seed=1)
    assert str(result.hypothesis) == "x1 >= 0.5" and (result.predict(X) == (X[1] >= 0.5)).all()


def test_an_explanation_names_the_class_and_a_few_classes_print_their_rules():
    X = customers(600, 7)
    two = dl.Oracle.from_model(Model(lambda X: np.where(X.city == "Rome", "south", "north")), X)
    assert "True means the class 'south'." in str(dl.explain(two, X[:1], 0.2, seed=1))
    each = dl.Oracle.from_model(Model(lambda X: X.city.to_numpy(str)), X)
    assert ":  city == Rome\n" in str(dl.learn_outputs(each, 0.2, seed=1))


def test_saved_rules_do_not_list_the_ids_of_the_rows(tmp_path):
    X = customers(600, 7).assign(email=[f"{i}@example.org" for i in range(600)])
    f = dl.Oracle.from_model(Model(lambda X: X.city == "Rome"), X)
    for result in (dl.learn(f, 0.1, seed=1), dl.explain(f, X[X.city == "Rome"][:1], 0.2, seed=1)):
        dl.save(result, tmp_path / "rules.json")
        assert "example.org" not in (tmp_path / "rules.json").read_text()
        loaded = dl.load(tmp_path / "rules.json")
        assert loaded == result and (loaded.predict(X) == (X.city == "Rome")).all()
