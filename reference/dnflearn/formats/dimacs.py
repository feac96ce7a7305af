"""The DIMACS format for DNF and CNF, in which variables count from 1."""

from __future__ import annotations

import re
from pathlib import Path

from dnflearn.base.errors import ParameterError
from dnflearn.base.validation import MAX_VARIABLES
from dnflearn.formats.files import FilePath, fault, located, require_path, write_text
from dnflearn.formats.notes import comments, read_noted
from dnflearn.formats.words import padded_names, to_word, whole_number
from dnflearn.formats.writable import Formulas, as_circuit, as_dnf_circuit
from dnflearn.functions.cnf import CNF
from dnflearn.functions.covers import MAX_LITERALS, Cover, Work, complement
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Literal, conjunction, literal

_NAME = re.compile(r"c\s+name\s+([0-9]+)\s+(\S+)", re.IGNORECASE)
_WEIGHT = re.compile(r"(w|c\s+p\s+weight)\s+[+-]?[0-9]+\s", re.IGNORECASE)
_TERM = re.compile(r"([+-]?[0-9]+\s+)+0")


def read_dimacs(path: FilePath) -> DNF | CNF:
    """Read a ``p dnf`` or ``p cnf`` file. Its variable 1 becomes variable 0.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    DNF | CNF
        The formula.

    Raises
    ------
    FormatError
        If the file is damaged or of another format. The message gives the place.

    Notes
    -----
    ``p dnf VARIABLES TERMS`` is followed by that many terms, which each end in ``0``. ``p cnf`` has
    clauses in their place, and gives a `CNF`. Weights are refused. Names are kept in comments of
    the form ``c name 1 badge``, encoded as by `write_pla`.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_dimacs(dl.parse_formula("a & ~b | c"), "f.dnf")
    >>> print(read_dimacs("f.dnf"))
    a & ~b | c
    """
    return read_noted(parse_dimacs, path)


def parse_dimacs(text: str, source: FilePath = "<text>") -> DNF | CNF:
    """Read the text of a DIMACS file. A term or clause that has a variable both ways is dropped.

    >>> parse_dimacs("p dnf 20 2\\n1 2 3 0\\n1 -5 0")
    <DNF x0 & x1 & x2 | x0 & ~x4>
    >>> parse_dimacs("p cnf 20 2\\n1 2 3 0\\n1 -5 0")
    <CNF (x0 | x1 | x2) & (x0 | ~x4)>
    """
    reader = _Reader()
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() == "%" and reader.header_line:  # How SATLIB's files end.
            break
        with located(source, number):
            reader.take(number, line.strip())
    if not reader.header_line:
        raise fault(source, None, "there is no line 'p dnf' or 'p cnf'; is this DIMACS?")
    if reader.literals:
        raise fault(source, reader.term_line, f"the last {reader.part} is cut off; end it with 0")
    if reader.count != reader.promised:
        cause = (
            f"the header promises {reader.promised} {reader.part}s, but there are {reader.count}"
        )
        raise fault(source, reader.header_line, cause)
    names = {}
    for number, variable, word in reader.names:
        with located(source, number):
            names[whole_number("a named variable", variable, 1, reader.n) - 1] = word
    with located(source):
        kind = CNF if reader.part == "clause" else DNF
        return kind(reader.n, reader.terms, padded_names(names, reader.n, "x"))


class _Reader:
    def __init__(self) -> None:
        self.header_line = self.term_line = self.n = self.promised = self.count = 0
        self.part = "term"
        self.names: list[tuple[int, str, str]] = []
        self.literals: list[Literal] = []
        self.spellings: dict[str, int] = {}
        self.terms: Cover = []
        self.work = Work()

    def take(self, number: int, line: str) -> None:
        words = line.lower().split()
        if _WEIGHT.match(line):
            raise ParameterError("weights are not supported; the distribution is always uniform")
        if name := _NAME.fullmatch(line):
            self.names.append((number, name[1], name[2]))
        elif not words or words[0][0] in "c#":
            return
        elif words[0] == "p" and len(words) > 1 and words[1].endswith("nf"):
            self.header(number, words)
        elif self.header_line:
            self.work.spend(len(words))
            for word in words:
                if word not in self.spellings:
                    self.spellings[word] = whole_number("a literal", word, -self.n, self.n)
                self.take_literal(number, self.spellings[word])
        elif _TERM.fullmatch(line):
            raise ParameterError("a term or clause comes before the line 'p dnf' or 'p cnf'")

    def header(self, number: int, words: list[str]) -> None:
        if self.header_line:
            raise ParameterError(f"the header was already given on line {self.header_line}")
        if words[1] not in ("dnf", "cnf"):
            raise ParameterError(f"'p {words[1][:30]}' is not supported; give 'p dnf' or 'p cnf'")
        self.part = "clause" if words[1] == "cnf" else "term"
        if len(words) != 4:
            form = f"p {words[1]} VARIABLES {self.part.upper()}S"
            raise ParameterError(f"the header must be '{form}', with no weights")
        self.header_line = number
        self.n = whole_number("the number of variables", words[2], 1, MAX_VARIABLES)
        self.promised = whole_number(f"the number of {self.part}s", words[3], 0, MAX_LITERALS)

    def take_literal(self, number: int, signed: int) -> None:
        if signed:
            self.term_line = self.term_line if self.literals else number
            self.literals.append(literal(abs(signed) - 1, signed > 0))
            return
        if (term := conjunction(self.literals)) is not None:
            self.terms.append(term)
        self.count += 1
        self.literals = []


def dimacs_text(formula: Formulas, form: str = "") -> str:
    """Return a formula as DIMACS text, with its names in comments.

    Unless ``form`` is "dnf" or "cnf", a `CNF` is written as ``p cnf`` and all else as ``p dnf``.
    """
    circuit = as_circuit(formula)
    if len(circuit) > 1:
        raise ParameterError("a DIMACS file holds one output; choose one, or write a PLA file")
    if isinstance(function := circuit[0], CNF) and form != "dnf":
        form, parts = "cnf", function.clauses
    elif form == "cnf":
        parts = [term.opposite() for term in complement(as_dnf_circuit(formula)[0].terms, Work())]
    else:
        form, parts = "dnf", as_dnf_circuit(formula)[0].terms
    lines = [f"c name {i} {to_word(name)}" for i, name in enumerate(circuit.names or (), 1)]
    lines.append(f"p {form} {circuit.n} {len(parts)}")
    for part in parts:
        lines.append("".join(f"{i + 1 if value else -i - 1} " for i, value in part.literals) + "0")
    return "\n".join([*comments(formula, "c"), *lines, ""])


def write_dimacs(formula: Formulas, path: FilePath) -> None:
    """Write a formula as DIMACS: ``p dnf`` to a ``.dnf`` file, and ``p cnf`` to a ``.cnf`` file.

    Under any other ending, a `CNF` stays one and all else becomes a DNF. Changing the form
    multiplies the formula out, and raises `LimitError` past 20 million literals.

    Parameters
    ----------
    formula
        A formula, or a result that holds one.
    path
        The file.

    Raises
    ------
    ParameterError
        If it has several outputs, or cannot be written as terms.

    Notes
    -----
    A ``.dnf`` or ``.cnf`` file is written in that form, multiplied out if need be, and any other in
    the formula's own. DIMACS has no place for an output's name.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_dimacs(dl.parse_formula("a & ~b | c"), "f.dnf")
    >>> read_dimacs("f.dnf").size
    2
    """
    require_path(path)
    write_text(path, dimacs_text(formula, Path(path).suffix[1:].lower()))
