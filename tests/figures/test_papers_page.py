"""The table from the papers to the code names only functions and claims that exist."""

import pkgutil
import re

from support import ROOT


def test_every_name_in_the_table_exists():
    names = set(re.findall(r"`(\w+\.[\w.]+)`", (ROOT / "docs/papers.md").read_text("utf-8")))
    claims = {name for name in names if name.startswith(("bjt.", "khardon."))}
    ledger = (ROOT / "docs/claims.md").read_text("utf-8")
    assert claims
    assert claims <= set(re.findall(r"^#+ `?([\w.]+)", ledger, re.MULTILINE))
    assert all(callable(pkgutil.resolve_name(f"dnflearn.{name}")) for name in names - claims)
