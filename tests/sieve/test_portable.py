"""A seed gives the same run on every processor, or a journal could not be resumed on another."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from dnflearn.fast import walsh_hadamard
from dnflearn.searches.portable import round_for_sums
from support import ROOT

RUNS = """
import hashlib, numpy as np, dnflearn as dl
from support import random_dnf

f, digest = random_dnf(48, 7, 50, 0), hashlib.sha256()

def watched(X):
    digest.update(X.tobytes())
    return f.evaluate(X)

result = dl.learn(dl.Oracle.boolean(watched, 50), 0.01, method="sieve", seed=0)
print(digest.hexdigest(), hash(result.hypothesis))
real = dl.Oracle.real(lambda X: watched(X) / 3 + 0.7 * X[:, 3] * X[:, 9], 50, 2)
print(dl.heavy_coefficients(real, 0.03, seed=0).coefficients, digest.hexdigest())
"""


def test_the_same_points_are_asked_with_other_kernels():
    def runs(**variables):
        env = os.environ | variables
        return subprocess.check_output([sys.executable, "-c", RUNS], cwd=ROOT / "tests", env=env)

    oldest = {
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
    }
    assert runs() == runs(**oldest)


@pytest.mark.parametrize("scale", [1e-9, 1, 3e7])
def test_a_transform_of_rounded_values_is_exact(scale):
    values = (scale * np.random.default_rng(0).exponential(size=4096)).astype(np.float32)
    rounded = round_for_sums(values.copy(), float(values.sum()))
    assert np.abs(rounded - values).max() <= values.sum() / 2**22
    assert np.array_equal(walsh_hadamard(rounded), walsh_hadamard(rounded.astype(np.float64)))
