"""Apply mutmut's operators to a file, one change at a time.

mutmut's own driver leaves out properties, cached functions and constants, where the query counts
and Figure 4's Gamma are, so only its operators are used.
"""

import ast
from collections import Counter
from typing import NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

CRUDE = ("assignment", "argument.removal", "lambda")
"""The operators that put None for a value or drop an argument. Most of their mutants crash."""


class Mutant(NamedTuple):
    name: str
    path: str
    function: str  # Empty for a constant of a module or a class.
    lines: range  # The statement that is changed.
    crude: bool
    source: str


class _Changes(cst.CSTVisitor):
    """Collect each change with its place and the outermost function around it."""

    METADATA_DEPENDENCIES = (WhitespaceInclusivePositionProvider,)

    def __init__(self):
        self.found, self._around = [], []

    def on_visit(self, node):
        self._around.append(node)
        if isinstance(node, cst.Annotation | cst.Decorator):
            return False
        function = self._function()
        for kind, label, operator in mutation_operators:
            if isinstance(node, kind) and (function or label in ("number", "operator")):
                place = self.get_metadata(WhitespaceInclusivePositionProvider, node, None)
                self.found += [(function, label, place, new) for new in operator(node)]
        return True

    def on_leave(self, node):
        self._around.pop()

    def _function(self):
        names = []
        for node in self._around:
            if isinstance(node, cst.ClassDef | cst.FunctionDef):
                names.append(node.name.value)
            if isinstance(node, cst.FunctionDef):
                return ".".join(names)
        return ""


def mutants(path, text):
    """Yield the distinct mutants of a file's text."""
    wrapper, changes = MetadataWrapper(cst.parse_module(text)), _Changes()
    wrapper.visit(changes)
    rows, sources, names = text.splitlines(keepends=True), {text}, Counter()
    statements = [
        range(node.lineno, node.end_lineno + 1)
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.stmt)
    ]
    for function, label, place, new in changes.found:
        start, end = (
            sum(map(len, rows[: p.line - 1])) + p.column for p in (place.start, place.end)
        )
        source = text[:start] + wrapper.module.code_for_node(new) + text[end:]
        if source in sources:
            continue
        sources.add(source)
        name = f"{path} {function or 'constant'}: {_difference(text, source)}"
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        lines = min((span for span in statements if place.start.line in span), key=len)
        yield Mutant(name, path, function, lines, label in CRUDE, source)


def _difference(before, after):
    """Name a change by its new text, so that edits elsewhere do not rename it."""
    old, new = ([row.strip() for row in text.splitlines()] for text in (before, after))
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return " ".join(new).split("  #")[0] or "without " + " ".join(old)
