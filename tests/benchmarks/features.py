"""Rules over features and explanations, beside CART, RIPPER and Anchors where they are installed.

Usage: python tests/benchmarks/features.py [SEEDS]
"""

import sys
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

import dnflearn as dl
from feature_targets import FLAGS, MIXED, VSFTPD, random_rules, rare_failure, uniform_rows, vsftpd

PEER_ROWS = 12_000  # More than `learn` takes, its certificate included.
PEER_SEEDS = 5
ERROR_ROWS = 200_000


def timed(call, *args, **options):
    start = time.process_time()
    return call(*args, **options), time.process_time() - start


def show(title, runs):
    """Print the median and the worst of each figure."""
    figures = (
        f"{k} {np.nanmedian(v):,.6g} / {np.nanmax(v):,.6g}"
        for k in runs[0]
        if (v := [r[k] for r in runs])
    )
    print(f"  {title:<10}{len(runs):4} seeds: " + "; ".join(figures), flush=True)


def searched(call, *args, **options):
    """Return a result, and its queries before the first certificate."""
    log = []
    result = call(*args, progress=log.append, **options)
    return result, next(step.queries for step in log if step.stage == "certifying")


def one_hot(X):
    columns = (
        X[f.name][:, None] == f.values if f.name[0] == "c" else X[f.name][:, None] for f in MIXED
    )
    return np.hstack(list(columns))


def ours(target, seed):
    result = dl.learn(dl.Oracle.over(MIXED, target.evaluate), 0.001, seed=seed)
    return result.hypothesis.evaluate, result.queries, list(map(len, result.hypothesis.terms))


def cart(target, seed):
    from sklearn.tree import DecisionTreeClassifier

    X = uniform_rows(MIXED, PEER_ROWS, seed + 1000)
    model = DecisionTreeClassifier(random_state=seed).fit(one_hot(X), target.evaluate(X))
    tree = model.tree_
    true_leaves = (tree.children_left < 0) & (tree.value[:, 0].argmax(axis=1) == 1)
    depths = tree.compute_node_depths()[true_leaves] - 1
    return lambda X: model.predict(one_hot(X)), PEER_ROWS, depths


def ripper(target, seed):
    import pandas as pd
    import wittgenstein

    def frame(X):
        return pd.DataFrame({k: v if k[0] == "n" else v.astype(str) for k, v in X.items()})

    X, model = uniform_rows(MIXED, PEER_ROWS, seed + 1000), wittgenstein.RIPPER(random_state=seed)
    model.fit(frame(X), target.evaluate(X), pos_class=True)
    lengths = [len(rule.conds) for rule in model.ruleset_.rules]
    return lambda X: np.array(model.predict(frame(X))), PEER_ROWS, lengths


def typed_rules(tool, seed):
    target, X = random_rules(seed), uniform_rows(MIXED, ERROR_ROWS, seed)
    (predict, queries, lengths), seconds = timed(tool, target, seed)
    error = (predict(X) != target.evaluate(X)).mean()
    figures = {"queries": queries, "rules": len(lengths), "conditions": sum(lengths)}
    return figures | {"error": error, "CPU s": seconds}


def lines_of_vsftpd(seeds):
    options, lines = vsftpd()
    runs = options.function(lines)
    for seed in range(seeds):
        f = dl.Oracle.over(options.space, runs, len(lines))
        result, seconds = timed(dl.learn_outputs, f, 0.01, seed=seed)
        found = {
            (line, str(each.hypothesis)): each for line, each in zip(lines, result, strict=True)
        }
        wrong = {line for (line, _), r in found.items() if options.node(r.hypothesis.boxes) != line}
        yield {"queries": result.queries, "inexact conditions": len(wrong), "CPU s": seconds}


def rare_term(call, seed):
    target, x = rare_failure(seed)
    given = {"examples": [x]} if call is dl.learn else {"x": x}
    f = dl.Oracle.over(FLAGS, target.evaluate)
    result, search = searched(call, f, epsilon=0.01, seed=seed, **given)
    return {"search": search, "queries": result.queries, "inexact": result.hypothesis != target}


def explained(f, x, seed):
    why = dl.explain(f, x, 0.05, 0.1, seed=seed)
    return why.hypothesis.evaluate, len(why.term)


def anchored(f, x, seed):
    """Anchors' own defaults are a precision of 0.95 at delta = 0.1, and quartiles of numbers."""
    from anchor.anchor_tabular import AnchorTabularExplainer

    space = f.space
    listed = {j: list(map(str, k.values)) for j, k in enumerate(space) if hasattr(k, "values")}
    data = space.encode(uniform_rows(space, 10_000, seed + 1000)).astype(float)
    explainer = AnchorTabularExplainer(["0", "1"], list(space.names), data, listed)
    np.random.seed(seed)  # noqa: NPY002
    row = space.encode([x]).astype(float)
    found = explainer.explain_instance(
        row[0], lambda X: f.query(X.astype(np.uint64)).astype(int), threshold=0.95
    )
    conditions = [_anchor_condition(space, text, x) for text in found.names()]
    return dl.parse_formula(" & ".join(conditions) or "true", space).evaluate, len(conditions)


def _anchor_condition(space, text, x):
    name = text.partition(" = ")[0]
    if name not in space.index:
        return text
    return "~" * (not x[name]) + name if space[name].is_flag else f"{name} == {x[name]}"


def explanation(tool, make, seed):
    target, x = make(seed)
    f = dl.Oracle.over(target.features, target.evaluate)
    (applies, conditions), seconds = timed(tool, f, x, seed)
    wide = uniform_rows(target.features, ERROR_ROWS, seed)
    error = (target.evaluate(wide) != target.predict([x]))[applies(wide)]
    return {"queries": f.queries, "conditions": conditions, "error": error.mean(), "CPU s": seconds}


def some_point(seed):
    X = uniform_rows(MIXED, 1, seed + 2000)
    return random_rules(seed), {name: column.tolist()[0] for name, column in X.items()}


def main(seeds=30):
    warnings.simplefilter("ignore")
    few = min(seeds, PEER_SEEDS)
    print("Each figure is the median / the worst.\n10 random typed rules, epsilon = 0.001")
    show("dnflearn", [typed_rules(ours, seed) for seed in range(seeds)])
    for name, tool, module in ("CART", cart, "sklearn"), ("RIPPER", ripper, "wittgenstein"):
        if find_spec(module):
            show(name, [typed_rules(tool, seed) for seed in range(few)])
    print("vsftpd's 2,549 lines, epsilon = 0.01" + " (no data)" * (not VSFTPD.exists()))
    if VSFTPD.exists():
        show("dnflearn", list(lines_of_vsftpd(seeds)))
    print("An AND of 12 of 60 flags from one true example, epsilon = 0.01")
    for call in dl.learn, dl.explain:
        show(call.__name__, [rare_term(call, seed) for seed in range(seeds)])
    for title, make in ("that AND", rare_failure), ("the typed rules", some_point):
        print(f"Explaining a point of {title}, epsilon = 0.05, delta = 0.1")
        for name, tool in [("explain", explained), ("Anchors", anchored)][
            : 1 + bool(find_spec("anchor"))
        ]:
            show(name, [explanation(tool, make, seed) for seed in range(few)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
