"""Draw the manual's pictures from its own examples: ``python tests/pictures.py [NAME ...]``.

The benchmarks draw the one on the page about performance.
"""

import sys
import tempfile
from collections import Counter
from contextlib import chdir

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.colors import ListedColormap
from PIL import Image

import dnflearn as dl
from dnflearn_proofs.ledger.numbered import RESULTS
from manual import run_examples
from support import ROOT


def axes(width, height):
    return plt.subplots(figsize=(width, height), layout="constrained")[1]


def claims(_):
    ax, left = axes(6.4, 6), np.zeros(len(RESULTS))
    counts = [Counter(claim.method for claim in result.claims()) for result in RESULTS]
    colours = {"proved": "C2", "symbolic": "C0", "exhaustive": "C9", "sampled": "C7"}
    for method, colour in (colours | {"witness": "C3"}).items():
        widths = [count[method] for count in counts]
        ax.barh([result.title for result in RESULTS], widths, left=left, color=colour, label=method)
        left += widths
    ax.set(xlabel="claims", ylim=(len(RESULTS), -1))
    ax.legend(loc="center right")
    return ax


def levin(page):
    spectrum, (_, panels) = dl.exact.spectrum(page["f"]), plt.subplots(1, 4, sharey=True)
    vectors = (np.arange(16)[:, None] >> np.arange(4)) & 1
    for ax, z in zip(panels, page["P"], strict=True):
        bucket = [tuple(np.flatnonzero(a).tolist()) for a in vectors if all(a @ page["R"] % 2 == z)]
        labels = ["{" + ",".join(map(str, a)) + "}" for a in bucket]
        colours = ["C1" if a == (0, 2) else "C0" for a in bucket]
        ax.bar(labels, [float(spectrum.get(a, 0)) for a in bucket], color=colours)
        ax.axhline(0, color="grey", linewidth=0.8)
        ax.set_title(f"z = {z[0]}{z[1]}")
        ax.tick_params("x", rotation=90)
    panels[0].set(ylabel="coefficient", yticks=[-0.25, 0, 0.25, 0.5, 0.75])
    ax.figure.set(size_inches=(6.4, 2.6), layout_engine="constrained")
    return ax


def tables(page):
    right = dl.TruthTable.of(dl.DNF(4, [{0: 1, 1: 0}])).values
    back = dl.TruthTable.of(dl.DNF(4, page["cover"](right, 4))).values
    ax = axes(6.4, 1.4)
    ax.pcolormesh([back, right], cmap=ListedColormap(["0.92", "C0"]), edgecolors="white")
    ax.set_yticks([0.5, 1.5], [f"came back: {dl.DNF(4, page['cover'](right, 4))}", "x0 & ~x1"])
    ax.set_xticks(np.arange(16) + 0.5, range(16))
    ax.set_xlabel("index in the table (blue is true)")
    return ax


def failures(page):
    rng, names = np.random.default_rng(1), list(page["options"].names)
    values = dict.fromkeys(page["flags"], (False, True))
    values |= {name: (None, *sizes) for name, sizes in page["sizes"].items()}
    rows = [{name: v[rng.integers(len(v))] for name, v in values.items()} for _ in range(40)]
    terms = page["result"].hypothesis.terms
    causes = np.array([dl.Rules(page["options"], [term]).predict(rows) for term in terms])
    failed, ax = page["fails"](rows), axes(7.2, 3)
    for x, i in enumerate(np.lexsort([*causes[::-1], failed])):
        blamed = {name for j in np.flatnonzero(causes[:, i]) for name in terms[j]}
        for y, name in enumerate(names):
            text = {True: "●", False: "○", None: "○"}.get(rows[i][name], rows[i][name])
            colour = "C3" if name in blamed else "0.65"
            size = 8 if isinstance(text, str) else 6
            ax.text(x, y, text, color=colour, ha="center", va="center", size=size)
    passed = len(rows) - failed.sum()
    ax.axvline(passed - 0.5, color="black", linewidth=0.8)
    ax.set_xticks([passed / 2, (passed + len(rows)) / 2], ["builds that pass", "builds that fail"])
    ax.set_yticks(range(len(names)), names, size=8)
    ax.set(xlim=(-1, len(rows)), ylim=(len(names), -1), xlabel="● set    ○ not set")
    return ax


def drawn(page):
    """Return the picture that the page draws itself."""
    return page["ax"]


PICTURES = {
    "claims": ("check-papers.md", claims),
    "levin": ("levin.md", levin),
    "tables": ("testing.md", tables),
    "failures": ("failures.md", failures),
    "rules": ("models.md", drawn),
    "shapley": ("shapley.md", drawn),
    "diagram": ("circuits.md", drawn),
}


def main(names):
    for name in names or PICTURES:
        page, draw = PICTURES[name]
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            draw(run_examples(ROOT / "docs" / page)).figure.savefig("picture.png", dpi=100)
            few_colours = Image.open("picture.png").convert("RGB").quantize(48, Image.FASTOCTREE)
            few_colours.save(ROOT / "docs" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:])
