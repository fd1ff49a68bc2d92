"""A corpus's merges are learnt once and kept, since fewer merges are the first ones of more."""

from functools import partial
from itertools import islice

from lm_core.base.cache import memory_budget, shared
from lm_core.base.errors import SettingsError, check_number
from lm_core.base.threads import Progress
from lm_core.text.corpus import Corpus
from lm_core.tokens.bpe.learning import learn
from lm_core.tokens.bpe.merges import Merges
from lm_core.tokens.bpe.pieces import counted_pieces

DEFAULT_MERGES, USUAL_MERGES, MAX_MERGES = 1000, 4000, 50_000
# Learning goes on to the next of these, so that one more merge does not start it again.
_STAGES = (USUAL_MERGES, 8000, 16_000, 32_000, MAX_MERGES)
BYTES_PER_BYTE = 90  # the memory that learning takes, for each byte of the distinct pieces


def check_merges(number: int) -> None:
    check_number("The number of merges", number, 0, MAX_MERGES, whole=True)


def merges_of(corpus: Corpus, lowercase: bool, number: int, progress: Progress) -> Merges:
    """So many, or as many as the text allows."""
    if not number:
        return Merges()
    key = "merges", corpus.cache_key, lowercase
    for stage in _STAGES:
        kept: Merges | None = shared.peek((key, stage))
        if kept is not None and (number <= stage or len(kept) < stage):
            return kept.first(number)
    stage = min(stage for stage in _STAGES if stage >= number)
    return shared.get((key, stage), partial(_learnt, corpus, lowercase, stage, progress)).first(
        number
    )


def _learnt(corpus: Corpus, lowercase: bool, number: int, progress: Progress) -> Merges:
    pieces = counted_pieces(corpus.texts, lowercase, lambda done: progress(done / 2))
    if (needed := pieces.distinct.nbytes * BYTES_PER_BYTE) > memory_budget():
        raise SettingsError(
            f"Learning merges would need about {needed / 1e6:,.0f} MB, since few words of this "
            f"corpus repeat, and the budget is {memory_budget() / 1e6:,.0f} MB. "
            "Use a smaller corpus, or the characters tokenizer."
        )
    merges = []
    for merge in islice(learn(pieces), number):
        merges.append(merge)
        progress((1 + len(merges) / number) / 2)
    return Merges(tuple(merges))
