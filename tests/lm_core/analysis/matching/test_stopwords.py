import math
import random
from collections import Counter

import pytest

from lm_core import Corpus, train
from lm_core.analysis import counts
from lm_core.analysis.keywords import distinctive_ngrams
from lm_core.analysis.matching import Stopwords
from lm_core.tokens import Whitespace, training_stream

TEXTS = ["The cat, the dog.", "the cat won't sit", "A cattle catalogue, a Cat"]


@pytest.mark.parametrize(
    ("stopwords", "gone"),
    [
        (Stopwords(punctuation=True), {",", ".", "⟨/s⟩"}),
        (Stopwords(commonest=2), {"The", "the", "cat", "Cat"}),
        (Stopwords(typed="DOG,won’t;\n."), {"dog", "won", "'t", "."}),
    ],
)
def test_hiding_leaves_every_other_row_as_it_was(stopwords, gone):
    model = train(TEXTS)
    whole = counts.token_table(model)
    expected = whole[~whole.token.isin(gone)].reset_index(drop=True)
    assert len(expected) == len(whole) - len(gone)
    assert counts.token_table(model, stopwords=stopwords).equals(expected)


def test_a_subword_is_hidden_with_the_space_before_it():
    model = train(["the the the cat cat"], "bpe")
    assert "␣cat" in set(counts.token_table(model).token)
    assert "␣cat" not in set(counts.token_table(model, stopwords=Stopwords(typed="cat")).token)


def test_a_search_finds_hidden_tokens_and_lists_the_exact_one_first():
    model = train(["cattle cattle cattle cat cat Cat"])
    found = counts.token_table(model, "Cat", stopwords=Stopwords(commonest=5))
    assert list(found.token) == ["Cat", "cat", "cattle"]
    assert list(found["rank"]) == [3, 2, 1]


def test_an_ngram_with_a_hidden_token_shows_only_if_that_is_asked_for():
    model, stopwords = train(TEXTS, order=2), Stopwords(True, typed="the a")
    table, matching = counts.commonest_ngrams(model, stopwords=stopwords)
    assert set(table["n-gram"]) == {"cat won", "won 't", "'t sit", "cattle catalogue"}
    assert matching == 4
    table, _ = counts.commonest_ngrams(model, containing="the", stopwords=stopwords)
    assert set(table["n-gram"]) == {"the dog", "the cat"}


@pytest.mark.parametrize("length", [1, 2, 3])
def test_distinctive_ngrams_equal_the_formula(length):
    rng = random.Random(length)
    sides = [
        [rng.choices(letters, k=rng.randint(1, 6)) for _ in range(50)]
        for letters in ("aabc", "bcd")
    ]
    tallies = [
        Counter(" ".join(t[at : at + length]) for t in side for at in range(len(t) - length + 1))
        for side in sides
    ]

    def score(ngram):
        prior, size = 0.1 * sum(t[ngram] for t in tallies), 0.1 * sum(t.total() for t in tallies)
        own = [t[ngram] + prior for t in tallies]
        odds = [math.log(n / (t.total() + size - n)) for n, t in zip(own, tallies, strict=True)]
        return (odds[0] - odds[1]) / math.sqrt(1 / own[0] + 1 / own[1])

    corpora = [Corpus.from_texts(map(" ".join, side)) for side in sides]
    streams = [training_stream(corpus, Whitespace(), True) for corpus in corpora]
    for hidden in ("", "b"):
        table = distinctive_ngrams(*streams, length, Stopwords(typed=hidden), 100)
        expected = {n: score(n) for n in tallies[0] + tallies[1] if hidden not in n.split()}
        assert dict(table.iloc[:, :2].to_numpy().tolist()) == pytest.approx(expected)
        assert list(table["count in second"]) == [tallies[1][n] for n in table.iloc[:, 0]]
