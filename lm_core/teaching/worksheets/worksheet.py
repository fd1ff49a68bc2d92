"""This module draws a worksheet from a seed: a tiny corpus, the parameters and the questions."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from random import Random
from string import ascii_lowercase, digits

from lm_core.teaching.random_texts import seeded_rng
from lm_core.teaching.worksheets.exact_smoothing import UNSMOOTHED, ExactModel, Method
from lm_core.teaching.worksheets.ngram_counts import (
    Marker,
    Ngram,
    NgramCounts,
    Text,
    Token,
    scored_ngrams,
)
from lm_core.teaching.worksheets.sheet_plan import USUAL_PLAN, SheetPlan
from lm_core.teaching.worksheets.tiny_corpus import TEXTS, WORDS, CorpusSample
from lm_core.text.corpus import Corpus
from lm_core.tokens import Words

TABLE_ROWS, TABLE_COLUMNS = 4, 9
WEIGHTS = tuple(map(Fraction, ("1/2", "3/5", "2/3", "3/4", "4/5", "9/10")))
ADDED = tuple(map(Fraction, ("1/2", "1/4", "1/5", "1/10")))
DISCOUNTS = tuple(map(Fraction, ("1/4", "1/2", "3/4")))
# Seeds from here on are those of class sets. Each block of so many shares a sample of the corpus.
BLOCK = 10_000


@dataclass(frozen=True)
class Worksheet:
    plan: SheetPlan
    source: str  # the name of the corpus
    seed: int
    unit: str  # what a token is: a word or a character
    texts: tuple[Text, ...]
    counts: NgramCounts
    vocab_size: int
    parameters: dict[str, tuple[Fraction, ...]]  # by their symbol, for each order
    rows: tuple[Ngram, ...]  # the table's histories
    columns: tuple[Token, ...]
    asked: tuple[Ngram, ...]
    asked_interpolated: tuple[Ngram, ...]  # fewer, since each takes several steps
    sentence: Text
    cutoff: int
    cut: tuple[Token, ...]
    asked_after_cut: tuple[Ngram, ...]
    words: dict[str, int]  # to learn merges from, with their counts
    new_words: tuple[str, ...]  # one of them is to be cut with those merges

    def model(self, method: Method, counts: NgramCounts | None = None) -> ExactModel:
        parameters = self.parameters.get(method.parameter, (Fraction(0),) * self.plan.order)
        return ExactModel(counts or self.counts, method, self.vocab_size, parameters)


def make_worksheet(corpus: Corpus, seed: int, plan: SheetPlan = USUAL_PLAN) -> Worksheet:
    """Return the worksheet for this seed. The same seed always gives the same sheet."""
    rng = seeded_rng(seed)
    sample = CorpusSample(corpus, rng) if seed < BLOCK else block_sample(corpus, seed)
    return draw_worksheet(sample, seed, plan, rng)


def block_sample(corpus: Corpus, seed: int) -> CorpusSample:
    return CorpusSample(corpus, seeded_rng(seed // BLOCK))


def draw_worksheet(sample: CorpusSample, seed: int, plan: SheetPlan, rng: Random) -> Worksheet:
    """Draw a worksheet's texts, parameters and questions at random.

    Printed sheets are found again by their seed, so any new draw must come last.
    """
    order, varied = plan.order, seed >= BLOCK
    texts = sample.phrases.choose_similar(TEXTS, rng, varied)
    counts = NgramCounts(texts, order)
    rows, columns = _table(counts, order, rng)
    seen = [(*h, w) for h in rows for w in columns if counts.ngrams[*h, w]]
    unseen = [(*h, w) for h in rows for w in counts.tokens if not counts.ngrams[*h, w]]
    unseen = unseen or [(*rows[0], _unseen_token(sample, counts, rng))]
    vocab_size = len(counts.tokens) + rng.randint(1, 4)
    weights = rng.choice(WEIGHTS), rng.choice(WEIGHTS)
    asked = *rng.sample(seen, 2), rng.choice(unseen)
    asked_interpolated = rng.choice(seen), rng.choice(unseen)
    sentence = rng.choice(_sentences(texts, counts, plan))
    parameters = {
        "λ": (*weights, rng.choice(WEIGHTS))[:order],
        "k": (rng.choice(ADDED),) * order,
        "d": (rng.choice(DISCOUNTS),) * order,
    }
    cutoff = min(counts.tokens[token] for text in texts for token in text)
    cut = tuple(w for w, n in counts.tokens.items() if n <= cutoff and w != Marker.END)
    asked_after_cut = _around_cut(texts, order, cut, rng)
    words, new_words = _words(sample, rng, varied) if "merges" in plan.exercises else ({}, ())
    return Worksheet(
        plan=plan,
        source=sample.source,
        seed=seed,
        unit=sample.unit,
        texts=texts,
        counts=counts,
        vocab_size=vocab_size,
        parameters=parameters,
        rows=rows,
        columns=columns,
        asked=asked,
        asked_interpolated=asked_interpolated,
        sentence=sentence,
        cutoff=cutoff,
        cut=cut,
        asked_after_cut=asked_after_cut,
        words=words,
        new_words=new_words,
    )


def _table(counts: NgramCounts, order: int, rng: Random) -> tuple[tuple[Ngram, ...], Ngram]:
    """Return the commonest histories and the tokens that fill most cells, in reading order."""
    histories = [history for history in counts.totals if len(history) == order - 1]
    opening = (Marker.START,)
    rows = sorted(histories, key=lambda h: (h != opening, -counts.totals[h], rng.random()))
    rows = rows[:TABLE_ROWS]
    columns = sorted(counts.tokens, key=lambda w: -sum(counts.ngrams[*h, w] for h in rows))
    shown = [token for token in counts.tokens if token in columns[:TABLE_COLUMNS]]
    shown.sort(key=lambda token: token == Marker.END)
    return tuple(history for history in histories if history in rows), tuple(shown)


def _unseen_token(sample: CorpusSample, counts: NgramCounts, rng: Random) -> str:
    """Return a token absent from the sheet's texts, which are too short to hold all those tried."""
    word = ["zebra"] if sample.unit == Words.unit else []
    tokens = chain(rng.choice(sample.phrases.texts), word, ascii_lowercase, digits)
    return next(token for token in tokens if token not in counts.tokens)


def _sentences(texts: tuple[Text, ...], counts: NgramCounts, plan: SheetPlan) -> list[Text]:
    """Return sentences to score, each made of one text's opening and another's ending.

    Some of their n-grams were seen, and often one was not.
    """
    splices = [
        first[:opening] + second[-ending:]
        for first in texts
        for second in texts
        for opening, ending in ((1, 2), (2, 1), (2, 2), (3, 1))
    ]
    if plan.methods[0] is UNSMOOTHED:  # a single 0 would leave nothing to work out
        splices = [s for s in splices if all(map(counts.ngrams.get, scored_ngrams(s, plan.order)))]
    fluent = [text for text in splices if all(a != b for a, b in pairwise(text))]
    return [text for text in fluent if text not in texts] or splices or list(texts)


def _around_cut(
    texts: tuple[Text, ...], order: int, cut: tuple[Token, ...], rng: Random
) -> tuple[Ngram, Ngram]:
    """Return an n-gram that survives the cut-off and one that does not.

    If possible, they have the same history.
    """
    ngrams = [ngram for text in texts for ngram in scored_ngrams(text, order)]
    is_whole = frozenset(cut).isdisjoint
    staying = list(filter(is_whole, ngrams)) or [(Marker.START, Marker.END)]
    going = [ngram for ngram in ngrams if is_whole(ngram[:-1]) and ngram[-1] in cut]
    same_history = [(one, other) for one in staying for other in going if one[:-1] == other[:-1]]
    same_history = [pair for pair in same_history if len(pair[0]) == order] or same_history
    return rng.choice(same_history) if same_history else (rng.choice(staying), rng.choice(going))


def _words(
    sample: CorpusSample, rng: Random, varied: bool
) -> tuple[dict[str, int], tuple[str, ...]]:
    words = tuple(map("".join, sample.words.choose_similar(2 * WORDS, rng, varied)))
    # At least 2, since a pair that occurs once is never merged.
    return {word: rng.randint(2, 9) for word in words[:WORDS]}, words[WORDS:]
