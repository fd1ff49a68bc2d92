"""Folders that cannot be used, the offer, and downloads from a stand-in for the hub."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lm_core as lm
from lm_core.models import neural, plain_recipe, recipe_of
from lm_core.models.neural.pretrained import folders
from lm_core.models.neural.pretrained.store import folder_of
from pages.server import cache, jobs, store, transformers
from pages.server.lazy_model import LazyModel
from pages.server.waiting import watcher
from pages.ui import launcher
from tests.lm_core.models.neural import tiny_models as tiny
from tests.mock_hub import NAME

pytestmark = pytest.mark.usefixtures("hub")


@pytest.fixture
def refused(tmp_path):
    def check(name, error, words):
        with pytest.raises(error, match=words) as caught:
            lm.pretrained(name).evaluate(["a cat"])
        assert str(tmp_path) not in str(caught.value)

    return check


@pytest.mark.parametrize(
    ("kind", "option", "value"),
    [
        ("gpt2", "activation_function", "relu"),
        ("gpt2", "scale_attn_by_inverse_layer_idx", True),
        ("gpt2", "scale_attn_weights", False),
        ("gpt2", "n_layer", "two"),
        ("llama", "hidden_act", "gelu"),
        ("llama", "attention_bias", True),
        ("llama", "mlp_bias", True),
        ("llama", "rope_scaling", {"type": "linear", "factor": 2}),
        ("llama", "rope_parameters", {"rope_type": "llama3", "rope_theta": 10}),
        ("llama", "quantization_config", {"bits": 4}),
        ("llama", "auto_map", {"AutoModel": "own.Model"}),
        ("llama", "bos_token_id", None),
        ("llama", "eos_token_id", 999),
    ],
)
def test_an_option_that_is_not_implemented(tmp_path, refused, kind, option, value):
    refused(tiny.write_model(tmp_path / "m", kind, **{option: value}), lm.SettingsError, option)


def test_other_architectures_weights_and_tokenizers(tmp_path, refused):
    refused(tiny.write_model(tmp_path / "a", model_type="bert"), lm.SettingsError, "bert")
    biased = tiny.tensors_of("llama") | {"model.layers.0.self_attn.q_proj.bias": np.ones(16)}
    refused(tiny.write_model(tmp_path / "b", tensors=biased), lm.SettingsError, "q_proj.bias")
    whole = {name: values.astype(np.int8) for name, values in tiny.tensors_of("llama").items()}
    refused(tiny.write_model(tmp_path / "c", tensors=whole), lm.SettingsError, "I8")
    pickled = tiny.write_model(tmp_path / "d")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    refused(pickled, lm.SettingsError, "only as safetensors")
    lowering = tiny.tokenizer_definition() | {"normalizer": {"type": "Lowercase"}}
    tiny.write_json(tiny.write_model(tmp_path / "e") / "tokenizer.json", lowering)
    refused(tmp_path / "e", lm.SettingsError, "changes the text")


@pytest.mark.parametrize(
    "name", ["config.json", "tokenizer.json", "model-1.safetensors", "model.safetensors.index.json"]
)
def test_half_a_file(tmp_path, refused, name):
    path = tiny.write_model(tmp_path / "m", "untied-llama") / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    refused(path.parent, lm.CorpusError, f"{name} is damaged")


def test_missing_or_unusable_weights(tmp_path, refused):
    refused(tmp_path / "nowhere", lm.CorpusError, "no folder")
    (tiny.write_model(tmp_path / "a", "untied-llama") / "model-0.safetensors").unlink()
    refused(tmp_path / "a", lm.CorpusError, "is missing")
    refused(tiny.write_model(tmp_path / "b", intermediate_size=8), lm.CorpusError, "shape")
    tensors = tiny.tensors_of("gpt2")
    tensors["transformer.h.0.ln_1.bias"][0] = np.inf
    refused(tiny.write_model(tmp_path / "c", "gpt2", tensors), lm.CorpusError, "not numbers")


def test_a_model_past_the_budget_is_refused_before_its_weights_are_fetched(hub, refused):
    tiny.write_model(hub.folder, vocab_size=10**9)
    for name in (hub.folder, NAME):
        refused(name, lm.SettingsError, "MB of memory")
    assert hub.sent() == {"config.json"}


@pytest.mark.parametrize("kind", ["llama", "untied-llama"])
def test_a_download_then_needs_no_request(hub, tmp_path, kind):
    hub.folder = tiny.write_model(tmp_path / kind, kind)
    wanted = {path.name: path.stat().st_size for path in hub.folder.iterdir()}
    for name in ("pytorch_model.bin", "modeling.py"):
        (hub.folder / name).write_text("never fetched", encoding="utf-8")
    assert neural.download_size(neural.entry_named(NAME)) == sum(wanted.values())
    bits = lm.pretrained(NAME).evaluate(["a cat"]).entropy
    assert hub.sent() == set(wanted)
    assert not any("agent/" in request.headers["user-agent"] for request in hub.requests)
    hub.requests.clear()
    cache.shared.drop_idle(0)
    for name in (NAME, hub.folder):
        assert lm.pretrained(name).evaluate(["a cat"]).entropy == bits
    assert hub.requests == []


def test_failed_downloads(hub, refused):
    refused("school/other", lm.CorpusError, "no public model")
    hub.send = lambda name, data: data[::-1] if name == folders.WEIGHTS else data
    refused(NAME, lm.CorpusError, "checksum")
    hub.send = lambda name, data: data[:100] if name == folders.WEIGHTS else data
    refused(NAME, lm.CorpusError, "broke off")
    hub.is_offline = True
    refused(NAME, lm.CorpusError, "offline")
    assert not neural.is_ready(neural.entry_named(NAME))


@pytest.mark.parametrize("spoil", [lambda data: data[:-9], lambda data: data[:-9] + bytes(9)])
def test_a_file_that_is_damaged_later_is_fetched_again(hub, spoil):
    neural.fetch(entry := neural.entry_named(NAME))
    path = folder_of(entry) / folders.WEIGHTS
    path.write_bytes(spoil(path.read_bytes()))
    os.utime(path, (0, 0))
    with pytest.raises(neural.NotDownloadedError):
        neural.PretrainedRecipe(NAME).build()
    hub.requests.clear()
    assert lm.pretrained(NAME).vocab_size == tiny.TOKENS
    assert hub.sent() == {folders.WEIGHTS}


def test_a_download_shows_progress_and_can_be_cancelled(hub, monkeypatch):
    monkeypatch.setattr(jobs, "ABANDONED_SECONDS", -1)
    entry, left = neural.entry_named(NAME), threading.Event()
    hub.send = lambda name, data: data if name != folders.WEIGHTS or left.wait(30) else b""

    def watch(status):
        if status and folders.WEIGHTS in hub.sent():
            raise InterruptedError(status.done)

    def visit():
        watcher.set(watch)
        transformers.download(entry)

    with ThreadPoolExecutor(1) as pool:
        assert 0 < pool.submit(visit).exception().args[0] < 1
    job = jobs._jobs["download", entry]
    left.set()
    assert job.future.exception(30) is not None
    assert not neural.is_ready(entry)


def test_a_recipe_builds_only_what_is_on_offer_and_never_downloads(hub, stories):
    training = stories.parts()["training"]
    for key in ("school/other", str(hub.folder)):
        with pytest.raises(lm.SettingsError, match="not on offer"):
            recipe_of({"kind": "pretrained", "key": key}).build(training)
    recipe = recipe_of(plain_recipe(neural.PretrainedRecipe(NAME)))
    with pytest.raises(neural.NotDownloadedError, match="Download it first") as caught:
        LazyModel(recipe, training).evaluate(["a cat"])
    assert (caught.value.entry, hub.requests) == (recipe.entry, [])

    neural.fetch(recipe.entry)
    before, model = cache.shared.nbytes, store.model(recipe, training)
    assert cache.shared.nbytes - before > 4 * model.parameters
    assert store.model(recipe, training) is model
    assert LazyModel(recipe, training).training is None


def test_offered_folders_keep_their_paths_private_and_lend_their_tokenizer(tmp_path, monkeypatch):
    places = [tiny.write_model(tmp_path / parent / "mine") for parent in "ab"]
    monkeypatch.setenv("LM_EXPLORER_MODELS", os.pathsep.join(map(str, places)))
    first, second = neural.entries()[4:]
    assert first.key != second.key
    assert str(tmp_path) not in repr(first)
    (places[0] / folders.WEIGHTS).unlink()
    assert list(neural.tokenizer_of(first).table("a cat").id) == [97, 261]


def test_the_command_fetches_models_by_name(hub, capsys):
    with pytest.raises(SystemExit, match="not on offer"):
        launcher.main(["--fetch", "school/other"])
    launcher.main(["--fetch", "tiny"])
    assert "tiny is ready" in capsys.readouterr().out
    assert neural.is_ready(neural.entry_named(NAME))
