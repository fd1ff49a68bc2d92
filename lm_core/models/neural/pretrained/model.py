"""A transformer is a `LanguageModel` like any other."""

from collections.abc import Hashable
from typing import NamedTuple, cast

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import CorpusError, SettingsError, check_number
from lm_core.base.threads import Progress, no_progress
from lm_core.models.generation import Sample, Show, check_amount, generate
from lm_core.models.language_model import LanguageModel
from lm_core.models.neural.pretrained.chat import ChatTemplate
from lm_core.models.neural.pretrained.folders import memory_of
from lm_core.models.neural.pretrained.numbering import by_vocabulary_id, own_ids
from lm_core.models.neural.pretrained.sampler import TransformerSampler
from lm_core.models.neural.softmax import softmax
from lm_core.models.neural.transformer.forward import Transformer
from lm_core.models.neural.transformer.kv_cache import SPARE_TOKENS, KVCache, PrefixCache
from lm_core.models.neural.transformer.layers import Array
from lm_core.models.neural.transformer.scoring import log_probabilities, window_start
from lm_core.models.sampler import Sampler
from lm_core.models.sampling_params import SamplingParams
from lm_core.tokens import FIRST_TOKEN, START, PretrainedTokenizer, Vocabulary

# The most samples that are written side by side, and the memory of their keys and values.
GROUP_TEXTS, GROUP_BYTES = 32, 200_000_000


class Attention(NamedTuple):
    labels: list[str]  # the tokens that the chosen one can see, which is the last of them
    weights: Array  # [layers, heads, labels]; each head's sum to 1
    first: int  # the place of the first label in the text: 0, unless it is past the window


class Request(NamedTuple):
    sampling_params: SamplingParams
    seed: int
    number: int
    prompt: str
    max_tokens: int
    opening: tuple[int, ...] = ()  # ids to continue, in place of the prompt's


class PretrainedModel(LanguageModel):
    def __init__(
        self,
        title: str,
        identity: str,
        transformer: Transformer,
        vocabulary: Vocabulary,
        chat_template: ChatTemplate | None,
    ) -> None:
        self.title, self.transformer, self.config = title, transformer, transformer.config
        self.chat_template, self.recent = chat_template, PrefixCache(self.config)
        self._identity, self._vocabulary = identity, vocabulary

    @property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    @property
    def tokenizer(self) -> PretrainedTokenizer:
        return cast("PretrainedTokenizer", self.vocabulary.tokenizer)

    @property
    def cache_key(self) -> Hashable:
        return "pretrained", self._identity

    @property
    def nbytes(self) -> int:
        return memory_of(type(self.transformer), self.config)

    @property
    def context(self) -> int:
        return self.config.window

    @property
    def parameters(self) -> int:
        return self.transformer.parameters(self.config)

    def describe(self) -> str:
        return self.title

    def facts(self) -> dict[str, object]:
        return {"parameters": self.parameters}

    def trained_on_marker_spellings(self) -> bool:
        return True  # so a typed `<s>` is plain text, like any special token's spelling

    def next_probabilities(self, history: Ints, progress: Progress = no_progress) -> Floats:
        ids = self._in_window(np.asarray(history)[None])
        with self.recent.longest_prefix(ids) as kv_cache:
            return self._shares(self.transformer.next_logits(ids, kv_cache, progress)[0])

    def probabilities(self, ids: Ints, progress: Progress = no_progress) -> Floats:
        own, starts = own_ids(ids, self.config), np.append(np.flatnonzero(ids == START), len(ids))
        return np.exp(log_probabilities(self.transformer, own, starts, progress))

    def sampler(self, sampling_params: SamplingParams, unknown: bool, seed: int) -> Sampler:
        return TransformerSampler(self, sampling_params, seed)

    def write(
        self, sampler: Sampler, number: int, prompt: str, max_tokens: int, show: Show | None
    ) -> list[Sample]:
        return self.decode(
            Request(sampler.sampling_params, sampler.seed, number, prompt, max_tokens), show
        )

    def attention(self, text: str, token: int = -1, progress: Progress = no_progress) -> Attention:
        """Return one token's attention weights. Place 0 is the start marker, and -1 the last."""
        history = self.vocabulary.opening(self.tokenize(text))
        check_number("The token's place", token, -len(history), len(history) - 1, whole=True)
        history = history[: token % len(history) + 1]
        ids = self._in_window(history[None])
        attentions: list[Array] = []
        with self.recent.longest_prefix(ids) as kv_cache:
            self.transformer.next_logits(ids, kv_cache, progress, attentions)
        weights = np.concatenate(attentions[-self.config.layers :])
        labels = self.vocabulary.labels(history[-ids.size :]).to_pylist()
        return Attention(labels, weights, len(history) - ids.size)

    def chat_prompt(self, question: str) -> str:
        """Return the exact text that the model continues when it is asked this question."""
        if self.chat_template is None:
            raise SettingsError(
                f"“{self.title}” has no chat template: it only continues text. "
                "Choose a model that was tuned to answer."
            )
        return self.chat_template.prompt(question)

    def reply(self, prompt: str, max_tokens: int = 100, show: Show | None = None) -> Sample:
        """Continue a chat prompt by greedy decoding, and return the continuation alone.

        Special tokens are special here, and nothing is put before the prompt.
        """
        opening = self.tokenizer.ids(prompt, special=True) + FIRST_TOKEN
        if not len(opening):
            raise CorpusError("The prompt is blank. Type at least one character.")
        request = Request(SamplingParams(top_k=1), 0, 1, "", max_tokens, tuple(opening.tolist()))
        (sample,) = self.decode(request, show)
        if show:
            show([sample.text])
        return sample

    def answer(self, question: str, max_tokens: int = 100, show: Show | None = None) -> Sample:
        return self.reply(self.chat_prompt(question), max_tokens, show)

    def shared_prefix(self, histories: Ints) -> KVCache:
        """Return a KV cache for these equally long texts, with a copy of their cached prefix."""
        ids = self._in_window(histories)
        with self.recent.longest_prefix(ids[:1]) as kv_cache:
            return kv_cache.of_texts(np.zeros(len(ids), np.int64), kv_cache.shared_with(ids))

    def next_of_several(self, histories: Ints, kv_cache: KVCache) -> Floats:
        """Return each text's next-token probabilities. [texts, tokens] → [texts, vocabulary]"""
        ids = self._in_window(histories)
        return self._shares(self.transformer.next_logits(ids, kv_cache, no_progress))

    def decode(
        self, request: Request, show: Show | None = None, progress: Progress = no_progress
    ) -> list[Sample]:
        """Generate the texts, in batches as large as the memory for their KV cache allows."""
        sampling_params, seed, number, prompt, max_tokens, opening = request
        check_amount(number, max_tokens)
        samples: list[Sample] = []

        def report(rounds: float) -> None:
            progress((len(samples) + texts * rounds / max_tokens) / number)

        def draft(unfinished: list[str]) -> None:
            if show:
                show([sample.text for sample in samples] + unfinished)

        given = np.array(opening) if opening else None
        while texts := min(self.batch_shape(request)[0], number - len(samples)):
            sampler = TransformerSampler(self, sampling_params, seed, len(samples), given, report)
            samples += generate(sampler, texts, prompt, max_tokens, draft)
        return samples

    def batch_shape(self, request: Request) -> tuple[int, int]:
        """Return the batch size, and the tokens that each text's KV cache has room for."""
        opened = len(request.opening) or 1 + len(self.tokenize(request.prompt))
        longest = min(opened + request.max_tokens, self.config.window) + SPARE_TOKENS
        fitting = GROUP_BYTES // (longest * self.config.bytes_per_token)
        return min(max(fitting, 1), GROUP_TEXTS, request.number), longest

    def _in_window(self, histories: Ints) -> Ints:
        """Return the model's own ids within its context window. [texts, tokens] → [texts, seen]"""
        first = window_start(histories.shape[1], self.config.window)
        return own_ids(histories[:, first:], self.config)

    def _shares(self, logits: Array) -> Floats:
        return by_vocabulary_id(softmax(logits.astype(np.float64)), self.config)
