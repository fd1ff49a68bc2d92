import functools
from unittest.mock import patch

import pytest
from streamlit.components.v2 import manifest_scanner

from lm_core.models import neural
from pages.server import cache, sessions
from pages.workspace.source import Source
from tests.lm_core.models.neural.tiny_models import write_model
from tests.pages.driving import uploads_of


@pytest.fixture(scope="session", autouse=True)
def _one_scan_for_components():
    """Each AppTest reads every installed package's metadata, which takes longer than its test."""
    scan = functools.cache(manifest_scanner.scan_component_manifests)
    with patch.object(manifest_scanner, "scan_component_manifests", scan):
        yield


@pytest.fixture(autouse=True)
def _nothing_downloaded(tmp_path, monkeypatch):
    """So that no page depends on the books and models that this machine happens to have."""
    monkeypatch.setenv("LM_EXPLORER_CACHE", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def _no_earlier_visits(monkeypatch):
    """AppTest's cookie is a mock's address in memory, which a later test can get again."""
    monkeypatch.setattr(sessions, "keep", lambda browser, visit: None)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    folder = write_model(tmp_path / "tiny", max_position_embeddings=512)
    monkeypatch.setenv("LM_EXPLORER_MODELS", str(folder))
    return neural.PretrainedRecipe("local:tiny").build()


@pytest.fixture
def real_models(monkeypatch):
    monkeypatch.undo()
    if not all(map(neural.is_ready, neural.entries())):
        pytest.skip("the models are not here: lm-explorer --fetch models")
    yield
    cache.shared.drop_idle(0)


@pytest.fixture
def wikipedia_pair(test_data):
    training, test = (test_data / "corpora" / f"wiki-en-{part}.word" for part in ("train", "test"))
    return Source(uploads_of(training), test=uploads_of(test), unit="line")
