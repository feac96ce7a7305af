"""CPU time of each public function and command, on an input and on one 16 times as large.

Usage: python tests/benchmarks/growth.py [WORD ...]

A ratio well over 16 is growth that is faster than linear. Words choose the jobs that have them in
their names. Commands run in this process, so their times leave out starting Python.
"""

import contextlib
import io
import signal
import sys
import tempfile
import time
from functools import partial as call

import numpy as np

import dnflearn as dl
from dnflearn.cli.main import main as command_line
from support import random_bits, random_dnf

FACTOR = 16
PATIENCE = 20  # Seconds.
learn = call(dl.learn, seed=0)


def dnf(k):
    return random_dnf(500 * k, 8, 200, 1)


def wide(k):
    return random_dnf(6, 4, 2000 * k, 2)


def chain(k):
    """Terms that overlap only their neighbours, so that its diagram grows linearly."""
    return dl.DNF(40 * k + 6, [{2 * i + j: j & 1 for j in range(6)} for i in range(20 * k)])


def circuit(k):
    return dl.Circuit([random_dnf(3, 3, 50, seed) for seed in range(25 * k)])


def table(k):
    return dl.TruthTable(random_bits(1, 4096 * k, 3)[0])


def coefficients(k):
    rng = np.random.default_rng(5)
    keys = (tuple(sorted(rng.choice(100, 4, replace=False).tolist())) for _ in range(1000 * k))
    return {key: int(rng.integers(1, 99)) for key in keys}


def polynomial(k):
    return dl.SparsePolynomial(100, {key: c / 128 for key, c in coefficients(k).items()})


def threshold(k):
    return dl.ParityThreshold(100, coefficients(k))


def vote(k):
    return dl.Vote(15 * k, {i: 1 + i % 3 for i in range(15 * k)}, 15 * k)


def space(k):
    kinds = bool, range(1000), ["a", "b", "c"], (0.0, 1.0)
    return dl.Features({f"v{i}": kinds[i % 4] for i in range(40 * k)})


def rules(k):
    terms = [
        {f"v{4 * (i % 10)}": True, "v1": (i % 900, i % 900 + 50), "v3": (i / 1e5, 0.5), "v6": {"a"}}
        for i in range(100 * k)
    ]
    return dl.Rules(space(1), terms)


def columns(features, m):
    return features.decode(
        dl.Oracle.over(features, len).distribution.draw(np.random.default_rng(0), m)
    )


def policy(X):
    return X["v0"] & (X["v1"] > 300) | (X["v2"] == "b") & (X["v7"] < 0.25)


def over(k):
    return dl.Oracle.over(space(k), policy)


def category(k):
    features = dl.Features({"id": [f"u{i}" for i in range(200 * k)], "on": bool})
    return dl.Oracle.over(features, lambda X: np.char.endswith(X["id"].astype(str), "7") & X["on"])


class Model:
    def predict(self, X):
        return (X[:, 0] > 0.5) & (X[:, 1] < 0.3) | (X[:, 2] > 0.9)


def numbers(rows, width):
    return np.random.default_rng(6).random((rows, width))


def dataset(rows, width):
    return dl.Dataset(X := numbers(rows, width), Model().predict(X))


def game(n):
    return dl.Oracle.real(lambda X: np.tanh(X[:, 0] * 2.0 - X[:, 1] + X[:, 2] * X[:, n - 1]), n, 1)


def boxed(f):
    return dl.Oracle.boolean(f.evaluate, f.n)


def written(write, item, path):
    write(item, path)
    return path


def csv(rows, width=10):
    X = numbers(rows, width)
    names = ",".join([*(f"c{j}" for j in range(width)), "y"])
    np.savetxt("d.csv", np.c_[X, Model().predict(X)], "%.5g", ",", header=names, comments="")
    return "d.csv"


def bit_rows(bits, path):
    names = ",".join(f"x{j}" for j in range(bits.shape[1]))
    np.savetxt(path, bits, "%d", ",", header=names, comments="")
    return path


def truth_csv(k):
    index = np.arange(4096 * k)[:, None] >> np.arange(11 + k.bit_length()) & 1
    return bit_rows(np.c_[index, index[:, 0] & index[:, 5]], "t.csv")


def cli(*words):
    def run():
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            assert command_line(list(words)) in (0, 1)

    return run


def pla(f, path="f.pla"):
    return written(dl.write_pla, f, path)


def stored(item, path="f.json"):
    return written(dl.save, item, path)


def shorter(f):
    return dl.DNF(f.n, f.terms[1:])


def values(k):
    return np.random.default_rng(7).integers(-9, 9, 4096 * k)


KINDS = [dnf, wide, circuit, table, polynomial, threshold, vote, rules]
FILES = {
    "pla": (dl.write_pla, dl.read_pla, [dnf, wide, circuit]),
    "dnf": (dl.write_dimacs, dl.read_dimacs, [dnf, wide]),
    "txt": (dl.write_formulas, dl.read_formulas, [dnf, wide, circuit]),
    "json": (dl.save, dl.load, KINDS),
    "aig": (dl.write_netlist, dl.read_netlist, [dnf, wide, circuit, table, threshold, vote]),
    "blif": (dl.write_netlist, None, [dnf, circuit]),
    "v": (dl.write_netlist, None, [dnf, circuit]),
}
EXACT = "probability", "influences", "banzhaf_values", "shapley_values", "weight_by_degree"


def function_jobs():
    for kind in KINDS:
        name = kind.__name__
        yield f"making {name}", lambda k, kind=kind: call(kind, k)
        yield f"str {name}", lambda k, kind=kind: call(str, kind(k))
        yield f"equality {name}", lambda k, kind=kind: call(kind(k).__eq__, kind(k))
        if kind is not rules:
            yield (
                f"predict {name}",
                lambda k, kind=kind: call((f := kind(k)).predict, random_bits(4000, f.n, 0)),
            )
    yield "predict rules", lambda k: call(rules(k).predict, columns(space(1), 4000))
    yield (
        "predict rows of rules",
        lambda k: call(
            rules(1).predict,
            [
                dict(zip(X, row, strict=True))
                for X in [columns(space(1), 1000 * k)]
                for row in zip(*X.values(), strict=True)
            ],
        ),
    )
    yield "to_dnf table", lambda k: table(k).to_dnf
    yield (
        "is_disjoint dnf",
        lambda k: call(lambda f: f.is_disjoint(), dl.DNF(20, table(k).to_dnf().terms)),
    )


def file_jobs():
    for ending, (write, read, kinds) in FILES.items():
        for kind in kinds:
            name, path = f"{ending} {kind.__name__}", f"f.{ending}"
            yield f"write {name}", lambda k, w=write, kind=kind, p=path: call(w, kind(k), p)
            if read:
                yield (
                    f"read {name}",
                    lambda k, w=write, r=read, kind=kind, p=path: call(r, written(w, kind(k), p)),
                )
    yield "write_spectrum", lambda k: call(dl.write_spectrum, polynomial(k), "s.csv")
    yield "read_dataset rows", lambda k: call(dl.read_dataset, csv(5000 * k), "y")
    yield "read_dataset columns", lambda k: call(dl.read_dataset, csv(500, 50 * k), "y")
    yield "read_truth_table", lambda k: call(dl.read_truth_table, truth_csv(k))
    for export in dl.to_python, dl.to_sql:
        yield export.__name__, lambda k, export=export: call(export, rules(k))
    yield "Features", lambda k: call(space, 10 * k)
    yield "Dataset rows", lambda k: call(dataset, 20_000 * k, 10)
    yield "Dataset columns", lambda k: call(dataset, 1000, 100 * k)


def exact_jobs():
    for name in EXACT:
        for kind in chain, wide, table, vote:
            yield (
                f"exact.{name} {kind.__name__}",
                lambda k, name=name, kind=kind: call(getattr(dl.exact, name), kind(k)),
            )
    for kind in chain, wide, table, vote:
        yield (
            f"exact.spectrum {kind.__name__}",
            lambda k, kind=kind: call(dl.exact.spectrum, kind(k), 0.02),
        )
        yield (
            f"exact.coefficient {kind.__name__}",
            lambda k, kind=kind: call(dl.exact.coefficient, kind(k), (1, 5)),
        )
    for compare in dl.exact.distance, dl.exact.counterexample:
        yield f"exact.{compare.__name__}", lambda k, c=compare: call(c, chain(k), shorter(chain(k)))
    for backend in dl.exact, dl.fast:
        for fn in backend.walsh_hadamard, backend.table_spectrum:
            yield f"{backend.__name__[9:]}.{fn.__name__}", lambda k, fn=fn: call(fn, values(k))
    yield "convert.to_sparse", lambda k: call(dl.convert.to_sparse, values(k))
    yield (
        "convert.to_dense",
        lambda k: call(dl.convert.to_dense, dl.convert.to_sparse(values(k)), 11 + k.bit_length()),
    )
    yield "convert.reverse_bits", lambda k: call(dl.convert.reverse_bits, values(k))
    yield "convert.flip_inputs", lambda k: call(dl.convert.flip_inputs, coefficients(k))
    yield (
        "convert.reverse_variables",
        lambda k: call(dl.convert.reverse_variables, coefficients(k), 100),
    )
    yield "convert.to_sympy", lambda k: call(dl.convert.to_sympy, chain(k))
    yield (
        "convert.from_sympy",
        lambda k: call(
            dl.convert.from_sympy,
            dl.convert.to_sympy(chain(k)),
            [f"x{i}" for i in range(40 * k + 6)],
        ),
    )
    for name in "influences", "shapley_values", "interactions":
        yield f"polynomial.{name}", lambda k, name=name: getattr(polynomial(k), name)


def learning_jobs():
    for method in "auto", "terms", "sieve", "diagram":
        yield (
            f"learn {method} inputs",
            lambda k, m=method: call(learn, boxed(wide(k)), 0.01, method=m),
        )
    yield "learn vote voters", lambda k: call(learn, boxed(vote(k)), 0.05, method="vote")
    yield "learn epsilon", lambda k: call(learn, boxed(random_dnf(8, 4, 100, 0)), 1e-4 / k)
    yield "learn table", lambda k: call(learn, boxed(table(k)), 0.01)
    yield (
        "learn examples",
        lambda k: call(learn, boxed(wide(1)), 0.01, examples=random_bits(200 * k, 2000, 0)),
    )
    yield "learn biased", lambda k: call(learn, boxed(wide(k)), 0.01, distribution=0.3)
    yield "learn max_terms", lambda k: call(learn, boxed(wide(k)), 0.01, max_terms=3)
    yield "learn features", lambda k: call(learn, over(k), 0.01)
    yield "learn features epsilon", lambda k: call(learn, over(1), 1e-3 / k)
    yield "learn categories", lambda k: call(learn, category(k), 0.01)
    yield "learn Dataset rows", lambda k: call(learn, dataset(5000 * k, 10), 0.05)
    yield "learn Dataset columns", lambda k: call(learn, dataset(2000, 20 * k), 0.05)
    yield (
        "learn model columns",
        lambda k: call(learn, dl.Oracle.from_model(Model(), numbers(2000, 10 * k)), 0.05),
    )
    yield "learn_outputs", lambda k: call(dl.learn_outputs, circuit(k), 0.01, seed=0)
    yield "explain inputs", lambda k: call(dl.explain, boxed(wide(k)), [1] * 2000 * k, 0.05, seed=0)
    yield (
        "explain features",
        lambda k: call(
            dl.explain,
            over(k),
            {name: c[0] for name, c in columns(space(k), 1).items()},
            0.05,
            seed=0,
        ),
    )
    yield (
        "heavy_coefficients inputs",
        lambda k: call(dl.heavy_coefficients, boxed(wide(k)), 0.05, seed=0),
    )
    yield (
        "heavy_coefficients real",
        lambda k: call(dl.heavy_coefficients, game(100 * k), 0.05, seed=0),
    )
    for fit in dl.approximate, dl.shapley:
        yield f"{fit.__name__} inputs", lambda k, fit=fit: call(fit, game(50 * k), 2000, seed=0)
        yield f"{fit.__name__} queries", lambda k, fit=fit: call(fit, game(40), 500 * k, seed=0)
    yield (
        "prediction_game",
        lambda k: call(
            dl.prediction_game(lambda X: X.sum(axis=1), numbers(1, 20)[0], numbers(20 * k, 20)),
            random_bits(1000, 20, 0),
        ),
    )
    yield (
        "pointwise",
        lambda k: call(
            dl.Oracle.boolean(dl.pointwise(lambda x: x[0] == 1), 50), random_bits(5000 * k, 50, 0)
        ),
    )


def command_jobs():
    yield "command learn", lambda k: cli("learn", pla(wide(k)), "--seed", "0")
    yield "command learn outputs", lambda k: cli("learn", pla(circuit(k)), "--seed", "0")
    yield (
        "command spectrum",
        lambda k: cli("spectrum", pla(wide(k)), "--theta", "0.05", "--seed", "0"),
    )
    for name in "approximate", "shapley":
        yield (
            f"command {name}",
            lambda k, name=name: cli(
                name, pla(random_dnf(4, 3, 30 * k, 0)), "--max-queries", "1000", "--seed", "0"
            ),
        )
    yield (
        "command explain",
        lambda k: cli(
            "explain",
            pla(wide(k)),
            "--at",
            bit_rows(random_bits(1, 2000 * k, 0), "x.csv"),
            "--seed",
            "0",
        ),
    )
    yield (
        "command predict",
        lambda k: cli("predict", pla(circuit(1)), bit_rows(random_bits(5000 * k, 50, 0), "x.csv")),
    )
    yield (
        "command predict rules",
        lambda k: cli("predict", stored(learn(dl.read_dataset(csv(5000 * k), "y"), 0.05)), "d.csv"),
    )
    yield "command convert", lambda k: cli("convert", pla(dnf(k)), "g.json")
    yield "command count", lambda k: cli("count", pla(circuit(k)))
    yield "command diff", lambda k: cli("diff", pla(circuit(k)), pla(circuit(k), "g.pla"))
    yield "command bounds", lambda k: cli("bounds", "-n", str(1000 * k), "-s", str(10 * k))


def jobs():
    """Yield each job's name, and a function from a size to the call that is timed."""
    for group in function_jobs, file_jobs, exact_jobs, learning_jobs, command_jobs:
        yield from group()


def give_up(*_):
    raise TimeoutError


def seconds(prepare, k):
    action, start = prepare(k), time.process_time()
    signal.setitimer(signal.ITIMER_REAL, PATIENCE)
    try:
        action()
    except (TimeoutError, dl.LimitError) as error:
        return time.process_time() - start, "refused" if str(error) else "unfinished"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return time.process_time() - start, ""


def main():
    signal.signal(signal.SIGALRM, give_up)
    print(f"{'job':<36}{'small s':>9}{'large s':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, prepare in jobs():
            if any(word in name for word in sys.argv[1:] or [""]):
                small = min(seconds(prepare, 1)[0] for _ in range(2))  # The first loads modules.
                large, note = seconds(prepare, FACTOR)
                print(
                    f"{name:<36}{small:>9.3f}{large:>9.3f}{large / small:>7.0f} {note}", flush=True
                )


if __name__ == "__main__":
    main()
