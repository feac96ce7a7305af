"""Long tables are read in bulk, with the results and the errors of reading row by row."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.formats import sheet
from dnflearn.formats.points import parse_points
from dnflearn.formats.tabular import parse_truth_table
from dnflearn.functions.function import Variables
from support import all_points


def outcome(read, text):
    try:
        return read(text).tolist()
    except dl.FormatError as error:
        return str(error)


@pytest.mark.parametrize("mark", ",;\t ")
@pytest.mark.parametrize("header", ["", "edcbay"])
def test_damage_anywhere_is_seen_as_it_is_row_by_row(monkeypatch, mark, header):
    rows = [header] * bool(header) + [map(str, [*x, x[0] ^ x[3]]) for x in all_points(5)]
    text, rng = "".join(mark.join(row) + "\n" for row in rows), np.random.default_rng(0)
    assert sheet.plain_rest(text, 11, 6) is not None
    places, slips = rng.integers(len(text), size=150), rng.choice(list('012x,; \n"é'), 150)
    texts = [text, *(text[:i] + c + text[i + 1 :] for i, c in zip(places, slips, strict=True))]
    readers = [
        lambda text: parse_truth_table(text)[0].predict(all_points(5)),
        lambda text: parse_points(text, "points", Variables(6, tuple("abcdey"))),
    ]
    in_bulk = [outcome(read, text) for read in readers for text in texts]
    monkeypatch.setattr(sheet, "plain_rest", lambda *_: None)
    assert in_bulk == [outcome(read, text) for read in readers for text in texts]
