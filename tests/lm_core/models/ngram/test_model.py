"""The engine against the plain reference, and the promises of the public interface."""

import math

import numpy as np
import pandas as pd
import pytest

from lm_core import (
    AbsoluteDiscounting,
    AddK,
    Corpus,
    CorpusError,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    SettingsError,
    WittenBell,
    train,
)
from lm_core.models.ngram import model as ngram_model
from lm_core.models.ngram.counting import sorting
from tests.reference import END, START, UNKNOWN, Reference, random_case

TOY = ["a b c", "a b d"]
SMOOTHED = [AddK(1), Interpolation(0.5), WittenBell(), AbsoluteDiscounting(0.5), KneserNey()]


@pytest.mark.parametrize("seed", range(300))
def test_scores_equal_the_reference(seed, monkeypatch):
    if seed % 2:  # the seams between shards and batches must not show
        monkeypatch.setattr(sorting, "SHARD_SIZE", 5)
        monkeypatch.setattr(sorting, "BLOCK_SIZE", 30)
        monkeypatch.setattr(ngram_model, "BATCH_TOKENS", 7)
        monkeypatch.setattr(ngram_model, "SHORT_TEXT_BYTES", seed % 4 // 2 * 10**6)
    texts, options, held_out = random_case(seed)
    model, reference = train(texts, **options), Reference(texts, **options)
    expected = [reference.score(text) for text in held_out]
    for text, probabilities in zip(held_out, expected, strict=True):
        assert list(model.explain(text).probability) == pytest.approx(probabilities, rel=1e-9)
    bits = [-math.log2(p) if p else math.inf for probabilities in expected for p in probabilities]
    result = model.evaluate(held_out)
    assert (result.tokens, result.entropy) == (len(bits), pytest.approx(np.mean(bits)))
    assert (model.known_tokens, model.vocab_size) == (len(reference.known), reference.size)


@pytest.mark.parametrize("seed", range(300, 450))
def test_next_tokens_equal_the_reference_and_sum_to_one(seed):
    texts, options, held_out = random_case(seed)
    model, reference = train(texts, **options), Reference(texts, **options)
    markers = {"<s>": START, "</s>": END, "<unk>": UNKNOWN}
    for prompt in ["", texts[0][:3], *held_out]:
        table = model.next_tokens(prompt, unknown=True)
        assert table.probability.is_monotonic_decreasing
        assert len(table) == model.known_tokens + 1
        for row in table.itertuples():
            token = markers[row.token] if row.marker else row.token
            share = model.vocabulary.unknown_tokens if token == UNKNOWN else 1
            expected = share * reference.after(reference.opening(prompt), token)
            assert row.probability == pytest.approx(expected, rel=1e-9)
        if table.probability.any() or options["smoothing"] != MaximumLikelihood():
            assert table.probability.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(450, 500))
def test_lowering_the_order_shares_the_counts_and_equals_training_afresh(seed):
    texts, options, held_out = random_case(seed)
    model = train(texts, **options)
    order = max(options["order"] - 1, 1)
    lower = model.with_order(order)
    fresh = train(texts, **options | {"order": order, "smoothing": model.smoothing.at_order(order)})
    assert lower.counts is model.counts is model.with_smoothing(WittenBell()).counts
    assert lower.evaluate(held_out).entropy == pytest.approx(fresh.evaluate(held_out).entropy)


@pytest.mark.parametrize("seed", range(500, 560))
def test_the_matched_order_is_the_longest_counted_ngram_in_use(seed):
    texts, options, held_out = random_case(seed)
    model, reference = train(texts, **options), Reference(texts, **options)
    for text in held_out:
        tokens, expected = reference.marked(text), []
        for end in range(1 if options["markers"] == "both" else 2, len(tokens) + 1):
            longest = min(end, model.order)
            used = range(1 if model.smoothing.interpolates else longest, longest + 1)
            expected.append(max([0, *(n for n in used if reference.counts[tokens[end - n : end]])]))
        assert list(model.explain(text).matched_order) == expected


def test_other_settings_recount():
    changes = {"order": 3, "cutoff": 1, "rare": "pool", "markers": "none", "smoothing": AddK(1)}
    changed = train(TOY).with_settings(**changes)
    assert changed.evaluate(TOY).entropy == train(TOY, **changes).evaluate(TOY).entropy


def test_measures_of_a_worked_example():
    result = train(TOY, smoothing=AddK(1), vocab_size=8).evaluate(["a c", "e"])
    # Of 16: a 3, c 2, </s> 3, then e 1, </s> 3.
    probability = 3 * 2 * 3 * 1 * 3 / 16**5
    assert result.log_likelihood == pytest.approx(math.log(probability))
    assert result.entropy_nats == pytest.approx(-math.log(probability) / 5)
    assert result.entropy_per_text == pytest.approx(-math.log2(probability) / 2)
    assert result.entropy_per_text_nats == pytest.approx(-math.log(probability) / 2)
    assert result.perplexity == pytest.approx(probability ** (-1 / 5))
    assert result.perplexity_known == pytest.approx((probability * 16) ** (-1 / 4))
    assert list(result.by_text().unknown) == [0, 1]
    assert result.impossible_ngram is None


@pytest.mark.parametrize("markers", ["end", "both", "none"])
def test_a_zero_probability_is_infinite_and_named(markers):
    model = train(TOY, order=2, smoothing=MaximumLikelihood(), markers=markers)
    result = model.evaluate(["a b c", "a b a"])
    assert result.perplexity == math.inf
    assert result.impossible_ngram == ("b", "a")
    assert model.evaluate(["zebra"]).impossible_ngram == ("<s>", "zebra")


@pytest.mark.parametrize("method", SMOOTHED, ids=lambda method: method.name)
@pytest.mark.parametrize("texts", [["a b c"], ["a"], ["the cat sat"] * 50, ["a", "b", "a b"]])
def test_degenerate_corpora_work(texts, method):
    model = train(texts, order=10, smoothing=method)
    assert math.isfinite(model.evaluate(["a b z", *texts]).perplexity)
    assert model.next_tokens("a", unknown=True).probability.sum() == pytest.approx(1)
    assert len(model.sample(3)) == 3


def test_more_than_a_million_distinct_tokens():
    words = [f"w{number}" for number in range(1_100_000)]
    texts = [" ".join(words[first : first + 10]) for first in range(0, len(words), 10)]
    model = train(texts, "whitespace", order=4, smoothing=MaximumLikelihood())
    assert model.known_tokens == 1_100_001
    assert list(model.explain(texts[-1]).probability) == pytest.approx([1 / 110_000] + [1] * 10)
    assert model.sample(1)[0].text in texts


def test_marker_spellings_in_a_text_are_ordinary_tokens():
    model = train(["a </s> <unk> b"], "whitespace", smoothing=MaximumLikelihood())
    table = model.explain("</s> <unk> zebra")
    assert list(table.probability) == [0.2, 0.2, 0, 0.2]
    assert list(table.marker) == [False, False, False, True]


def test_markers_typed_around_a_sentence_are_the_markers():
    model = train(TOY, order=2)
    assert model.explain("<s> a b </s>").equals(model.explain("a b"))
    assert model.next_tokens("<s> a").equals(model.next_tokens("a"))


@pytest.mark.parametrize("text", [None, ["a"], "a\ud800"])
def test_a_sentence_or_prompt_must_be_a_string(text):
    for ask in (train(TOY).explain, train(TOY).next_tokens):
        with pytest.raises(CorpusError, match="one valid string"):
            ask(text)


def test_small_numpy_integers_serve_as_options():
    model = train(TOY * 50, order=np.int8(3), vocab_size=np.uint8(200))
    assert len(model.sample(np.int8(100), max_tokens=np.int8(100))) == 100


def test_fallback_discounts_are_reported():
    assert "order 1, 2" in train(TOY, order=2).notes[0]


def test_default_smoothing_follows_the_order():
    assert train(TOY).smoothing == Interpolation(0.95)
    assert train(TOY, order=2).smoothing == KneserNey()


def test_progress_rises_to_one(monkeypatch):
    monkeypatch.setattr(sorting, "SHARD_SIZE", 2)
    reports = []
    train(TOY, order=3, progress=reports.append)
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_an_order_past_the_memory_budget_is_refused_naming_one_that_fits(monkeypatch):
    monkeypatch.setenv("LM_EXPLORER_MEMORY_MB", "2")
    texts = [" ".join(map(str, range(first, first + 100))) for first in range(0, 10_000, 100)]
    with pytest.raises(SettingsError, match="Order 5 fits"):
        train(texts, order=10)
    assert train(texts, order=5).counts.nbytes < 2_000_000
    assert train(["a b c d e"] * 2000, order=10).order == 10  # repetitive text needs little


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vocab_size": 4}, "Raise V to 6"),
        ({"vocab_size": 3, "cutoff": 1, "rare": "pool"}, "pooled"),
        ({"vocab_size": 2.5}, "whole number"),
        ({"vocab_size": "big"}, "'auto'"),
        ({"order": 0}, "from 1 to 10"),
        ({"order": 11}, "from 1 to 10"),
        ({"order": "2"}, "whole number"),
        ({"order": 3, "smoothing": Interpolation([0.5, 0.5])}, "needs 3"),
        ({"cutoff": -1}, "cut-off"),
        ({"tokenizer": "syllables"}, "'characters'"),
        ({"markers": None}, "'both'"),
        ({"smoothing": "kneser-ney"}, "AddK"),
    ],
)
def test_bad_settings_name_the_remedy(options, message):
    with pytest.raises(SettingsError, match=message):
        train(TOY, **options)


@pytest.mark.parametrize("method", [AddK, Interpolation, AbsoluteDiscounting])
@pytest.mark.parametrize("value", [-0.1, math.nan, math.inf, "0.5", None])
def test_bad_parameters_are_refused(method, value):
    with pytest.raises(SettingsError):
        method(value)


@pytest.mark.parametrize(
    "texts", [[], ["", "  "], "one string", 5, pd.DataFrame({"text": ["a"]}), [1], ["\ud800"]]
)
def test_bad_texts_are_refused(texts):
    with pytest.raises(CorpusError):
        Corpus.from_texts(texts)


def test_a_blank_sentence_is_refused():
    with pytest.raises(CorpusError, match="blank"):
        train(TOY).explain("  ")


def test_texts_are_trimmed_and_normalised():
    assert list(Corpus.from_texts([" cafe\u0301\u00a0", "", "b"])) == ["café", "b"]
