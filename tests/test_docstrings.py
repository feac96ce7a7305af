"""Everything that the reference shows explains its parameters and has an example."""

import inspect
import re
from importlib import import_module

import pytest

from support import ROOT

REFERENCE = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
MODULES = re.findall(r"^::: (\S+)$", REFERENCE, re.MULTILINE)
HIDDEN = re.compile("|".join(re.findall(r'- "!(.*)"', (ROOT / "mkdocs.yml").read_text())))
"""The names that the site leaves out."""


def public_items(module):
    own = [name for name, item in vars(module).items() if inspect.getmodule(item) is module]
    names = [name for name in getattr(module, "__all__", own) if name[0] != "_"]
    return {f"{module.__name__}.{name}": getattr(module, name) for name in names}


PUBLIC = {k: v for name in MODULES for k, v in public_items(import_module(name)).items()}


def own_text(item):
    return inspect.cleandoc(item.__doc__ or "")


def section(text, *titles):
    pattern = rf"^(?:{'|'.join(titles)})\n-+\n(.*?)(?=^\w+\n-+$|\Z)"
    return "".join(re.findall(pattern, text, re.MULTILINE | re.DOTALL))


def unexplained(item, text):
    """Return the parameters that head no entry with a description under it."""
    entries = section(text, "Parameters", "Attributes")
    heads = re.findall(r"^(\S[^:\n]*).*\n +\S", entries, re.MULTILINE)
    explained = {"self", *re.findall(r"\w+", " ".join(heads))}
    try:
        names = inspect.signature(item).parameters
    except ValueError:  # A built-in constructor, as of an exception.
        return []
    return [name for name in names if name not in explained and name[0] != "_"]


def faults(name, item):
    """Yield what the docstrings of a function, or of a class and its methods, lack."""
    bases = [b for b in getattr(item, "__mro__", [item]) if b.__module__[:8] != "builtins"]
    bases = [b for b in bases if b is item or b.__module__.startswith("dnflearn")]
    if ">>>" not in section(own_text(item), "Examples"):
        yield f"{name}: no example"
    if not getattr(item, "_is_protocol", False):
        for parameter in unexplained(item, "\n\n".join(map(own_text, bases)) + "\n"):
            yield f"{name}: {parameter}"
    if inspect.isclass(item) and not getattr(item, "_is_protocol", False):
        yield from method_faults(name, item, bases)


def method_faults(name, cls, bases):
    """A method may rely on the one that it overrides, and on any example of its class."""
    members = [getattr(base, key) for base in bases for key in vars(base) if key[0] != "_"]
    examples = "".join(section(own_text(item), "Examples") for item in [*bases, *members])
    for key, method in inspect.getmembers(cls, inspect.isroutine):
        versions = [getattr(base, key) for base in bases if key in vars(base)]
        if HIDDEN.match(key) or not versions or not callable(method):
            continue
        for parameter in unexplained(method, "\n\n".join(map(own_text, versions)) + "\n"):
            yield f"{name}.{key}: {parameter}"
        if f".{key}(" not in examples:
            yield f"{name}.{key}: no example"


def test_every_public_callable_has_its_parameters_and_an_example():
    callables = {k: v for k, v in PUBLIC.items() if inspect.isclass(v) or inspect.isroutine(v)}
    lacking = [fault for name, item in callables.items() for fault in faults(name, item)]
    assert not lacking, "\n".join(lacking)


@pytest.mark.parametrize("package", ["dnflearn", "dnflearn_proofs"])
def test_every_public_module_is_in_the_reference(package):
    items = public_items(import_module(package)).values()
    assert {package} | {item.__name__ for item in items if inspect.ismodule(item)} <= set(MODULES)


def test_a_lacking_docstring_is_noticed():
    def shift(x, by):
        """Add ``by``.

        Parameters
        ----------
        x : int
            What ``by`` is added to.
        """

    assert list(faults("shift", shift)) == ["shift: no example", "shift: by"]
