"""A trial is the model and the text that settings are tried out on, never the test text."""

from lm_core.models.ngram import TUNING_BYTES, Model
from lm_core.text import Corpus, hold_out_for_tuning
from pages.server.cache import cached
from pages.workspace.basis import STAND_IN, Basis, affordable

# The size of the samples that a sweep takes where the whole would be slow.
RECOUNTED_NGRAMS = 3_200_000
HELD_OUT_TOKENS, TRAINING_TOKENS = 100_000, 30_000

Trial = Basis[Model]
_stand_in_parts = cached(hold_out_for_tuning)


def trial_for(model: Model, development: Corpus | None, recounting_order: int = 1) -> Trial:
    """Return a sweep's model and text. Give the highest order it recounts, to bound the cost."""
    whole, role = model.training, "development"
    training = whole
    if development is None:
        (training, development), role = _stand_in_parts(whole), STAND_IN
    if recounting_order > 1:
        training = affordable(
            training, _bytes_for(model, RECOUNTED_NGRAMS // (recounting_order - 1))
        )
    scored = affordable(development, min(_bytes_for(model, HELD_OUT_TOKENS), TUNING_BYTES))
    if len(training) < len(whole):
        model = model.with_less_text(training)
    return Basis(model, scored, role, len(development), len(whole))


def on_training(model: Model) -> Trial:
    """Pair the model with as much of its own training text as can be scored many times."""
    scored = affordable(model.training, min(_bytes_for(model, TRAINING_TOKENS), TUNING_BYTES))
    return Basis(model, scored, "training", len(model.training))


def _bytes_for(model: Model, tokens: int) -> int:
    """Estimate how many bytes of the model's training text hold this many tokens."""
    return tokens * int(model.training.texts.nbytes) // len(model.vocabulary.training.ids)
