"""The models on offer, where they have been fetched. Nothing here downloads."""

import pandas as pd
import pytest

from lm_core.models import neural
from lm_core.models.neural.pretrained.folders import read_json
from lm_core.models.neural.pretrained.store import folder_of
from pages.server import cache

STORIES = {
    "distilbert/distilgpt2": 1.42,
    "openai-community/gpt2": 1.35,
    "HuggingFaceTB/SmolLM2-135M": 1.35,
}
INSTRUCT = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module", autouse=True)
def _free_the_memory():
    yield
    cache.shared.drop_idle(0)


def built(key):
    if not neural.is_ready(neural.entry_named(key)):
        pytest.skip(f"{key} is not here: lm-explorer --fetch models")
    return neural.PretrainedRecipe(key).build()


@pytest.mark.parametrize("key", STORIES)
def test_the_answers_of_transformers(key, test_data):
    answers = pd.read_csv(test_data / "pretrained_answers.csv").query("model == @key")
    found = built(key).evaluate(answers.text).by_text()
    assert list(found.tokens) == list(answers.tokens)
    assert list(found.bits) == pytest.approx(list(answers.bits), abs=0.01)


@pytest.mark.parametrize(("key", "expected"), STORIES.items())
def test_bits_per_byte_on_the_stories(key, expected, stories):
    result = built(key).evaluate(stories.parts()["development"])
    assert result.bits_per_byte == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("key", [*STORIES, INSTRUCT])
def test_what_the_offer_says(key):
    model, entry = built(key), neural.entry_named(key)
    files = read_json(folder_of(entry), "receipt.json").values()
    assert entry.download_bytes == sum(file["size"] for file in files)
    assert entry.memory_bytes == pytest.approx(model.nbytes, abs=500_000)
    assert entry.chats == (model.chat_template is not None)


def test_a_chat():
    model, question = built(INSTRUCT), "What is the capital of France?"
    assert model.chat_prompt(question).endswith(f"{question}<|im_end|>\n<|im_start|>assistant\n")
    assert model.answer(question)[:2] == ("The capital of France is Paris.", "end")
