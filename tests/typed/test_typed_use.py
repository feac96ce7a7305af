"""What a type checker sees in the built and installed wheel, and the stubs against reality."""

import dataclasses
import inspect
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import dnflearn as dl
import dnflearn_proofs as kit
from support import ROOT

PROGRAMS = ["downstream.py", "wrong_uses.py"]
TYPE_ARGUMENTS = {
    "Oracle": "[np.bool_]",
    "SparsePolynomial": "[float]",
    "Circuit": "[dnflearn.DNF]",
    "ProjectedResult": "[dnflearn.LearnResult]",
}
MODULES = [dl, dl.exact, dl.fast, dl.convert, dl.learners, dl.plot, kit, kit.strategies]


def run(python, *words, cwd, **variables):
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "MYPYPATH")}
    command, env = [python, *map(str, words)], inherited | variables
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def must(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder):
    """Install the wheel in a new environment that sees the dependencies but not the checkout."""
    must(run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT))
    must(run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder))
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    shutil.unpack_archive(next(folder.glob("*.whl")), paths["purelib"], "zip")
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("python", path=paths["scripts"])


def revealing_program():
    """Return a program that reveals the type of every public function, and member of a class."""
    lines = ["import numpy as np", *(f"import {module.__name__}" for module in MODULES)]
    for module in MODULES:
        own = [k for k, v in vars(module).items() if inspect.getmodule(v) is module and k[0] != "_"]
        for name in getattr(module, "__all__", own):
            item, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isfunction(item):
                lines.append(f"reveal_type({path})")
            elif inspect.isclass(item):
                lines.append(f"def f{len(lines)}(x: {path}{TYPE_ARGUMENTS.get(name, '')}) -> None:")
                lines += ["    pass", *(f"    reveal_type(x.{m})  # {path}" for m in members(item))]
    return lines


def members(cls):
    names = [k for c in cls.__mro__ if c.__module__.startswith("dnflearn") for k in vars(c)]
    names += [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return sorted({name for name in names if name[0] != "_" or name == "__call__"})


def handed_back(revealed):
    """Return the text of a value's type, or of a function's return types, without array shapes."""
    text = revealed.replace("tuple[Any, ...]", "shape")
    text = text.removeprefix("Overload(").removesuffix(")") if text[:9] == "Overload(" else text
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:  # Drop the parameters.
        text = shorter
    return re.sub(r"def \[.*?\] +->", "def ->", text)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downstream")
    for name in PROGRAMS:
        shutil.copy(Path(__file__).with_name(name), folder)
    return folder, install(folder)


@pytest.fixture(scope="module")
def verdict(project):
    folder, python = project
    (folder / "reveal.py").write_text("\n".join(revealing_program()))
    options = ["--strict", "--config-file=", "--python-executable", python]
    return run(sys.executable, "-m", "mypy", *options, *PROGRAMS, "reveal.py", cwd=folder)


def test_the_program_runs_on_the_wheel(project):
    folder, python = project
    assert Path(must(run(python, "downstream.py", cwd=folder)).strip()).is_relative_to(folder)


def test_right_uses_pass_and_wrong_uses_fail(verdict):
    assert [line for line in verdict.stdout.splitlines() if ": error:" in line] == []
    assert verdict.returncode == 0, verdict.stderr


def test_nothing_public_hands_back_any(verdict):
    lines = revealing_program()
    notes = verdict.stdout.replace("ndarray[Any, ", "ndarray[")  # NumPy 2.0 gives shapes no type.
    found = re.findall(r'^reveal.py:(\d+): note: Revealed type is "(.*)"$', notes, re.M)
    assert len(found) == sum("reveal_type" in line for line in lines) > 100
    returns = {lines[int(line) - 1].strip(): handed_back(text) for line, text in found}
    assert {line: text for line, text in returns.items() if re.search(r"\bAny\b", text)} == {}


def test_the_search_for_any_looks_at_results_only():
    assert "Any" not in handed_back("def (x: def (Any) -> Any) -> ndarray[tuple[Any, ...], int]")
    assert "Any" in handed_back("Overload(def (x: int) -> int, def (x: str) -> list[Any])")


def test_the_stubs_match_what_they_describe(tmp_path):
    stubs = ROOT / "typings"
    names = [path.stem for path in stubs.iterdir()]
    words = ["-m", "mypy.stubtest", *names, "--ignore-missing-stub"]
    assert "Success" in must(run(sys.executable, *words, cwd=tmp_path, MYPYPATH=str(stubs)))
