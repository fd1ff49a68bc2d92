"""Each corpus is cut into tokens once, however many visitors ask."""

from dataclasses import replace
from functools import partial

from lm_core import Corpus
from lm_core.analysis.comparison import overlap
from lm_core.analysis.comparison.overlap import Overlap
from lm_core.tokens import MAX_MERGES, USUAL_MERGES, BytePairs, Stream, Tokenizer, training_stream
from pages.server import jobs
from pages.server.cache import cached, shared

BYTES_PER_BYTE = 5  # the memory that cutting takes
# Learning goes on to the next of these, so that one more merge does not start it again.
STAGES = (USUAL_MERGES, 8000, 16_000, 32_000, MAX_MERGES)


def subwords(corpus: Corpus, asked: BytePairs) -> BytePairs:
    """Return the tokenizer fitted to this corpus, from any longer run of merges that is kept."""
    if len(asked.learnt) == asked.merges:
        return asked
    key = "merges", corpus.cache_key, asked.lowercase
    for stage in STAGES:
        kept: BytePairs | None = shared.peek((key, stage))
        if kept and (asked.merges <= stage or kept.merges < stage):
            return kept.first(asked.merges)
    stage = min(stage for stage in STAGES if stage >= asked.merges)
    learn = partial(replace(asked, merges=stage).fit, corpus)
    fitted = jobs.cached_run(
        (key, stage), "Learning the tokens", learn, lambda: corpus.nbytes * BYTES_PER_BYTE
    )
    return fitted.first(asked.merges)


def stream(corpus: Corpus, tokenizer: Tokenizer, end_marker: bool) -> Stream:
    """Return the corpus's token stream, as `training_stream` does, through the shared cache."""
    key = "stream", corpus.cache_key, tokenizer, end_marker
    if kept := shared.peek(key):
        return kept  # type: ignore[no-any-return]
    if isinstance(tokenizer, BytePairs):
        tokenizer = subwords(corpus, tokenizer)
    cut = partial(training_stream, corpus, tokenizer, end_marker)
    return jobs.cached_run(key, "Cutting into tokens", cut, lambda: corpus.nbytes * BYTES_PER_BYTE)


seen_in_training: Overlap = cached(partial(overlap.seen_in_training, cut=stream))
