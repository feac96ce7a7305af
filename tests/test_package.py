import doctest
import re
import subprocess
import sys

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_using_the_library_loads_no_heavy_dependency():
    code = (
        "import sys, dnflearn as dl; dl.learn, dl.heavy_coefficients, dl.exact.spectrum, dl.fast;"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    heavy = {"sympy", "hypothesis", "pytest", "flint", "matplotlib", "rich", "dnflearn_proofs"}
    assert "numpy" in loaded.split() and not heavy & set(loaded.split())


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:python|pycon)")], ids=lambda p: p.name
)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, code in blocks(page, "(python|pycon)"):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "bash")], ids=lambda p: p.name
)
def test_the_shell_examples_run(page, tmp_path):
    """Blocks marked `bash` run anywhere; those marked `sh` need a checkout or a long time."""
    script = f'PATH="{sys.prefix}/bin:$PATH"\n' + "".join(blocks(page, "bash"))
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
