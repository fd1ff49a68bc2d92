import pytest

from lm_core import CorpusError
from lm_core.text.reading import Upload, read_corpus


@pytest.fixture
def read():
    """Read a file given by its name and its text or bytes."""

    def read(name, data, **options):
        return read_corpus(
            Upload(name, data.encode() if isinstance(data, str) else data), **options
        )

    return read


@pytest.fixture
def refusal(read):
    """The message with which a file is refused. It must name the file."""

    def refusal(name, data, **options):
        with pytest.raises(CorpusError) as caught:
            read(name, data, **options)
        assert name in str(caught.value)
        return str(caught.value)

    return refusal
