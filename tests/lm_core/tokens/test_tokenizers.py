import random

import numpy as np
import pytest
import regex

from lm_core import Corpus
from lm_core.tokens import TOKENIZERS, Words
from lm_core.tokens.stream import tokenize

_WORD = r"[\p{L}\p{M}\p{N}]"
_SPELT = rf"'(?i:s|t|d|m|ll|re|ve)(?!{_WORD})"
_ENDING = rf"{_SPELT}(?=(?:{_SPELT})*+(?![-']{_WORD}))"
_ELIDED = rf"(?i:[stdm]|all)(?!{_SPELT})'(?={_WORD})|(?<!')(?i:[stdm])'(?!{_WORD})"
PLAIN_WORDS = regex.compile(
    rf"{_ELIDED}|{_ENDING}|{_WORD}+(?:(?:(?!{_ENDING})[-']|(?<=\d)[.,](?=\d)){_WORD}+)*|\S"
)


def words(text):
    return Words().tokenize(text)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I’ll go, won't I?", "I 'll go , won 't I ?"),
        ("I'M at five o'clock", "I 'M at five o'clock"),
        ("well-known--and $1,000.50...", "well-known - - and $ 1,000.50 . . ."),
        ("'dogs' a+b", "' dogs ' a + b"),
        ("I'd've hit the bull's-eye", "I 'd 've hit the bull's-eye"),
        ("हिन्दी भाषा 猫が 👍🏽", "हिन्दी भाषा 猫 が 👍🏽"),
        ("コーヒーabc漢字", "コ ー ヒ ー abc 漢 字"),
        ("น้ำดื่ม، مَرْحَبًا می\u200cروم", "น้ำดื่ม ، مَرْحَبًا می\u200cروم"),
        ("a👩🏽‍🚀🇫🇷🇯🇵1️⃣2️⃣❤️‍🔥❤️b", "a 👩🏽‍🚀 🇫🇷 🇯🇵 1️⃣ 2️⃣ ❤️‍🔥 ❤️ b"),
        ("snake_case <s> \x00", "snake _ case <s> \x00"),
        ("\u0301a \ufe0f x", "\u0301a \ufe0f x"),
    ],
)
def test_words(text, tokens):
    assert words(text) == tokens.split(" ")


@pytest.mark.parametrize("seed", range(20))
def test_words_equal_a_plain_pattern(seed):
    rng = random.Random(seed)
    parts = [*"asSté19''--.,+  ", "ll", "ve", "'s", "'d"]
    text = "".join(rng.choices(parts, k=2000))
    assert words(text) == PLAIN_WORDS.findall(text)


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "characters"])
def test_no_script_loses_a_character(tokenizer):
    text = "हिन्दी น้ำดื่ม مَرْحَبًا 猫が好き 👩🏽‍🚀🏴󠁧󠁢󠁳󠁣󠁴󠁿"
    text = Corpus.from_texts([text])[0]
    tokens = TOKENIZERS[tokenizer]().tokenize(text)
    assert "".join(tokens).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(("tokenizer", "plain"), [("whitespace", str.split), ("characters", list)])
def test_many_batches_give_the_plain_tokens(tokenizer, plain):
    rng = random.Random(0)
    letters = "abc  \u00a0\u3000\x1c\tΣİ😀"
    corpus = Corpus.from_texts("".join(rng.choices(letters, k=30)) for _ in range(20_000))
    stream = tokenize(corpus.texts, TOKENIZERS[tokenizer](lowercase=True), end_marker=False)
    lowered = (text.replace("İ", "i").lower() for text in corpus)
    expected = [token for text in lowered for token in ["<s>", *plain(text)]]
    assert stream.spell(stream.ids[:-1]) == expected
    assert (np.diff(stream.frequencies[3:]) <= 0).all()
