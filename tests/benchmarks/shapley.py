"""`approximate` and `shapley` beside their peers, the coverage of the intervals, and own time.

``python tests/benchmarks/shapley.py [PART ...]``. The peers need shapiq 1.8, and so Python 3.12.
The part ``sentence`` runs only when named: it needs torch and transformers, and downloads a model.
"""

import sys
import time
import warnings
from importlib.util import find_spec
from math import comb
from unittest import mock

import numpy as np

import dnflearn as dl
import games

GAMES, UNSEEN_GAMES = 6, 3
SEEDS = 300
FLOOR = 1e-6  # Smaller errors count as this, so that one exact answer does not decide a mean.
SENTENCE = (
    "the plot is thin and the jokes are old but the two leads are so warm and funny together "
    "that I never once minded the slow middle or the silly ending at all"
)


def our_fit(worth, n, budget, seed):
    return dl.approximate(dl.Oracle.real(worth, n), budget, seed).predict


def our_values(worth, n, budget, seed):
    return dl.shapley(dl.Oracle.real(worth, n), budget, seed).values


def boosted_trees(depth):
    from lightgbm import LGBMRegressor

    return LGBMRegressor(n_estimators=600, max_depth=depth, n_jobs=1, verbose=-1)


def lightgbm(worth, n, budget, seed):
    """Return two models on distinct uniform points; the better one counts."""
    X = np.random.default_rng(seed).integers(0, 2, (2 * budget, n), dtype=np.uint8)
    X = X[np.sort(np.unique(X, axis=0, return_index=True)[1])[:budget]]
    y = worth(X)
    return [boosted_trees(depth).fit(X, y).booster_.predict for depth in (3, 5)]


def proxyspex(worth, n, budget, seed):
    """It samples uniformly, and its spectrum is caught before it is turned into interactions.

    Its own grid search fits 40 models a run, so it is given one from within that grid.
    """
    from shapiq.approximator import ProxySPEX

    sizes = np.array([comb(n, size) / 2**n for size in range(n + 1)])
    settings = {"proxy_model": boosted_trees(5), "hpo": False, "sampling_weights": sizes}
    with mock.patch.object(ProxySPEX, "fourier_to_moebius", return_value={(): 0.0}) as caught:
        ProxySPEX(n=n, max_order=1, random_state=seed, **settings).approximate(budget, worth)
    return dl.SparsePolynomial(n, caught.call_args[0][0]).predict


def from_shapiq(name, **settings):
    def values(worth, n, budget, seed):
        from shapiq import approximator

        tool = getattr(approximator, name)(n=n, random_state=seed, **settings)
        found = tool.approximate(budget, worth)
        return np.array([found[i,] for i in range(n)])

    return values


PEERS = sys.version_info >= (3, 12) and find_spec("shapiq")
FITS = {"ours": our_fit, "LightGBM": lightgbm} | ({"ProxySPEX": proxyspex} if PEERS else {})
VALUES = {"ours": our_values}
if PEERS:
    VALUES |= {name: from_shapiq(name) for name in ("LeverageSHAP", "OddSHAP")}
    VALUES["RegressionMSR"] = from_shapiq("RegressionMSR", index="SV")


def unexplained(found, X, y):
    predictors = found if isinstance(found, list) else [found]
    return min(np.mean((predict(X) - y) ** 2) for predict in predictors) / y.var()


def errors(game, budget, seed):
    """Return each fit's unexplained share, and then each estimator's relative squared error."""
    X = np.random.default_rng(10**6).integers(0, 2, (10_000, game.n), dtype=np.uint8)
    given, y, truth = (game.worth, game.n, budget, seed), game.worth(X), game.shapley
    fits = [unexplained(tool(*given), X, y) for tool in FITS.values()]
    return fits + [
        ((tool(*given) - truth) ** 2).sum() / (truth @ truth) for tool in VALUES.values()
    ]


def geometric_mean(values):
    return np.exp(np.log(np.maximum(values, FLOOR)).mean(axis=0))


def compare(makers, count):
    print(f"{'game':12}{'n':>3}{'queries':>8}", *(f"{name:>13}" for name in [*FITS, *VALUES]))
    ratios = []
    for name, make in makers.items():
        made = [make(seed) for seed in range(count)]
        for budget in (25 * made[0].n, 100 * made[0].n):
            row = geometric_mean([errors(game, budget, seed) for seed, game in enumerate(made)])
            parts = np.split(row, [len(FITS)])
            ratios.append([part[0] / part[1:].min() for part in parts if len(part) > 1])
            cells = [f"{error:13.2g}" for error in row]
            print(
                f"{name:12}{made[0].n:3}{budget:8}", *cells, "", np.round(ratios[-1], 3), flush=True
            )
    print("ours over the best peer, for the fit and the values: geometric mean", end=" ")
    print(geometric_mean(ratios).round(3), "and worst", np.max(ratios, axis=0).round(3))


def coverage(per_player):
    print(f"coverage of the 95% intervals, over {SEEDS} seeds at {per_player} queries a player")
    kinds, everything = ("text", "image", "protein", "wine", "bike"), []
    for first, name in enumerate(kinds):
        made, held = [(games.TUNED | games.UNSEEN)[name](seed) for seed in range(GAMES)], []
        for seed in range(first, SEEDS, len(kinds)):
            game = made[seed % GAMES]
            result = dl.shapley(dl.Oracle.real(game.worth, game.n), per_player * game.n, seed)
            held += list(np.abs(result.values - game.shapley) <= np.array(result.margins) + 1e-9)
        everything += held
        print(f"{name:12}{np.mean(held):.3f}", flush=True)
    print(f"{'all':12}{np.mean(everything):.3f}")


def own_time():
    from harness import in_new_process

    for n, budget in ((30, 2000), (100, 2000), (1000, 2000), (1000, 50_000)):
        for entry in ("approximate", "shapley"):
            cpu, wall, megabytes = in_new_process(timed_run, entry, n, budget)
            cost = f"{wall:.1f} s ({cpu:.1f} s of CPU), {megabytes:.0f} MB"
            print(f"{entry:12} n = {n:4}, {budget:6} queries: {cost}", flush=True)


def timed_run(entry, n, budget):
    """A small network, whose spectrum has no end, so that the fit grows to its full size."""
    from harness import peak_megabytes, timed

    weights = np.random.default_rng(0).normal(size=(n, 8)) / np.sqrt(np.arange(1, n + 1))[:, None]
    run, start = getattr(dl, entry), time.process_time()
    _, _, wall = timed(
        lambda fn: run(dl.Oracle.real(fn, n), budget, 1),
        lambda X: np.tanh((X - 0.5) @ weights).sum(axis=1),
    )
    return time.process_time() - start, wall, peak_megabytes()


def sentiment(words):
    """Return the game of DistilBERT's log-odds that what is left of a sentence is positive."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model, known = AutoModelForSequenceClassification.from_pretrained(name).eval(), {}

    def worth(X):
        texts = [" ".join(words[np.asarray(x, bool)]) for x in X]
        new = sorted(set(texts) - known.keys(), key=len)
        for batch in (new[i : i + 32] for i in range(0, len(new), 32)):
            with torch.inference_mode():
                logits = model(**tokenizer(batch, padding=True, return_tensors="pt")).logits
            known.update(zip(batch, (logits[:, 1] - logits[:, 0]).tolist(), strict=True))
        return np.array([known[text] for text in texts])

    return worth


def sentence():
    """The true values are out of reach, so two independent runs of LeverageSHAP stand in.

    They are nearly unbiased, so the product of an estimate's differences from the two has about
    its squared error as its mean.
    """
    words = np.array(SENTENCE.split())
    n, worth = len(words), sentiment(words)
    X = np.random.default_rng(10**6).integers(0, 2, (300, n), dtype=np.uint8)
    for name, tool in FITS.items():
        print(
            f"{name:14} fit {unexplained(tool(worth, n, 16 * n, 0), X, worth(X)):.3f}", flush=True
        )
    a, b = (VALUES["LeverageSHAP"](worth, n, 40 * n, seed) for seed in (101, 102))
    for name, tool in VALUES.items():
        found = tool(worth, n, 16 * n, 0)
        print(f"{name:14} values {(found - a) @ (found - b) / (a @ b):.4f}", flush=True)
    print(f"{n} words; each stand-in errs by about {(a - b) @ (a - b) / (2 * a @ b):.4f}")


PARTS = {
    "tuned": lambda: compare(games.TUNED, GAMES),
    "unseen": lambda: compare(games.UNSEEN, UNSEEN_GAMES),
    "coverage": lambda: [coverage(per_player) for per_player in (2, 4, 25)],
    "time": own_time,
    "sentence": sentence,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if not games.DATA.is_dir() or not find_spec("lightgbm") or not find_spec("sklearn"):
        print("skipped: it needs ../shared/data, LightGBM and scikit-learn")
    else:
        for part in sys.argv[1:] or list(PARTS)[:-1]:
            PARTS[part]()
