import random

import pyarrow as pa
import pytest

from lm_core import Corpus, SettingsError, train
from lm_core.tokens import BytePairs
from lm_core.tokens.bpe import pieces
from lm_core.tokens.stream import tokenize
from tests.reference import GPT2_PIECE, PlainBytePairs, awkward_texts


def merges_of(texts, number=100):
    fitted = BytePairs(merges=number).fit(Corpus.from_texts(texts))
    spell = fitted.all_tokens.to_pylist()
    return [(spell[left], spell[right], n) for left, right, n in fitted.learnt.in_order]


@pytest.mark.parametrize("seed", range(30))
def test_pieces_are_the_matches_of_the_pattern(seed):
    rng = random.Random(seed)
    # Cut anywhere, so that texts also start and end in white space and inside an ending.
    texts = [part for text in awkward_texts(rng, 60) for part in (text[:3], text[3:]) if part]
    cut = pieces.cut_into_pieces(pa.array(texts, pa.large_string()))
    found = cut.distinct.take(cut.codes).to_pylist()
    by_text = [found[first:last] for first, last in zip(cut.offsets, cut.offsets[1:], strict=False)]
    assert by_text == [GPT2_PIECE.findall(text) for text in texts]


@pytest.mark.parametrize("seed", range(60))
def test_learning_and_cutting_equal_the_plain_way(seed, monkeypatch):
    monkeypatch.setattr(pieces, "BATCH_BYTES", 100)
    rng = random.Random(seed)
    corpus, merges = awkward_texts(rng, 24), rng.choice([0, 1, 10, 60, 1000])
    training = corpus.take(list(range(0, len(corpus), 2)))
    plain, fitted = PlainBytePairs(training, merges), BytePairs(merges=merges).fit(training)
    assert list(fitted.learnt.in_order) == plain.merges
    assert len(set(fitted.all_tokens.to_pylist())) == 256 + len(plain.merges)
    stream = tokenize(corpus.texts, fitted, end_marker=False)
    expected = [token for text in corpus for token in ["<s>", *plain.spell(plain.numbers(text))]]
    assert stream.spell(stream.ids[:-1]) == expected


@pytest.mark.parametrize("seed", range(20))
def test_cutting_then_joining_gives_any_text_back(seed):
    rng = random.Random(seed)
    points = [point for point in rng.sample(range(0x110000), 40) if not 0xD800 <= point < 0xE000]
    anything = ["".join(map(chr, rng.choices([*points, 32, 233], k=30))) for _ in range(20)]
    corpus = Corpus.from_texts([*anything, *awkward_texts(rng, 20)])
    fitted = BytePairs(merges=rng.choice([0, 30, 300])).fit(corpus)
    assert [fitted.join(fitted.tokenize(text)) for text in corpus] == list(corpus)


def test_the_worked_example():
    texts = ["hug"] * 3 + ["pug"] * 2 + ["hut"]
    assert merges_of(texts) == [("u", "g", 5), ("h", "ug", 3), ("p", "ug", 2)]


def test_ties_go_to_the_lowest_numbers_and_a_run_is_joined_from_the_left():
    assert merges_of(["ba", "ba", "ac", "ac", "ab", "ab"]) == [
        ("a", "b", 2),
        ("a", "c", 2),
        ("b", "a", 2),
    ]
    assert merges_of(["aaa"]) == [("a", "a", 2)]
    assert train(["aaa"], "bpe").tokenize("aaaaa") == ["aa", "aa", "a"]


def test_part_of_a_character_never_looks_like_text_that_spells_it():
    model = train([r"\xc3 \xc3 é"] * 2, "bpe")
    assert model.tokenize(r"\xc3è") == ["\\", "xc", "3", r"\xc3", r"\xa8"]
    assert model.tokenizer.join(["a", r"\xc3", "b", r"\xe7\x8c", r"\xab", r"\xab"]) == "a�b猫�"


def test_one_long_run_halves_with_each_merge():
    model = train(["a" * 2**17], "bpe")
    assert model.tokenizer.merges == 16
    assert list(map(len, model.tokenize("a" * (2**17 + 5)))) == [2**16, 2**16, 4, 1]


def test_learning_that_would_pass_the_memory_budget_is_refused(monkeypatch):
    monkeypatch.setenv("LM_EXPLORER_MEMORY_MB", "1")
    with pytest.raises(SettingsError, match="smaller corpus"):
        train(["b" * 100_000], "bpe")
