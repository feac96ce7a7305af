"""The game of one prediction, for the forms that models and rows come in."""

import numpy as np
import pytest

import dnflearn as dl

BACKGROUND = np.random.default_rng(0).integers(0, 5, (7, 3))


class Classifier:
    classes_ = np.array(["cat", "dog", "eel"])

    def predict_proba(self, rows):
        return rows / rows.sum(axis=1, keepdims=True)


def test_a_linear_model_gets_its_weights_times_the_distance_from_the_background():
    x, weights = np.array([0.5, 9, -2]), np.array([1, 2, 3])
    for background in (BACKGROUND, BACKGROUND[0], BACKGROUND.tolist()):
        result = dl.shapley(dl.prediction_game(lambda rows: rows @ weights, x, background))
        assert result.values == pytest.approx(weights * (x - np.atleast_2d(background).mean(0)))


def test_a_classifier_is_explained_for_its_own_or_a_chosen_class():
    for output, worths in [(None, [1 / 3, 0.7]), ("eel", [1 / 3, 0.1])]:
        game = dl.prediction_game(Classifier(), [2, 7, 1], [1, 1, 1], output=output)
        assert game([[0, 0, 0], [1, 1, 1]]) == pytest.approx(worths)
    with pytest.raises(dl.ParameterError, match="no output 'ant'"):
        dl.prediction_game(Classifier(), [2, 7, 1], [1, 1, 1], output="ant")


def test_frames_are_matched_by_name_and_keep_their_types():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {"age": [20, 40, 60], "town": pd.Categorical(["a", "b", "a"]), "pet": ["x", "y", "y"]}
    )

    def model(rows):
        assert dict(rows.dtypes) == dict(frame.dtypes)
        return rows["age"] + 100 * (rows["town"] == "b") + 1000 * (rows["pet"] == "y")

    for x in (frame.iloc[1], frame.iloc[[1], ::-1], {"pet": "y", "town": "b", "age": 40}):
        result = dl.shapley(dl.prediction_game(model, x, frame.iloc[[0, 2]]))
        assert result.names == ["age", "town", "pet"]
        assert result.values == pytest.approx([0, 100, 500])


def test_words_can_be_masked():
    def model(rows):
        return [float("not good" in " ".join(row)) for row in rows]

    words = ["not", "good", "today"]
    game = dl.prediction_game(model, words, ["[MASK]"] * 3, names=words)
    assert dl.shapley(game).values == pytest.approx([0.5, 0.5, 0])


@pytest.mark.parametrize(
    ("model", "x", "background", "cause"),
    [
        (None, [1], [0], "function"),
        (np.sum, [1, 2], [0], "same columns"),
        (np.sum, {"a": 1}, {"b": 0}, "same columns"),
        (np.sum, [[1], [2]], [0], "one row"),
        (np.sum, [1, 2], [0, 0], "for each"),
    ],
)
def test_bad_input_is_refused(model, x, background, cause):
    with pytest.raises(dl.DnflearnError, match=cause):
        dl.prediction_game(model, x, background)
