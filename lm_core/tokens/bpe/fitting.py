"""Merges are learnt from a corpus here, within the memory budget."""

from itertools import islice

from lm_core.base.errors import SettingsError, check_number
from lm_core.base.memory import memory_budget
from lm_core.base.threads import Progress
from lm_core.text.corpus import Corpus
from lm_core.tokens.bpe.learning import learn
from lm_core.tokens.bpe.merges import Merges
from lm_core.tokens.bpe.pieces import counted_pieces

DEFAULT_MERGES, USUAL_MERGES, MAX_MERGES = 1000, 4000, 50_000
BYTES_PER_BYTE = 90  # the memory that learning takes, for each byte of the distinct pieces


def check_merges(number: int) -> None:
    check_number("The number of merges", number, 0, MAX_MERGES, whole=True)


def merges_of(corpus: Corpus, lowercase: bool, number: int, progress: Progress) -> Merges:
    """Learn `number` merges, or as many as the text allows."""
    if not number:
        return Merges()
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
