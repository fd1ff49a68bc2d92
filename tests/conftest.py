import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """The folder of published corpora and answers, which are not part of the project."""
    folder = os.environ.get("LM_EXPLORER_TEST_DATA")
    if not folder:
        pytest.skip("LM_EXPLORER_TEST_DATA does not name a folder of published corpora")
    return Path(folder)
