"""The public tools that we compare with, behind the calls that the benchmark makes.

A learner takes (fn, n, seed, examples) and returns (predict, size). A finder takes
(fn, n, seed, settings...) and returns {frequency: coefficient}; its fn gives +1 or -1.
"""

import warnings
from unittest import mock

import numpy as np

from support import random_bits


def lightgbm(fn, n, seed, examples):
    from lightgbm import LGBMClassifier

    X = random_bits(examples, n, seed + 1000)
    model = LGBMClassifier(
        n_estimators=300,
        num_leaves=127,
        learning_rate=0.4,
        n_jobs=1,
        random_state=seed,
        verbose=-1,
    )
    warnings.simplefilter("ignore")
    return model.fit(X, fn(X)).predict, None


def ripper(fn, n, seed, examples):
    from pandas import DataFrame
    from wittgenstein import RIPPER

    import dnflearn as dl

    X = random_bits(examples, n, seed + 1000)
    model = RIPPER(dl_allowance=512, random_state=seed)  # The default stops well short of 1%.
    warnings.simplefilter("ignore")
    model.fit(DataFrame(X.astype(int)), fn(X).astype(int), pos_class=1)
    rules = [{int(c.feature): int(c.val) for c in rule.conds} for rule in model.ruleset_.rules]
    return dl.DNF(n, rules).predict, len(rules)


def sparse_transform(fn, n, seed, b, groups, degree=None, noise=0.0, **decoding):
    """Told a degree, it decodes a BCH code; otherwise it reads each variable from a shift."""
    from sparse_transform.qsft.qsft import transform
    from sparse_transform.qsft.signals.input_signal_subsampled import SubsampledSignal
    from sparse_transform.qsft.utils.query import get_bch_decoder

    np.random.seed(seed)  # noqa: NPY002  (It draws from the global state.)
    source = "coded" if degree else "identity"
    design = {
        "query_method": "complex",
        "subsampling_method": "qsft",
        "delays_method_source": "joint-coded" if degree else "identity",
        "delays_method_channel": "identity",
        "num_subsample": groups,
        "num_repeat": 1,
        "b": b,
        "t": degree,
    }
    signal = SubsampledSignal(func=fn, n=n, q=2, query_args=design)
    found = transform(
        signal,
        source,
        "identity",
        b,
        groups,
        1,
        source_decoder=get_bch_decoder(n, degree, "hard") if degree else None,
        noise_sd=noise,
        **decoding,
    )
    return {tuple(np.flatnonzero(key).tolist()): value.real for key, value in found.items()}


def proxyspex(fn, n, seed, budget):
    """shapiq turns the spectrum into interactions, so it is caught on the way, and that skipped."""
    from shapiq.approximator import ProxySPEX
    from shapiq.approximator.sparse import base

    owner = ProxySPEX if hasattr(ProxySPEX, "fourier_to_moebius") else base  # By its version.
    warnings.simplefilter("ignore")
    with mock.patch.object(owner, "fourier_to_moebius", return_value={(): 0.0}) as conversion:
        ProxySPEX(n=n, max_order=1, random_state=seed).approximate(budget, fn)
    return {tuple(map(int, key)): value for key, value in conversion.call_args[0][0].items()}


MODULES = {
    lightgbm: "lightgbm",
    ripper: "wittgenstein",
    sparse_transform: "sparse_transform.qsft.qsft",
    proxyspex: "shapiq",
}
