"""The black box that a command line names."""

from __future__ import annotations

import argparse
import os
from contextlib import ExitStack, closing
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

import dnflearn as dl
from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.engine.rows import dataset_oracle
from dnflearn.formats.comparisons import has_comparison
from dnflearn.formats.formula import parse_formulas
from dnflearn.functions.function import Variables
from dnflearn.functions.naming import common_names
from dnflearn.functions.storable import Storable
from dnflearn.oracle import answers
from dnflearn.oracle.loading import NamedFunction
from dnflearn.oracle.targets import as_boolean_oracle, as_multi_oracle, as_oracle

AnyOracle: TypeAlias = "dl.BooleanOracle | dl.RealOracle | dl.MultiOracle"
_Function: TypeAlias = "dl.Command | dl.Program | NamedFunction | _Column"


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
    source.add_argument(
        "--run",
        dest="program",
        metavar="PROGRAM",
        help="a program to run for each point, true if it exits with 0; {name} is an input's "
        "value, a word with {} is repeated for each input, and any others are in the environment",
    )
    parser.set_defaults(features=None)
    paths.add_file_options(group)
    add = group.add_argument
    add("--fails", action="store_true", help="with --run, true means that the program fails")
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
    named = named and not os.path.exists(args.target)
    if args.fails and args.program is None:
        raise ParameterError("--fails goes with --run")
    if args.features is not None and not (named or args.program or args.formula):
        raise ParameterError("--features describes the inputs of a function, --formula or --run")
    if args.features is not None and names:
        raise ParameterError("--features names the inputs, so it cannot go with --names")
    if args.command is not None or args.program is not None or named:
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
    whole: Storable | dl.Dataset
    if args.features is not None:
        whole = dl.parse_formula(args.formula, dl.read_features(args.features))
    elif args.formula is not None:
        if has_comparison(args.formula):
            raise ParameterError("the formula has conditions; say their values with --features")
        whole = parse_formulas(args.formula, "<formula>", names)
    else:
        whole = paths.read_target(args.target, args)
    if isinstance(whole, dl.Dataset):
        return dataset_oracle(whole), None
    item, output_name = paths.chosen_output(whole, args.output)
    function = paths.function_of(item)
    if isinstance(function, dl.Circuit) and len(function) == 1:
        output_name = function.output_names[0] if function.output_names else None
        function = function[0]
    oracle = _oracle_of(function, "distribution" in args)
    if names and oracle.names and tuple(names) != oracle.names:
        raise ParameterError("the file names its inputs otherwise; leave out --names")
    if names:
        oracle.names = common_names([oracle, Variables(oracle.n, names)])
    return oracle, output_name


def _oracle_of(function: paths.Known, takes_features: bool) -> AnyOracle:
    if isinstance(function, dl.Circuit):
        return as_multi_oracle(function)
    if isinstance(function, dl.Rules):
        return as_boolean_oracle(function, any_space=takes_features)
    return as_oracle(function)


def _external(
    args: argparse.Namespace, stack: ExitStack, names: list[str] | None, bound: Fraction | None
) -> AnyOracle:
    features = None if args.features is None else dl.read_features(args.features)
    names = list(features.names) if features else names
    fn: Any = _function(args, stack, names)
    n = len(names) if names else args.inputs
    if args.deterministic and args.journal and not args.label:
        raise ParameterError(
            "--deterministic makes a journal's answers count as the function's, so give a --label, "
            "and change it whenever the function changes"
        )
    shared: dict[str, Any] = {"label": args.label or str(fn), "deterministic": args.deterministic}
    if args.outputs is None:
        paths.output_index(args.output or "0", 1, None)
        if bound is not None or getattr(args, "real", False):
            return dl.Oracle.real(fn, n, bound, names=names, **shared)
    elif bound is not None:
        raise ParameterError("--bound is for one real value, so it cannot go with --outputs")
    elif args.output is None:
        if features:
            return dl.Oracle.over(features, fn, int(args.outputs), **shared)
        return dl.Oracle.multi(fn, n, args.outputs, names=names, **shared)
    else:
        outputs = validation.integer("--outputs", args.outputs, 1)
        column = paths.output_index(args.output, outputs, None)
        suffix = f", output {column}"
        fn, shared["label"] = (
            _Column(fn, outputs, column),
            shared["label"].removesuffix(suffix) + suffix,
        )
    if features:
        return dl.Oracle.over(features, fn, None, **shared)
    return dl.Oracle.boolean(fn, n, names=names, **shared)


def _function(args: argparse.Namespace, stack: ExitStack, names: list[str] | None) -> _Function:
    if args.program is not None:
        if names is None or args.outputs is not None:
            raise ParameterError("--run gives one output, and needs --features or --names")
        program = dl.Program(args.program, names, fails=args.fails, timeout=args.timeout)
        return stack.enter_context(closing(program))
    if args.inputs is None and names is None:
        raise ParameterError("say how many inputs the black box has, with --inputs or --names")
    if args.command is None:
        return NamedFunction(args.target, args.pointwise)
    return stack.enter_context(dl.Command(args.command, outputs=args.outputs, timeout=args.timeout))


class _Column:
    def __init__(self, fn: _Function, outputs: int, column: int) -> None:
        self._fn, self._outputs, self._column = fn, outputs, column
        self.point_by_point: bool = fn.point_by_point

    def __call__(self, batch: Any) -> ArrayLike:
        count = len(next(iter(batch.values())) if isinstance(batch, dict) else batch)
        rows = answers.booleans(self._fn(batch), (count, self._outputs))
        return np.ascontiguousarray(rows[:, self._column])
