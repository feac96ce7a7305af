"""The example with which each command's ``--help`` ends."""

from __future__ import annotations

import argparse
import textwrap

EXAMPLES = {
    "learn": ["dnflearn learn --formula 'a & ~b | c' --epsilon 0.01 --save learned.json"],
    "explain": [
        r"printf 'a,b,c\n1,0,0\n' > point.csv",
        "dnflearn explain --formula 'a & ~b | c' --at point.csv",
    ],
    "spectrum": ["dnflearn spectrum --formula 'a & ~b | c' --theta 0.2"],
    "approximate": ["dnflearn approximate --formula 'a & ~b | c' --max-queries 100"],
    "shapley": ["dnflearn shapley --formula 'a & b | c' --max-queries 100"],
    "predict": ["echo 'a & ~b | c' > rule.txt", "echo 100 | dnflearn predict rule.txt"],
    "convert": ["echo 'a & ~b | c' > rule.txt", "dnflearn convert rule.txt rule.pla"],
    "count": ["echo 'a & ~b | c' > rule.txt", "dnflearn count rule.txt"],
    "diff": [
        "echo 'a & b | a & c' > old.txt",
        "echo 'a & (b | c)' > new.txt",
        "dnflearn diff old.txt new.txt",
    ],
    "bounds": ["dnflearn bounds -n 100 -s 8 --theta 0.1"],
}


def end_with_example(parser: argparse.ArgumentParser, commands: list[str]) -> None:
    """End a parser's help with shell commands, which are left unwrapped so that they paste."""
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.description = textwrap.fill(parser.description or "", 79)
    example = "\n  ".join(["example:", *commands])
    parser.epilog = f"{textwrap.fill(parser.epilog or '', 79)}\n\n{example}".lstrip()
