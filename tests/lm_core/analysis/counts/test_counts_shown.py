"""The Frequencies page's figures, against counting by hand."""

import string
from collections import Counter

import numpy as np
import pytest

from lm_core import AddK, Corpus, KneserNey, SettingsError, train
from lm_core.analysis.counts import frequencies, ngrams
from lm_core.analysis.keywords import distinctive_ngrams
from lm_core.models.ngram.settings import Settings
from lm_core.tokens import Words, is_unspaced, training_stream
from pages.workspace import overview

TOY = ["the cat sat on the mat", "the dog sat on the log", "the cat saw the dog"]


def plain_ngrams(model, texts):
    marked = [["⟨s⟩", *model.tokenize(text), "⟨/s⟩"] for text in texts]
    spans = (zip(*(text[n:] for n in range(model.order)), strict=False) for text in marked)
    return Counter(ngram for span in spans for ngram in span)


def test_token_table():
    model = train(TOY, smoothing=AddK(1), cutoff=1, vocab_size=20)
    table = frequencies.token_table(model)
    assert list(table.iloc[0]) == [1, "the", 6, 6 / 20, pytest.approx(7 / 37), True]
    assert list(table.iloc[1])[:3] == [2, "⟨/s⟩", 3]
    assert list(table.iloc[-1]) == [9, "saw", 1, 1 / 20, pytest.approx(1 / 37), False]
    assert list(frequencies.token_table(model, "OG")["rank"]) == [6, 8]


def test_markers_spaces_and_their_lookalikes_have_different_labels():
    words = frequencies.token_table(train(["</s> ⟨/s⟩ \u200b"], "whitespace")).token
    assert set(words) == {"</s>", "“⟨/s⟩”", "⟨/s⟩", "U+200B"}
    letters = train(["␣ \t\u0301"], "characters", markers="none")
    assert set(frequencies.token_table(letters).token) == {"“␣”", "␣", "⇥", "◌\u0301"}
    assert list(frequencies.token_table(letters, " ").token) == ["␣"]


def test_zipf_fit_finds_a_planted_exponent():
    texts = [" ".join([f"w{rank}"] * round(20_000 / rank**1.3)) for rank in range(1, 200)]
    assert frequencies.zipf(train(texts)).exponent == pytest.approx(-1.3, abs=0.01)
    assert frequencies.zipf(train(["a a"])).exponent is None


def test_vocabulary_growth():
    points = frequencies.vocabulary_growth(train(["a b a", "c b"])).points
    assert list(points.distinct) == [1, 2, 2, 3, 3]


@pytest.mark.parametrize("order", [2, 3])
def test_good_turing(stories, order):
    model = frequencies.uncut(train(stories.train, cutoff=3), order)
    seen, new = plain_ngrams(model, stories.train), plain_ngrams(model, stories.test)
    number = Counter(seen.values())
    for r, ngram_count, estimate, mean in frequencies.good_turing(model, stories.test).to_numpy():
        assert ngram_count == number[r]
        assert estimate == pytest.approx((r + 1) * number[r + 1] / number[r])
        again = sum(new[ngram] for ngram, count in seen.items() if count == r)
        assert mean == pytest.approx(again / number[r] * seen.total() / new.total())


@pytest.mark.parametrize(
    ("prefix", "token"), [("", "door"), ("of the", ""), ("in", "and"), ("zebra", "")]
)
def test_filtered_ngrams(stories, prefix, token):
    model = train(stories.train, order=3)
    table, matching = ngrams.commonest_ngrams(model, prefix, token)
    expected = {
        " ".join(ngram): count
        for ngram, count in plain_ngrams(model, stories.train).items()
        if list(ngram[: len(prefix.split())]) == prefix.split() and token in ("", *ngram)
    }
    assert dict(zip(table["n-gram"], table["count"], strict=True)) == expected
    assert matching == len(expected)
    assert table["count"].is_monotonic_decreasing


def test_lines_in_context_keep_their_quotation_marks_apart():
    model = train(['"One, two, three, four, five," she said to me.', "Say to me"])
    lines, occurrences = ngrams.lines_in_context(model, model.vocabulary.ids_of(["to", "me"]))
    assert occurrences == 2
    assert lines.to_numpy().tolist() == [
        ['four, five," she said ', "to me", "."],
        ["Say ", "to me", ""],
    ]


def test_bigram_grid():
    model = train(TOY, order=2, smoothing=AddK(1), vocab_size=10)
    grid = ngrams.bigram_grid(model, "the cat zebra").set_index(["first", "second"])
    assert list(grid.loc["the", "cat"]) == pytest.approx([2, 6, 2 / 6, 3 / 16, 18 / 16, True])
    assert list(grid.loc["⟨s⟩", "the"]) == pytest.approx([3, 3, 1, 4 / 13, 12 / 13, True])
    assert list(grid.loc["zebra (unknown)", "⟨/s⟩"]) == pytest.approx(
        [0, 0, np.nan, 1 / 10, 0, False], nan_ok=True
    )
    assert ngrams.bigram_grid(model.with_smoothing(KneserNey()), "the")["count"].sum() == 3
    assert len(ngrams.bigram_grid(model, " ".join(string.ascii_lowercase))) == 27 * 27
    with pytest.raises(SettingsError, match="from 1 to 40"):
        ngrams.bigram_grid(model, " ".join(string.ascii_letters))


@pytest.mark.parametrize("rare", ["drop", "pool"])
def test_the_grid_has_the_real_counts_of_cut_and_unknown_tokens(rare):
    model = train(TOY, order=2, cutoff=1, rare=rare)
    grid = ngrams.bigram_grid(model, "the mat zebra").set_index(["first", "second"])
    assert list(grid["count"]["the"][["mat (cut)", "zebra (unknown)"]]) == [1, 0]
    assert grid.smoothed["the", "mat (cut)"] == pytest.approx(
        model.explain("the mat").probability[1]
    )


@pytest.mark.parametrize(
    ("tokenizer", "prefix", "containing", "expected"),
    [
        ("words", "<s>", "", {"⟨s⟩ a", "⟨s⟩ b"}),
        ("whitespace", "⟨s⟩ a", "", {"⟨s⟩ a"}),
        ("words", "", "⟨/s⟩", {"b ⟨/s⟩"}),
        ("words", "", "</s>", {"b ⟨/s⟩"}),
        ("characters", "", "␣", {"a ␣", "␣ b"}),
        ("characters", "a ␣", "", {"a ␣"}),
        ("characters", "a ", "", {"a ␣"}),
        ("characters", "⟨s⟩ b", "", {"⟨s⟩ b"}),
    ],
)
def test_filters_read_tokens_as_the_table_shows_them(tokenizer, prefix, containing, expected):
    table, _ = ngrams.commonest_ngrams(train(["a b", "b"], tokenizer, order=2), prefix, containing)
    assert set(table["n-gram"]) == expected


def test_the_token_search_finds_a_marker_by_either_spelling():
    for search in ("</s>", "⟨/s⟩"):
        assert list(frequencies.token_table(train(TOY), search).token) == ["⟨/s⟩"]


def test_distinctive_ngrams_prefer_evidence_to_a_single_sighting():
    good = Corpus.from_texts(["the great film"] * 30 + ["the dull fluke"])
    bad = Corpus.from_texts(["the dull film"] * 30 + ["the worst film"])
    good, bad = (training_stream(corpus, Words(), True) for corpus in (good, bad))
    table = distinctive_ngrams(good, bad)
    assert list(table[table.score > 0].token) == ["great", "fluke"]
    assert table[table.score < 0].iloc[0].tolist()[::2] == ["dull", 1]
    assert "worst" in set(table.token)
    assert distinctive_ngrams(good, good).empty


def test_overview():
    corpus, settings = Corpus.from_texts(["a", "a b c", "a b c d"]), Settings(cutoff=1)
    assert overview.size_of_training(corpus, settings) == (8, 4, 1, 1)
    assert overview.first_texts(corpus, settings)[0] == ["⟨s⟩", "a", "⟨/s⟩"]
    assert np.array_equal(overview.text_lengths(corpus, settings).texts, [1, 1, 1])
    assert is_unspaced(Corpus.from_texts(["ภาษาไทยไม่เว้นวรรค"]))
    assert not is_unspaced(corpus)
