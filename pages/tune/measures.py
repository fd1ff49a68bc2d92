"""Tune's headline gives perplexity, entropy and coverage, and names the text that was scored."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lm_core import LanguageModel
from lm_core.analysis.sentences import impossible_ngram
from lm_core.base.formatting import counted, exact_percent, listed, number, percent
from lm_core.models import Evaluation
from lm_core.tokens import FIRST_TOKEN
from pages.corpus.summary import held_out_typing
from pages.server.internals import Container
from pages.tune import by_file, choices
from pages.ui import tables, tabs, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, control
from pages.workspace.basis import Basis, Headline, whole

ALL_MEASURES = "all-measures"  # its id in links
SENDING_SECONDS = 0.02
BITS_PER_BYTE = (
    "The bits that it takes to spell the text, markers aside, for each of its bytes in UTF-8. "
    "Unlike perplexity, it compares models with different tokens. Lower is better."
)
MAY_HAVE_READ = "A pretrained model may have read a published book, which would flatter it there."
TRAINING_BYTES = 3_000_000


def basis_of(live: LiveWorkspace, role: str | None = None) -> Basis[LanguageModel]:
    nbytes = live.workspace.recipe.quick_bytes
    if role == "training" != live.parts.scored_role:
        nbytes = min(nbytes, TRAINING_BYTES)
    return whole(live.model, live.parts, role, nbytes)


def headline(live: LiveWorkspace) -> None:
    """Show the chosen model's figures on all of its evaluation text."""
    is_open = live[choices.ALL_MEASURES] or live.workspace.places.get("tune") == ALL_MEASURES

    def toggle(is_on: bool) -> None:
        live.choose(choices.ALL_MEASURES, is_on)
        if live.workspace.places.get("tune") == ALL_MEASURES:
            tabs.go_to(live, "tune", "curves")

    row = _figures(live, basis_of(live))[1]
    if not live.visit.is_printing:
        with row:
            hint = "Log-likelihood, bits and nats, on each part of the corpus, with every digit."
            control(live, st.toggle, "All measures", "all_measures", is_open, toggle, help=hint)
    if is_open or live.visit.is_printing:
        _all_measures(live)


def trial_headline(live: LiveWorkspace) -> Headline:
    """Show the chosen model's figures on the text that settings are tuned on."""
    return _figures(live, live.trial())[0]


def _figures(live: LiveWorkspace, basis: Basis[LanguageModel]) -> tuple[Headline, Container]:
    """Draw the headline. Return it, and the row of switches below it."""
    model, result = basis.model, basis.result
    st.session_state["headline"] = basis.cache_key
    with st.container(horizontal=True):
        _perplexity(basis)
        st.metric(
            "Entropy, bits per token",
            number(result.entropy),
            help=f"Also called cross-entropy. The mean surprisal, −log₂ P: "
            f"{number(abs(result.log2_likelihood))} bits, "
            f"divided by {counted(result.tokens, 'scored token')}.",
        )
        st.metric(
            "Coverage",
            percent(result.coverage),
            help=f"The share of tokens that the model knows: "
            f"{result.tokens - result.unknown_tokens:,} of {result.tokens:,}.",
        )
        if result.bits_per_byte is not None:
            st.metric("Bits per byte", number(result.bits_per_byte, 3), help=BITS_PER_BYTE)
    # Without a pause, the figures wait in one batch with the charts, which are slower to draw.
    time.sleep(SENDING_SECONDS)
    size = f"Vocabulary size V = {model.vocab_size:,}: {_vocabulary(model)}."
    read_before = [] if live.workspace.recipe.learns else [MAY_HAVE_READ]
    with (row := st.container(horizontal=True, vertical_alignment="center")):
        text.notes([*basis.caveats, size, *model.notes, *read_before])
        hint = "Choosing settings by it would spoil it as a fair final figure."
        shows_test = (
            live.parts.test
            and basis.role != "test"
            and choice(live, st.toggle, "Show test perplexity", choices.TEST_FIGURE, help=hint)
        )
    by_file.of_one_model(live, basis)
    test = _test_figures(live, model) if shows_test else None
    if test and not result.impossible_tokens:
        why_infinite(live, model, test, "test text")
    else:
        why_infinite(live, model, result, basis.where)
    if model.vocabulary.width == FIRST_TOKEN:
        st.warning(
            "No token's count is above the cut-off, so only markers are known. Lower the cut-off."
        )
    held_out_typing(live)
    return Headline(basis, test), row


def _vocabulary(model: LanguageModel) -> str:
    types, unknown = model.vocabulary.width - FIRST_TOKEN, model.vocabulary.unknown_tokens
    markers = model.known_tokens - types
    parts = {counted(markers, "marker"): markers, f"{unknown:,} unknown": unknown}
    return " + ".join([counted(types, "known type"), *(part for part, n in parts.items() if n)])


def _test_figures(live: LiveWorkspace, tried: LanguageModel) -> Evaluation:
    with st.spinner("Scoring…"):
        basis = basis_of(live, "test")
        test = basis.result
    text.notes(basis.caveats)
    counting = ", with all training text counted" if tried.training != live.model.training else ""
    st.write(
        f"Test text{by_file.together(basis)}, for the final report only{counting}: perplexity "
        f"{number(test.perplexity)}, entropy {number(test.entropy)}, "
        f"coverage {percent(test.coverage)}."
    )
    by_file.of_one_model(live, basis)
    return test


def _perplexity(basis: Basis[LanguageModel]) -> None:
    st.metric(
        f"Perplexity on {basis.where}{by_file.together(basis)}",
        number(basis.result.perplexity),
        help=f"2 to the power of the entropy, 2 ^ {number(basis.result.entropy, 4)}. The model is "
        "as unsure as if it chose among this many equally likely tokens. Lower is better.",
    )


def stand_on(basis: Basis[LanguageModel]) -> None:
    """Show the perplexity of `basis` above a chart, unless it is the last one shown."""
    if st.session_state.get("headline") != basis.cache_key:
        st.session_state["headline"] = basis.cache_key
        figure, words = st.columns([1, 2], vertical_alignment="center")
        with figure:
            _perplexity(basis)
        with words:
            text.notes(["This is your setting's point in the chart below.", *basis.caveats])


def why_infinite(
    live: LiveWorkspace, model: LanguageModel, result: Evaluation, where: str, lead: str = ""
) -> None:
    """Name the n-gram behind an infinite perplexity, with the remedy."""
    if (ngram := impossible_ngram(result)) is None:
        return
    cause = f"{lead or 'Perplexity is ∞'}: in {where}, {text.code(ngram[:200])} has probability 0"
    if others := result.impossible_tokens - 1:
        cause += f", as {'do' if others > 1 else 'does'} {others:,} more"
    if not live.has_counts:
        st.warning(f"{cause}.")
    elif not model.vocabulary.unknown_tokens and result.unknown_tokens:
        st.warning(f"{cause}. This V has no room for an unknown token.")
        room = partial(live.change_settings, vocab_size=None)
        button(live, "Add one to V", f"make-room-{lead}", room)
    else:
        st.warning(f"{cause}. Choose smoothing that leaves room for the unseen, or a λ below 1.")


def _measures_of(result: Evaluation, unit: str) -> dict[str, tuple[Any, Callable[[Any], str]]]:
    """Return each measure's value, and a function that writes it."""
    integer, two, four, six = (partial(number, decimals=places) for places in (0, 2, 4, 6))
    return {
        f"{unit.title()}s": (result.texts, integer),
        "Scored tokens": (result.tokens, integer),
        "Unknown tokens": (result.unknown_tokens, integer),
        "Coverage": (result.coverage, exact_percent),
        "Log-likelihood, base 2": (result.log2_likelihood, two),
        "Log-likelihood, base e": (result.log_likelihood, two),
        "Entropy, bits per token": (result.entropy, six),
        "Entropy, nats per token": (result.entropy_nats, six),
        f"Entropy, bits per {unit}": (result.entropy_per_text, four),
        f"Entropy, nats per {unit}": (result.entropy_per_text_nats, four),
        "Bits per byte": (result.bits_per_byte, four),
        "Perplexity": (result.perplexity, four),
        "Perplexity without unknown tokens": (result.perplexity_known, four),
    }


def _all_measures(live: LiveWorkspace) -> None:
    values, shown, pooled = {}, {}, []
    for role in live.parts.parts():
        if role == "test" != live.parts.scored_role and not live[choices.TEST_FIGURE]:
            continue
        basis = basis_of(live, role)
        text.notes(f"{role.title()} text: {caveat}" for caveat in basis.caveats)
        if several := by_file.together(basis):
            pooled.append(f"{role}{several}")
        with st.spinner("Scoring…"):
            measures = _measures_of(basis.result, live.parts.train.unit)
        values[role] = {name: value for name, (value, _) in measures.items()}
        shown[role] = {name: write(value) for name, (value, write) in measures.items()}
        shown[role]["First n-gram of probability 0"] = impossible_ngram(basis.result) or "–"
    table, numbers = (
        pd.DataFrame(columns).rename_axis("measure").reset_index() for columns in (shown, values)
    )
    text.notes([f"A column covers all its files together: {listed(pooled)}."] if pooled else [])
    alt = "Every measure on each part of the corpus"
    tables.table(table, "measures", alt, whole=lambda: numbers, rows=len(table))
