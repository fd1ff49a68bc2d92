"""This package ranks models on text that none of them has seen."""

from lm_core.analysis.comparison.ladder import LADDER, MIXTURE, subword_costs
from lm_core.analysis.comparison.ranking import (
    FairText,
    at_common_size,
    authorship,
    compare,
    fair_text,
)

__all__ = [
    "LADDER",
    "MIXTURE",
    "FairText",
    "at_common_size",
    "authorship",
    "compare",
    "fair_text",
    "subword_costs",
]
