"""Each command's --help ends with an example that works."""

import shlex
import subprocess
import sys

import pytest

from dnflearn.cli.main import COMMANDS, main
from dnflearn_proofs import cli as verify
from dnflearn_proofs.conformance import cli as conform


def example(main, words, capsys):
    with pytest.raises(SystemExit):
        main([*words, "--help"])
    title, *lines = capsys.readouterr().out.strip().split("\n\n")[-1].splitlines()
    assert title in ("example:", "examples:") and lines
    return lines


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
def test_the_example_of_a_command_runs(words, capsys, tmp_path):
    lines = example(main, words, capsys)
    assert " ".join(["dnflearn", *words]) in lines[-1]
    script = "\n".join([f'PATH="{sys.prefix}/bin:$PATH"', *lines])
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_last_example_of_verify_runs(capsys):
    assert verify.main(shlex.split(example(verify.main, [], capsys)[-1], comments=True)[1:]) == 0


def test_the_examples_of_conform_run_or_parse(capsys):
    assert conform.main(shlex.split(example(conform.main, [], capsys)[0])[1:]) == 0
    for kind in conform._KINDS:
        words = shlex.split(example(conform.main, [kind], capsys)[0])[1:]
        assert conform._parser().parse_args(words).kind == kind
