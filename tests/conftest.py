import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_files():
    """The folder that holds `reference/` and `data/`, which the project does not ship."""
    folder = os.environ.get("LNNLIB_TEST_FILES")
    if not folder:
        pytest.skip("set LNNLIB_TEST_FILES to the folder that holds reference/ and data/")
    return Path(folder)
