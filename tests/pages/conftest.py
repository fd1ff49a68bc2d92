import pytest

from pages.workspace.source import Source
from tests.pages.driving import uploads_of


@pytest.fixture
def wikipedia_pair(test_data):
    training, test = (test_data / "corpora" / f"wiki-en-{part}.word" for part in ("train", "test"))
    return Source(uploads_of(training), test=uploads_of(test), unit="line")
