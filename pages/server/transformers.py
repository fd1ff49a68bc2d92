"""Pretrained models are downloaded and loaded once, and answer visitors in turn."""

from collections.abc import Hashable
from contextlib import nullcontext
from functools import partial
from hashlib import sha256

import numpy as np

from lm_core.base import Progress, no_progress
from lm_core.base.arrays import Floats, Ints
from lm_core.models import Sample, Show, neural
from lm_core.models.generation import check_amount
from lm_core.models.neural import Attention, ModelEntry, PretrainedModel
from lm_core.models.neural.pretrained import folders, loading
from lm_core.models.neural.pretrained.model import Request
from lm_core.models.neural.transformer.forward import STEP_TOKENS
from lm_core.models.neural.transformer.scoring import BATCH_TOKENS
from lm_core.tokens import START, Vocabulary
from pages.server import jobs
from pages.server.cache import cached, lookups, shared
from pages.server.waiting import showing_drafts


class QueuedModel(PretrainedModel):
    """This pretrained model runs its forward passes as jobs, which report their own progress."""

    def next_probabilities(self, history: Ints, progress: Progress = no_progress) -> Floats:
        work = partial(super().next_probabilities, history)
        return self._queued(("next", _digest(history)), "Predicting", work, len(history))

    def probabilities(self, ids: Ints, progress: Progress = no_progress) -> Floats:
        key = self.cache_key, "scores", _digest(ids)
        if (found := lookups.peek(key)) is None:
            lengths = np.diff(np.flatnonzero(ids == START), append=len(ids))
            longest = min(int(lengths.max(initial=0)), self.context)
            tokens = max(longest, min(len(ids), BATCH_TOKENS))
            found = self._queued(key, "Scoring", partial(super().probabilities, ids), tokens)
            lookups.put(key, found)
        return np.array(found)

    def attention(self, text: str, token: int = -1, progress: Progress = no_progress) -> Attention:
        work = partial(super().attention, text, token)
        return self._queued(("attention", text, token), "Reading", work, len(self.tokenize(text)))

    def decode(
        self, request: Request, show: Show | None = None, progress: Progress = no_progress
    ) -> list[Sample]:
        check_amount(request.number, request.max_tokens)
        texts, longest = self.batch_shape(request)
        work = partial(super().decode, request, jobs.report_draft)
        with showing_drafts(show) if show else nullcontext():
            return list(self._queued(request, "Writing", work, texts * longest))

    def _queued[Value](
        self, key: Hashable, label: str, work: jobs.Work[Value], tokens: int
    ) -> Value:
        """Run a job with room for two KV caches of `tokens`, since growing one takes a copy."""
        config = self.config
        logits = min(tokens, BATCH_TOKENS) * config.tokens
        attention = config.heads * min(tokens, STEP_TOKENS) * min(tokens, config.window)
        nbytes = 2 * tokens * config.bytes_per_token + 4 * (logits + attention)
        return jobs.run_transformer(
            (self.cache_key, key), f"{label} with {self.title}", work, nbytes
        )


def _digest(ids: Ints) -> bytes:
    return sha256(np.asarray(ids, np.int64).tobytes()).digest()


def transformer(entry: ModelEntry) -> PretrainedModel:
    key = "pretrained", loading.checked_identity(entry)
    folders.check_budget(nbytes := loading.memory_needed(entry))  # a refusal waits for no turn

    def read(progress: Progress) -> PretrainedModel:
        jobs.in_memory(model := loading.load(entry, progress, QueuedModel))
        return model

    return jobs.cached_run(key, f"Loading {entry.title}", read, lambda: nbytes)


def vocabulary(entry: ModelEntry) -> Vocabulary:
    key = "pretrained vocabulary", loading.checked_identity(entry)
    return shared.get(key, partial(loading.read_vocabulary, entry))


def download(entry: ModelEntry) -> None:
    """Download a model. When a class asks together, they wait for one attempt."""
    work = partial(neural.fetch, entry)
    jobs.run(("download", entry), f"Downloading {entry.title}", work, nbytes=None)


@cached
def download_size(entry: ModelEntry) -> int:
    if entry.download_bytes:
        return entry.download_bytes
    key = "download size", entry
    return jobs.run(key, "Asking for the size", lambda _: neural.download_size(entry), nbytes=None)
