"""One typed text under several tokenizers, side by side."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.errors import check_text
from lm_core.text import Corpus
from lm_core.tokens import UNKNOWN, BytePairs, Characters, Tokenizer, Words
from pages.server import streams

Cuttings = dict[str, pd.DataFrame]


def merges_learnt(corpus: Corpus, merges: int) -> int:
    """So many, or as many as the corpus allows."""
    return streams.subwords(corpus, BytePairs(merges=merges)).merges


def cuttings(corpus: Corpus, text: str, merges: int, lowercase: bool = False) -> Cuttings:
    """Under words, characters, bytes and subwords: a row for each piece, with its label and id.

    A word has the id that the corpus gives it, or none; a character has its code point.
    """
    check_text(text)
    words, characters = Words(lowercase), Characters(lowercase)
    spelt_words, spelt_characters = words.tokenize(text), characters.tokenize(text)
    word_ids = streams.stream(corpus, words, True).find(spelt_words)
    return {
        "words": _table(words, spelt_words, pa.array(word_ids, mask=word_ids == UNKNOWN)),
        "characters": _table(characters, spelt_characters, pa.array(map(ord, spelt_characters))),
        "bytes": subword_pieces(BytePairs(lowercase, 0), text, 0),
        "subwords": subword_pieces(
            streams.subwords(corpus, BytePairs(lowercase, merges)), text, merges
        ),
    }


def subword_pieces(tokenizer: BytePairs, text: str, merges: int) -> pd.DataFrame:
    """After so many of its merges. A byte's id is its value, and merges follow from 256."""
    last = pc.index_in(pa.array(tokenizer.tokenize(text), pa.large_string()), tokenizer.all_tokens)
    ids = pa.array(tokenizer.learnt.undone(last.to_pylist(), merges), pa.int64())
    return _table(tokenizer, tokenizer.all_tokens.take(ids).to_pylist(), ids)


def _table(tokenizer: Tokenizer, tokens: list[str], ids: pa.Array) -> pd.DataFrame:
    labels = tokenizer.labels(pa.array(tokens, pa.large_string()))
    return pd.DataFrame({"label": labels.to_pandas(), "id": pd.array(ids.to_pylist(), "Int64")})
