"""A fair comparison needs text that none of the models saw in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import streamlit as st

from lm_core import Corpus, LanguageModel
from lm_core.analysis.comparison import FairText, fair_text
from lm_core.base.formatting import counted, listed
from pages.compare_models import choices
from pages.compare_models.pins import in_comparison
from pages.compare_sentences.typed_sentences import typed_lines
from pages.server.lazy_model import LazyModel
from pages.server.streams import seen_in_training
from pages.tune.by_file import first_few
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.basis import affordable
from pages.workspace.source import load

SCORED_BYTES = 500_000


@dataclass(frozen=True)
class Candidate:
    """A candidate is a text that the models could be scored on."""

    label: str
    role: str
    text: Corpus
    sample_of: int
    in_full: Corpus  # a sample only where a model is slow
    models: Mapping[str, LanguageModel]
    owners: Sequence[str] = ()

    @cached_property
    def fair(self) -> FairText:
        return fair_text(self.models, self.text, self.owners, seen_in_training)

    def for_each_file(
        self, ranking: pd.DataFrame, ranked: bool
    ) -> tuple[dict[str, LanguageModel], Corpus]:
        """Return the comparable models, and all of the text that they can be scored on."""
        unseen = fair_text(self.models, self.in_full, self.owners, seen_in_training).text
        comparable = set(ranking.model[ranking["differs in"] == ""])
        models = {name: model for name, model in self.models.items() if name in comparable}
        return models, unseen if ranked and unseen else self.in_full


def candidates(live: LiveWorkspace, models: Mapping[str, LanguageModel]) -> list[Candidate]:
    """Return each model's held-out texts, the current one's first, and then the typed sentences."""
    texts: dict[tuple[str, str], Corpus] = {}
    owners: dict[tuple[str, str], list[str]] = {}
    pins = sorted(
        in_comparison(live).values(), key=lambda p: p.source.cache_key != live.source.cache_key
    )
    for pin in pins:
        for role, part in list(load(pin.source).parts().items())[1:]:
            texts[role, part.cache_key] = part
            owners.setdefault((role, part.cache_key), []).append(pin.name)
    found = []
    for (role, key), whole in texts.items():
        names = owners[role, key]
        whose = first_few([f"“{name}”" for name in names])
        label = f"{role.title()} text of {'all models' if len(names) == len(pins) > 2 else whose}"
        nbytes = min(pin.recipe.quick_bytes for pin in pins)
        scored, in_full = (affordable(whole, n) for n in (min(SCORED_BYTES, nbytes), nbytes))
        found.append(Candidate(label, role, scored, len(whole), in_full, models, names))
    if lines := typed_lines(live):
        own = LazyModel(live.workspace.recipe, live.parts.train).typed(lines)
        found.append(Candidate("Your typed sentences", "typed", own, len(own), own, models))
    return found


def fairest(candidates: Mapping[str, Candidate]) -> str:
    """Return the key of the best text to rank on, preferring development text with any unseen.

    Within a role, take the first that is at least half unseen, or else the most unseen.
    """

    def merit(each: Candidate) -> tuple[bool, int, float]:
        unseen = len(each.fair.text or ()) / len(each.text)
        return unseen > 0, ["typed", "test", "development"].index(each.role), min(unseen, 0.5)

    first = next(iter(candidates))
    if merit(candidates[first]) == (True, 2, 0.5):  # none can beat it, so spare the search
        return first
    return max(candidates, key=lambda key: merit(candidates[key]))


def to_score(live: LiveWorkspace, chosen: Candidate) -> tuple[Corpus | None, bool]:
    """Return the text to score and whether it is fit to rank on. Show what is left out, and why."""
    (unseen, seen_by, recurring), unit = chosen.fair, chosen.text.unit
    saw = listed([f"{text.code(name)} saw {number:,}" for name, number in seen_by.items()])
    if len(seen_by) == len(chosen.models) and len(numbers := set(seen_by.values())) == 1:
        saw = f"each model saw {numbers.pop():,}"
    if unseen is None:
        st.error(
            f"Nothing can be ranked here. Of {counted(len(chosen.text), unit)}, {saw} in "
            "training, wholly or in part. Choose other text, or type some on Compare sentences."
        )
    elif seen_by:
        st.info(
            f"Of these {len(chosen.text):,} {unit}s, {saw} in training, wholly or in part. "
            f"Only the {len(unseen):,} that no model saw can rank them."
        )
    if recurring:
        kept = counted(recurring, "short line")
        st.caption(f"Kept, as such lines recur in any text: {kept} that all the models saw.")
    label = f"Score the seen {unit}s too, with no ranking"
    if len(seen_by) > 0 and choice(live, st.toggle, label, choices.SEEN_TEXTS):
        return chosen.text, False
    return unseen, True
