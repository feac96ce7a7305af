"""Functions and results as plain JSON data, and back. docs/files.md describes the layout."""

from __future__ import annotations

import base64
import dataclasses
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.engine.results import LearnResult, OutputsResult
from dnflearn.engine.spectrum_result import SpectrumResult
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.composite import Junta, Majority
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Variables
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.table import TruthTable, table_size
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.functions.tree import DecisionTree

Storable: TypeAlias = (
    "BooleanFunction | Circuit[BooleanFunction] | SparsePolynomial[float]"
    " | SparsePolynomial[Fraction] | LearnResult | OutputsResult | SpectrumResult"
)
Document: TypeAlias = dict[str, Any]
_Kind = TypeVar("_Kind")


def to_document(item: Storable) -> Document:
    """Return JSON data from which `from_document` rebuilds an equal item."""
    match item:
        case LearnResult():
            return _fields("learned", item) | {"hypothesis": to_document(item.hypothesis)}
        case OutputsResult():
            return _fields("outputs", item) | {"results": list(map(to_document, item))}
        case SpectrumResult():
            return _fields("spectrum", item) | {"polynomial": to_document(item.polynomial)}
        case Circuit():
            outputs = list(map(to_document, item))
            return {"kind": "circuit", "output_names": item.output_names, "outputs": outputs}
        case DNF():
            return _function("dnf", item, terms=item.description())
        case DecisionTree():
            return _function("tree", item, root=item.root)
        case TruthTable():
            return _function("table", item, bits=base64.b64encode(item.description()).decode())
        case ParityThreshold():
            return _function("threshold", item, weights=item.description())
        case Majority():
            return {"kind": "majority", "members": list(map(to_document, item.members))}
        case Junta():
            variables = list(map(int, item.variables))
            return _function("junta", item, variables=variables, inner=to_document(item.inner))
        case SparsePolynomial():
            pairs = [(key, _from_number(value)) for key, value in item.coefficients.items()]
            return _function("polynomial", item, coefficients=pairs)
    raise ParameterError(
        f"a {type(item).__name__} cannot be saved; give a result, a formula or a polynomial, "
        "such as SparsePolynomial(n, coefficients)"
    )


def _function(kind: str, over: Variables, **body: object) -> Document:
    return {"kind": kind, "n": over.n, "names": over.names, **body}


def _fields(kind: str, result: LearnResult | OutputsResult | SpectrumResult) -> Document:
    return {"kind": kind} | {f.name: getattr(result, f.name) for f in dataclasses.fields(result)}


def _from_number(value: float | Fraction) -> float | str:
    return f"{value.numerator}/{value.denominator}" if isinstance(value, Fraction) else value


def _to_number(value: Any) -> Any:
    return Fraction(*map(int, value.split("/"))) if isinstance(value, str) else value


def from_document(document: Document) -> Storable:
    """Rebuild an item. Malformed data raises a built-in error or a `ParameterError`."""
    kind = document["kind"]
    if kind in ("learned", "outputs", "spectrum"):
        return _result(kind, document)
    if kind == "circuit":
        outputs = [_boolean(output) for output in document["outputs"]]
        return Circuit(outputs, document["output_names"])
    if kind == "majority":
        return Majority(map(_boolean, document["members"]))
    n, names = validation.variable_count(document["n"]), document["names"]
    match kind:
        case "dnf":
            return DNF(n, map(_mapping, document["terms"]), names)
        case "tree":
            return DecisionTree(n, document["root"], names)
        case "table":
            octets = np.frombuffer(base64.b64decode(document["bits"], validate=True), np.uint8)
            if len(octets) != (table_size(n) + 7) // 8:
                raise ParameterError(f"the table does not have 2 ** {n} bits")
            return TruthTable(np.unpackbits(octets, count=1 << n, bitorder="little"), names)
        case "threshold":
            weights = [(tuple(key), weight) for key, weight in document["weights"]]
            return ParityThreshold(n, _mapping(weights), names)
        case "junta":
            return Junta(_boolean(document["inner"]), document["variables"], n, names)
        case "polynomial":
            pairs = [(tuple(key), _to_number(value)) for key, value in document["coefficients"]]
            return SparsePolynomial[float](n, _mapping(pairs), names)
    raise ParameterError(f"the kind {str(kind)[:30]!r} is unknown")


def _result(kind: str, document: Document) -> LearnResult | OutputsResult | SpectrumResult:
    queries = validation.integer("queries", document["queries"])
    if kind == "outputs":
        results = tuple(_typed(from_document(part), LearnResult) for part in document["results"])
        circuit = Circuit([result.hypothesis for result in results], document["output_names"])
        return OutputsResult(results, queries, circuit.output_names)
    certified, delta = _typed(document["certified"], bool), _real(document["delta"])
    if kind == "spectrum":
        polynomial = _typed(from_document(document["polynomial"]), SparsePolynomial)
        return SpectrumResult(polynomial, certified, queries, _real(document["theta"]), delta)
    return LearnResult(
        _boolean(document["hypothesis"]),
        _real(document["error_bound"]),
        certified,
        queries,
        _real(document["epsilon"]),
        delta,
        _typed(document["method"], str),
        tuple((_typed(spent, int), _real(error)) for spent, error in document["history"]),
    )


def _boolean(document: Document) -> BooleanFunction:
    function = from_document(document)
    if not isinstance(function, BooleanFunction):
        raise TypeError(f"expected a Boolean function, not a {document['kind']}")
    return function


def _typed(value: object, kind: type[_Kind]) -> _Kind:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def _real(value: object) -> float:
    return float(validation.rational("a result's figure", value))


def _mapping(pairs: Any) -> dict[Any, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        raise ParameterError("a variable or a frequency is listed twice")
    return mapping
