"""Computing the test vectors from the exact backend."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from dnflearn import exact
from dnflearn.base.types import Frequency
from dnflearn.formats.files import write_text
from dnflearn.functions.dnf import DNF
from dnflearn.functions.table import TruthTable
from dnflearn_proofs.noisy_parity import NoisyParity
from dnflearn_proofs.targets import bent, noisy, random_dnf, term
from dnflearn_proofs.vectors import VERSION, folder

Json: TypeAlias = dict[str, object]
Vectors: TypeAlias = Iterator[tuple[str, Json]]


def files() -> dict[str, str]:
    """Return the text of each file of vectors, by its name."""
    kinds = {
        "transform": _transforms(),
        "table": _tables(),
        "spectrum": _spectra(),
        "distance": _distances(),
        "heavy": _heavy(),
    }
    return {f"{kind}.json": _text(kind, vectors) for kind, vectors in kinds.items()}


def write(destination: Path) -> None:
    """Write every file of vectors, and the schema."""
    schema = (folder() / "schema.json").read_text()
    destination.mkdir(parents=True, exist_ok=True)
    for name, text in {**files(), "schema.json": schema}.items():
        write_text(destination / name, text)


def _text(kind: str, vectors: Vectors) -> str:
    """One vector to a line, so that a change is easy to review."""
    lines = ",\n".join(
        json.dumps({"id": i, "comment": comment, **fields})
        for i, (comment, fields) in enumerate(vectors, start=1)
    )
    return f'{{"version": {VERSION}, "kind": "{kind}", "vectors": [\n{lines}\n]}}\n'


def _function(f: DNF | NoisyParity) -> Json:
    if isinstance(f, DNF):
        return {"type": "dnf", "n": f.n, "terms": f.description()}
    flips = "".join(str(f.flips >> i & 1) for i in range(1 << len(f.selectors)))
    parts = {"frequency": f.frequency, "selectors": f.selectors, "flips": flips}
    return {"type": "noisy-parity", "n": f.n, **parts}


def _coefficients(spectrum: Mapping[Frequency, Fraction]) -> list[Json]:
    keys = sorted(spectrum, key=lambda key: (len(key), key))
    return [{"frequency": key, "value": str(spectrum[key])} for key in keys]


def _formulas(*sizes: int) -> Iterator[tuple[str, DNF]]:
    yield "false: no terms", DNF(2, [])
    yield "true: an empty term", DNF(2, [{0: 1}, {}])
    yield "true: a literal and its negation", DNF(1, [{0: 1}, {0: 0}])
    yield "x0, which shows the bit order", DNF(3, [{0: 1}])
    yield "x0 & ~x1, which shows the signs", DNF(3, [{0: 1, 1: 0}])
    yield "a repeated and an absorbed term", DNF(3, [{2: 1}, {2: 1}, {0: 0, 2: 1}])
    yield "majority", DNF(3, [{0: 1, 1: 1}, {0: 1, 2: 1}, {1: 1, 2: 1}])
    for n in sizes:
        if n >= 64:
            yield f"the last of {n} variables", DNF(n, [{0: 1, n - 1: 0}])
        yield f"random terms over {n} variables", random_dnf(n, 3 if n < 8 else 2, max_width=3)


def _transforms() -> Vectors:
    rng = random.Random(1)
    tables: dict[str, list[Fraction] | list[int]] = {
        "one entry": [7],
        "a constant": [-1] * 8,
        "all zeros": [0] * 4,
        "x0 as +1/-1, which shows the order of the answer": [1, -1] * 4,
        "x0 as 0/1, which are numbers like any other": [0, 1] * 4,
        "a single point": [0, 0, 0, 1, 0, 0, 0, 0],
        "tiny values": [Fraction(k, 1 << 60) for k in (3, -1, 4, 1)],
        "sums past 8 bits": [127] * 4,
        "sums past 24 bits, which a 32-bit float rounds": [1 << 24, 1],
        "sums past 53 bits, which a 64-bit float rounds": [1 << 53, 1],
        "sums past 64 bits": [(1 << 63) - 1, (1 << 63) - 2, -(1 << 63), 5],
    }
    for n in range(1, 9):
        tables[f"random signs, n = {n}"] = [1 - 2 * rng.getrandbits(1) for _ in range(1 << n)]
    for comment, values in tables.items():
        sums = exact.walsh_hadamard(values)
        yield comment, {"values": list(map(str, values)), "transform": list(map(str, sums))}


def _tables() -> Vectors:
    for comment, f in _formulas(4, 5, 6, 8, 10):
        table = "".join(str(int(value)) for value in TruthTable.of(f).values)
        yield comment, {"function": _function(f), "table": table}


def _spectra() -> Vectors:
    for comment, f in _formulas(4, 6, 64, 65, 1000):
        answers = {
            "probability": str(exact.probability(f)),
            "coefficients": _coefficients(exact.spectrum(f)),
        }
        yield comment, {"function": _function(f), **answers}


def _distances() -> Vectors:
    pairs = {
        "false and true": (DNF(1, []), DNF(1, [{}])),
        "one function written twice": (DNF(2, [{0: 1}]), DNF(2, [{0: 1, 1: 0}, {0: 1, 1: 1}])),
        "variables that 64-bit masks confuse": (DNF(65, [{0: 1}]), DNF(65, [{64: 1}])),
        "one point in 2^100": (DNF(100, []), term(100, 100)),
    }
    for n in 4, 10, 30, 200:
        pairs[f"random terms over {n} variables"] = random_dnf(n, 4, 4), random_dnf(n, 6, 4)
    for comment, (f, g) in pairs.items():
        distance = str(exact.distance(f, g))
        yield comment, {"first": _function(f), "second": _function(g), "distance": distance}


def _heavy() -> Vectors:
    cases: dict[str, tuple[DNF | NoisyParity, str]] = {
        "false": (DNF(70, []), "1/2"),
        "true": (DNF(70, [{}]), "1/2"),
        "x0 & ~x1, with all exactly at theta": (DNF(3, [{0: 1, 1: 0}]), "1/2"),
        "seven exactly at theta / 2": (term(5, 3), "1/2"),
        "seven just under theta / 2": (term(5, 3), "501/1000"),
        "nothing heavy": (bent(8, 3), "1/2"),
        "sixteen of equal magnitude": (bent(70, 2), "1/4"),
        "variable 63": (DNF(64, [{63: 1}]), "3/4"),
        "variable 64": (DNF(65, [{64: 0}]), "3/4"),
        "the parity of all 130 variables": (NoisyParity(130, range(130)), "3/4"),
        "a noisy parity exactly at theta": (noisy(100, 0.5), "1/2"),
        "random terms over 100 variables": (random_dnf(100, 4, 4), "1/10"),
    }
    for comment, (f, text) in cases.items():
        theta = Fraction(text)
        spectrum = exact.spectrum(f, theta / 2) if isinstance(f, DNF) else f.spectrum()
        required = {key: c for key, c in spectrum.items() if abs(c) >= theta}
        acceptable = {key: c for key, c in spectrum.items() if theta / 2 <= abs(c) < theta}
        question = {"function": _function(f), "theta": text, "tolerance": str(theta / 4)}
        answers = {"required": _coefficients(required), "acceptable": _coefficients(acceptable)}
        yield comment, {**question, **answers}
