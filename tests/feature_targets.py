"""Targets over named features, for the tests and the benchmarks."""

import gzip
import re
from collections import defaultdict
from functools import reduce
from operator import and_, or_

import numpy as np
from oxidd.bdd import BDDManager

import dnflearn as dl
from dnflearn.inputs.features import UniformValues
from support import ROOT

VSFTPD = ROOT.parent / "shared/data/configurations/vsftpd.otter.gz"
MIXED = dl.Features(
    {f"c{i}": list("abcdefgh"[:size]) for i, size in enumerate([3, 4, 5, 6, 8])}
    | {f"n{i}": range(100_000) for i in range(3)}
    | {f"f{i}": bool for i in range(20)}
)
FLAGS = dl.Features({f"option{i}": bool for i in range(60)})


def uniform_rows(space, m, seed):
    return space.decode(UniformValues(space).draw(np.random.default_rng([seed, 99]), m))


def random_rules(seed, count=10):
    """Rules of 2 to 5 conditions over `MIXED`. A third of its intervals have two ends."""
    rng = np.random.default_rng([seed, 98])

    def condition(name):
        if name[0] == "f":
            return bool(rng.integers(2))
        if name[0] == "c":
            values = MIXED[name].values
            return set(rng.permutation(values)[: rng.integers(1, len(values))].tolist())
        low, high = sorted(rng.integers(100_000, size=2).tolist())
        return [(low, high), (low, 99_999), (0, high)][rng.integers(3)]

    chosen = (rng.permutation(MIXED.names)[: rng.integers(2, 6)].tolist() for _ in range(count))
    return dl.Rules(MIXED, [{name: condition(name) for name in names} for names in chosen])


def rare_failure(seed):
    """An AND of 12 of the 60 `FLAGS`, and a point at which it is true."""
    rng = np.random.default_rng([seed, 97])
    x = dict(zip(FLAGS.names, (rng.random(60) < 0.5).tolist(), strict=True))
    return dl.Rules(FLAGS, [{k: x[k] for k in rng.permutation(FLAGS.names)[:12].tolist()}]), x


def vsftpd():
    """Return vsftpd's options, and the condition under which each of its lines runs.

    A condition is a node of a decision diagram, so that two are equal just if they always agree.
    """
    with gzip.open(VSFTPD, "rt") as file:
        head, *entries = re.split(r"^[#=]{4,}\n", file.read(), flags=re.MULTILINE)
    options = Options()
    lines = [options.false] * int(head.split()[1])
    sharing = defaultdict(list)
    for entry in filter(None, entries):
        locations, _, cubes = re.split(r"^-{4,}\n", entry, flags=re.MULTILINE)
        sharing[locations] += [map(int, cube.split(",")) for cube in cubes.split()]
    for locations, cubes in sharing.items():
        node = options.node([{j: [v] for j, v in enumerate(cube) if v >= 0} for cube in cubes])
        for location in map(int, locations.split()):
            lines[location] |= node
    return options, lines


class Options:
    """vsftpd's options, as features and as the variables of decision diagrams."""

    space = dl.Features({f"o{j}": [0, 1, 2, 3] if j == 28 else bool for j in range(30)})

    def __init__(self):
        self.manager = BDDManager(1 << 22, 1 << 18, 1)
        self.manager.add_vars(31)
        self.false, self.true = self.manager.false(), self.manager.true()
        bits = [(~self.manager.var(j), self.manager.var(j)) for j in range(31)]
        self.values = bits[:30]
        self.values[28] = [bits[28][v & 1] & bits[30][v >> 1] for v in range(4)]

    def node(self, boxes):
        """Return the diagram of an OR of boxes."""
        sides = (
            [reduce(or_, (self.values[j][v] for v in side)) for j, side in box.items()]
            for box in boxes
        )
        return reduce(or_, (reduce(and_, parts, self.true) for parts in sides), self.false)

    def function(self, lines):
        """Return the batch function that says which lines run."""
        numbers = {node: i for i, node in enumerate(dict.fromkeys(lines))}
        places = [numbers[node] for node in lines]

        def values(node, bits, known):
            if node not in known:
                high, low = (values(child, bits, known) for child in node.cofactors())
                known[node] = np.where(bits[node.node_var()], high, low)
            return known[node]

        def runs(X):
            bits = [*(X[name] & 1 for name in self.space.names), X["o28"] >> 1]
            known = {
                self.false: np.zeros(len(bits[0]), bool),
                self.true: np.ones(len(bits[0]), bool),
            }
            return np.stack([values(node, bits, known) for node in numbers], axis=1)[:, places]

        return runs
