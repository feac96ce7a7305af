"""The conformance checks as pytest tests, one for each check."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from dnflearn_proofs.conformance.check import Check

_Test = TypeVar("_Test", bound=Callable[..., object])


def parametrize_with_checks(checks: Iterable[Check]) -> Callable[[_Test], _Test]:
    """Give a test function's ``check`` argument each check in turn; it calls ``check.require()``.

    An expected failure is marked xfail, and a check with no case of an allowed n is skipped.

    Parameters
    ----------
    checks
        Checks from `learner_checks`, `transform_checks` and the like.

    Returns
    -------
    Callable[[_Test], _Test]
        The decorator.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import dnflearn_proofs as kit
    >>> @parametrize_with_checks(kit.transform_checks(dl.fast.walsh_hadamard))
    ... def test_transform(check):
    ...     check.require()
    """
    import pytest

    def marks(check: Check) -> list[pytest.MarkDecorator]:
        return [
            pytest.mark.skipif(check.is_empty, reason="no case has an allowed n"),
            pytest.mark.xfail(check.expected_to_fail, reason="expected", raises=AssertionError),
        ]

    cases = [pytest.param(check, id=check.name, marks=marks(check)) for check in checks]
    return pytest.mark.parametrize("check", cases)
