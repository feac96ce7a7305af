"""Write the results, claims and errata pages: ``python -m dnflearn_proofs.pages docs``.

No check is run. The figures on the pages are the stored witnesses, which every run recomputes.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from dnflearn_proofs.ledger import Claim, Erratum, all_claims
from dnflearn_proofs.ledger.numbered import RESULTS
from dnflearn_proofs.ledger.result import KINDS, Result

_GENERATED = "<!-- Written by `python -m dnflearn_proofs.pages docs`. Edit the claims instead. -->"
_FAMILIES = {
    "fourier": "Fourier identities",
    "probability": "Probability",
    "bjt": "Bshouty, Jackson and Tamon",
    "khardon": "Khardon",
}
_GRADES = {"substantive": "Substantive faults", "minor": "Minor faults: constants and misprints"}
_RESULTS = """\
For each numbered result of Bshouty, Jackson and Tamon (BJT) and of Khardon: its verdict, and which
steps are proved, which are checked in a limited scope and which are cited. A numbered equation is a
step of the result that it serves. [Verification](verification.md) explains the methods.

*Fault* is the grade of the worst [erratum](errata.md) in the statement or its proof. *Evidence*
is the strongest method that checks the whole statement, in its repaired form and apart from its
running time. A proved step does not raise it, and "steps only" means that no claim checks the
whole. *Proved* counts the result's claims that are proved for every n. Unless the evidence is
`proved`, the reasoning that joins the steps is prose, for a reader to check."""
_ERRATA = """\
These are corrections to Bshouty, Jackson and Tamon (BJT), *More Efficient PAC-learning of DNF with
Membership Queries Under the Uniform Distribution*, and to Khardon, *On Using the Fourier Transform
to Learn Disjoint DNF*. They are offered with respect for both papers, whose learning results stand.
Each comes with a repair. The library runs the repaired forms, unless an entry says otherwise.

A fault is **substantive** if its repair changes an algorithm, an argument or a result. It is
**minor** if the repair changes only a misprint, a constant or a logarithmic factor.

"Printed" means in the text we have, which was extracted from the papers, so a misprint may be the
extraction's. It is a paraphrase. A **refuted** statement is printed, and is false. A **gap** is a
false step that a proof takes or relies on, and the result may still be true. Each witness is the
smallest that we found, and `dnflearn-verify ID` recomputes it. A truth table such as
`f = 0001` lists the values at the points 0, 1, 2, 3, with 1 for true; true counts as -1.
[Verification](verification.md) says what is not proved."""


def escaped(text: str) -> str:
    r"""Return plain text as Markdown that shows it unchanged.

    >>> print(escaped("|g| <= 2*x_i"))
    \|g\| <= 2\*x_i
    """
    return re.sub(r"[\\`*|\[\]$~]|<(?=[A-Za-z/!?])|&(?=\S)|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)


def _link(claim: Claim, page: str = "") -> str:
    return f"[`{claim.id}`]({page}#{claim.id.replace('.', '')})"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headers, ["---"] * len(headers), *rows])


def _facts(*facts: tuple[str, str | None]) -> str:
    return "\n".join(f"- **{label}:** {text}" for label, text in facts if text)


def _family(claim: Claim) -> str:
    return _FAMILIES.get(claim.id.partition(".")[0], "The library's own guarantees")


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{name}: {count}" for name, count in Counter(names).most_common())


def _claims_blocks(claims: Sequence[Claim]) -> Iterator[str]:
    yield "# Claims"
    yield (
        f"The ledger has {len(claims)} claims ({_tally(c.verdict for c in claims)}), checked by "
        f"these methods ({_tally(c.method for c in claims)}). [Verification](verification.md) "
        "explains the terms, and the [errata](errata.md) give each fault with its repair. "
        '"W.p." stands for "with probability", and a probability of success is a lower bound.'
    )
    for family, members in groupby(claims, _family):
        yield f"## {family}"
        yield _table(
            ["id", "statement", "verdict", "method"],
            ([_link(c), escaped(c.statement), c.verdict, c.method] for c in members),
        )
    yield "## How each is checked"
    for claim in claims:
        yield f"### {claim.id}"
        yield escaped(claim.statement)
        yield _facts(
            ("Source", escaped(claim.source)),
            (
                "Verdict",
                claim.verdict + (f"; see {_link(claim, 'errata.md')}" * bool(claim.erratum)),
            ),
            ("Scope", f"{claim.method}; {escaped(claim.scope)}"),
            ("With `--deep`", escaped(claim.deep_scope or "")),
            ("Control, refuted", escaped(claim.control or "")),
            ("Uses", ", ".join(_link(all_claims()[id]) for id in claim.uses)),
            ("Cites", escaped("; ".join(claim.cites))),
            ("Calls", ", ".join(f"`{name}`" for name in claim.functions)),
        )
        for paragraph in filter(None, claim.argument.split("\n\n")):
            yield f"```text\n{paragraph}\n```" if "\n " in f"\n{paragraph}" else escaped(paragraph)


def _erratum_blocks(claim: Claim, erratum: Erratum) -> Iterator[str]:
    twin = all_claims()[f"{claim.id}.repaired"]
    yield f"### {claim.id}"
    yield f"{escaped(claim.source)} ({claim.verdict})."
    yield _facts(
        ("Printed", escaped(erratum.printed)),
        ("Fault", escaped(erratum.fault or "")),
        ("Witness", escaped(erratum.witness)),
        ("Repair", escaped(erratum.repair)),
        ("The repair's check", f"{_link(twin, 'claims.md')}, {twin.method}"),
        ("Main result", escaped(erratum.survives)),
    )


def _errata_blocks(claims: Sequence[Claim]) -> Iterator[str]:
    yield from ("# Errata", _ERRATA)
    in_paper_order = dict.fromkeys(claim for result in RESULTS for claim in result.claims())
    for grade, title in _GRADES.items():
        faults = [(c, c.erratum) for c in in_paper_order if c.erratum and c.erratum.grade == grade]
        yield f"## {title}"
        yield _table(
            ["id", "where", "verdict", "does the main result survive?"],
            ([_link(c), escaped(c.source), c.verdict, escaped(e.survives)] for c, e in faults),
        )
        for claim, erratum in faults:
            yield from _erratum_blocks(claim, erratum)
    yield "## Misprints and omissions that leave a statement true"
    yield _table(
        ["where", "remark", "checked by"],
        ([escaped(c.source), escaped(c.remark), _link(c, "claims.md")] for c in claims if c.remark),
    )


def _result_link(result: Result) -> str:
    anchor = result.title.lower().replace(".", "").replace(" ", "-")
    return f"[{result.title}](#{anchor})"


def _result_blocks(result: Result) -> Iterator[str]:
    yield f"### {result.title}"
    if needs := [_result_link(other) for other in RESULTS if other.id in result.needs]:
        yield f"It rests on {', '.join(needs)}."
    rows = [
        [
            kind,
            _link(claim, "errata.md" if claim.erratum else "claims.md"),
            "whole" if claim.id in result.whole else "" if claim.erratum else "step",
            f"{claim.verdict}, {claim.erratum.grade}" if claim.erratum else escaped(claim.scope),
        ]
        for method, kind in KINDS.items()
        for claim in result.claims()
        if claim.method == method
    ]
    rows += [["Cited", escaped(fact), "step", "not checked"] for fact in result.cited()]
    yield _table(["evidence", "claim or fact", "part", "scope"], rows)


def _results_blocks() -> Iterator[str]:
    yield from ("# Results", _RESULTS)
    yield _table(
        ["result", "about", "verdict", "fault", "evidence", "proved"],
        (
            [_result_link(r), r.about, r.verdict, r.fault or "", r.evidence, r.proved]
            for r in RESULTS
        ),
    )
    yield "## What each rests on"
    for result in RESULTS:
        yield from _result_blocks(result)


def render() -> dict[str, str]:
    """Return the text of each page by its file name."""
    claims = list(all_claims().values())
    pages = {
        "results.md": _results_blocks(),
        "claims.md": _claims_blocks(claims),
        "errata.md": _errata_blocks(claims),
    }
    return {name: "\n\n".join([_GENERATED, *blocks]) + "\n" for name, blocks in pages.items()}


def main(argv: Sequence[str] | None = None) -> None:
    """Write the pages into a folder."""
    parser = argparse.ArgumentParser("python -m dnflearn_proofs.pages", description=main.__doc__)
    parser.add_argument("folder", type=Path, help="an existing folder, usually docs")
    folder = parser.parse_args(argv).folder
    try:
        for name, text in render().items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        parser.exit(2, f"cannot write {error.filename}: {error.strerror}; name a writable folder\n")


if __name__ == "__main__":
    main()
