"""Espresso's PLA format."""

from __future__ import annotations

import re

from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.validation import MAX_VARIABLES
from dnflearn.formats.cubes import Cubes, literals_in
from dnflearn.formats.files import (
    MAX_FILE_BYTES,
    FilePath,
    fault,
    located,
    require_path,
    write_text,
)
from dnflearn.formats.notes import comments, read_noted
from dnflearn.formats.words import padded_names, to_word, whole_number
from dnflearn.formats.writable import Formulas, as_circuit
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.covers import Cover, Work, complement
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.term import Term

MAX_OUTPUTS = 100_000  # Each is a DNF of its own, which a header alone can ask for.

_TYPES = ("f", "fd", "fr", "fdr", "r", "dr")
_COMMENT = re.compile(r"(?<!\S)#")  # Inside a word, it may be part of a name.
_SPACING = re.compile(r"[\s|]+")
_NAMING = re.compile(r"\.(ilb|ol?b)\s", re.IGNORECASE)
_NOT_A_SYMBOL = re.compile(r"[^-~0-4]")
_NO_CUBE = re.compile(rb"(?m)^[-~0-4]*+.+")
_CHUNK = 1 << 20  # Characters. A file of fewer is read within a second in any case.
_PHASE = re.compile(r"\s*#\.phase\b([^#]*)", re.IGNORECASE)  # Espresso's own output.
_KEYWORD = re.compile(r"\.[a-z][-\w]*")
_UNSUPPORTED = (".mv", ".label", ".kiss", ".pair", ".phase", ".symbolic", ".symbolic-output")
"""The other keywords that Espresso knows. Each changes what the cubes mean, or may have."""


def read_pla(path: FilePath) -> Circuit[DNF | PartialFunction]:
    """Read a PLA file as a DNF for each output, or a `PartialFunction` if it has don't-cares.

    A point that is listed both as a don't-care and with a value has that value. One that is both
    ON and OFF raises `FormatError`.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Circuit[DNF | PartialFunction]
        A function for each output.

    Raises
    ------
    FormatError
        If the file is damaged or of another format. The message gives the place.

    Notes
    -----
    The directives read are ``.i``, ``.o``, ``.ilb``, ``.ob``, ``.type``, ``.p``, ``.e``, and the
    ``#.phase`` with which Espresso marks an output whose complement it lists. Espresso's other
    keywords, such as ``.mv`` and ``.phase``, are refused, and those that it does not know are
    passed over. Missing names are numbered.

    - Types ``f`` and ``fd``, the default, list ON (``1``) and don't-cares (``-``); the rest is
      false.
    - Types ``r`` and ``dr`` list OFF (``0``) and don't-cares; the rest is true. The output ``3`` is
      refused there, since Espresso's manual and source disagree about it.
    - Types ``fr`` and ``fdr`` list ON and OFF; the rest are don't-cares.

    Espresso frees a point that is listed both with a value and as a don't-care, so whatever is
    right here is right for Espresso too.

    Spaces and ``|`` inside a cube do not count, and a cube may be wrapped over lines that it has to
    itself. A cube that ends early is refused, and so is a file with neither ``.e`` nor as many
    cubes as ``.p`` promises. ``#`` starts a comment, except inside a name. As in DIMACS, formula
    and table files, a byte-order mark, CRLF, blank lines, a title and the case of keywords change
    nothing.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_pla(dl.parse_formula("a & ~b | c"), "f.pla")
    >>> print(read_pla("f.pla")[0])
    a & ~b | c
    """
    return read_noted(parse_pla, path)


def parse_pla(text: str, source: FilePath = "<text>") -> Circuit[DNF | PartialFunction]:
    """Read the text of a PLA file.

    >>> parse_pla(".i 3\\n.o 1\\n1-0 1\\n-1- 1")[0]
    <DNF x0 & ~x2 | x1>
    """
    with located(source):
        _refuse_early(text)
    reader = _Reader(source)
    for number, line in enumerate(text.split("\n"), 1):
        if phase := _PHASE.match(line):
            with located(source, number):
                reader.note("#.phase", number)
            reader.phase = "".join(phase[1].split())
        elif content := _COMMENT.split(line, 1)[0].strip():
            with located(source, number):
                reader.take(number, content)
    with located(source):
        return reader.finish()


def _refuse_early(text: str) -> None:
    """Count a long file's literals in bulk, since reading it line by line would take a minute."""
    if len(text) < _CHUNK or not all(found := [_directive(text, key) for key in "io"]):
        return
    (n, first), (outputs, second) = ((int(m[1]), m.end()) for m in found if m)
    named = _directive(text, "type", "|".join(_TYPES))
    kind, start, symbols, work = (
        named[1].lower() if named else "fd",
        max(first, second),
        b"",
        Work(),
    )
    while start < len(text):
        stop = text.find("\n", start + _CHUNK) + 1 or len(text)
        chunk = text[start:stop].encode().translate(None, b" \t\r|")
        if chunk.translate(None, b"-~01234\n"):
            chunk = _NO_CUBE.sub(b"", re.sub(b"#.*", b"", chunk))
        symbols += chunk.replace(b"\n", b"")
        work.spend(literals_in(symbols, n, n + outputs, kind))
        start, symbols = stop, symbols[len(symbols) - len(symbols) % (n + outputs) :]


def _directive(text: str, key: str, value: str = "[1-9][0-9]{0,6}") -> re.Match[str] | None:
    found = re.finditer(rf"\.(?i:{key}[ \t]+({value}))(?![^\s#])", text)
    return next(
        (m for m in found if not text[text.rfind("\n", 0, m.start()) + 1 : m.start()].strip()), None
    )


class _Reader:
    """Gathers the directives and cubes of a file, a line at a time."""

    def __init__(self, source: FilePath) -> None:
        self.source = source
        self.numbers: dict[str, int] = {}
        self.names: dict[str, list[str]] = {}
        self.lines: dict[str, int] = {}
        self.type = "fd"
        self.phase: str | None = None
        self.last_directive = ""
        self.titles: list[tuple[int, str]] = []
        self.cubes: list[tuple[int, str]] = []
        self.partial = ""
        self.partial_line = 0

    def take(self, number: int, whole: str) -> None:
        line = whole.partition("#")[0]
        symbols = _SPACING.sub("", line)
        stray = _NOT_A_SYMBOL.search(symbols)
        if self.last_directive == ".e":
            if line.lower() not in (".e", ".end") and (line[0] == "." or not stray):
                raise ParameterError("the file goes on after .e; remove that line or what follows")
        elif line[0] == ".":
            self.require_whole_cube()
            self.directive(number, *(whole if _NAMING.match(line) else line).split())
        elif stray and line[0] not in "01-" and self.names_go_on():
            self.names[self.last_directive] += whole.split()
        elif not self.lines:
            self.titles.append((number, symbols))
        elif ".i" not in self.numbers or ".o" not in self.numbers:
            raise ParameterError("a cube comes before .i and .o; give both first")
        elif stray:
            raise ParameterError(f"{stray[0]!r} is not a symbol of a cube; start a comment with #")
        else:
            self.last_directive = ""
            self.symbols(number, symbols)

    def note(self, key: str, number: int) -> None:
        if key in self.lines:
            raise ParameterError(f"{key} was already given on line {self.lines[key]}")
        self.lines[key] = number

    def directive(self, number: int, keyword: str, *words: str) -> None:
        key = {".end": ".e", ".olb": ".ob"}.get(keyword.lower(), keyword.lower())
        self.last_directive = key
        if key not in (".i", ".o", ".p", ".ilb", ".ob", ".type", ".e"):
            if key in _UNSUPPORTED or not _KEYWORD.fullmatch(key):
                raise ParameterError(
                    f"{keyword[:30]!r} is not supported; only plain binary-valued files are read"
                )
            return  # As Espresso does.
        self.note(key, number)
        if key in (".i", ".o", ".p"):
            least, most = {".i": (1, MAX_VARIABLES), ".o": (1, MAX_OUTPUTS)}.get(key, (0, 10**18))
            self.numbers[key] = whole_number(key, " ".join(words), least, most)
        elif key in (".ilb", ".ob"):
            self.names[key] = list(words)
        elif key == ".type":
            self.type = " ".join(words).lower()
            if self.type not in _TYPES:
                raise ParameterError(
                    f".type {self.type[:30]!r} is not supported; use one of {', '.join(_TYPES)}"
                )

    def names_go_on(self) -> bool:
        count = {".ilb": ".i", ".ob": ".o"}.get(self.last_directive, "")
        return count in self.numbers and len(self.names[self.last_directive]) < self.numbers[count]

    @property
    def width(self) -> int:
        return self.numbers[".i"] + self.numbers[".o"]

    def symbols(self, number: int, symbols: str) -> None:
        """Take whole cubes, or part of one. A wrapped cube must have its lines to itself."""
        if not self.partial:
            self.partial_line = number
            if len(symbols) % self.width == 0:
                starts = range(0, len(symbols), self.width)
                self.cubes += [(number, symbols[i : i + self.width]) for i in starts]
                return
        if len(self.partial) + len(symbols) > self.width:
            self.require_whole_cube()
            raise ParameterError(f"the cube has {len(symbols)} symbols; .i + .o is {self.width}")
        self.partial += symbols
        if len(self.partial) == self.width:
            self.cubes.append((self.partial_line, self.partial))
            self.partial = ""

    def require_whole_cube(self) -> None:
        if self.partial:
            cause = f"the cube is cut off after {len(self.partial)} of its {self.width} symbols"
            raise fault(self.source, self.partial_line, cause)

    def finish(self) -> Circuit[DNF | PartialFunction]:
        if ".i" not in self.numbers or ".o" not in self.numbers:
            raise ParameterError("there is no .i or no .o line; is this a PLA file?")
        self.require_whole_cube()
        for number, symbols in self.titles:
            if len(symbols) == self.width and not _NOT_A_SYMBOL.search(symbols):
                raise fault(self.source, number, "a cube comes before .i and .o; give both first")
        if ".e" not in self.lines and len(self.cubes) < self.numbers.get(".p", 0):
            cause = f".p promises {self.numbers['.p']} cubes, but the file is cut off after"
            raise fault(self.source, self.lines[".p"], f"{cause} {len(self.cubes)}")
        cubes = Cubes(self.source, self.numbers[".i"], self.type, self.cubes)
        outputs = cubes.outputs(self.phases(), self.labels(".ilb", ".i", "x"))
        return Circuit(outputs, self.labels(".ob", ".o", "y"))

    def labels(self, key: str, count: str, letter: str) -> tuple[str, ...] | None:
        words = self.names.get(key, [])
        with located(self.source, self.lines.get(key)):
            if len(words) > self.numbers[count]:
                raise ParameterError(f"{len(words)} names, but {count} is {self.numbers[count]}")
            return padded_names(dict(enumerate(words)), self.numbers[count], letter)

    def phases(self) -> str:
        count = self.numbers[".o"]
        if self.phase is not None and not re.fullmatch(f"[01]{{{count}}}", self.phase):
            cause = f"#.phase needs a 0 or 1 for each of the {count} outputs"
            raise fault(self.source, self.lines["#.phase"], cause)
        return self.phase or "1" * count


def pla_text(formulas: Formulas) -> str:
    """Return one formula, or one for each output, as the text of a PLA file."""
    circuit = as_circuit(formulas)
    with_off = any(isinstance(f, PartialFunction) and f.off is not None for f in circuit)
    rows: dict[Term, dict[int, str]] = {}
    for output, function in enumerate(circuit):
        for symbol, cover in _sets(function, with_off).items():
            for term in cover:
                rows.setdefault(term, {}).setdefault(output, symbol)
    if len(rows) > MAX_FILE_BYTES // (circuit.n + len(circuit) + 2):
        raise LimitError(
            f"the PLA file would be past the limit of {MAX_FILE_BYTES >> 20} MiB; save it as JSON"
        )
    rows = rows or {Term({}): {}}  # Some readers refuse a file with no cube.
    lines = [*comments(formulas, "#"), f".i {circuit.n}", f".o {len(circuit)}"]
    for key, names in ((".ilb", circuit.names), (".ob", circuit.output_names)):
        if names is not None:
            lines.append(" ".join([key, *map(to_word, names)]))
    lines += [".type fr"] * with_off + [f".p {len(rows)}"]
    cubes = [_cube(term, marks, circuit, "~" if with_off else "0") for term, marks in rows.items()]
    if with_off:
        numbered = [(i, cube.replace(" ", "")) for i, cube in enumerate(cubes, len(lines) + 1)]
        Cubes("<the PLA file>", circuit.n, "fr", numbered).require_no_clash()
    return "\n".join([*lines, *cubes, ".e", ""])


def _cube(term: Term, marks: dict[int, str], circuit: Circuit[BooleanFunction], blank: str) -> str:
    cube = bytearray(b"-" * circuit.n + b" " + blank.encode() * len(circuit))
    for i, value in term.literals:
        cube[i] = b"01"[value]
    for j, symbol in marks.items():
        cube[circuit.n + 1 + j] = ord(symbol)
    return cube.decode()


def _sets(f: BooleanFunction, with_off: bool) -> dict[str, Cover]:
    """Return the terms for each symbol of an output: ON, and either OFF or the don't-cares."""
    on = f.to_dnf().terms
    off, free = (f.off, f.free) if isinstance(f, PartialFunction) else (None, None)
    if off is not None:
        return {"1": on, "0": off.to_dnf().terms}
    rest = [] if free is None else free.to_dnf().terms
    return {"1": on, "0": complement(on + rest, Work())} if with_off else {"1": on, "-": rest}


def write_pla(formulas: Formulas, path: FilePath) -> None:
    """Write one formula, or one for each output, as a PLA file.

    Parameters
    ----------
    formulas
        A formula, a `Circuit` of them, or a result that holds either.
    path
        The file.

    Raises
    ------
    ParameterError
        If it cannot be written as terms.
    LimitError
        If the file would be too large.

    Notes
    -----
    The type is ``fd``, or ``fr`` if OFF points are listed. A space, ``#`` or ``%`` in a name is
    written as ``%20``, ``%23`` or ``%25``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> write_pla(dl.parse_formula("a & ~b | c"), "f.pla")
    >>> read_pla("f.pla").names
    ('a', 'b', 'c')
    """
    require_path(path)
    write_text(path, pla_text(formulas))
