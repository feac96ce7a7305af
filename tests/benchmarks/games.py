"""Games whose Shapley values are known: whole tables, and predictions of models."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from pathlib import Path

import numpy as np

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


@dataclass
class Game:
    n: int
    worth: Callable
    shapley: np.ndarray


def from_table(coalitions, values):
    """The true values come from the definition, and not from the code under test."""
    n = coalitions.shape[1]
    table, masks, powers = np.empty(1 << n), np.arange(1 << n), 1 << np.arange(n)
    table[coalitions @ powers] = values
    weights = np.array([1 / (n * comb(n - 1, size)) for size in range(n)])
    lacking = [masks[masks & bit == 0] for bit in powers]
    shapley = [
        weights[np.bitwise_count(rest)] @ (table[rest | bit] - table[rest])
        for rest, bit in zip(lacking, powers, strict=True)
    ]
    return Game(n, lambda X: table[np.asarray(X, np.int64) @ powers], np.array(shapley))


def stored(kind, seed):
    with np.load(DATA / "games" / f"{kind}_{seed % 6 + 1}.npz") as file:
        return from_table(file["coalitions"], file["values"])


def protein(seed):
    rows = np.loadtxt(DATA / "games" / "Poelwijk2019.csv", delimiter=",", skiprows=1)
    return from_table(rows[:, 1:-1].astype(int), rows[:, -1])


def leaves(tree, row, baseline, node=0, present=frozenset(), absent=frozenset()):
    """Yield each leaf that a mixture of two rows reaches, with who must be present and absent."""
    if (i := tree.feature[node]) < 0:
        yield present, absent, tree.value[node, 0, -1]
        return
    sides = tree.children_left[node], tree.children_right[node]
    ours, theirs = (sides[int(np.float32(x[i]) > tree.threshold[node])] for x in (row, baseline))
    if ours == theirs:
        yield from leaves(tree, row, baseline, ours, present, absent)
        return
    if i not in absent:
        yield from leaves(tree, row, baseline, ours, present | {i}, absent)
    if i not in present:
        yield from leaves(tree, row, baseline, theirs, present, absent | {i})


def forest(X, y, seed):
    """A random forest's prediction for a row, against a baseline row of the other class."""
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(50, max_depth=8, random_state=seed).fit(X, y)
    rng, shapley = np.random.default_rng(seed), np.zeros(X.shape[1])
    row, baseline = (X[rng.choice(np.flatnonzero(y == label))] for label in (1, 0))
    for tree in model.estimators_:
        for present, absent, value in leaves(tree.tree_, row, baseline):
            orders = comb(len(present) + len(absent), len(present))
            for side, sign in ((present, 1), (absent, -1)):
                shapley[list(side)] += sign * value / (50 * orders * max(len(side), 1))
    return Game(len(row), lambda S: model.predict_proba(np.where(S, row, baseline))[:, 1], shapley)


def cancer(seed):
    from sklearn.datasets import load_breast_cancer

    return forest(*load_breast_cancer(return_X_y=True), seed)


def digits(seed):
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return forest(X, y % 2, seed)


def tabulated(predict, row, backgrounds):
    coalitions = np.arange(1 << len(row))[:, None] >> np.arange(len(row)) & 1
    values = [predict(np.where(coalitions, row, other)) for other in backgrounds]
    return from_table(coalitions, np.mean(values, axis=0))


def wine(seed):
    """A neural network's probability of a row's class, against four background rows."""
    from sklearn.datasets import load_wine
    from sklearn.neural_network import MLPClassifier

    X, y = load_wine(return_X_y=True)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    with warnings.catch_warnings(action="ignore"):
        model = MLPClassifier((32, 32), random_state=seed).fit(X, y)
    first, *others = np.random.default_rng(seed).choice(len(X), 5, replace=False)
    return tabulated(lambda rows: model.predict_proba(rows)[:, y[first]], X[first], X[others])


def bike(seed):
    """Boosted trees' forecast of rentals, against four background rows."""
    from lightgbm import LGBMRegressor

    rows = np.loadtxt(DATA / "tables" / "bike.csv", delimiter=",", skiprows=1, dtype=str)
    X = np.column_stack(
        [
            np.unique(column, return_inverse=True)[1] if column[0].isalpha() else column
            for column in rows.T
        ]
    )
    X, y = X[:, :-1].astype(float), X[:, -1].astype(float)
    model = LGBMRegressor(n_jobs=1, random_state=seed, verbose=-1).fit(X, y).booster_
    first, *others = np.random.default_rng(seed).choice(len(X), 5, replace=False)
    return tabulated(model.predict, X[first], X[others])


def synthetic(seed):
    """A forest over 40 synthetic features, 15 of which tell the classes apart."""
    from sklearn.datasets import make_classification

    return forest(*make_classification(1000, 40, n_informative=15, random_state=seed), seed)


def unanimities(seed, n=40):
    """A sum of 30 games in which 1 to 10 players are worth something only together."""
    rng, shapley = np.random.default_rng(seed), np.zeros(n)
    parts = [(rng.choice(n, rng.integers(1, 11), replace=False), rng.normal()) for _ in range(30)]
    for members, worth in parts:
        shapley[members] += worth / len(members)
    return Game(
        n, lambda X: sum(worth * X[:, members].all(axis=1) for members, worth in parts), shapley
    )


def vote(seed, n=25):
    """A weighted majority. A player's value is its chance of being the one who tips it."""
    weights = np.random.default_rng(seed).integers(1, 20, n)
    quota, shapley = weights.sum() // 2 + 1, np.zeros(n)
    for i, own in enumerate(weights):
        ways = np.zeros((n, weights.sum() + 1))  # By the number of others, and their weight.
        ways[0, 0] = 1
        for weight in np.delete(weights, i):
            ways[1:, weight:] += ways[:-1, :-weight].copy()
        tipped = ways[:, quota - own : quota].sum(axis=1)
        shapley[i] = sum(count / (n * comb(n - 1, size)) for size, count in enumerate(tipped))
    return Game(n, lambda X: 1.0 * (X @ weights >= quota), shapley)


TUNED = {
    "text": lambda seed: stored("text", seed),
    "image": lambda seed: stored("image", seed),
    "protein": protein,
    "cancer": cancer,
    "digits": digits,
}
UNSEEN = {
    "wine": wine,
    "bike": bike,
    "synthetic": synthetic,
    "unanimities": unanimities,
    "vote": vote,
}
