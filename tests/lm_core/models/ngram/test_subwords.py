import io
import math
import random
from collections import Counter

import numpy as np
import pytest

from lm_core import AddK, MaximumLikelihood, SettingsError, ngram_table, train, write_arpa
from lm_core.models import SamplingParams, plain_recipe, recipe_of
from lm_core.models.generation import generate
from lm_core.models.ngram import Settings
from lm_core.models.sampler import Sampler
from lm_core.tokens.bpe.spelling import bytes_of
from tests.reference import Reference, random_case


@pytest.mark.parametrize("seed", range(80))
def test_probabilities_equal_the_reference_and_sum_to_one(seed):
    texts, options, scored = random_case(seed)
    merges = random.Random(seed).choice([0, 3, 1000])
    options |= {"tokenizer": "bpe", "cutoff": 0, "merges": merges}
    model, reference = train(texts, **options), Reference(texts, **options)
    assert model.vocab_size == model.known_tokens == reference.size
    scored = [*scored, "猫 è"]
    result = model.evaluate(scored)
    expected = [probability for text in scored for probability in reference.score(text)]
    assert np.exp2(-result.surprise) == pytest.approx(expected)
    assert result.coverage == 1
    for prompt in ["", *([] if model.smoothing == MaximumLikelihood() else ["a b", "猫"])]:
        assert model.next_tokens(prompt).probability.sum() == pytest.approx(1)


def test_bits_per_byte_by_hand():
    model = train(["aab", "ab"], "bpe", merges=0, smoothing=AddK(1))
    assert model.evaluate(["aé"]).bits_per_byte == pytest.approx(7.377727, abs=1e-6)


@pytest.mark.parametrize(("markers", "total"), [("end", 7), ("both", 9), ("none", 5)])
def test_an_unknown_character_costs_all_unknown_tokens_and_then_its_name(markers, total):
    model = train(["aab", "ab"], "characters", smoothing=AddK(1), vocab_size=10, markers=markers)
    unknown = 10 - model.known_tokens
    bits = -math.log2(4 / (total + 10) * unknown / (total + 10) / 1_114_112)
    assert model.evaluate(["aé", "éa"]).bits_per_byte == pytest.approx(bits / 3)
    assert model.with_settings(vocab_size="closed").evaluate(["é"]).bits_per_byte == math.inf


def test_an_impossible_end_marker_is_no_part_of_bits_per_byte():
    result = train(["ab"], "characters", order=2, smoothing=MaximumLikelihood()).evaluate(["a"])
    assert (result.perplexity, result.bits_per_byte) == (math.inf, 0)


@pytest.mark.parametrize(
    ("tokenizer", "lowercase"),
    [("words", False), ("whitespace", False), ("characters", True), ("bpe", True)],
)
def test_tokens_that_do_not_spell_the_text_have_no_bits_per_byte(tokenizer, lowercase):
    assert train(["a b"], tokenizer, lowercase).evaluate(["a"]).bits_per_byte is None


def test_bits_per_byte_of_characters_on_the_stories(stories):
    results = (
        train(stories.train, "characters", order=n).evaluate(stories.development)
        for n in (1, 2, 3, 5)
    )
    assert [round(result.bits_per_byte, 2) for result in results] == [4.32, 3.30, 2.65, 2.09]


@pytest.mark.parametrize("sampling_params", [SamplingParams(), SamplingParams(temperature=2)])
@pytest.mark.parametrize("is_fast", [True, False])
def test_samples_draw_only_tokens_of_the_training_text(sampling_params, is_fast):
    model = train(["abc abc d"], "bpe", order=2, smoothing=AddK(0.1))  # `ab` is known, never seen
    sampler = (
        model.sampler(sampling_params, True, 0)
        if is_fast
        else Sampler(model, sampling_params, True, 0)
    )
    drawn = Counter(sample.text for sample in generate(sampler, 3000, "", 1))
    weights = {"abc": 1.1, " ": 0.1, "d": 0.1, "": 0.1}
    weights = {
        text: weight ** (1 / sampling_params.temperature) for text, weight in weights.items()
    }
    expected = {text: weight / sum(weights.values()) for text, weight in weights.items()}
    assert {text: n / 3000 for text, n in drawn.items()} == pytest.approx(expected, abs=0.03)
    left_out = sampler.chances_after(model.vocabulary.opening([])).left_out
    assert left_out == pytest.approx(1 - 1.4 / (1 + 0.1 * 259))


def test_a_sample_is_its_bytes_decoded():
    model = train(["é猫 👍 naïve", "猫é è"], "bpe", merges=3)
    samples = model.sample(200, prompt="é", max_tokens=8)
    for sample in samples:
        data = b"".join(map(bytes_of, model.vocabulary.spell(sample.ids)))
        assert sample.text == "é" + data.decode("utf-8", "replace")
        assert "".join(model.pieces("é", sample.ids)) == sample.text
    assert {"�", "猫"} <= set("".join(sample.text for sample in samples))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"merges": -1}, "from 0 to 50,000"),
        ({"merges": 50_001}, "from 0 to 50,000"),
        ({"merges": 2.5}, "whole number"),
        ({"cutoff": 1}, "Set the cut-off to 0"),
    ],
)
def test_bad_settings_name_the_remedy(options, message):
    with pytest.raises(SettingsError, match=message):
        train(["a"], "bpe", **options)


def test_notes_tell_of_an_early_stop_and_of_an_unused_size():
    assert train(["abab"], "bpe", merges=1).notes == []
    stopped, sized = train(["abab"], "bpe", merges=5, vocab_size=1000).notes
    assert "after 1 of 5 merges" in stopped
    assert "V is 258, not 1,000" in sized


def test_only_subwords_mind_the_merges():
    words, subwords = Settings(merges=5), Settings("bpe", merges=5)
    assert words.is_same(Settings())
    assert len({words, Settings(), subwords, Settings("bpe")}) == 3
    assert words.changed(tokenizer="bpe") == recipe_of(plain_recipe(subwords)) == subwords
    assert subwords.is_same(subwords.changed(vocab_size=None))
    older = {name: value for name, value in plain_recipe(words).items() if name != "merges"}
    assert recipe_of(older).merges == 1000


def test_exports_name_every_token_once():
    model = train(["é a é a"], "bpe", merges=1, order=2)
    assert set(ngram_table(model).query("order == 1").ngram) == {
        "</s>",
        "<U+0020>a",
        "<U+0020>",
        r"\xc3",
        r"\xa9",
    }
    write_arpa(model, file := io.BytesIO())
    section = file.getvalue().decode().split("\\1-grams:\n")[1].split("\n\n")[0]
    logs = {line.split("\t")[1]: float(line.split("\t")[0]) for line in section.split("\n")}
    assert len(logs) == 256 + 1 + 3
    assert sum(10**log for token, log in logs.items() if token != "<s>") == pytest.approx(1)
