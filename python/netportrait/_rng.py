"""From `rng=` to a seed for the core."""

import numpy as np

from netportrait._types import Rng


def draw_seed(rng: Rng) -> int:
    return int(np.random.default_rng(rng).integers(2**64, dtype=np.uint64))
