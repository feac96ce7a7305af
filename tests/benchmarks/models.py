"""Ten rules for a LightGBM classifier, beside CART, RIPPER and imodels' SkopeRules.

The model learns "above the median" on a random half of a table, which is also all that the tools
are given. The error is disagreement with the model on the other half. Each threshold or set counts
as a condition, and a tree's rules are the paths to its true leaves.
Usage: python tests/benchmarks/models.py [SPLITS [TOOL ...]]
"""

import statistics
import sys
import time
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

import dnflearn as dl
from support import ROOT

TABLES = ROOT.parent / "shared/data/tables"
RULES = 10


def ours(target, seed):
    rules = dl.learn(target, 0.1, seed=seed, max_terms=RULES).hypothesis
    ends = [
        np.isfinite([c.low, c.high]).sum() if isinstance(c, dl.Interval) and c.low != c.high else 1
        for term in rules.terms
        for c in term.values()
    ]
    return rules.predict, rules.size, sum(ends)


def from_model(model, X, seed):
    return ours(dl.Oracle.from_model(model, X), seed)


def from_rows(model, X, seed):
    return ours(dl.Dataset(X, model.predict(X)), seed)


def one_hot(X):
    import pandas as pd

    return pd.get_dummies(X, dtype=float).astype(float)


def cart(leaves):
    def tool(model, X, seed):
        from sklearn.tree import DecisionTreeClassifier

        fitted = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=seed)
        tree = fitted.fit(one_hot(X), model.predict(X)).tree_
        true = (tree.children_left < 0) & (tree.value[:, 0].argmax(axis=1) == 1)
        depths = tree.compute_node_depths()[true] - 1
        return lambda Z: fitted.predict(one_hot(Z)), len(depths), depths.sum()

    return tool


def ripper(model, X, seed):
    from wittgenstein import RIPPER

    fitted = RIPPER(max_rules=RULES, random_state=seed)
    fitted.fit(one_hot(X), model.predict(X).astype(int), pos_class=1)
    rules = fitted.ruleset_.rules
    ends = sum(1 + (" - " in str(c.val)) for rule in rules for c in rule.conds)
    return lambda Z: np.array(fitted.predict(one_hot(Z))), len(rules), ends


def skope(model, X, seed):
    """It ranks rules by precision; the ten are chosen greedily for their mistakes, to be fair."""
    from imodels import SkopeRulesClassifier

    def rows(rule, Z):
        return table(Z).eval(rule.rule).to_numpy()

    def table(Z):
        return one_hot(Z).set_axis(fitted.feature_placeholders, axis=1)

    y, chosen, covered = model.predict(X), [], np.zeros(len(X), bool)
    fitted = SkopeRulesClassifier(max_depth=[3, 4, 5], n_estimators=10, random_state=seed)
    fitted.fit(one_hot(X).to_numpy(), y.astype(int))
    found = [(rule, rows(rule, X)) for rule in fitted.rules_without_feature_names_]
    for _ in range(RULES):
        rule, inside = min(found, key=lambda pair: np.sum((covered | pair[1]) != y))
        if np.sum((covered | inside) != y) < np.sum(covered != y):
            chosen, covered = [*chosen, rule], covered | inside
    ends = sum(rule.rule.count(" and ") + 1 for rule in chosen)
    return lambda Z: np.any([rows(rule, Z) for rule in chosen], axis=0), len(chosen), ends


TOOLS = {
    "from_model": from_model,
    "Dataset": from_rows,
    "CART-20": cart(20),
    "CART-80": cart(80),
    "RIPPER": ripper,
    "SkopeRules": skope,
}


def split(name, seed):
    import pandas as pd
    from lightgbm import LGBMClassifier

    table = pd.read_csv(TABLES / f"{name}.csv")
    X, y = table.iloc[:, :-1], table.iloc[:, -1] > table.iloc[:, -1].median()
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    given, unseen = np.array_split(np.random.default_rng(seed).permutation(len(X)), 2)
    model = LGBMClassifier(verbose=-1, n_jobs=1).fit(X.iloc[given], y.iloc[given])
    return model, X.iloc[given], X.iloc[unseen]


def measure(tool, model, X, unseen, seed):
    start = time.process_time()
    predict, rules, conditions = tool(model, X, seed)
    seconds = time.process_time() - start
    return np.mean(predict(unseen) != model.predict(unseen)), rules, conditions, seconds


def main(splits=10, *tools):
    if not TABLES.is_dir():
        return print(f"skipped: there is no {TABLES}")
    warnings.simplefilter("ignore")
    print(f"means over {splits} splits, with the worst in brackets")
    print(f"{'table':20}{'tool':12}{'error':>18}{'rules':>7}{'conditions':>14}{'CPU s':>7}")
    for name in ("bike", "california_housing"):
        cases = [split(name, seed) for seed in range(int(splits))]
        for tool in tools or TOOLS:
            try:
                runs = [measure(TOOLS[tool], *case, seed) for seed, case in enumerate(cases)]
            except ImportError as error:
                print(f"{name:20}{tool:12}skipped: {error}")
                continue
            errors, _, conditions, _ = columns = list(zip(*runs, strict=True))
            error, rules, ends, seconds = map(statistics.fmean, columns)
            figures = (
                f"{error:10.2%} ({max(errors):.1%}){rules:7.1f}{ends:9.1f} ({max(conditions)})"
            )
            print(f"{name:20}{tool:12}{figures}{seconds:7.1f}", flush=True)
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
