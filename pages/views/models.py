"""Pinned models, compared on one text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd
import streamlit as st

from lm_core import Corpus, LanguageModel, analysis
from lm_core.analysis import FairText
from lm_core.base.formatting import counted, listed, number, percent
from lm_core.models import Unbuilt
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, named, show_refusal, submit_button
from pages.views.sentences import typed_lines
from pages.workspace import edits
from pages.workspace.choices import MAX_NAME, Pin, Workspace, suggested_name
from pages.workspace.source import load
from pages.workspace.view_choices import MAX_TYPED

CURRENT = "Current model"
SCORED_BYTES = 500_000


def pinning(live: LiveWorkspace) -> None:
    st.write("Pin this model, change the corpus or the settings, and see which does better.")
    work = live.workspace
    with st.form("pinning", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            suggested = suggested_name(work.source, work.recipe, work.pins)
            st.text_input("Name", key="pin-name", max_chars=MAX_NAME, placeholder=suggested)
            submit_button(
                live, "Pin this model", "pin", "pin-name", partial(_pin, live), type="primary"
            )
        show_refusal(live, "pin")
    with st.container(horizontal=True, gap="xsmall"):
        for pin in work.pins:
            label, unpin = f"Unpin {text.code(pin.name)}", partial(_unpin, live, pin)
            button(live, label, f"unpin-{hash(pin.name)}", unpin, icon=":material/close:")


def _is_current(work: Workspace, pin: Pin) -> bool:
    return pin.source.cache_key == work.source.cache_key and pin.recipe.is_same(work.recipe)


def _pin(live: LiveWorkspace, name: str) -> str | None:
    work = live.workspace
    if not name.strip() and any(_is_current(work, pin) for pin in work.pins):
        return "This model is pinned already."
    name = name.strip() or suggested_name(work.source, work.recipe, work.pins)
    pin = Pin(name, work.source, work.recipe)
    pin.model()  # one that cannot be built is refused here, not on every later page
    live.workspace = edits.with_pin(work, pin, len(work.pins))
    return None


def _unpin(live: LiveWorkspace, pin: Pin) -> None:
    if pin in (pins := live.workspace.pins):
        live.change(pins=tuple(other for other in pins if other != pin))

        def restore() -> None:
            live.workspace = edits.with_pin(live.workspace, pin, pins.index(pin))

        live.visit.offer_undo(f"Unpinned “{pin.name}”.", restore)


def _pins(live: LiveWorkspace) -> dict[str, Pin]:
    """The pinned models, and the current one unless it is among them."""
    work = live.workspace
    pins = {pin.name: pin for pin in work.pins}
    if not any(_is_current(work, pin) for pin in work.pins):
        name = f"{CURRENT} (not pinned)" if CURRENT in pins else CURRENT
        pins[name] = Pin(name, work.source, work.recipe)
    return pins


def _models(live: LiveWorkspace) -> dict[str, LanguageModel]:
    """Those models, at one N where that is needed or wanted."""
    models = {
        name: Unbuilt(pin.recipe, load(pin.source).train) for name, pin in _pins(live).items()
    }
    always = len({model.vocab_size for model in models.values()}) > 1 and choice(
        live,
        st.toggle,
        "Use one N for models of the same corpus too",
        "common_size",
        help="Models of different corpora always share one N.",
    )
    common = analysis.at_common_size(models, always)
    sizes = {common[n].vocab_size for n in models if common[n].vocab_size != models[n].vocab_size}
    text.notes(
        f"Scored at the common N = {size:,}, so that they can be compared." for size in sizes
    )
    return common


@dataclass(frozen=True)
class _Candidate:
    """A text to score the models on."""

    label: str
    role: str
    text: Corpus
    sample_of: int
    models: Mapping[str, LanguageModel]
    owners: Sequence[str] = ()

    @cached_property
    def fair(self) -> FairText:
        return analysis.fair_text(self.models, self.text, self.owners)


def _candidates(live: LiveWorkspace, models: Mapping[str, LanguageModel]) -> list[_Candidate]:
    """Each model's held-out texts, the current one's first, and then the typed sentences."""
    texts: dict[tuple[str, str], Corpus] = {}
    owners: dict[tuple[str, str], list[str]] = {}
    pins = sorted(_pins(live).values(), key=lambda p: p.source.cache_key != live.source.cache_key)
    for pin in pins:
        for role, part in list(load(pin.source).parts().items())[1:]:
            texts[role, part.cache_key] = part
            owners.setdefault((role, part.cache_key), []).append(pin.name)
    found = []
    for (role, key), whole in texts.items():
        label = f"{role.title()} text of {listed([f'“{name}”' for name in owners[role, key]])}"
        scored = analysis.affordable(whole, SCORED_BYTES)
        found.append(_Candidate(label, role, scored, len(whole), models, owners[role, key]))
    if lines := typed_lines(live):
        own = Unbuilt(live.workspace.recipe, live.parts.train).typed(lines)
        found.append(_Candidate("Your typed sentences", "typed", own, len(own), models))
    return found


def _fairest(candidates: Mapping[str, _Candidate]) -> str:
    """Development text before any other: the first of which half is unseen, or else the most."""

    def merit(each: _Candidate) -> tuple[bool, int, float]:
        unseen = len(each.fair.text or ()) / len(each.text)
        return unseen > 0, ["typed", "test", "development"].index(each.role), min(unseen, 0.5)

    first = next(iter(candidates))
    if merit(candidates[first]) == (True, 2, 0.5):  # none can beat it, so spare the search
        return first
    return max(candidates, key=lambda key: merit(candidates[key]))


def _fair_text(live: LiveWorkspace, chosen: _Candidate) -> tuple[Corpus | None, bool]:
    """The text to score, and whether it is fit to rank on. Says what is left out, and why."""
    (unseen, seen_by, recurring), unit = chosen.fair, chosen.text.unit
    saw = listed([f"{text.code(name)} saw {number:,}" for name, number in seen_by.items()])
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
    if seen_by and choice(
        live, st.toggle, f"Score the seen {unit}s too, with no ranking", "seen_texts"
    ):
        return chosen.text, False
    return unseen, True


def on_one_text(live: LiveWorkspace) -> None:
    chooser, models = st.container(), _models(live)
    found = _candidates(live, models)
    candidates = {f"{each.role}-{number}": each for number, each in enumerate(found, start=1)}
    if not candidates:
        chooser.error("There is no held-out text to rank on. Type some on Compare sentences.")
        return
    key = live.views.scored_on if live.views.scored_on in candidates else _fairest(candidates)
    with chooser:
        labels = named({key: each.label for key, each in candidates.items()})
        chosen = candidates[
            choice(live, st.selectbox, "Score them on", "scored_on", value=key, **labels)
        ]
        scored, ranked = _fair_text(live, chosen)
    if scored is None:
        return
    table = analysis.compare(models, scored, ranked)
    shown = table.assign(
        **{
            "gap to best (95%)": [
                "" if pd.isna(low) else f"{number(low)} to {number(high)}"
                for low, high in zip(table.low, table.high, strict=True)
            ]
        }
    )
    columns = ["rank", "model", "perplexity", "gap to best (95%)", "coverage"]
    tables.table(
        shown.filter([*columns, "settings", "cut-off", "N", "n-grams"]),
        "models",
        "Each model's perplexity on one text",
        {"rank": "%d", "coverage": "percent"},
        whole=lambda: table,
    )
    notes = [f"Scored on {counted(len(scored), scored.unit)}."]
    if len(chosen.text) < chosen.sample_of:
        notes.append(f"For speed, they are from a sample of the {chosen.sample_of:,}.")
    if table.low.notna().any():
        notes.append(
            f"The interval comes from resampling the {scored.unit}s 1,000 times (a paired "
            "bootstrap). "
            "If it holds 0, the difference may be chance."
        )
    text.notes(notes)
    _caveats(table)


def _caveats(table: pd.DataFrame) -> None:
    if len(table) > 1 and (table.impossible != "").all():
        st.info("Every model is ∞ here, so none has a rank.")
    unranked = table["rank"].isna().all()
    for row in table.to_dict("records"):
        name = text.code(row["model"])
        if row["differs in"]:
            verdict = "Nothing is ranked:" if unranked else "Not ranked:"
            st.info(f"{verdict} {name} differs from the others in **{row['differs in']}**.")
        if row["impossible"]:
            st.warning(f"{name} is ∞: it gives {text.code(row['impossible'][:200])} probability 0.")
        if row.get("trained on it"):
            st.caption(f"{name} was trained on this very sentence, which flatters it.")


def authorship(live: LiveWorkspace) -> None:
    st.write("Pin one model for each author, language or sentiment. The least surprised one wins.")
    sentence = choice(live, st.text_input, "A sentence", "authored", max_chars=MAX_TYPED)
    table = analysis.authorship(_models(live), sentence)
    if len(table) < 2:
        st.info("Pin this model, then choose another corpus or label, to have two to choose from.")
    elif table.chance.notna().any():
        best = table[table["rank"] == 1].model
        st.write(f"Most likely: {' or '.join(map(text.code, best))}")
        known = table[table["rank"].notna()].coverage
        if known.iloc[0] < known.max() or known.iloc[0] < 0.5:
            st.warning(
                f"Do not trust this verdict: the winner knows only {percent(known.iloc[0])} of the "
                "tokens. A model of little text keeps more probability for unknown ones, and can "
                "win on those alone."
            )
        axis = Axis("Chance, if one of these wrote it", format="~%")
        charts.bars(
            table, "model", {"chance": "chance"}, axis, "Each model's chance of being the author"
        )
    formats = {"rank": "%d", "chance": "percent", "coverage": "percent"}
    columns = ["rank", "model", "perplexity", "chance", "coverage", "N"]
    tables.table(table[columns], "authorship", "The sentence under each model", formats)
    _caveats(table)
