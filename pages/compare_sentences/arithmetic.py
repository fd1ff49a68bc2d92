"""Worked arithmetic derives a token's probability, and turns probabilities into a perplexity."""

import pandas as pd
import streamlit as st

from lm_core import LanguageModel, Model
from lm_core.analysis.counts import Arithmetic, token_arithmetic
from lm_core.analysis.sentences import Working, likeliest_at, working
from lm_core.base.formatting import (
    counted,
    latex,
    number,
    order_name,
    probability,
    probability_from_bits,
)
from pages.compare_sentences.typed_sentences import chosen_sentence
from pages.frequencies import ngram_counts
from pages.tune.measures import why_infinite
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace

MAX_FACTORS, LIKELIEST = 3, 10


def one_token(model: Model, sentence: str, token: int) -> None:
    """Work out the probability of the scored token at this place, counted from 0."""
    worked = token_arithmetic(model, sentence, token)
    if worked.rank:
        tie = f", tied with {worked.ties:,} more" if worked.ties else ""
        st.write(f"It ranks {worked.rank:,} of {counted(model.known_tokens, 'known token')}{tie}.")
    _unknown_tokens(model, worked)
    _formulas(model, worked)
    left, right = st.columns(2, gap="medium")
    with left:
        _contributions(worked)
    with right:
        likeliest(model, sentence, token)
    if len(worked.matched):
        ngram_counts.lines(model, worked.matched.tolist())


def likeliest(model: LanguageModel, sentence: str, token: int) -> None:
    table = likeliest_at(model, sentence, token, LIKELIEST)
    st.caption("The likeliest known tokens here" if len(table) else "No known token is possible.")
    alt = "The likeliest tokens at this point of the sentence"
    axis = Axis("Probability", format="~%")
    charts.bars(table, "token", {"probability": "probability"}, axis, alt)


def _unknown_tokens(model: Model, worked: Arithmetic) -> None:
    if not worked.unknown:
        return
    causes = [
        f"{text.code(label[:100])} is cut: its count of {count:,} is not above the cut-off."
        if count
        else f"{text.code(label[:100])} is unknown: it never occurs in the training text."
        for label, count in worked.unknown.items()
    ]
    counting = "and counts no n-gram that holds one"
    if model.counts_unknown_tokens:
        counting = (
            "whose counts are those of all cut tokens together. "
            f"The {model.vocabulary.unknown_tokens:,} unknown tokens share them equally"
        )
    elif not model.vocabulary.unknown_tokens:
        counting = "for which this V leaves no probability"
    st.info(f"{' '.join(causes)} The model reads such a token as ⟨unk⟩, {counting}.")


def _formulas(model: Model, worked: Arithmetic) -> None:
    for step in worked.steps:
        name = f"**{order_name(step.order).capitalize()}** {text.code(step.ngram[:200])}"
        if step.formula:
            kind = "continuation count" if step.is_continuation_count else "count"
            st.write(f"{name}: {kind} {step.seen:,} of {step.total:,}")
            result = latex(probability(step.probability))
            st.write(rf"$\displaystyle P_{{{step.order}}} = {step.formula} = {result}$")
            continue
        fate = "every token gets 1/V" if step.probability else "the probability is 0"
        if model.smoothing.interpolates:
            fate = "this order changes nothing"
        st.write(f"{name}: nothing was counted after this history, so {fate}.")
    if any(step.is_continuation_count for step in worked.steps):
        st.caption(
            "An n-gram's continuation count is how many different tokens were counted before it, "
            "and at least 1 if it was counted at all."
        )


def _contributions(worked: Arithmetic) -> None:
    st.caption("What each order contributes, after the higher ones have taken their share")
    parts = {f"{order_name(s.order)} counts": s.contribution for s in reversed(worked.steps)}
    parts |= {"uniform share, 1/V": worked.floor, "sum": worked.probability}
    table = pd.DataFrame({"part": parts.keys(), "contribution": parts.values()})
    alt = "What each order contributes to the probability"
    tables.table(table, "contributions", alt, {"contribution": "%.6g"}, rows=len(table))


def to_perplexity(live: LiveWorkspace) -> Working:
    model, sentence = live.model, chosen_sentence(live)
    steps, result, underflow = worked = working(model, sentence)
    product = latex(probability_from_bits(-result.log2_likelihood))
    mean, tokens = latex(probability_from_bits(result.entropy)), result.tokens
    perplexity, entropy = latex(number(result.perplexity)), latex(number(result.entropy, 4))
    first, more = steps.head(MAX_FACTORS), [r"\ldots"] if len(steps) > MAX_FACTORS else []
    factors = [latex(probability(value)) for value in first.probability] + more
    terms = [latex(number(bits, 4)) for bits in first.surprisal] + more
    total, times = latex(number(abs(result.log2_likelihood), 4)), r" \cdot "
    multiplying = f"Multiply the {tokens:,} probabilities" if tokens > 1 else "The probability"
    routes = {
        "By multiplying": {
            multiplying: f"{times.join(factors)} = {product}",
            "Take the geometric mean, so that length does not matter": (
                rf"\sqrt[{tokens}]{{{product}}} = {mean}"
            ),
            "Perplexity is 1 over that": rf"1 \div {mean} = {perplexity}",
        },
        "By logarithms": {
            "Add each token's surprisal, −log₂ P": rf"{' + '.join(terms)} = {total} \text{{ bits}}",
            "The mean is the entropy": rf"{total} \div {tokens} = {entropy} \text{{ bits}}",
            "Perplexity is 2 to that power": f"2^{{{entropy}}} = {perplexity}",
        },
    }
    for column, (title, route) in zip(st.columns(2, gap="medium"), routes.items(), strict=True):
        column.subheader(title, anchor=False)
        column.markdown(
            "\n".join(f"1. {words}  \n   ${formula}$" for words, formula in route.items())
        )
    if underflow is not None:
        st.warning(
            f"At token {underflow + 1:,}, {text.code(steps.token[underflow][:100])}, the plain "
            "product underflows: the computer rounds it to 0. The sum of logarithms goes on."
        )
    elif not result.impossible_tokens:
        st.caption(
            "Below 5e-324 a computer rounds the product to 0. Paste a long text to see that."
        )
    why_infinite(live, model, result, "this sentence")
    # Written as the true product is, so that the two differ only where the float is wrong.
    shown = steps.assign(**{"product in a float": steps["product in a float"].map(probability)})
    formats = {"probability": "%.4g"}
    alt = "The running product and the running sum of surprisal"
    tables.table(shown, "product", alt, formats, whole=lambda: steps.drop(columns="true product"))
    return worked
