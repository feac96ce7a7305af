"""The HTML that a notebook shows for a hypothesis or a result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

SHOWN_ROWS = 20
"""The rows that are printed by default: with a summary, they fit a terminal of 24 lines."""

# Notebooks typeset text between dollar signs, except inside elements of these classes.
_VERBATIM = 'class="tex2jax_ignore mathjax_ignore"'
_LAST = 'style="text-align: left; white-space: pre-wrap"'


class Table(NamedTuple):
    """Rows of text under their headings. The last column is a formula or a name."""

    headings: tuple[str, ...] = ()
    rows: Sequence[tuple[str, ...]] = ()


def page(above: Iterable[str], table: Table, below: Iterable[str] = ()) -> str:
    """Return sentences and the first rows of a table as HTML. All of them stay text."""
    more = len(table.rows) - SHOWN_ROWS
    rest = [f"... and {more:,} more"] if more > 0 else []
    parts = [*map(_paragraph, above), _table(table), *map(_paragraph, [*rest, *below])]
    return f"<div {_VERBATIM}>{''.join(parts)}</div>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _table(table: Table) -> str:
    if not table.rows:
        return ""
    head = f"<thead>{_row('th', table.headings, '{}')}</thead>" if table.headings else ""
    body = "".join(_row("td", row, "<code>{}</code>") for row in table.rows[:SHOWN_ROWS])
    return f"<table>{head}<tbody>{body}</tbody></table>"


def _row(tag: str, cells: Sequence[str], form: str) -> str:
    *figures, last = map(escape, cells)
    before = "".join(f"<{tag}>{cell}</{tag}>" for cell in figures)
    return f"<tr>{before}<{tag} {_LAST}>{form.format(last)}</{tag}></tr>"
