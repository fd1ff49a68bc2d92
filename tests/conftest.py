import os
from pathlib import Path

import pytest

from lm_core import read_corpus, split
from lm_core.paths import APP_FOLDER


@pytest.fixture(scope="session")
def test_data():
    """The folder of published corpora and answers, which are not part of the project."""
    folder = os.environ.get("LM_EXPLORER_TEST_DATA")
    if not folder:
        pytest.skip("LM_EXPLORER_TEST_DATA does not name a folder of published corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def stories():
    """The default corpus, split as the dashboard splits it."""
    return split(read_corpus(APP_FOLDER / "sample_data" / "stories.txt"))
