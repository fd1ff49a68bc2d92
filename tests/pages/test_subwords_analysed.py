"""Every analysis on a subword model, most of whose known tokens never occur."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from lm_core import AddK, Corpus, Interpolation, MaximumLikelihood, Split, train
from lm_core.analysis import counts
from lm_core.analysis.comparison import at_common_size
from lm_core.analysis.matching import Stopwords
from lm_core.analysis.matching.typed_labels import typed_tokens
from lm_core.analysis.samples import draw_one, next_step, sample_table
from lm_core.analysis.sentences import extremes, first_unknown, impossible_ngram, ranking, working
from lm_core.models import SamplingParams
from lm_core.models.ngram import Settings
from lm_core.teaching import diagnose
from lm_core.teaching.game import deal, give_up, guess
from lm_core.tokens import START, BytePairs
from pages.frequencies import keywords
from pages.server.lazy_model import LazyModel
from pages.tune import sweeps
from pages.tune.unseen import unknown_token_costs, unseen_shares
from pages.workspace.basis import whole
from pages.workspace.best import find_best
from pages.workspace.overview import first_texts, size_of_training, text_lengths
from pages.workspace.trials import trial_for
from tests.reference import PlainBytePairs

MERGES = 60


@pytest.fixture(scope="module")
def parts(stories):
    training = [*stories.train[:40], "Le café 猫 the end.", "The naïve cat."]
    return Split(*map(Corpus.from_texts, (training, [*stories.development[:9], "犬 the café"])))


@pytest.fixture(scope="module")
def model(parts):
    return Settings("bpe", order=2, smoothing=Interpolation(0.7), merges=MERGES).build(parts.train)


@pytest.fixture(scope="module")
def plain(parts):
    return PlainBytePairs(parts.train, MERGES)


@pytest.fixture(scope="module")
def texts(parts, plain, model):
    """The labels of each training text's tokens."""
    return [
        list(map(model.tokenizer.label, plain.spell(plain.numbers(text)))) for text in parts.train
    ]


@pytest.fixture(scope="module")
def seen(texts):
    return Counter(token for text in texts for token in text)


@pytest.fixture(scope="module")
def bigrams(texts):
    return Counter(pair for text in texts for pair in pairwise(["⟨s⟩", *text, "⟨/s⟩"]))


def test_the_overview_counts_only_tokens_that_occur(parts, model, texts, seen):
    once = list(seen.values()).count(1)
    assert size_of_training(parts.train, model.settings) == (
        seen.total(),
        len(seen),
        once,
        0,
    )
    assert first_texts(parts.train, model.settings)[0][:20] == ["⟨s⟩", *texts[0], "⟨/s⟩"][:20]
    lengths = Counter(len(text).bit_length() for text in texts)
    found = text_lengths(parts.train, model.settings).texts
    assert list(found) == [lengths[bits] for bits in range(min(lengths), max(lengths) + 1)]


def test_frequencies_and_their_laws(parts, model, seen, bigrams):
    table = counts.token_table(model)
    assert dict(zip(table.token, table["count"], strict=True)) == seen | {"⟨/s⟩": len(parts.train)}
    assert list(table.probability) == pytest.approx(
        list(0.7 * table.share + 0.3 / model.vocab_size)
    )
    assert list(counts.token_table(model, r"\xe7").token) == [r"\xe7"]
    assert counts.token_table(model, r"\xff").empty
    law = counts.token_frequencies(model, 5).law
    assert (law.points["rank"].max(), law.points["count"].min()) == (len(seen), 1)
    assert -2 < law.exponent < 0
    assert counts.vocabulary_growth(model).points.distinct.max() == len(seen)
    for order, ngrams in ((1, seen | {"⟨/s⟩": len(parts.train)}), (2, bigrams)):
        rare = counts.good_turing(counts.uncut(model, order), parts.development)
        expected = Counter(n for n in ngrams.values() if n <= 8)
        assert dict(zip(rare["count"], rare["n-grams"], strict=True)) == expected


def test_ngrams_are_found_by_their_labels_and_quoted_as_written(parts, model, bigrams):
    table, number = counts.commonest_ngrams(model, limit=10**6)
    assert number == len(bigrams)
    for label, count, ids in zip(table["n-gram"], table["count"], table.ids, strict=True):
        assert bigrams[tuple(label.split())] == count
        lines, occurrences = counts.lines_in_context(model, np.array(ids), limit=1)
        assert occurrences == count
        quotation = "".join(lines.iloc[0]).replace("⟨s⟩", "").replace("⟨/s⟩", "")
        assert any(quotation in text for text in parts.train)
    assert counts.commonest_ngrams(model, "␣the")[1] == sum(a == "␣the" for a, _ in bigrams) > 0
    (ids,) = counts.commonest_ngrams(model, r"\xe7 \x8c")[0].ids
    assert list(counts.lines_in_context(model, np.array(ids))[0].match) == ["猫"]
    assert typed_tokens(model, "⟨s⟩ a ␣the ␣") == [START, "a", " the", " "]
    assert typed_tokens(model, "a the") == ["a", " the"]


def test_the_grid_holds_the_commonest_tokens(model, seen, bigrams):
    grid = counts.bigram_grid(model, counts.commonest_tokens(model, 8))
    shown = set(grid["first"]) - {"⟨s⟩"}
    assert sorted(map(seen.get, shown)) == sorted(seen.values())[-8:]
    assert list(grid["count"]) == [
        bigrams[pair] for pair in zip(grid["first"], grid.second, strict=True)
    ]
    never = counts.bigram_grid(model, r"\xff")
    assert never.known.all()
    assert list(never["count"]) == [0] * 4


def test_sentences_and_their_arithmetic(parts, model):
    explained = model.explain("a犬")
    assert list(working(model, "a犬").steps.token) == [
        "a",
        r"\xe7",
        r"\x8a",
        r"\xac",
        "⟨/s⟩",
    ]
    for place, probability in enumerate(explained.probability):
        worked = counts.token_arithmetic(model, "a犬", place)
        assert worked.floor + sum(step.contribution for step in worked.steps) == pytest.approx(
            probability
        )
        assert not worked.unknown
    table, result = ranking(model, parts.development)
    assert (table.unknown.sum(), first_unknown(result)) == (0, None)
    assert extremes(result, parts.development, 1) == (
        [table.sentence.iloc[0]],
        [table.sentence.iloc[-1]],
    )
    unsmoothed = model.with_smoothing(MaximumLikelihood()).with_order(1)
    assert impossible_ngram(unsmoothed.evaluate(["犬"])) == r"\x8a"
    assert whole(model, parts).result.perplexity == result.perplexity


def test_samples_and_their_sources(parts, model, seen):
    opening = model.vocabulary.opening([])
    step = next_step(model, opening, SamplingParams(), False, 1000)
    assert set(step.candidates.token) == {*seen, "⟨/s⟩"}
    assert step.candidates.probability.sum() + step.left_out == pytest.approx(1)
    assert draw_one(model, opening, SamplingParams(top_k=1), False, 0) == step.candidates.id[0]
    copier = model.with_settings(order=8, smoothing=MaximumLikelihood())
    samples = copier.sample(2, prompt="Le café 猫")
    assert samples[0].text == "Le café 猫 the end."
    row = sample_table(copier, samples).iloc[0]
    assert row.retypes
    assert row.perplexity == pytest.approx(copier.evaluate([row.text]).perplexity)
    marked, _ = counts.mark_copies(copier, samples, counts.usual_shortest(copier))
    assert marked.pieces == [("Le café 猫", True, True), (" the end.", True, False)]
    assert (marked.sources, marked.share) == ([(41, row.text)], 1)
    assert counts.copied_shares(copier, [[samples[0].ids]], 2) == [1]


def test_every_sweep_passes_through_the_models_own_figure(parts, model):
    trial = trial_for(model, parts.development)
    curves = [
        sweeps.parameter_curve(trial, 1),
        sweeps.cutoff_curve(trial),
        sweeps.parameter_by_cutoff(trial),
        sweeps.order_curve(trial, 3),
        sweeps.learning_curve(trial),
        sweeps.method_comparison(trial),
    ]
    for sweep in curves:
        assert np.isclose(sweep.table["held-out"], trial.result.perplexity).any()
        assert set(sweep.table.get("cut-off", [0])) == {0}
        assert set(sweep.table.get("V", [model.vocab_size])) == {256 + MERGES + 1}
    best = find_best(trial)
    assert (
        model.with_smoothing(best.smoothing).evaluate(trial.text).perplexity
        == best.after
        < best.before
    )


def test_less_text_keeps_the_tokens_only_on_request(parts, model):
    part = parts.train.take(np.arange(5))
    same, refitted = model.with_less_text(part, same_tokens=True), model.with_less_text(part)
    assert same.tokenizer == model.tokenizer != refitted.tokenizer
    assert same.cache_key != refitted.cache_key


def test_nothing_is_unknown_but_some_is_unseen(parts, model, plain, seen):
    trial = trial_for(model, parts.development)
    costs = unknown_token_costs(trial).table
    assert not costs[["kept for unknown tokens", "really unknown"]].to_numpy().any()
    held_out = [token for text in trial.text for token in plain.spell(plain.numbers(text))]
    new = sum(model.tokenizer.label(token) not in seen for token in held_out)
    unigram = unseen_shares(trial).iloc[0]
    assert unigram["really unseen"] == pytest.approx(new / trial.result.tokens)
    assert unigram["probability for unseen"] == pytest.approx(
        0.3 * (1 - (len(seen) + 1) / model.vocab_size)
    )


def test_two_corpora_are_contrasted_in_the_same_tokens():
    first, second = (
        Corpus.from_texts(["cat dog"] * 9 + ["cat"]),
        Corpus.from_texts(["cat cow"] * 9 + ["dog"]),
    )
    table = keywords._keywords([first, second], BytePairs(), 1, Stopwords()).set_index("token")
    assert (table.score.idxmax(), table.score.idxmin()) == ("␣dog", "␣cow")
    assert list(table.loc["cat", ["count in first", "count in second"]]) == [10, 9]


def test_a_common_size_leaves_subwords_alone(parts, model):
    models = {"x": model, "y": LazyModel(Settings("bpe", merges=0), parts.development)}
    sizes = [each.vocab_size for each in at_common_size(models, always=True).values()]
    assert sizes == [257 + MERGES, 257]


def test_diagnosis_finds_an_n_of_only_the_tokens_seen():
    corpus, settings = (
        Corpus.from_texts(["aab", "ab"]),
        Settings("bpe", smoothing=AddK(1), merges=0),
    )
    assert diagnose(corpus, ["a"], settings, f"{4 / 264 * 3 / 264:.9f}", "probability").agrees
    found = diagnose(corpus, ["a"], settings, f"{4 / 9 * 3 / 9:.9f}", "probability")
    assert found.explanations[0].vocab_size == 2


def test_the_game_takes_a_word_for_the_token_with_its_space():
    model = train(["I saw the cat", "I saw the dog"], "bpe", order=2)
    (game,) = deal(model, Corpus.from_texts(["I saw the the the the the the the"]), 0)
    while len(game.revealed) < len(game.tokens) - 1:
        game = give_up(game, model)
    game = guess(game, model, "the")
    assert (game.player_score, game.revealed_text) == (3, game.text)
