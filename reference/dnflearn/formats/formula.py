"""Formulas as people type them, singly or in a file of named outputs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import cast, overload

from dnflearn.base import validation
from dnflearn.base.errors import FormatError, LimitError, ParameterError
from dnflearn.formats.comparisons import has_comparison
from dnflearn.formats.expression import Token, expand, parse, tokenize, wired
from dnflearn.formats.files import FilePath, fault, located, require_path, write_text
from dnflearn.formats.notes import comments, read_noted
from dnflearn.formats.rules import parse_rules
from dnflearn.formats.writable import Formulas, as_circuit, as_dnf_circuit
from dnflearn.functions.builder import Builder
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.covers import Cover, Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.factored import Factored
from dnflearn.functions.function import quoted
from dnflearn.functions.netlist import NetlistOutput
from dnflearn.functions.rules import Rules
from dnflearn.inputs.features import Features

MAX_CHARACTERS = 1 << 24  # Less than other files, since every token is held as an object.

_LITERALS_PER_TOKEN = 4  # A typed DNF needs one at most.
_SPARE_LITERALS = 20_000  # They take about 10 ms.
_NUMBERED = re.compile(r"x(0|[1-9][0-9]{0,17})")


@overload
def parse_formula(text: str, names: Features) -> Rules: ...
@overload
def parse_formula(text: str, names: Sequence[str] | None = None) -> DNF: ...
def parse_formula(text: str, names: Sequence[str] | Features | None = None) -> DNF | Rules:
    """Read a typed formula as a DNF.

    ``names`` gives the variables in order. Without it they count in order of first appearance,
    unless all are of the form ``x0``, ``x1``, ..., when ``x7`` is variable 7.

    A formula with very many terms is multiplied out only when they are asked for, which may then
    raise `LimitError`. Predicting, learning, `dnflearn.exact` and `write_netlist` do not ask.

    With `Features` for names, or with conditions such as ``role in {admin, owner}`` and
    ``amount <= 5000``, the result is `Rules`.

    Parameters
    ----------
    text
        The formula, such as ``"a & ~b | c"``.
    names
        The variables in order, or `Features`.

    Returns
    -------
    DNF | Rules
        A `DNF` over bits, or `Rules` over features.

    Raises
    ------
    FormatError
        If the text is not a formula. The message gives the place.

    Notes
    -----
    From the tightest, the operators are:

    - not: ``~a``, ``!a``, ``not a``, ``a'`` or ``¬a``
    - and: ``&``, ``&&``, ``and``, ``*`` or ``∧``
    - xor: ``^``, ``xor`` or ``⊕``
    - or: ``|``, ``||``, ``or``, ``+`` or the sign for logical or

    The constants are ``0``, ``1``, ``false`` and ``true``. A name is case-sensitive, and looks like
    ``ready``, ``bus.req[3]`` or ``d<7>``; any other goes in double quotes.

    Examples
    --------
    >>> d = parse_formula("req[3] and not (busy or !ready)")
    >>> d, d.names
    (<DNF req[3] & ~busy & ready>, ('req[3]', 'busy', 'ready'))
    """
    if not isinstance(text, str):
        raise ParameterError("a formula is a string; for a file, call read_formulas")
    if isinstance(names, Features) or (names is None and has_comparison(text)):
        _require_short(text, "<formula>")
        return parse_rules(text, names)
    formula, *others = parse_formulas(text, "<formula>", names)
    if others:
        raise ParameterError("the text defines several outputs; read it with read_formulas")
    return formula


def read_formulas(path: FilePath) -> Circuit[DNF]:
    """Read a file that holds one formula, or lines ``name = formula``, one for each output.

    A first line ``inputs: a, b, c`` fixes the variables and their order.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Circuit[DNF]
        A `DNF` for each output, or one `Rules` if the file has conditions such as ``x <= 5``.

    Raises
    ------
    FormatError
        If the file is damaged or of another format. The message gives the place.

    Notes
    -----
    A first line of prose is skipped as a title, unless it could be a formula or a list of inputs
    with a slip in it. That is refused; start it with ``#`` if it is a title.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_formulas(dl.parse_formula("a & ~b | c"), "f.txt")
    >>> print(read_formulas("f.txt")[0])
    a & ~b | c
    """
    return cast("Circuit[DNF]", read_noted(_formulas_or_rules, path))


def _formulas_or_rules(text: str, source: FilePath) -> Circuit[DNF] | Circuit[Rules]:
    """Read the text of a file of formulas, or of one that holds rules over features."""
    if not has_comparison(text):
        return parse_formulas(text, source)
    _require_short(text, source)
    try:
        return Circuit([parse_rules(text, None, source)])
    except FormatError:
        first, _, rest = text.strip().partition("\n")
        if not rest or has_comparison(rest) or re.search("[&|]", first):
            raise
        # Only a title looked like a comparison.
        return parse_formulas(text, source)


def parse_formulas(
    text: str, source: FilePath = "<text>", names: Sequence[str] | None = None
) -> Circuit[DNF]:
    """Read the text of a file of formulas."""
    _require_short(text, source)
    numbered = enumerate(text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").split("\n"), 1)
    lines = [tokens for number, line in numbered if (tokens := tokenize(line, number))]
    if len(lines) > 1 and _is_title(lines[0], lines[1:]):
        del lines[0]
    if lines and _declares(lines[0]):
        declared = _declared(lines.pop(0)[2:], source)
        names = declared if names is None else names
    if not lines:
        raise fault(source, None, "there is no formula; type one such as a & ~b | c")
    outputs = _definitions(lines, source)
    used = {t.text: t.line for body in outputs.values() for t in body if t.kind == "name"}
    if names is None and (both := [name for name in outputs if name in used]):
        cause = f"{both[0]!r} is an output; write its formula out, or list it after 'inputs:'"
        raise fault(source, used[both[0]], cause)
    with located(source):
        n, names, index = _variables(used, names, source)
        spare = _SPARE_LITERALS // len(outputs)
        formulas = [_formula(body, source, n, names, index, spare) for body in outputs.values()]
        return Circuit(formulas, None if "" in outputs else outputs)


def _require_short(text: str, source: FilePath) -> None:
    if len(text) > MAX_CHARACTERS:
        cause = f"typed formulas may take {MAX_CHARACTERS >> 20} MiB at most; use a PLA file"
        raise fault(source, None, cause)


def _formula(
    body: list[Token],
    source: FilePath,
    n: int,
    names: tuple[str, ...] | None,
    index: dict[str, int],
    spare: int,
) -> DNF:
    """Multiply a formula out if that costs about what parsing it did, and otherwise put it off."""
    node = parse(body, source)
    try:
        return DNF(
            n, expand(node, True, index, Work(spare + _LITERALS_PER_TOKEN * len(body))), names
        )
    except LimitError:
        gates = Builder(n)
        graph = gates.graph([wired(node, index, gates)])
        return Factored(NetlistOutput(graph, 0, names), partial(_terms, body, source, index))


def _terms(body: list[Token], source: FilePath, index: dict[str, int]) -> Cover:
    return expand(parse(body, source), True, index, Work())


def _declares(line: list[Token]) -> bool:
    return [token.text.lower() for token in line[:2]] == ["inputs", ":"]


def _defines(line: list[Token]) -> bool:
    return [token.kind for token in line[:2]] == ["name", "="]


def _is_title(line: list[Token], rest: list[list[Token]]) -> bool:
    """Say whether a first line is prose: no formula nor list of inputs, even with a slip in it."""
    if line[0].text.lower() in ("input", "inputs") or any(t.text[0] in "&|~^=<>" for t in line):
        return False
    kinds = [token.kind for token in line]
    line = line[kinds.index(":") + 1 :] if ":" in kinds[:-1] else line  # It may follow a name.
    words = [token.text for token in line if token.kind == "name"]
    known = {token.text for tokens in rest for token in tokens}.intersection(words)
    if words and 2 * sum(word in known for word in words) >= len(words):
        return False
    if len(kinds) == 1:
        return _declares(rest[0]) or _defines(rest[0])
    operators = [token.text for token in line if token.kind in ("and", "or", "xor", "not")]
    gaps = sum(
        (a.kind == "name" and b.kind in ("name", "true", "false")) or b.kind in (":", "unknown")
        for a, b in pairwise(line)
    )
    return gaps > 2 * len(operators) and all(map(str.isalpha, operators))


def _declared(tokens: list[Token], source: FilePath) -> list[str]:
    for token in tokens:
        if token.kind not in ("name", ","):
            raise fault(source, token.line, f"{token.text[:30]!r} is not a name; put it in quotes")
    return [token.text for token in tokens if token.kind == "name"]


def _definitions(lines: list[list[Token]], source: FilePath) -> dict[str, list[Token]]:
    """Gather each output's tokens under its name; a lone formula's name is empty."""
    outputs: dict[str, list[Token]] = {}
    starts: dict[str, int] = {}
    name = ""
    for line in lines:
        if _defines(line):
            name, number = line[0].text, line[0].line
            if name in outputs:
                raise fault(source, number, f"{name!r} was already defined on line {starts[name]}")
            if "" in outputs:
                cause = "write 'name = formula' or 'inputs: a, b', or start a title with #"
                raise fault(source, starts[""], f"this formula has no name; {cause}")
        starts.setdefault(name, line[0].line)
        body = line[2:] if _defines(line) else line
        outputs.setdefault(name, []).extend(body[:-1] if line[-1].kind == ";" else body)
    for name, body in outputs.items():
        if not body:
            raise fault(source, starts[name], "there is no formula here")
    return outputs


def _variables(
    used: dict[str, int], names: Iterable[str] | None, source: FilePath
) -> tuple[int, tuple[str, ...] | None, dict[str, int]]:
    """Return the number of variables, their names, and the variable that each name stands for."""
    if names is None and all(map(_NUMBERED.fullmatch, used)):
        index = {name: int(name[1:]) for name in used}
        return validation.variable_count(max(index.values(), default=0) + 1), None, index
    listed = used if names is None else names if isinstance(names, str) else list(names)
    checked = validation.variable_names(listed, len(listed)) or ()
    index = {name: i for i, name in enumerate(checked)}
    for name, line in used.items():
        if name not in index:
            raise fault(source, line, f"{name!r} is not among the inputs; add it, or mend it")
    plain = all(name == f"x{i}" for i, name in enumerate(checked))
    return len(checked), None if plain else checked, index


def formulas_text(formulas: Formulas) -> str:
    """Return one formula, or one for each output, as text that reads back."""
    first, *others = as_circuit(formulas)
    if isinstance(first, Rules) and not others:
        return "\n".join([*comments(formulas, "#"), str(first), ""])
    circuit = as_dnf_circuit(formulas)
    inputs = [circuit.name(i) for i in range(circuit.n)]
    lines = ["inputs: " + ", ".join(map(quoted, inputs))]
    for j, formula in enumerate(circuit):
        lone = len(circuit) == 1 and circuit.output_names is None
        head = "  " if lone else f"{quoted(circuit.output_name(j))} = "
        joint = "\n" + "| ".rjust(len(head))
        lines.append(head + (joint.join(formula.term_texts()) or "false"))
    return "\n".join([*comments(formulas, "#"), *lines, ""])


def write_formulas(formulas: Formulas, path: FilePath) -> None:
    """Write one formula, or one for each output, as text.

    Parameters
    ----------
    formulas
        A formula, a `Circuit` of them, or a result that holds either.
    path
        The file.

    Raises
    ------
    ParameterError
        If it cannot be written as formulas.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_formulas(dl.parse_formula("a & ~b | c"), "f.txt")
    >>> print(read_formulas("f.txt")[0])
    a & ~b | c
    """
    require_path(path)
    write_text(path, formulas_text(formulas))
