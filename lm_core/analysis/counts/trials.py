"""The model and text that settings are tried out on. The test text is never among them."""

from typing import NamedTuple

from lm_core.base.arrays import Progress, no_progress
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.settings import Settings
from lm_core.models.ngram.smoothing import AddK, Interpolation, smoothing_named
from lm_core.models.ngram.store import cached, model_for, variant
from lm_core.models.ngram.tuning import TUNING_BYTES, best_lambdas, tune, with_size_kept
from lm_core.text.corpus import Corpus
from lm_core.text.splitting import at_most, hold_out_for_tuning

RECOUNTED_NGRAMS = 3_200_000  # a sweep that recounts at each point uses no more training text
SCORED_TOKENS = 80_000  # nor does a sweep score more

sample_of = cached(at_most)
_held_out_of = cached(hold_out_for_tuning)


class Trial(NamedTuple):
    model: Model
    development: Corpus
    notes: tuple[str, ...]

    @property
    def training_sample(self) -> Corpus:
        """Training text to score, of a size that can be scored many times."""
        return sample_of(self.model.counts.corpus, bytes_for(self.model, SCORED_TOKENS))

    @property
    def scoring_notes(self) -> tuple[str, ...]:
        """The notes of a view that scores training text too."""
        if len(sample := self.training_sample) == len(self.model.counts.corpus):
            return self.notes
        return *self.notes, f"Training perplexity is that of a sample of {len(sample):,} texts."


def trial_for(
    model: Model,
    development: Corpus | None,
    recounting_order: int = 1,
    progress: Progress = no_progress,
) -> Trial:
    """What to sweep on. Give the highest order that the sweep recounts, to keep that affordable."""
    whole = training = model.counts.corpus
    notes = []
    if development is None:
        training, development = _held_out_of(whole)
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
        model = model_for(training, with_size_kept(model), progress)
    return Trial(model, scored, tuple(notes))


def bytes_for(model: Model, tokens: int) -> int:
    """About how many bytes of this corpus hold so many tokens."""
    return tokens * int(model.counts.corpus.texts.nbytes) // len(model.counts.stream.ids)


def at_order(
    model: Model, order: int, development: Corpus | None, progress: Progress = no_progress
) -> Model:
    """The model at another order. An added order's λ is its best one on development text."""
    changed = variant(model, progress, order=order)
    if order <= model.order or not isinstance(model.smoothing, Interpolation):
        return changed
    return with_new_lambdas(changed, model.smoothing.per_order(model.order), development)


def at_each_order(
    model: Model, highest: int, development: Corpus | None, progress: Progress = no_progress
) -> list[Model]:
    """The model at orders 1 to `highest`, all from one count."""
    top = at_order(model, highest, development, progress)
    return [top.with_order(order) for order in range(1, highest + 1)]


def with_new_lambdas(model: Model, kept: tuple[float, ...], development: Corpus | None) -> Model:
    """Interpolation whose lowest orders have the λs `kept`."""
    model = model.with_smoothing(Interpolation(kept).at_order(model.order))
    if development is None or len(kept) == model.order:
        return model
    added = _best_lambdas(model, sample_of(development, TUNING_BYTES), kept)[len(kept) :]
    return model.with_smoothing(Interpolation([*kept, *map(rounded, added)]))


_best_lambdas = cached(best_lambdas)


def rounded(weight: float) -> float:
    """A λ or d to two places, short of 0 and 1, which can make tokens impossible."""
    return min(max(round(weight, 2), 0.01), 0.99)


def best_settings(trial: Trial, settings: Settings) -> Settings:
    """The settings with the best parameters on the trial's text, rounded to fit the sliders."""
    best = tune(trial.model, trial.development).smoothing
    if isinstance(best, AddK):
        return settings.changed(smoothing=AddK(float(f"{best.k:.2g}")))
    return settings.changed(
        smoothing=smoothing_named(best.name, list(map(rounded, best.parameters)))
    )
