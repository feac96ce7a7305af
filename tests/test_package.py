import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from manual import blocks, run_examples
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_using_the_library_loads_no_heavy_dependency():
    code = (
        "import sys, dnflearn as dl; dl.learn, dl.heavy_coefficients, dl.exact.spectrum, dl.fast;"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    heavy = {"sympy", "hypothesis", "pytest", "flint", "matplotlib", "rich", "dnflearn_proofs"}
    heavy |= {"numpy.ma", "dnflearn.searches.boxes", "dnflearn.searches.rules.search"}
    assert "numpy" in loaded.split() and not heavy & set(loaded.split())


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:python|pycon)")], ids=lambda p: p.name
)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    if page.name == "failures.md" and not has_gcc_and_glibc():
        pytest.skip("it needs gcc and the headers of the GNU C library, 2.34 or later")
    monkeypatch.chdir(tmp_path)
    run_examples(page)


def has_gcc_and_glibc():
    return shutil.which("gcc") and any(Path("/usr/include").glob("features-time64.h"))


@pytest.mark.parametrize(
    ("shown", "accepted"),
    [("9 queries; covers 5.0%: a & b", True), ("7 queries; covers 4.1%: a & ~b", False)],
)
def test_a_page_may_show_other_counts_but_no_other_rule(shown, accepted, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```pycon\n>>> print('7 queries; covers 4.1%: a & b')\n{shown}\n\n```\n")
    with nullcontext() if accepted else pytest.raises(AssertionError):
        run_examples(page)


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
