"""A network reads its training text with a capped vocabulary, and with a part held out."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from lm_core.base.arrays import Floats, Ints, ranges
from lm_core.base.errors import SettingsError
from lm_core.models.ngram import Settings
from lm_core.text.corpus import Corpus
from lm_core.tokens import (
    FIRST_TOKEN,
    START,
    UNKNOWN,
    Cutter,
    Vocabulary,
    training_stream,
)
from lm_core.tokens.bpe.chain import BYTES
from lm_core.tokens.stream import Stream

MAX_VOCABULARY = 8000  # known tokens, markers aside: every step scores them all
PASSAGE_TOKENS = 200  # a longer text is held out in parts
HELD_OUT_SHARE, MAX_HELD_OUT_TOKENS = 0.05, 6000
FEWEST_TOKENS_TO_HOLD_OUT_FROM = 400


@dataclass(frozen=True, eq=False)
class NetworkText:
    corpus: Corpus
    settings: Settings  # of the n-gram model with this vocabulary
    vocabulary: Vocabulary
    learnt: Ints  # texts end to end
    held_out: Ints  # likewise; empty if the corpus is tiny
    token_shares: Floats  # P(id) with no history; 0 only for ids that are never predicted
    notes: tuple[str, ...]

    def predictable(self, ids: Ints) -> Ints:
        """Return the positions to learn from. A closed vocabulary leaves unknown tokens out."""
        return np.flatnonzero((ids != START) & (self.token_shares > 0)[ids])

    def sized(self, size: int) -> NetworkText:
        settings = self.settings.changed(vocab_size=size)
        return replace(self, settings=settings, vocabulary=self.vocabulary.sized(size))

    @property
    def cache_key(self) -> Hashable:
        return self.corpus.cache_key, self.settings

    @property
    def shared_parts(self) -> tuple[Corpus, Stream, Ints, Ints]:
        return self.corpus, self.vocabulary.training, self.learnt, self.held_out

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.shared_parts) + self.token_shares.nbytes


def contexts_at(ids: Ints, positions: Ints, context: int) -> Ints:
    """Return the tokens before each position, oldest first, START-padded: (positions, context)."""
    distances = np.arange(1, context + 1)  # newest first
    before: Ints = ids[np.maximum(positions[:, None] - distances, 0)]
    before[np.logical_or.accumulate(before == START, axis=1)] = START
    return before[:, ::-1]


def capped(
    corpus: Corpus, asked: Settings, cut: Cutter = training_stream
) -> tuple[Settings, Vocabulary]:
    """Return the settings nearest to `asked` whose vocabulary fits the cap, and that vocabulary."""
    settings = asked
    if asked.unfitted_tokenizer.has_merges:
        settings = asked.changed(merges=min(asked.merges, MAX_VOCABULARY - BYTES))
    stream = cut(corpus, *settings.counting.tokenizing)
    if len(too_many := stream.frequencies[FIRST_TOKEN + MAX_VOCABULARY :]):
        settings = settings.changed(cutoff=max(asked.cutoff, int(too_many[0])))
    vocabulary = Vocabulary.of(stream, settings.cutoff, settings.markers).sized(asked.vocab_size)
    has_cut_tokens = vocabulary.width < len(stream.spellings)
    vocabulary.check_size(pooled=has_cut_tokens and asked.rare == "pool")
    # One output stands for all unknown tokens, which is what pooling does for counts.
    pooled = has_cut_tokens and vocabulary.unknown_tokens > 0
    return settings.changed(rare="pool") if pooled else settings, vocabulary


def prepared(
    corpus: Corpus, asked: Settings, settings: Settings, vocabulary: Vocabulary
) -> NetworkText:
    stream = vocabulary.training
    ids = vocabulary.known_or_unknown(stream.ids[:-1])
    positions = _held_out_positions(stream)
    learnt, held_out = _opened(np.delete(ids, positions)), _opened(ids[positions])

    outputs = vocabulary.known_ids
    if vocabulary.unknown_tokens:
        outputs = np.append(outputs, UNKNOWN)
    counts = np.zeros(vocabulary.width)
    counts[outputs] = np.bincount(learnt, minlength=vocabulary.width)[outputs] + 1
    notes = (
        *vocabulary.tokenizer.notes(settings.unfitted_tokenizer),
        *_notes(asked, settings, has_held_out=len(held_out) > 0),
    )
    text = NetworkText(corpus, settings, vocabulary, learnt, held_out, counts / counts.sum(), notes)
    if not text.token_shares[learnt[learnt != START]].any():
        raise SettingsError("That leaves no known token to learn. Lower the cut-off, or raise V.")
    return text if len(text.predictable(held_out)) else replace(text, held_out=held_out[:0])


def _held_out_positions(stream: Stream) -> Ints:
    """Pick random whole passages to hold out, the same for every seed so that losses compare."""
    tokens = int(stream.starts[-1])
    if tokens < FEWEST_TOKENS_TO_HOLD_OUT_FROM:
        return np.zeros(0, np.int64)
    passages = -(-np.diff(stream.starts) // PASSAGE_TOKENS)  # in each text
    within_text = ranges(np.zeros_like(passages), passages) * PASSAGE_TOKENS
    firsts = stream.starts[:-1].repeat(passages) + within_text
    lengths = np.diff(firsts, append=tokens)
    order = np.argsort(np.random.PCG64(0).random_raw(len(firsts)))
    wanted = min(tokens * HELD_OUT_SHARE, MAX_HELD_OUT_TOKENS)
    chosen = np.sort(order[: lengths[order].cumsum().searchsorted(wanted) + 1])
    return ranges(firsts[chosen], lengths[chosen])


def _opened(ids: Ints) -> Ints:
    """Put START in front of the ids if they lack it, as a passage from mid-text does."""
    return np.insert(ids, 0, START) if len(ids) and ids[0] != START else ids


def _notes(asked: Settings, settings: Settings, has_held_out: bool) -> list[str]:
    cap = f"To train quickly, a network knows at most {MAX_VOCABULARY:,} tokens"
    notes = []
    if settings.cutoff != asked.cutoff:
        notes.append(f"{cap}, so the cut-off is {settings.cutoff:,}, not {asked.cutoff:,}.")
    if settings.merges != asked.merges:
        notes.append(f"{cap}, so it has up to {settings.merges:,} merges, not {asked.merges:,}.")
    if not has_held_out:
        notes.append("This text is too short to hold any out, so the network learns it by heart.")
    return notes
