"""These views show what makes a model better: its smoothing, its order, and more text."""

import streamlit as st

from lm_core.analysis.sentences import first_unknown
from lm_core.base.formatting import counted, listed, number, order_name, percent
from pages.server import jobs
from pages.tune import curves, sweeps
from pages.tune.curves import PERPLEXITY, all_infinite, both_texts, download
from pages.tune.measures import stand_on
from pages.tune.sweeps import Sweep
from pages.tune.unseen import unknown_token_costs, unseen_shares
from pages.ui import charts, tables, tabs, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace

LOWEST_TOP_ORDER = 5
VARIED = {  # by their ids in links
    "curves": "Vary the smoothing and the cut-off",
    "heat-map": "Vary both, as a heat map",
    "order": "Vary the order",
    "more-text": "Vary the amount of text",
}


def curves_tab(live: LiveWorkspace) -> None:
    settings, titles = live.settings, dict(VARIED)
    second = "the merges" if settings.unfitted_tokenizer.has_merges else "the cut-off"
    varied = [*dict.fromkeys(parameter.symbol for parameter in settings.parameters), second]
    titles["curves"] = f"Vary {listed(varied)}"
    has_no_map = settings.unfitted_tokenizer.is_closed or not settings.parameters
    if has_no_map and live.workspace.places.get("tune") != "heat-map":
        del titles["heat-map"]
    with (row := st.container(horizontal=True, vertical_alignment="center")):
        chosen = tabs.choose_view(live, "tune", "What varies", titles)
    match chosen:
        case "curves":
            curves.parameter_and_cutoff(live, row)
        case "heat-map":
            curves.heat_map(live, row)
        case "order":
            orders(live)
        case "more-text":
            _learning_curve(live)


def methods_tab(live: LiveWorkspace) -> None:
    titles = {"methods": "Each method's perplexity", "seen-and-unseen": "Seen and unseen n-grams"}
    if tabs.choose_view(live, "tune", "Show as", titles) == "methods":
        methods(live)
    else:
        _unseen(live)


def _unseen(live: LiveWorkspace) -> None:
    st.write(
        "Smoothing sets some probability aside for n-grams that were not in the training text. "
        "Ideally, that equals the share of such n-grams in new text."
    )
    trial = live.trial(recounting_order=live.settings.order)
    table = unseen_shares(trial)
    charts.bars(
        table.assign(order=[f"{order_name(order)}s" for order in table.order]),
        "order",
        {"probability for unseen": "Probability kept for unseen", "really unseen": "Really unseen"},
        Axis(f"Share, on {trial.where}", format="~%"),
        "The probability that the model keeps for unseen n-grams, beside their real share",
    )
    notes = trial.caveats
    kept, really = table.iloc[0][["probability for unseen", "really unseen"]]
    if trial.model.counts_unknown_tokens:
        notes.append("Pooled tokens were counted as ⟨unk⟩, so any unknown token counts as seen.")
    elif trial.model.vocabulary.unknown_tokens == 1 and 1e-12 < kept < really:
        notes.append("This V has room for only one unknown token. Raise V to keep more for them.")
    text.notes(notes)
    tables.download("seen-and-unseen", lambda: table)


def unknown_tokens(live: LiveWorkspace) -> Sweep:
    sweep = unknown_token_costs(live.trial())
    result = sweep.basis.result
    first = first_unknown(result)
    st.write(
        f"Three unigram models at V = {sweep.basis.model.vocab_size:,}, on {sweep.basis.where}. "
        f"Unknown tokens: {result.unknown_tokens:,} of {result.tokens:,}"
        + (f", such as {text.code(first[:100])}." if first else ".")
    )
    shown = sweep.table.rename(columns={"held-out": "perplexity"})
    shares = {name: shown[name].map(percent) for name in shown.columns[2:]}
    alt = "What three methods keep for unknown tokens"
    tables.table(shown.assign(**shares), "unknown-tokens", alt, whole=lambda: shown)
    return sweep


def orders(live: LiveWorkspace) -> Sweep:
    highest = max(live.settings.order, LOWEST_TOP_ORDER)
    trial = live.trial(recounting_order=highest)
    stand_on(trial)
    with jobs.taking_turns("Trying orders") as report:
        sweep = sweeps.order_curve(trial, highest, report)
    table, on_training, on_held_out = sweep.table, sweep.lowest("training"), sweep.lowest()
    if not all_infinite(live, sweep, "Every order gives ∞") and on_held_out:
        found = f"Of these orders, **{on_held_out['order']}** does best on {trial.where}"
        st.write(
            f"{found}, and **{on_training['order']}** on training text." if on_training else found
        )
    left, right = st.columns(2, gap="medium")
    with left:
        alt = f"Perplexity of training text and {trial.where} against the order"
        order = Axis("Order", "steps")
        charts.curves(table, "order", both_texts(sweep), order, PERPLEXITY, alt, trial.model.order)
    with right:
        alt = "Perplexity at each order, with the n-grams seen and possible"
        possible = [number(value, 0) for value in table["n-grams possible"]]
        shown = table.drop(columns="n-grams possible").assign(possible=possible)
        shown = shown.rename(columns={"held-out": trial.role})
        tables.table(shown, "orders", alt, whole=lambda: table)
    notes = sweep.notes
    if len(live.settings.smoothing.parameters(highest)) > len(live.settings.parameters):
        notes.append(f"Each order above yours is added at its best value for {trial.where}.")
    text.notes(notes)
    return sweep


def _learning_curve(live: LiveWorkspace) -> None:
    with jobs.taking_turns("Counting each amount") as report:
        sweep = sweeps.learning_curve(live.trial(max(live.settings.order, 2)), report)
    stand_on(sweep.basis)
    all_infinite(live, sweep, "Every amount gives ∞")
    table, size = sweep.table, sweep.basis.model.vocab_size
    alt = f"Perplexity of training text and {sweep.basis.where} against the amount of training text"
    amount = Axis("Training tokens", "log")
    charts.curves(
        table, "tokens", both_texts(sweep), amount, PERPLEXITY, alt, table.tokens.iloc[-1]
    )
    unit = live.parts.train.unit
    halving = (
        f"The grey line is the model of {counted(table.texts.iloc[-1], f'training {unit}')}. "
        f"Any point to its left has about half the {unit}s of the next. "
        f"All are scored at V = {size:,}."
    )
    text.notes([halving, *sweep.notes])
    download("learning-curve", sweep)


def methods(live: LiveWorkspace) -> Sweep:
    trial = live.trial()
    stand_on(trial)
    with jobs.taking_turns("Tuning each method") as report:
        sweep = sweeps.method_comparison(trial, report)
    if all_infinite(live, sweep, "Every method gives ∞"):
        return sweep
    st.write(
        f"Each method as a {order_name(trial.model.order)} model, with any parameter tuned on "
        f"{trial.where}. Add-one and your setting are not tuned. Lower is better."
    )
    table, alt = sweep.table, "The perplexity of each smoothing method"
    left, right = st.columns(2, gap="medium")
    with left:
        charts.bars(table, "method", {"held-out": "perplexity"}, PERPLEXITY, alt)
    with right:
        whole = table.drop(columns="impossible")
        shown = whole.drop(columns="method").rename(columns={"held-out": "perplexity"})
        tables.table(shown, "methods", alt, whole=lambda: whole)
    infinite = [
        f"{row.method} is ∞: it gives “{row.impossible}” probability 0."
        for row in table[table.impossible != ""].itertuples()
    ]
    text.notes([*infinite, *sweep.notes])
    return sweep
