"""The black box that a command line names."""

from __future__ import annotations

import argparse
import os
from contextlib import ExitStack
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

import dnflearn as dl
from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.cli import paths
from dnflearn.engine.rows import dataset_oracle
from dnflearn.formats.formula import parse_formulas
from dnflearn.functions.function import Variables
from dnflearn.functions.naming import common_names
from dnflearn.functions.storable import Storable
from dnflearn.oracle import answers
from dnflearn.oracle.loading import NamedFunction
from dnflearn.oracle.targets import as_multi_oracle, as_oracle

AnyOracle: TypeAlias = "dl.BooleanOracle | dl.RealOracle | dl.MultiOracle"


def add_target_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that name and describe a black box."""
    group = parser.add_argument_group("the black box")
    source = group.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "target",
        nargs="?",
        metavar="FILE | MODULE:FUNCTION",
        help="a .pla, .dnf, .txt, .csv or .json file, or a Python function of a batch of points",
    )
    source.add_argument("--formula", metavar="TEXT", help="a formula such as 'a & ~b | c'")
    source.add_argument(
        "--command",
        metavar="PROGRAM",
        help="a program that reads a line of bits for each point and prints a line for each answer",
    )
    paths.add_file_options(group)
    add = group.add_argument
    add("-n", "--inputs", type=int, metavar="N", help="how many inputs a function or program has")
    add("--names", metavar="A,B,...", help="the inputs' names, in order")
    add("--pointwise", action="store_true", help="the function takes one point, not a batch")
    add(
        "--deterministic",
        action="store_true",
        help="your word that a point always gets one answer, so that none is asked twice",
    )
    add("--batch-size", type=int, metavar="ROWS", help="the most points to ask for at once")
    add(
        "--timeout",
        type=float,
        default=60,
        metavar="SECONDS",
        help="the longest wait for a program's next answer (default: 60)",
    )


def open_target(
    args: argparse.Namespace, stack: ExitStack, bound: Fraction | None
) -> tuple[AnyOracle, str | None]:
    """Return the oracle, and a lone output's name. ``bound`` makes a function or program real."""
    names = None if args.names is None else [name.strip() for name in args.names.split(",")]
    named = args.target and ":" in os.path.splitdrive(args.target)[1]
    if args.command is not None or (named and not os.path.exists(args.target)):
        oracle, output_name = _external(args, stack, names, bound), None
    else:
        oracle, output_name = _known(args, names)
        if bound is not None and not isinstance(oracle, dl.RealOracle):
            raise ParameterError("--bound is for real-valued functions, and this one is Boolean")
    if args.inputs not in (None, oracle.n):
        raise ParameterError(f"--inputs is {args.inputs}, but the target has {oracle.n} inputs")
    if args.batch_size is not None:
        oracle.batch_size = validation.integer("--batch-size", args.batch_size, 1)
    return oracle, output_name


def _known(args: argparse.Namespace, names: list[str] | None) -> tuple[AnyOracle, str | None]:
    if args.formula is not None:
        whole: Storable | dl.Dataset = parse_formulas(args.formula, "<formula>", names)
    else:
        whole = paths.read_target(args.target, args)
    if isinstance(whole, dl.Dataset):
        return dataset_oracle(whole), None
    item, output_name = paths.chosen_output(whole, args.output)
    function = paths.function_of(item)
    if isinstance(function, dl.Circuit) and len(function) == 1:
        output_name = function.output_names[0] if function.output_names else None
        function = function[0]
    oracle = as_multi_oracle(function) if isinstance(function, dl.Circuit) else as_oracle(function)
    if names and oracle.names and tuple(names) != oracle.names:
        raise ParameterError("the file names its inputs otherwise; leave out --names")
    if names:
        oracle.names = common_names([oracle, Variables(oracle.n, names)])
    return oracle, output_name


def _external(
    args: argparse.Namespace, stack: ExitStack, names: list[str] | None, bound: Fraction | None
) -> AnyOracle:
    if args.inputs is None and names is None:
        raise ParameterError("say how many inputs the black box has, with --inputs or --names")
    n = len(names) if names else args.inputs
    fn: dl.Command | NamedFunction
    if args.command is None:
        fn = NamedFunction(args.target, args.pointwise)
    else:
        fn = stack.enter_context(
            dl.Command(args.command, outputs=args.outputs, timeout=args.timeout)
        )
    if args.deterministic and args.journal and not args.label:
        raise ParameterError(
            "--deterministic makes a journal's answers count as the function's, so give a --label, "
            "and change it whenever the function changes"
        )
    label, sure = args.label or str(fn), args.deterministic
    if args.outputs is None:
        paths.output_index(args.output or "0", 1, None)
        if bound is not None:
            return dl.Oracle.real(fn, n, bound, names=names, label=label, deterministic=sure)
        return dl.Oracle.boolean(fn, n, names=names, label=label, deterministic=sure)
    if bound is not None:
        raise ParameterError("--bound is for one real value, so it cannot go with --outputs")
    oracle = dl.Oracle.multi(fn, n, args.outputs, names=names, label=label, deterministic=sure)
    if args.output is None:
        return oracle
    column = paths.output_index(args.output, oracle.outputs, None)
    label = label.removesuffix(f", output {column}") + f", output {column}"
    return dl.Oracle.boolean(
        _Column(fn, oracle.outputs, column), n, names=names, label=label, deterministic=sure
    )


class _Column:
    def __init__(self, fn: dl.Command | NamedFunction, outputs: int, column: int) -> None:
        self._fn, self._outputs, self._column = fn, outputs, column
        self.point_by_point = fn.point_by_point

    def __call__(self, bits: Bits) -> ArrayLike:
        rows = answers.booleans(self._fn(bits), (len(bits), self._outputs))
        return np.ascontiguousarray(rows[:, self._column])
