"""Results that all visitors share, keyed by digests of what they were computed from."""

import inspect
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from lm_core.base.arrays import Progress, no_progress
from lm_core.base.cache import Cache
from lm_core.models.evaluation import Evaluation
from lm_core.models.ngram.counting.budget import memory_budget
from lm_core.models.ngram.counting.counts import count, stream_of
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.settings import MAX_ORDER, Settings
from lm_core.text.corpus import Corpus
from lm_core.tokens.stream import Stream

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

shared = Cache(memory_budget())


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep the function's results in the shared cache. Callers must not change them."""
    signature = inspect.signature(function)

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        given = signature.bind(*args, **kwargs).arguments
        key = tuple((name, _key(value)) for name, value in given.items() if name != "progress")
        return shared.get((function, key), lambda: function(*args, **kwargs))

    return wrapper


def _key(value: Any) -> Hashable:
    if isinstance(value, Model):
        return value.counts.corpus.cache_key, value.settings
    if isinstance(value, tuple | list):
        return tuple(map(_key, value))
    key: Hashable = getattr(value, "cache_key", value)
    return key


def stream_for(corpus: Corpus, settings: Settings, progress: Progress = no_progress) -> Stream:
    key = corpus.cache_key, settings.tokenizing
    return shared.get(key, lambda: stream_of(corpus, settings, progress))


def model_for(corpus: Corpus, settings: Settings, progress: Progress = no_progress) -> Model:
    """The model, from counts of this or any higher order if someone has made them."""
    key = corpus.cache_key, settings.counting
    for order in range(settings.order, MAX_ORDER + 1):
        if counts := shared.peek((key, order)):
            return Model(counts, settings)
    stream = stream_for(corpus, settings, progress)
    counts = shared.get((key, settings.order), lambda: count(corpus, stream, settings, progress))
    return Model(counts, settings)


def variant(model: Model, progress: Progress = no_progress, **changes: Any) -> Model:
    """`model.with_settings`, with any new counts shared."""
    settings = model.settings.changed(**changes)
    if model.has_counts_for(settings):
        return Model(model.counts, settings)
    return model_for(model.counts.corpus, settings, progress)


@cached
def evaluated(model: Model, text: Corpus) -> Evaluation:
    return model.evaluate(text)
