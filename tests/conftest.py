import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public networks (`data/`) and independent results (`expected/`)."""
    folder = os.environ.get("NETPORTRAIT_SHARED")
    if not folder:
        pytest.skip("NETPORTRAIT_SHARED does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def expected():
    """Loads a file of values from an independent implementation."""
    return lambda name: json.loads((Path(__file__).parent / f"expected/{name}.json").read_text())
