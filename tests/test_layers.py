"""Imports point down the layers that docs/architecture.md lists."""

import ast

import pytest

from support import ROOT

LIBRARY = ROOT / "reference/dnflearn"
LAYERS = [
    {"__init__", "__main__", "cli", "formats", "convert", "plot"},
    {"engine"},
    {"searches"},
    {"certificates"},
    {"learners", "figures"},
    {"counting", "exact.answers", "exact.games"},  # The last two are the first's public face.
    {"exact", "fast"},
    {"papers"},
    {"oracle"},
    {"functions"},
    {"inputs"},
    {"base"},
]
MODULES = {
    ".".join(path.relative_to(LIBRARY).with_suffix("").parts): path
    for path in LIBRARY.rglob("*.py")
}


def depth(module):
    for name in (module, module.partition(".")[0]):
        for place, layer in enumerate(LAYERS):
            if name in layer:
                return place
    return 0  # A name from the package's top level.


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                is_module = node.module == "dnflearn" or whole.removeprefix("dnflearn.") in MODULES
                yield whole if is_module else node.module


def test_imports_point_down():
    assert {name.partition(".")[0] for name in MODULES} <= set().union(*LAYERS)
    upward = [
        (module, target)
        for module, path in MODULES.items()
        for target in imports(path)
        if (
            target.startswith("dnflearn")
            and depth(target.removeprefix("dnflearn.")) < depth(module)
        )
        or target.startswith("dnflearn_proofs")
    ]
    assert upward == []


@pytest.mark.parametrize("forbidden", ["dnflearn.oracle", "dnflearn.certificates.account"])
def test_a_search_reaches_neither_the_oracle_nor_delta(forbidden):
    searches = [path for module, path in MODULES.items() if module.startswith("searches.")]
    assert searches and not any(t.startswith(forbidden) for p in searches for t in imports(p))
