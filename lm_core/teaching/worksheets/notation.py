"""This module writes a worksheet's conventions, and each smoothing method's formulas."""

from lm_core.base.formatting import listed, order_name
from lm_core.teaching.worksheets.exact_smoothing import INTERPOLATION, FormulaInputs, Method
from lm_core.teaching.worksheets.expressions import ONE, Expression
from lm_core.teaching.worksheets.ngram_counts import Marker, with_markers
from lm_core.teaching.worksheets.typesetting import (
    formula,
    fraction,
    html_list,
    section,
    token,
    tokens,
)
from lm_core.teaching.worksheets.worksheet import Worksheet

H, W, V, T = (f"<i>{symbol}</i>" for symbol in "hwVT")
SHORTER = f"{H}′"
START, END = token(Marker.START), token(Marker.END)


def corpus_section(sheet: Worksheet) -> str:
    unit, order = sheet.unit, sheet.plan.order
    lines = "".join(f"<div>{tokens(with_markers(text))}</div>" for text in sheet.texts)
    count, total = count_symbols(order, order)
    histories = {
        1: f"The model is a unigram model, so it has no histories. {_unigram_counts()}",
        2: f"A history {H} is the one token before {W}.",
        3: f"A history {H} is the two tokens before {W}. A line’s first {unit} has only {START} "
        "before it, so it is counted and scored as a bigram.",
    }[order]
    if order > 1:
        histories += f" {count} is how often {W} follows {H}, and {total} how often any token does."
    conventions = [
        f"Each line is one text, already cut into {unit} tokens, in lower case and without "
        f"punctuation. A space separates the tokens. No <i>n</i>-gram crosses to the next line.",
        f"{START} only opens a line: it is never counted as a token or scored. "
        f"{END} is counted and scored like any {unit}.",
        histories,
        f"The vocabulary size is <b>{V} = {sheet.vocab_size}</b>. It includes {END} and leaves "
        f"room for unseen {unit}s.",
        "Give probabilities as exact fractions.",
    ]
    return section("The corpus", f'<div class="corpus">{lines}</div>', html_list(conventions, "ul"))


def definition(sheet: Worksheet, method: Method) -> str:
    order = sheet.plan.order
    values = zip(range(1, order + 1), sheet.parameters.get(method.parameter, ()), strict=False)
    settings = {f"{_parameter(method, n, order)} = {fraction(value)}": n for n, value in values}
    given = f", with {listed(list(settings))}" if settings else ""
    notes = [f"Use the {order_name(order)} model with {method.name}{given}."]
    if method.interpolates and order > 1:
        notes.append(_unigram_counts())
    if method.interpolates and order > 2:
        notes.append(f"{SHORTER} is the one token before {W}, which gives the bigram.")
    if method.counts_followers:
        notes.append("<i>u</i> is the number of different tokens that are counted")
        notes[-1] += f", and <i>u</i>({H}) of those after {H}." if order > 1 else "."
    if method.divides_by_total and order > 1:
        outcome = "that of the next shorter history" if method.interpolates else "0"
        notes.append(f"After a history with no counts, the probability is {outcome}.")
    return f"<p>{' '.join(notes)}</p>" + "".join(map(formula, formulas(order, method)))


def formulas(order: int, method: Method) -> list[str]:
    """Return a formula for each order that the method uses, shortest history first."""
    size, written = Expression.symbol(V), []
    lower = ONE / size
    for n in range(1 if method.interpolates else order, order + 1):
        history = _history(n, order)
        own = f"<i>P</i>({W} | {history})" if history else f"<i>P</i>({W})"
        seen, total = map(Expression.symbol, count_symbols(n, order))
        followers = Expression.symbol(f"<i>u</i>({history})" if history else "<i>u</i>")
        parameter = Expression.symbol(_parameter(method, n, order))
        expression = method.formula(FormulaInputs(seen, total, followers, lower, size, parameter))
        written.append(f"{own} = {expression.html}")
        lower = Expression.symbol(own)
    return written


def count_symbols(n: int, order: int) -> tuple[str, str]:
    """Return the symbols for an n-gram's count and its history's, in a model of this order."""
    history = _history(n, order)
    if not history:
        return f"<i>c</i>({W})", T
    return f"<i>c</i>({history}, {W})", f"<i>c</i>({history})"


def _history(n: int, order: int) -> str:
    return "" if n == 1 else H if n == order else SHORTER


def _parameter(method: Method, n: int, order: int) -> str:
    if method is INTERPOLATION:
        return f"λ<sub>{n}</sub>" if order > 1 else "λ"
    return f"<i>{method.parameter}</i>"


def _unigram_counts() -> str:
    return f"<i>c</i>({W}) is how often {W} occurs, and {T} is the number of counted tokens."
