"""A network's embeddings show which tokens are alike, and let it generalise to new contexts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import CorpusError, check_number
from lm_core.models.neural import Network
from lm_core.models.ngram import Model, Settings
from lm_core.models.ngram.model import trained
from lm_core.text import Corpus
from lm_core.text.splitting import sample_if_long
from lm_core.tokens import FIRST_TOKEN, START

ENOUGH_TOKENS = 50_000
FEWEST_USES = 5  # a rarer token's embedding is still mostly the random one that it began with
SEARCHED_BYTES = 50_000
USUAL_WORD = "said"

type Build = Callable[[Corpus, Settings], Model]


def is_too_small(network: Network) -> bool:
    """Say whether the training text is too short for nearest neighbours to mean much."""
    return int(network.vocabulary.training.frequencies[FIRST_TOKEN:].sum()) < ENOUGH_TOKENS


class Neighbours(NamedTuple):
    word: str
    table: pd.DataFrame
    is_noise: bool  # whether the corpus is too small


def example_word(network: Network) -> str:
    """Return USUAL_WORD if the network knows it, or else its commonest long word."""
    known = network.vocabulary.spell(np.arange(FIRST_TOKEN, network.vocabulary.seen_width))
    words = [token.strip() for token in known if token.strip() and "\\" not in token]
    return (
        USUAL_WORD if USUAL_WORD in words else max(words, key=lambda w: min(len(w), 4), default="")
    )


def neighbours(network: Network, word: str, number: int = 10) -> pd.DataFrame:
    """Return the tokens whose embeddings are nearest to the word's, by cosine similarity."""
    check_number("The number of neighbours", number, 1, 1000, whole=True)
    own, vocabulary = _id_of(network, word), network.vocabulary
    # A tiny corpus has few common tokens, and then rarer ones make up the number.
    width = max(vocabulary.training.ids_above(FEWEST_USES - 1), FIRST_TOKEN + number + 1)
    ids = np.setdiff1d(np.arange(FIRST_TOKEN, min(width, vocabulary.seen_width)), own)
    similarity = _directions(network, ids) @ _directions(network, np.array([own]))[0]  # (ids,)
    nearest = np.argsort(-similarity, kind="stable")[:number]
    return _token_table(network, ids[nearest]).assign(similarity=similarity[nearest])


def vector_map(network: Network, number: int = 150, also: Sequence[str] = ()) -> pd.DataFrame:
    """Project the embeddings of the commonest tokens, and `also` these, to 2D by PCA."""
    check_number("The number of tokens", number, 1, 10_000, whole=True)
    ids = np.arange(FIRST_TOKEN, network.vocabulary.seen_width)
    ids = ids[(ids < FIRST_TOKEN + number) | _token_table(network, ids).token.isin(also)]
    points = _directions(network, ids)  # (ids, D)
    points -= points.sum(axis=0) / max(len(ids), 1)
    axes = np.linalg.eigh(points.T @ points).eigenvectors[:, [-1, -2]]  # (D, 2), widest first
    x, y = (points @ axes).T
    return _token_table(network, ids).assign(x=x, y=y)


def _directions(network: Network, ids: Ints) -> Floats:
    embeddings = network.weights.embeddings[ids].astype(np.float64)  # (ids, D)
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    return embeddings


def _token_table(network: Network, ids: Ints) -> pd.DataFrame:
    vocabulary = network.vocabulary
    labels, counts = vocabulary.labels(ids).to_pandas(), vocabulary.training.frequencies[ids]
    return pd.DataFrame({"token": labels, "count": counts})


def _id_of(network: Network, word: str) -> int:
    """Return a word's id. Among subwords, that is usually the token with a space in front.

    Another letter case will do, where the typed one is not known.
    """
    vocabulary, tokens = network.vocabulary, network.tokenize(word)
    whole = "".join(tokens)
    spellings = [
        f"{space}{form}" for form in (whole, whole.lower(), whole.title()) for space in (" ", "")
    ]
    for found in vocabulary.ids_of(spellings if tokens else []):
        is_one_token = len(tokens) == 1 or network.tokenizer.keeps_spaces
        if is_one_token and FIRST_TOKEN <= found < vocabulary.seen_width:
            return int(found)
    raise CorpusError(
        "The network has no embedding for that. Type one token that is common in the training text."
    )


class Continuations(NamedTuple):
    context: list[str]  # the labels of the last tokens, as many as either model looks at
    offered: int  # how many of them Kneser-Ney could use
    matched: int  # how many it found together in the training text; it backs off past the rest
    table: pd.DataFrame  # token, counting and network: the likeliest known tokens of each model
    actual: str | None  # the token that did come next, for a context from held-out text

    @property
    def is_unseen(self) -> bool:
        return self.matched < self.offered


class UnseenExamples(NamedTuple):
    """The examples are the network's best cases. The bits are the fair comparison."""

    examples: list[Continuations]
    contexts: int  # how many unseen contexts were found
    counting_bits: float | None  # the mean surprisal at the token after each of them
    network_bits: float | None


def continuations(
    network: Network, prompt: str, number: int = 8, build: Build = trained
) -> Continuations:
    """Return what the network and its Kneser-Ney baseline predict after a typed context."""
    history = network.vocabulary.opening(network.tokenize(prompt))
    return _continuations(network, build(network.training, network.settings), history, number)


def unseen_examples(
    network: Network, held_out: Corpus, number: int = 5, build: Build = trained
) -> UnseenExamples:
    """Find held-out contexts of known tokens that training never saw, and what came next."""
    counted, text = (
        build(network.training, network.settings),
        sample_if_long(held_out, SEARCHED_BYTES),
    )
    encoded, length = network.encode(text), max(network.context, 2)
    ids, everywhere = encoded.ids, np.arange(len(encoded.ids))
    known_in_a_row = everywhere - np.maximum.accumulate(np.where(ids < FIRST_TOKEN, everywhere, 0))
    matched_before = np.roll(counted.token_facts(ids)["matched_order"], 1)
    follows_unseen = (known_in_a_row > length) & (matched_before < min(length, counted.context))
    if not len(positions := np.flatnonzero(follows_unseen)):
        return UnseenExamples([], 0, None, None)
    counting_bits, network_bits = (
        model.evaluate(text).surprise[follows_unseen[encoded.scored]]
        for model in (counted, network)
    )
    gains = np.exp2(-network_bits) - np.exp2(-counting_bits)
    # Examples without punctuation come first, since a full stop is seldom a telling guess.
    is_word = np.asarray(pc.match_substring_regex(network.vocabulary.spellings, r"\pL"))
    all_words = is_word[ids[positions[:, None] - np.arange(length + 1)]].all(axis=1)
    examples = [
        _continuations(network, counted, np.insert(ids[at - length : at], 0, START), 8, ids[at])
        for at in positions[np.lexsort((-gains, ~all_words))[:number]]
    ]
    means = float(counting_bits.mean()), float(network_bits.mean())
    return UnseenExamples(examples, len(positions), *means)


def _continuations(
    network: Network, counted: Model, history: Ints, number: int, actual: int | None = None
) -> Continuations:
    check_number("The number of tokens", number, 1, 1000, whole=True)
    vocabulary, tokens = network.vocabulary, history[1:]
    offered = min(len(tokens), counted.context)
    matched = min(int(counted.token_facts(history)["matched_order"][-1]), offered)
    likeliest = [model.tokens_after(history).id[:number] for model in (network, counted)]
    ids = pd.unique(np.concatenate(likeliest if actual is None else [*likeliest, [actual]]))
    table = {
        "token": vocabulary.labels(ids).to_pandas(),
        "counting": counted.next_probabilities(history)[ids],
        "network": network.next_probabilities(history)[ids],
    }
    context = vocabulary.labels(tokens[-max(network.context, counted.context) :]).to_pylist()
    label = None if actual is None else vocabulary.ngram_label(np.array([actual]))
    return Continuations(context, offered, matched, pd.DataFrame(table), label)
