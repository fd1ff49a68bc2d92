"""A language model is anything that gives the next token's probabilities."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import CorpusError, SettingsError, check_number, check_text
from lm_core.models.evaluation import Evaluation, surprisal
from lm_core.models.generation import Sample, Show, generate
from lm_core.models.sampler import Sampler
from lm_core.models.sampling_params import SamplingParams
from lm_core.text.corpus import Corpus
from lm_core.text.reading import without_markers
from lm_core.tokens import FIRST_TOKEN, START, UNKNOWN, Tokenizer, Vocabulary
from lm_core.tokens.vocabulary import Encoded
from lm_core.tokens.writing import pieces

Texts = Corpus | Iterable[str]


def as_corpus(texts: Texts) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus.from_texts(texts)


class LanguageModel(ABC):
    """A language model predicts the next token. It is immutable and thread-safe."""

    # What every kind of model supplies.

    if TYPE_CHECKING:  # a subclass may set it as an attribute

        @property
        def vocabulary(self) -> Vocabulary:
            """Return the model's tokens, with the fitted tokenizer that cuts text into them."""

    @abstractmethod
    def next_probabilities(self, history: Ints) -> Floats:
        """Return P(id | history) for every id of the vocabulary. The history opens with START.

        Where START itself is scored, it is asked for with an empty history.
        """

    # What a kind may add about itself.

    @property
    def training(self) -> Corpus | None:
        """Return the text that the model learnt from, or None if that is not known."""
        return None

    @property
    def context(self) -> int | None:
        """Return how many earlier tokens the model sees, or None if it sees them all."""
        return None

    @property
    def notes(self) -> list[str]:
        """Return notes on what the model had to decide for itself."""
        return []

    @property
    def cache_key(self) -> Hashable:
        """Return a small value that is equal only for models with the same probabilities."""
        key: Hashable = vars(self).setdefault("_identity", uuid4())
        return key

    @property
    def nbytes(self) -> int:
        """Return the bytes of memory that the model holds."""
        return self.vocabulary.nbytes

    def describe(self) -> str:
        return type(self).__name__

    def facts(self) -> dict[str, object]:
        """Return this model's extra columns for a table of models."""
        return {}

    def token_facts(self, ids: Ints) -> dict[str, Any]:
        """Return extra columns for `explain`, with a value for each id of a text."""
        return {}

    def with_vocab_size(self, size: int) -> LanguageModel:
        """Return the model with another vocabulary size V, or itself if V cannot change."""
        return self

    # What a kind may do faster, with the same results.

    def probabilities(self, ids: Ints) -> Floats:
        """Return P(token | history) at each scored position of texts that stand end to end."""
        probabilities, start = np.ones(len(ids)), 0
        for position, scored in enumerate(self.vocabulary.is_scored(ids)):
            if ids[position] == START:
                start = position
            if scored:
                of_all = self.next_probabilities(ids[start:position])
                total = of_all[UNKNOWN] + of_all[self.vocabulary.known_ids].sum()
                if total > 1.001:  # such a model would win every comparison
                    raise SettingsError(f"This model's probabilities sum to {total:.3g}, not 1.")
                probabilities[position] = of_all[ids[position]]
        return self.vocabulary.per_token(ids, probabilities)

    def encode(self, corpus: Corpus) -> Encoded:
        return self.vocabulary.encode(corpus)

    def surprisals(self, texts: Encoded) -> Floats:
        return surprisal(self.probabilities(texts.ids)[texts.scored])

    def sampler(self, sampling_params: SamplingParams, unknown: bool, seed: int) -> Sampler:
        return Sampler(self, sampling_params, unknown, seed)

    def write(
        self, sampler: Sampler, number: int, prompt: str, max_tokens: int, show: Show | None
    ) -> list[Sample]:
        return generate(sampler, number, prompt, max_tokens, show)

    # What follows from those, for every kind.

    @property
    def tokenizer(self) -> Tokenizer:
        return self.vocabulary.tokenizer

    @property
    def known_tokens(self) -> int:
        """Count the tokens above the cut-off, and the markers that are scored."""
        return self.vocabulary.known_tokens

    @property
    def vocab_size(self) -> int:
        """Return V, the assumed size of the whole vocabulary, known and unknown."""
        return self.vocabulary.size

    def evaluate(self, corpus: Texts) -> Evaluation:
        corpus = as_corpus(corpus)
        texts = self.encode(corpus)
        return Evaluation(
            self.surprisals(texts),
            (texts.ids != UNKNOWN)[texts.scored],
            texts.text_starts,
            texts.stream,
            self.context,
            pc.binary_length(corpus.texts).to_numpy(),
            self.vocabulary.unknown_tokens,
        )

    def explain(self, text: str) -> pd.DataFrame:
        """Return a row per scored token, with its probability and its surprisal in bits."""
        encoded = self.encode(self.typed([text]))
        ids, scored = encoded.ids, encoded.scored
        probabilities, own_ids = self.probabilities(ids)[scored], encoded.stream.ids[:-1][scored]
        columns = {
            "token": encoded.stream.spellings.take(own_ids).to_pandas(),
            "probability": probabilities,
            "surprise": surprisal(probabilities),
            "known": ids[scored] != UNKNOWN,
            "marker": own_ids < FIRST_TOKEN,
        }
        more = {name: values[scored] for name, values in self.token_facts(ids).items()}
        return pd.DataFrame(columns | more)

    def next_tokens(self, prompt: str = "", unknown: bool = False) -> pd.DataFrame:
        """Return every known token's probability after the prompt, likeliest first.

        With `unknown`, one more row holds all unknown tokens together, and the column sums to 1.
        """
        return self.tokens_after(self.vocabulary.opening(self.tokenize(prompt)), unknown)

    def tokens_after(self, history: Ints, unknown: bool = False) -> pd.DataFrame:
        """Return the table of `next_tokens` for a history of ids."""
        probabilities, ids = self.next_probabilities(history), self.vocabulary.known_ids
        if unknown:
            ids = np.insert(ids, ids.searchsorted(UNKNOWN), UNKNOWN)
        ids = ids.take(np.argsort(-probabilities.take(ids), kind="stable"))
        columns = {
            "token": self.vocabulary.spellings.take(ids).to_pandas(),
            "probability": probabilities.take(ids),
            "marker": ids < FIRST_TOKEN,
            "id": ids,
        }
        return pd.DataFrame(columns, copy=False)

    def sample(
        self,
        number: int = 1,
        seed: int = 0,
        prompt: str = "",
        max_tokens: int = 200,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        greedy: bool = False,
        unknown: bool = False,
        show: Show | None = None,
    ) -> list[Sample]:
        """Draw texts from the model. Asking for more of them leaves the first ones the same.

        `show` is called on this thread with the texts so far, as they grow and once at the end.
        """
        check_number("The seed", seed, 0, 2**64, whole=True)
        sampling_params = SamplingParams(temperature, top_k, 1.0 if top_p is None else top_p)
        sampler = self.sampler(
            SamplingParams(top_k=1) if greedy else sampling_params, unknown, seed
        )
        samples = self.write(sampler, number, self.prompt_text(prompt), max_tokens, show)
        if show:
            show([sample.text for sample in samples])
        return samples

    def pieces(self, prompt: str, ids: Ints) -> list[str]:
        """Return the prompt as typed, then each drawn token with its leading space. END is ""."""
        return pieces(self.vocabulary, self.prompt_text(prompt), ids)

    def prompt_text(self, prompt: str) -> str:
        """Return the prompt without a leading `<s>` that stands for the marker, as in `typed`."""
        check_text(prompt)
        if prompt.startswith("<s>") and not self.trained_on_marker_spellings():
            return prompt.removeprefix("<s>").lstrip()
        return prompt

    def tokenize(self, text: str) -> list[str]:
        """Cut a prompt into tokens."""
        return self.tokenizer.tokenize(self.prompt_text(text))

    def typed(self, sentences: Sequence[str]) -> Corpus:
        """Make a corpus of typed sentences. A `<s> … </s>` around one is taken as the markers."""
        for sentence in sentences:
            check_text(sentence)
        sentences = [sentence.strip() for sentence in sentences]
        unwrapped = [without_markers(sentence) for sentence in sentences]
        # Unless the training text holds them as plain text, when they are plain text here too.
        if unwrapped != sentences and not self.trained_on_marker_spellings():
            sentences = unwrapped
        if not all(sentences):
            raise CorpusError("The sentence is blank. Type at least one character.")
        return Corpus.from_texts(sentences, "typed sentences")

    def trained_on_marker_spellings(self) -> bool:
        if self.training is None:
            return False
        pattern = "</?[sS]>" if self.tokenizer.lowercase else "</?s>"
        return bool(pc.match_substring_regex(self.training.texts, pattern).true_count)
