import os
from pathlib import Path
from unittest.mock import patch

import httpx2
import huggingface_hub
import pytest
from huggingface_hub.utils import _http

from lm_core import read_corpus, split
from lm_core.base.paths import APP_FOLDER
from lm_core.models.ngram import METHODS
from lm_core.models.recipe import KINDS
from pages.server import cache
from tests.extensions import dirichlet_method, echo_recipe
from tests.lm_core.models.neural import tiny_models
from tests.mock_hub import NAME, Hub
from tests.serving import serve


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


@pytest.fixture
def echo():
    """The recipe of a new kind of model, which is forgotten after the test."""
    with patch.dict(KINDS):
        yield echo_recipe()


@pytest.fixture
def dirichlet():
    """A new smoothing method, likewise."""
    with patch.dict(METHODS):
        yield dirichlet_method()
    cache.shared.drop_idle(0)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("LM_EXPLORER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LM_EXPLORER_MODELS", NAME)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    hub = Hub(tiny_models.write_model(tmp_path / "hub"))
    transport = httpx2.MockTransport(hub)
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=transport))
    yield hub
    huggingface_hub.set_client_factory(_http.default_client_factory)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The dashboard on loopback. Its library folder is empty, and it must log no traceback."""
    folder = tmp_path_factory.mktemp("server")
    with (
        (folder / "log").open("wb") as log,
        serve(log=log, LM_EXPLORER_CACHE=str(folder)) as running,
    ):
        yield running
    logged = (folder / "log").read_text(encoding="utf-8")
    assert "Traceback" not in logged, logged[-5000:]
