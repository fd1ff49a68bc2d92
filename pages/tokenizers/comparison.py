"""Several tokenizers cut the same typed text, so that their tokens can be compared."""

from functools import partial

import pandas as pd
import pyarrow as pa

from lm_core.base.errors import check_text
from lm_core.teaching import MergeHistory, merge_history, subword_table, token_table
from lm_core.text import Corpus
from lm_core.tokens import UNKNOWN, USUAL_MERGES, BytePairs, Characters, Words
from pages.server import jobs, streams

Tokenizations = dict[str, pd.DataFrame]


def compare_tokenizers(corpus: Corpus, text: str, merges: int) -> Tokenizations:
    """Return a table of token labels and ids for each of words, characters, bytes and subwords.

    A word has the id that the corpus gives it, or none; a character has its code point.
    """
    check_text(text)
    words, characters = Words(), Characters()
    spelt_words, spelt_characters = words.tokenize(text), characters.tokenize(text)
    word_ids = streams.stream(corpus, words, True).find(spelt_words)
    return {
        "words": token_table(words, spelt_words, pa.array(word_ids, mask=word_ids == UNKNOWN)),
        "characters": token_table(
            characters, spelt_characters, pa.array(map(ord, spelt_characters))
        ),
        "bytes": subword_table(BytePairs(merges=0), text, 0),
        "subwords": subword_table(streams.subwords(corpus, BytePairs(merges=merges)), text, merges),
    }


def shared_history(corpus: Corpus) -> MergeHistory:
    """Replay the corpus's merges, as a job whose result all visitors share."""
    tokenizer = streams.subwords(corpus, BytePairs(merges=USUAL_MERGES))
    return jobs.cached_run(
        ("merge history", corpus.cache_key),
        "Learning the tokens",
        partial(merge_history, corpus, tokenizer),
        lambda: corpus.nbytes * streams.BYTES_PER_BYTE,
    )
