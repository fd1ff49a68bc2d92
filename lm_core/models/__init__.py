"""All language models share the same evaluation, explanation and generation."""

from lm_core.models.evaluation import Evaluation
from lm_core.models.generation import Sample, Show
from lm_core.models.language_model import LanguageModel
from lm_core.models.mixture import Mixture
from lm_core.models.recipe import KINDS, Recipe, plain_recipe, recipe_of
from lm_core.models.sampling_params import SamplingParams

__all__ = [
    "KINDS",
    "Evaluation",
    "LanguageModel",
    "Mixture",
    "Recipe",
    "Sample",
    "SamplingParams",
    "Show",
    "plain_recipe",
    "recipe_of",
]
