import numpy as np
import pytest

import lm_core as lm
from lm_core.models.neural import network_text, network_training
from lm_core.models.neural.network import Weights, forward, gradients
from lm_core.models.neural.network_text import contexts_at
from lm_core.tokens import START, UNKNOWN

TOY = ["the cat sat", "the dog sat", "a cat ran"]


@pytest.fixture(scope="module")
def short(stories):
    return lm.Corpus.from_texts(stories.train[:120])


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    shapes = (6, 3), (6, 5), (5,), (5, 6), (6,)
    weights = Weights(*(random.normal(size=shape) for shape in shapes))
    contexts, targets = random.integers(6, size=(9, 2)), random.integers(6, size=9)
    dropout = (random.random((9, 5)) > 0.3) / 0.7

    def loss_at(array, index, value):
        array[index], kept = value, array[index]
        probabilities = forward(weights, contexts, dropout)[-1]
        array[index] = kept
        return -np.log(probabilities[np.arange(9), targets]).sum()

    for array, slopes in zip(weights, gradients(weights, contexts, targets, dropout), strict=True):
        for index, value in np.ndenumerate(array):
            rise = loss_at(array, index, value + 1e-6) - loss_at(array, index, value - 1e-6)
            assert slopes[index] == pytest.approx(rise / 2e-6, abs=1e-6)


def test_a_context_never_reaches_into_the_text_before():
    ids = np.array([0, 5, 6, 2, 0, 7, 2])
    assert contexts_at(ids, np.array([1, 3, 6]), 3).tolist() == [[0, 0, 0], [0, 5, 6], [0, 0, 7]]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cutoff": 1, "rare": "pool", "lowercase": True},
        {"cutoff": 1, "vocab_size": 1000, "markers": "both"},
        {"cutoff": 1, "vocab_size": "closed"},
        {"tokenizer": "characters", "markers": "none", "vocab_size": None},
        {"tokenizer": "bpe", "merges": 5},
    ],
)
def test_it_is_a_distribution_over_the_ngram_vocabulary(options):
    network, counted = lm.train_network(TOY, steps=10, **options), lm.train(TOY, **options)
    assert (network.known_tokens, network.vocab_size) == (counted.known_tokens, counted.vocab_size)
    for prompt in ("", "the", "zebra the cat sat"):
        known = network.next_tokens(prompt)
        assert set(known.token) == set(counted.next_tokens(prompt).token)
        assert known.probability.min() > 0
        assert network.next_tokens(prompt, unknown=True).probability.sum() == pytest.approx(1)
    ids = network.encode(lm.Corpus.from_texts(["the zebra sat é", "a cat"])).ids
    scored, one_by_one = network.vocabulary.is_scored(ids), lm.LanguageModel.probabilities
    np.testing.assert_allclose(network.probabilities(ids)[scored], one_by_one(network, ids)[scored])


def test_three_sentences_are_learnt_by_heart():
    network = lm.train_network(TOY)
    assert network.sample(prompt="a", greedy=True)[0].text == "a cat ran"
    assert network.history[-1].held_out_loss is None
    assert "too short" in network.notes[0]
    assert np.isfinite(network.evaluate(["a zebra"]).perplexity)
    assert lm.train_network(TOY, vocab_size="closed").evaluate(["a zebra"]).impossible_tokens == 1


def test_it_keeps_the_best_checkpoint_and_expects_unknown_tokens(short, stories):
    network = lm.train_network(short)
    best = min(network.history, key=lambda checkpoint: checkpoint.held_out_loss)
    assert 0 < network.step == best.step < network.history[-1].step
    held_out = network.text.held_out
    bits = -np.log2(network.probabilities(held_out)[held_out != START])
    assert bits.mean() == pytest.approx(best.held_out_loss, abs=1e-4)
    ids = network.encode(stories.development).ids
    assert 0.01 < network.probabilities(ids)[ids == UNKNOWN].mean() < 0.5


def test_one_seed_gives_one_model():
    first, again, other = (lm.train_network(TOY, seed=seed, steps=8) for seed in (1, 1, 2))
    assert all(map(np.array_equal, first.weights, again.weights, strict=True))
    assert not np.array_equal(first.weights.output, other.weights.output)
    assert first.cache_key == again.cache_key != other.cache_key


def test_one_long_text_is_held_out_in_part(short):
    network = lm.train_network([" ".join(short)], steps=0)
    assert 0 < len(network.text.held_out) < len(network.text.learnt) / 4


def test_the_cap_raises_the_cutoff_or_lowers_the_merges(short, monkeypatch):
    monkeypatch.setattr(network_text, "MAX_VOCABULARY", 260)
    network = lm.train_network(short, steps=0)
    cutoff = network.settings.cutoff
    assert network.known_tokens <= 261 < lm.train(short, cutoff=cutoff - 1).known_tokens
    assert f"the cut-off is {cutoff}, not 0" in network.notes[0]
    assert lm.Mixture([network.settings.build(short), network]).vocab_size == network.vocab_size
    assert lm.train_network(short, tokenizer="bpe", steps=0).known_tokens == 261


def test_a_larger_n_only_divides_the_unknown_share():
    network = lm.train_network(TOY, steps=4)
    larger = network.with_vocab_size(network.known_tokens + 8)
    more_bits = larger.evaluate(["zebra"]).surprise - network.evaluate(["zebra"]).surprise
    assert more_bits == pytest.approx([3, 0])
    assert larger.cache_key != network.cache_key


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"context": 0}, "The context"),
        ({"seed": -1}, "The seed"),
        ({"steps": 1.5}, "steps"),
        ({"tokenizer": "bpe", "cutoff": 1}, "cannot have a cut-off"),
        ({"vocab_size": 2}, "too small"),
        ({"vocab_size": "closed", "cutoff": 1, "rare": "pool"}, "no room"),
        ({"learning_rate": 1000}, "diverged"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(lm.SettingsError, match=message):
        lm.train_network(TOY, **options)


def test_dropout_silences_some_units_and_scales_the_rest_to_keep_their_mean(short, monkeypatch):
    masks = []

    def spy(weights, contexts, targets, dropout):
        masks.append(dropout)
        return gradients(weights, contexts, targets, dropout)

    monkeypatch.setattr(network_training, "gradients", spy)
    lm.train_network(short, steps=5)
    drawn = np.concatenate(masks)
    assert (drawn == 0).mean() == pytest.approx(network_training.DROPOUT, abs=0.02)
    assert drawn.mean() == pytest.approx(1, abs=0.03)
