"""Showing claims and their outcomes: as JSON, by result, as a table, or in detail."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from dnflearn.functions.function import counted
from dnflearn_proofs.ledger.entry import Claim
from dnflearn_proofs.ledger.numbered import RESULTS
from dnflearn_proofs.ledger.result import Result
from dnflearn_proofs.ledger.runner import Outcome

_COLOURS = {"holds": "green", "refuted": "magenta", "gap": "yellow"}
_WIDE = 150
_PIPED = 200
_LEGEND = """\
Evidence is for the whole statement, once repaired; only "proved" means every n.
--all lists every claim. An id, such as bjt.figure5, shows a witness and repair."""


def as_json(
    claims: Sequence[Claim], outcomes: Sequence[Outcome] | None, deep: bool
) -> dict[str, object]:
    """Return the report in format 1. Without outcomes, it has only what the ledger records."""
    records: list[dict[str, object]] = [
        {
            "id": claim.id,
            "statement": claim.statement,
            "source": claim.source,
            "verdict": claim.verdict,
            "method": claim.method,
            "scope": claim.scope_of(deep),
            "control": claim.control,
            "erratum": claim.erratum and asdict(claim.erratum),
            "remark": claim.remark,
            "functions": claim.functions,
            "uses": claim.uses,
            "cites": claim.cites,
        }
        for claim in claims
    ]
    if outcomes is not None:
        for record, outcome in zip(records, outcomes, strict=True):
            record.update(asdict(outcome), seconds=round(outcome.seconds, 3), ok=outcome.ok)
    return {"format": 1, "claims": records}


def _print(content: Table | Text, piped_width: int = _PIPED) -> None:
    """Print without trailing blanks. Text is never read as markup."""
    width = None if sys.stdout.isatty() else piped_width
    console = Console(width=width, markup=False, emoji=False, highlight=False)
    with console.capture() as capture:
        console.print(content)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def _verdict(claim: Claim | Result, ok: bool = True) -> Text:
    return Text(claim.verdict, _COLOURS[claim.verdict]) if ok else Text("FAILED", "bold red")


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header in headers:
        table.add_column(
            header,
            justify="right" if header in ("cases", "time") else "left",
            no_wrap=header in ("id", "verdict", "method", "cases", "time"),
            overflow="fold",
        )
    return table


def print_list(claims: Sequence[Claim]) -> None:
    """Print what the ledger records, a row for each claim."""
    table = _table("id", "verdict", "statement")
    for claim in claims:
        table.add_row(claim.id, _verdict(claim), claim.statement)
    _print(table)


def print_results(outcomes: Sequence[Outcome]) -> None:
    """Print a row for each numbered result. It fails with any claim that it rests on."""
    failed = {outcome.id for outcome in outcomes if not outcome.ok}
    broken: set[str] = set()
    table = _table("result", "about", "verdict", "fault", "evidence", "proved")
    for result in RESULTS:
        if broken & set(result.needs) or failed & {claim.id for claim in result.claims()}:
            broken.add(result.id)
        verdict = _verdict(result, result.id not in broken)
        row = result.title, result.about, verdict, result.fault, result.evidence, result.proved
        table.add_row(*row)
    _print(table)
    _print(Text(_LEGEND, "dim"))


def print_table(claims: Sequence[Claim], outcomes: Sequence[Outcome], deep: bool) -> None:
    """Print a row for each claim. On a narrow terminal, the words go under the id."""
    wide = not sys.stdout.isatty() or Console().width >= _WIDE
    table = (
        _table("id", "statement", "verdict", "method", "scope", "cases", "time")
        if wide
        else _table("id, statement, scope", "verdict", "method", "cases", "time")
    )
    for claim, outcome in zip(claims, outcomes, strict=True):
        judged = _verdict(claim, outcome.ok), claim.method
        spent = f"{outcome.cases:,}", f"{outcome.seconds:.2f}s"
        scope = claim.scope_of(deep)
        if wide:
            table.add_row(claim.id, claim.statement, *judged, scope, *spent)
        else:
            words = Group(Text(claim.id, "bold"), claim.statement, Text(f"({scope})\n", "dim"))
            table.add_row(words, *judged, *spent)
    _print(table)


def print_details(claims: Sequence[Claim], outcomes: Sequence[Outcome], deep: bool) -> None:
    """Print all that is known of each claim."""
    for claim, outcome in zip(claims, outcomes, strict=True):
        _print(Text.assemble((claim.id, "bold"), "  ", _verdict(claim, outcome.ok)))
        grid = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in _facts(claim, outcome, deep):
            if text:
                grid.add_row(label, text)
        _print(grid, 100)
        print()


def _facts(claim: Claim, outcome: Outcome, deep: bool) -> list[tuple[str, str | None]]:
    cases = counted(outcome.cases, "case")
    if outcome.covered > outcome.cases:
        cases += f" that stand for {outcome.covered:,}"
    facts: list[tuple[str, str | None]] = [
        ("statement", claim.statement),
        ("source", claim.source),
        ("method", f"{claim.method}, {cases}, {outcome.seconds:.2f}s"),
        ("scope", claim.scope_of(deep)),
    ]
    if claim.erratum is None:
        facts += [("control", claim.control), ("control fails", outcome.counterexample)]
    else:
        facts += [
            ("grade", claim.erratum.grade),
            ("printed", claim.erratum.printed),
            ("fault", claim.erratum.fault),
            ("witness", outcome.counterexample),
            ("repair", claim.erratum.repair),
            ("main result", claim.erratum.survives),
        ]
    return [
        *facts,
        ("remark", claim.remark),
        ("computed", "\n".join(outcome.notes)),
        ("argument", claim.argument),
        ("uses", ", ".join(claim.uses)),
        ("cites", "\n".join(claim.cites)),
        ("calls", "\n".join(claim.functions)),
    ]


def print_summary(claims: Sequence[Claim], outcomes: Sequence[Outcome], seconds: float) -> None:
    """Print each disagreement, and then the totals."""
    failed = [outcome for outcome in outcomes if not outcome.ok]
    for outcome in failed:
        _print(Text.assemble(("FAILED ", "bold red"), f"{outcome.id}: {outcome.problem}"))
    verdicts = Counter(c.verdict for c, o in zip(claims, outcomes, strict=True) if o.ok)
    tally = [f"{name}: {verdicts[name]}" for name in ("holds", "refuted", "gap") if verdicts[name]]
    ending = (
        f"{counted(len(failed), 'check disagrees', 'checks disagree')} with the ledger."
        if failed
        else "Every check agrees with the ledger."
    )
    cases = counted(sum(outcome.cases for outcome in outcomes), "case")
    totals = f" ({', '.join(tally)})" if tally else ""
    _print(Text(f"{counted(len(claims), 'claim')}{totals}, {cases}, {seconds:.1f}s.\n{ending}"))
