"""From `rng=` to a seed for the core."""

import numpy as np

from netportrait._types import Rng


def generator(rng: Rng) -> np.random.Generator:
    if isinstance(rng, int | np.integer) and rng < 0:
        raise ValueError(f"rng must be a seed of 0 or more, not {rng}")
    return np.random.default_rng(rng)


def draw_seed(rng: Rng) -> int:
    return int(generator(rng).integers(2**64, dtype=np.uint64))
