"""Where a token's probability comes from, and how probabilities become a perplexity."""

import pandas as pd
import streamlit as st

from lm_core import Model, analysis
from lm_core.analysis import Working
from lm_core.analysis.counts import Arithmetic, token_arithmetic
from lm_core.base.formatting import (
    counted,
    latex,
    number,
    order_name,
    probability,
    probability_from_bits,
)
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, named
from pages.views import ngrams
from pages.views.measures import why_infinite
from pages.views.sentences import typed

MAX_PILLS, MAX_FACTORS = 60, 3


def chosen_sentence(live: LiveWorkspace) -> str:
    sentences = list(dict.fromkeys(typed(live)))
    if len(sentences) == 1:
        return sentences[0]
    numbered = {n: f"{n}. {sentence[:100]}" for n, sentence in enumerate(sentences, start=1)}
    chosen = min(live.views.sentence, len(sentences))
    options = {"value": chosen, "label_visibility": "collapsed", **named(numbered)}
    choice(live, st.selectbox, "Sentence", "sentence", **options)
    return sentences[chosen - 1]


def chosen_token(live: LiveWorkspace, labels: list[str], usual: int = 2) -> int:
    chosen = min(live.views.token or usual, len(labels))
    if len(labels) > MAX_PILLS:
        limits = {"min_value": 1, "max_value": len(labels)}
        choice(live, st.number_input, "Token number", "token", value=chosen, **limits)
    else:
        # Zero-width spaces make repeated tokens different options.
        pills = {n: text.code(label[:40]) + "\u200b" * n for n, label in enumerate(labels, start=1)}
        choice(
            live, st.pills, "Select a token", "token", value=chosen, required=True, **named(pills)
        )
    return chosen - 1


def one_token(live: LiveWorkspace) -> None:
    model, sentence = live.ngram_model, chosen_sentence(live)
    labels = analysis.scored_tokens(model.evaluate(model.typed([sentence]))).label.tolist()
    token = chosen_token(live, labels)
    worked = token_arithmetic(model, sentence, token)
    rank = ""
    if worked.rank:
        shared = (
            f", as {'do' if worked.ties > 1 else 'does'} {worked.ties:,} more"
            if worked.ties
            else ""
        )
        rank = (
            f"It ranks **{worked.rank:,}** of {counted(model.known_tokens, 'known token')}{shared}."
        )
    st.write(
        f"{text.code(labels[token][:100])} has probability **{probability(worked.probability)}** "
        f"here, which is {number(worked.bits)} bits of surprise. {rank}"
    )
    _unknown_tokens(model, worked)
    _formulas(model, worked)
    left, right = st.columns(2, gap="medium")
    with left:
        _contributions(worked)
    with right:
        is_empty = worked.expected.empty
        st.caption(
            "No known token is possible here." if is_empty else "The likeliest known tokens here"
        )
        alt = "The likeliest tokens at this point of the sentence"
        series = {"probability": "probability"}
        charts.bars(worked.expected, "token", series, Axis("Probability", format="~%"), alt)
    if len(worked.matched):
        ngrams.lines(model, worked.matched.tolist())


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
            f"The N − K = {model.vocabulary.unknown_tokens:,} unknown tokens share them equally"
        )
    elif not model.vocabulary.unknown_tokens:
        counting = "for which N = K leaves no probability"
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
        fate = "every token gets 1/N" if step.probability else "the probability is 0"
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
    parts |= {"uniform share, 1/N": worked.floor, "sum": worked.probability}
    table = pd.DataFrame({"part": parts.keys(), "contribution": parts.values()})
    alt = "What each order contributes to the probability"
    tables.table(table, "contributions", alt, {"contribution": "%.6g"}, rows=len(table))


def to_perplexity(live: LiveWorkspace) -> Working:
    model, sentence = live.model, chosen_sentence(live)
    steps, result, underflow = working = analysis.working(model, sentence)
    product = latex(probability_from_bits(-result.log2_likelihood))
    mean, tokens = latex(probability_from_bits(result.entropy)), result.tokens
    perplexity, entropy = latex(number(result.perplexity)), latex(number(result.entropy, 4))
    first, more = steps.head(MAX_FACTORS), [r"\ldots"] if len(steps) > MAX_FACTORS else []
    factors = [latex(probability(value)) for value in first.probability] + more
    terms = [latex(number(bits, 4)) for bits in first.surprise] + more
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
            "Add each token's surprise, −log₂ P": rf"{' + '.join(terms)} = {total} \text{{ bits}}",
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
    alt = "The running product and the running sum of surprise"
    tables.table(shown, "product", alt, formats, whole=lambda: steps.drop(columns="true product"))
    return working
