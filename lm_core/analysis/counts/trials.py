"""The model and text that settings are tried out on. The test text is never among them."""

from typing import NamedTuple

from lm_core.base.cache import cached
from lm_core.base.threads import Progress, no_progress
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.settings import Settings
from lm_core.models.ngram.tuning import TUNING_BYTES, best_values, stand_in_parts
from lm_core.text.corpus import Corpus
from lm_core.text.splitting import at_most

RECOUNTED_NGRAMS = 3_200_000  # a sweep that recounts at each point uses no more training text
SCORED_TOKENS = 80_000  # nor does a sweep score more

sample_of = cached(at_most)


class Trial(NamedTuple):
    model: Model
    development: Corpus
    notes: tuple[str, ...]

    @property
    def training_sample(self) -> Corpus:
        """Training text to score, of a size that can be scored many times."""
        return sample_of(self.model.training, bytes_for(self.model, SCORED_TOKENS))

    @property
    def scoring_notes(self) -> tuple[str, ...]:
        """The notes of a view that scores training text too."""
        if len(sample := self.training_sample) == len(self.model.training):
            return self.notes
        return *self.notes, f"Training perplexity is that of a sample of {len(sample):,} texts."


def trial_for(
    model: Model,
    development: Corpus | None,
    recounting_order: int = 1,
    progress: Progress = no_progress,
) -> Trial:
    """What to sweep on. Give the highest order that the sweep recounts, to keep that affordable."""
    whole = training = model.training
    notes = []
    if development is None:
        training, development = stand_in_parts(model)
        notes.append(
            f"There is no development text, so training text is held out to stand in for it here: "
            f"{len(development):,} of {len(whole):,} texts."
        )
    if recounting_order > 1:
        affordable = sample_of(
            training, bytes_for(model, RECOUNTED_NGRAMS // (recounting_order - 1))
        )
        if len(affordable) < len(training):
            training = affordable
            notes.append(f"For speed, this counts a sample of {len(training):,} training texts.")
    scored = sample_of(development, min(bytes_for(model, SCORED_TOKENS + 20_000), TUNING_BYTES))
    if len(scored) < len(development):
        notes.append(f"For speed, this scores a sample of {len(scored):,} development texts.")
    if training is not whole:
        model = model.with_less_text(training, progress)
    return Trial(model, scored, tuple(notes))


def bytes_for(model: Model, tokens: int) -> int:
    """About how many bytes of this corpus hold so many tokens."""
    return tokens * int(model.training.texts.nbytes) // len(model.counts.stream.ids)


def at_order(
    model: Model, order: int, development: Corpus | None, progress: Progress = no_progress
) -> Model:
    """The model at another order. An added order's parameter is its best on development text."""
    smoothing = model.smoothing.at_order(order)
    if order > model.order:
        smoothing = model.smoothing.per_order(model.order).at_order(order)
    changed = model.with_settings(progress, order=order, smoothing=smoothing)
    return with_best_after(changed, len(model.settings.values), development)


def at_each_order(
    model: Model, highest: int, development: Corpus | None, progress: Progress = no_progress
) -> list[Model]:
    """The model at orders 1 to `highest`, all from one count."""
    top = at_order(model, highest, development, progress)
    return [top.with_order(order) for order in range(1, highest + 1)]


def with_best_after(model: Model, kept: int, development: Corpus | None) -> Model:
    """The model with its first values kept, and the best round value for each of the others."""
    settings = model.settings
    if development is None or kept >= len(settings.values):
        return model
    best = _best_values(model, sample_of(development, TUNING_BYTES), kept)
    added = [each.rounded(value) for each, value in zip(settings.parameters, best, strict=True)]
    return model.with_smoothing(model.smoothing.with_values([*best[:kept], *added[kept:]]))


_best_values = cached(best_values)


def best_settings(trial: Trial, settings: Settings) -> Settings:
    """The settings with the best parameters on the trial's text, rounded to fit the sliders."""
    return settings.changed(smoothing=with_best_after(trial.model, 0, trial.development).smoothing)
