"""The shipped vectors are current, fit their schema, and are right when read as it says."""

import json
from fractions import Fraction

import jsonschema
import pytest

from dnflearn_proofs import vectors
from dnflearn_proofs.vectors.generate import write
from support import brute_spectrum

KINDS = ["transform", "table", "spectrum", "distance", "heavy"]


def load(name):
    return json.loads((vectors.folder() / f"{name}.json").read_text())


def value(f, x):
    """Evaluate a function at the point whose ones are the set x, from the schema's words alone."""
    if f["type"] == "dnf":
        return any(all((i in x) == bit for i, bit in term) for term in f["terms"])
    j = sum((len(x.intersection(S)) % 2) << i for i, S in enumerate(f["selectors"]))
    return (len(x.intersection(f["frequency"])) + int(f["flips"][j])) % 2 == 1


def used(*functions):
    sets = [[i for i, _ in term] for f in functions for term in f.get("terms", [])]
    sets += [S for f in functions for S in [f.get("frequency", []), *f.get("selectors", [])]]
    return sorted(set().union(*sets))


def subsets(variables):
    return [{v for i, v in enumerate(variables) if x >> i & 1} for x in range(1 << len(variables))]


def spectrum(f):
    points = subsets(used(f))
    dense = brute_spectrum([1 - 2 * value(f, x) for x in points])
    return {tuple(sorted(S)): c for S, c in zip(points, dense, strict=True) if c}


def listed(coefficients):
    return {tuple(item["frequency"]): Fraction(item["value"]) for item in coefficients}


def test_the_files_are_current(tmp_path):
    write(tmp_path)
    fresh, shipped = (
        {path.name: path.read_text() for path in folder.iterdir()}
        for folder in (tmp_path, vectors.folder())
    )
    assert fresh == shipped, f"run: python -m dnflearn_proofs.vectors {vectors.folder()}"


@pytest.mark.parametrize("kind", KINDS)
def test_the_schema_accepts_each_file_and_not_a_damaged_one(kind):
    jsonschema.Draft202012Validator.check_schema(load("schema"))
    validator, document = jsonschema.Draft202012Validator(load("schema")), load(kind)
    validator.validate(document)
    first = document["vectors"][0]
    first[list(first)[-1]] = 0.5
    assert not validator.is_valid(document)


def test_transforms():
    for v in load("transform")["vectors"]:
        sums = [c * len(v["values"]) for c in brute_spectrum(v["values"])]
        assert list(map(str, sums)) == v["transform"]


def test_tables():
    for v in load("table")["vectors"]:
        f = v["function"]
        assert "".join("01"[value(f, x)] for x in subsets(range(f["n"]))) == v["table"]


def test_spectra():
    for v in load("spectrum")["vectors"]:
        truth = spectrum(v["function"])
        assert listed(v["coefficients"]) == truth
        assert Fraction(v["probability"]) == Fraction(1 - truth.get((), 0), 2)


def test_the_distances_that_brute_force_reaches():
    reached = [v for v in load("distance")["vectors"] if len(used(v["first"], v["second"])) <= 12]
    assert len(reached) >= 5
    for v in reached:
        points = subsets(used(v["first"], v["second"]))
        differing = sum(value(v["first"], x) != value(v["second"], x) for x in points)
        assert Fraction(v["distance"]) == Fraction(differing, len(points))


def test_the_heavy_lists_that_brute_force_reaches():
    reached = [v for v in load("heavy")["vectors"] if len(used(v["function"])) <= 8]
    assert len(reached) >= 9
    for v in reached:
        theta, truth = Fraction(v["theta"]), spectrum(v["function"]).items()
        assert listed(v["required"]) == {S: c for S, c in truth if abs(c) >= theta}
        assert listed(v["acceptable"]) == {S: c for S, c in truth if theta / 2 <= abs(c) < theta}
