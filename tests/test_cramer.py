"""The Cramér distance, wherever a measure is taken."""

import json
from pathlib import Path

import networkx as nx
import pytest

from netportrait import divergence_by_distance, portrait_divergence

EXPECTED = json.loads((Path(__file__).parent / "expected/cramer.json").read_text())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: f"{case['a']}-{case['b']}")
def test_independent_values(case):
    a, b = (eval(case[side], vars(nx)) for side in "ab")
    options = {key: case[key] for key in ("weight", "bins") if key in case}
    value = portrait_divergence(a, b, measure="cramer", **options)
    assert value == pytest.approx(case["cramer"], abs=1e-12)
    terms = divergence_by_distance(a, b, measure="cramer", **options)
    assert terms.sum() == pytest.approx(value**2, abs=1e-12)
