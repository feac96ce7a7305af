"""The ledger itself: one test for each claim, and the rules that its entries keep."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pkgutil import resolve_name

import pytest

from dnflearn_proofs import pages
from dnflearn_proofs.ledger import all_claims, select, verify
from dnflearn_proofs.ledger.numbered import RESULTS
from support import ROOT

CLAIMS = all_claims()


@pytest.mark.parametrize("id", CLAIMS)
def test_claim(id):
    outcome = verify(CLAIMS[id])
    assert outcome.ok, outcome.problem


def test_entries_are_complete():
    for id, claim in CLAIMS.items():
        assert re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z0-9_]+)*", id)
        assert claim.statement and claim.source and claim.scope, id
        texts = [claim.control] if claim.verdict == "holds" else vars(claim.erratum).values()
        assert claim.erratum or claim.control, id
        assert "" not in texts, id


def test_every_fault_has_a_repair_that_holds():
    faults = {f"{id}.repaired" for id, claim in CLAIMS.items() if claim.verdict != "holds"}
    repairs = {id for id, c in CLAIMS.items() if id.endswith(".repaired") and c.verdict == "holds"}
    assert faults <= repairs
    for id in repairs - faults:  # The others sharpen a true statement that has a misprint.
        assert CLAIMS[id.removesuffix(".repaired")].remark, id


def test_the_readme_counts_the_faults_as_the_ledger_does():
    faults = Counter((c.erratum.grade, c.verdict) for c in CLAIMS.values() if c.erratum)
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    for grade in "substantive", "minor":
        refuted, gaps = faults[grade, "refuted"], faults[grade, "gap"]
        counts = rf"{refuted + gaps} {grade} \w+ \({refuted} false statements and {gaps} gaps"
        assert re.search(counts, readme), counts


def test_claims_use_only_claims_that_hold_and_never_in_a_circle():
    uses = {id: claim.uses for id, claim in CLAIMS.items()}
    assert set(TopologicalSorter(uses).static_order()) == set(CLAIMS)
    assert all(CLAIMS[id].verdict == "holds" for used in uses.values() for id in used)


def test_a_proof_rests_on_proofs_alone():
    for id, claim in CLAIMS.items():
        if claim.method == "proved":
            assert not claim.cites and all(
                CLAIMS[used].method == "proved" for used in claim.uses
            ), id


def test_no_result_or_certificate_rests_on_sampling_alone():
    for id, claim in CLAIMS.items():
        if claim.method == "sampled":
            assert {other.method for other in select([id.rpartition(".")[0]])} != {"sampled"}, id


def test_at_least_fifteen_claims_of_the_papers_are_symbolic():
    papers = [c for id, c in CLAIMS.items() if id.startswith(("bjt.", "khardon."))]
    assert sum(claim.method == "symbolic" for claim in papers) >= 15


def test_every_numbered_item_has_an_entry():
    numbered = {
        "bjt.lemma": [1, 2, 3, 4, 5, 7, 10],
        "bjt.theorem": [6, 8],
        "bjt.claim": [9, 11],
        "bjt.figure": range(1, 6),
        "bjt.equation": [*range(1, 11), 12],  # Equation (11) only names an event.
        "khardon.item": range(1, 4),
        "khardon.lemma": range(1, 3),
        "khardon.theorem": range(1, 5),
    }
    assert not {f"{kind}{i}" for kind, numbers in numbered.items() for i in numbers} - set(CLAIMS)


def test_every_numbered_statement_and_every_fault_is_in_a_result():
    covered = {claim.id for result in RESULTS for claim in result.claims()}
    numbered = {id for id in CLAIMS if re.fullmatch(r"(bjt|khardon)\.[a-z]+\d+", id)}
    assert numbered | {id for id, claim in CLAIMS.items() if claim.erratum} <= covered
    assert {id for id in numbered if "equation" not in id} <= {result.id for result in RESULTS}


def test_a_result_rests_on_earlier_ones_and_on_true_claims():
    for place, result in enumerate(RESULTS):
        assert set(result.needs) <= {earlier.id for earlier in RESULTS[:place]}, result.id
        assert {result.id, *result.steps} <= set(CLAIMS), result.id
        assert all(CLAIMS[id].verdict == "holds" for id in result.whole), result.id
        if result.evidence == "proved":
            assert not result.cites and not result.needs, result.id


def test_named_functions_exist():
    for claim in CLAIMS.values():
        for name in claim.functions:
            assert resolve_name(name) is not None, name


def test_every_id_that_is_cited_exists():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("[rp]*/dnflearn*/**/*.py")]
    pattern = re.compile(r"`((?:fourier|bjt|khardon)\.[a-z0-9_.]*[a-z0-9])`")
    cited = {(id, file.name) for file in files for id in pattern.findall(file.read_text("utf-8"))}
    assert cited and not {(id, name) for id, name in cited if id not in CLAIMS}


def test_pages_are_up_to_date(tmp_path):
    pages.main([str(tmp_path)])
    for name in "results.md", "claims.md", "errata.md":
        same = (ROOT / "docs" / name).read_text("utf-8") == (tmp_path / name).read_text("utf-8")
        assert same, f"docs/{name} is stale; run `python -m dnflearn_proofs.pages docs`"


def test_links_between_the_pages_lead_somewhere():
    rendered = pages.render()
    for name, text in rendered.items():
        for page, anchor in re.findall(r"\]\(([a-z.]*)#([\w-]+)\)", text):
            headings = re.findall(r"^### (.*)", rendered[page or name], re.MULTILINE)
            assert [h.lower().replace(".", "").replace(" ", "-") for h in headings].count(
                anchor
            ) == 1


def test_pages_refuse_a_missing_folder(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        pages.main([str(tmp_path / "absent")])
    assert "name a writable folder" in capsys.readouterr().err
