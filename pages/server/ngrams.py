"""N-gram models share their counts and look-ups among all visitors."""

from collections.abc import Callable, Hashable
from functools import partial

from lm_core import Corpus, Model
from lm_core.base import Progress
from lm_core.models.ngram import MAX_ORDER
from lm_core.models.ngram.counting.counts import Counting, Counts, count
from lm_core.models.ngram.counting.memory import BYTES_PER_TYPE, bytes_needed, check_budget
from lm_core.models.ngram.model import SHORT_TEXT_BYTES
from lm_core.models.ngram.options import Options
from lm_core.tokens import Tokenizer
from lm_core.tokens.stream import tokenize
from lm_core.tokens.vocabulary import Encoded
from pages.server import jobs, streams
from pages.server.cache import lookups, shared


class SharedModel(Model):
    """This n-gram model shares with all visitors whatever an analysis derives from it."""

    def recounted(
        self, corpus: Corpus, settings: Options, fitted: Tokenizer | None = None
    ) -> Model:
        return model(corpus, settings, fitted)

    def kept[Value](self, text: Corpus, what: Hashable, find: Callable[[], Value]) -> Value:
        if text.nbytes > SHORT_TEXT_BYTES:
            return find()
        return lookups.get((self.counts.identity, text.cache_key, what), find)

    def encode(self, corpus: Corpus) -> Encoded:
        if corpus is self.training or corpus.nbytes > SHORT_TEXT_BYTES:
            return super().encode(corpus)
        # Models with other counts or cut-offs share the cutting of a short text.
        tokenizing = self.tokenizer, self.settings.markers != "none"
        cut = partial(tokenize, corpus.texts, *tokenizing)

        def encode() -> Encoded:
            return self.vocabulary.encode(corpus, lookups.get((corpus.cache_key, tokenizing), cut))

        return self.kept(corpus, "ids", encode)


def model(corpus: Corpus, settings: Options, fitted: Tokenizer | None = None) -> Model:
    counting = settings.counting._replace(tokenizer=fitted or settings.unfitted_tokenizer)
    return SharedModel(_counts(corpus, counting, settings.order), settings)


def _counts(corpus: Corpus, counting: Counting, order: int) -> Counts:
    """Return counts, reusing any of a higher order or of a cut-off that cuts the same tokens."""
    stream = streams.stream(corpus, *counting.tokenizing)
    cut = stream.frequencies[stream.ids_above(counting.cutoff) :]
    counting = counting._replace(
        cutoff=int(cut[0]) if len(cut) else 0, pooled=counting.pooled and len(cut) > 0
    )
    key = corpus.cache_key, counting
    for counted_order in range(order, MAX_ORDER + 1):
        if counts := shared.peek((key, counted_order)):
            return counts  # type: ignore[no-any-return]

    def work(progress: Progress) -> Counts:
        jobs.in_memory(counts := count(corpus, stream, counting, order, progress))
        return counts

    def needed() -> int:
        types = len(stream.frequencies)
        if order == 1:
            return types * BYTES_PER_TYPE
        if not len(cut):  # then the refusal need not wait its turn
            check_budget(stream.ids, types, order)
        return min(bytes_needed(stream.ids, types, order, jobs.LARGE_BYTES), shared.max_bytes)

    return jobs.cached_run((key, order), "Counting", work, needed)
