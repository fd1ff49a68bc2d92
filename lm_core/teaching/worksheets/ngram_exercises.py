"""This module writes the n-gram exercises on a worksheet's tiny corpus."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product

from lm_core.base.formatting import order_name
from lm_core.teaching.worksheets.exact_smoothing import UNSMOOTHED, ExactModel, Method
from lm_core.teaching.worksheets.exercise import BLANK, Exercise, Solution, quotient
from lm_core.teaching.worksheets.ngram_counts import Ngram, NgramCounts, scored_ngrams, with_markers
from lm_core.teaching.worksheets.notation import (
    END,
    H,
    T,
    V,
    W,
    count_symbols,
    definition,
    formulas,
)
from lm_core.teaching.worksheets.typesetting import (
    boxed,
    formula,
    fraction,
    html_list,
    result,
    table,
    token,
    tokens,
)
from lm_core.teaching.worksheets.worksheet import Worksheet


def ngram_exercises(sheet: Worksheet) -> Iterator[Exercise]:
    chosen, (first, *_) = sheet.plan.exercises, sheet.plan.methods
    # The first exercise that uses a method defines it, and later ones name that exercise.
    defining = 2 if "counts" in chosen else 1
    recalled = f"<p>Use {first.name}, as in exercise {defining}.</p>"
    model = recalled if "probabilities" in chosen else definition(sheet, first)
    if "counts" in chosen:
        yield _counts(sheet)
    if "probabilities" in chosen:
        yield from (_probabilities(sheet, method) for method in sheet.plan.methods)
    if "cutoff" in chosen:
        yield _cutoff(sheet, model)
        model = recalled
    if "perplexity" in chosen:
        yield _perplexity(sheet, model)


def _counts(sheet: Worksheet) -> Exercise:
    order, counts = sheet.plan.order, sheet.counts
    count, total = count_symbols(order, order)
    cells = [(*history, w) for history, w in product(sheet.rows, sheet.columns)]
    shares = {ngram: Fraction(counts.ngrams[ngram], counts.totals[ngram[:-1]]) for ngram in cells}
    corner = f"{H}&nbsp;↓&ensp;{W}&nbsp;→" if order > 1 else W
    headings = [corner, *map(token, sheet.columns)]

    def tables(write: Callable[[Fraction | int], str]) -> tuple[str, str]:
        tallies, probabilities = [], []
        for h in sheet.rows:
            row = [*(counts.ngrams[*h, w] for w in sheet.columns), counts.totals[h]]
            tallies.append((tokens(h) if h else count, map(write, row)))
            name = tokens(h) if h else f"<i>P</i>({W})"
            probabilities.append((name, [write(shares[*h, w]) for w in sheet.columns]))
        return table([*headings, total], tallies), table(headings, probabilities)

    if order > 1:
        task = f"the history {H} of each row and the token {W} of each column. {total} counts "
        task += f"every token after {H}"
    else:
        task = f"the token {W} of each column. {total} counts every token"
    (no_counts, no_shares), (all_counts, all_shares) = tables(lambda _: ""), tables(fraction)
    return Exercise(
        f"Count the {order_name(order)}s",
        f"<p>(a) Fill in {count} for {task}, with or without a column.</p>{no_counts}"
        f"<p>(b) Fill in the maximum-likelihood probabilities, {formulas(order, UNSMOOTHED)[0]}."
        f"</p>{no_shares}",
        f"<p>(a) The counts {count}:</p>{all_counts}"
        f"<p>(b) Each count divided by its row’s {total}:</p>{all_shares}",
        [
            *(Solution.number("a", f"c({_plain(ngram)})", counts.ngrams[ngram]) for ngram in cells),
            *(
                Solution.number("a", f"c({_plain(h)})" if h else "T", counts.totals[h])
                for h in sheet.rows
            ),
            *(Solution.number("b", _plain_conditional(ngram), shares[ngram]) for ngram in cells),
        ],
    )


def _probabilities(sheet: Worksheet, method: Method) -> Exercise:
    model, ngrams = sheet.model(method), sheet.asked
    if method.interpolates:
        ngrams = sheet.asked_interpolated
    return Exercise(
        method.title,
        definition(sheet, method) + _blanks(map(_conditional, ngrams)),
        html_list(_worked(model, ngram) for ngram in ngrams),
        _solutions(model, ngrams, "abc"),
    )


def _cutoff(sheet: Worksheet, model_text: str) -> Exercise:
    counts = NgramCounts(sheet.texts, sheet.plan.order, sheet.cut)
    model, ngrams = sheet.model(sheet.plan.methods[0], counts), sheet.asked_after_cut
    known, total = len(counts.tokens), counts.totals[()]
    known_name = f"The number of different known tokens, <i>K</i>, with {END}"
    total_name = f"The number of single tokens still counted, {T}, with each {END}"
    return Exercise(
        "Cut off rare tokens",
        f"<p>In this exercise only, a {sheet.unit} is known only if its count is above the "
        f"<b>cut-off of {sheet.cutoff}</b>. The markers are never cut. Count again, leaving out "
        f"every <i>n</i>-gram that holds a cut {sheet.unit}, and do not close the gaps. Each total "
        f"is the sum of the counts that are left at its own order. A cut {sheet.unit} then has the "
        f"count 0, like an unseen one, and {V} stays {sheet.vocab_size}.</p>{model_text}"
        + _blanks([known_name, total_name, *map(_conditional, ngrams)]),
        f"<p>These are cut: {tokens(sheet.cut)}</p>"
        + html_list(
            [
                f"{tokens(counts.tokens)} are known, so <i>K</i> = {result(known)}"
                if known > 1
                else f"Only {END} is known, so <i>K</i> = {result(known)}",
                f"{T} = {' + '.join(map(str, counts.tokens.values()))} = {result(total)}",
                *(_worked(model, ngram) for ngram in ngrams),
            ]
        ),
        [
            Solution.number("a", "K", known),
            Solution.number("b", "T", total),
            *_solutions(model, ngrams, "cd"),
        ],
    )


def _perplexity(sheet: Worksheet, model_text: str) -> Exercise:
    model = sheet.model(sheet.plan.methods[0])
    ngrams = scored_ngrams(sheet.sentence, sheet.plan.order)
    factors = list(map(model.probability, ngrams))
    probability, n = math.prod(factors, start=Fraction(1)), len(factors)
    perplexity = math.pow(probability, -1 / n)
    text = formula(tokens(with_markers(sheet.sentence)))
    root = f"({fraction(1 / probability)})<sup>1/{n}</sup>"
    return Exercise(
        "A sentence’s probability and perplexity",
        f"{model_text}<p>Score this text.</p>{text}"
        "<p>You may leave its probability as a product of fractions. Perplexity is the <i>n</i>th "
        "root of 1 over the probability, where <i>n</i> is the number of scored tokens. Give it as "
        "a root, and to two decimal places.</p>"
        + _blanks(["Probability", "Perplexity"])
        + '<div class="working"></div>',
        text
        + "".join(_worked(model, ngram, fraction) for ngram in ngrams)
        + html_list(
            [
                f"Probability = {' × '.join(map(fraction, factors))} = {result(probability)}",
                f"With {END}, <i>n</i> = {n} tokens are scored. "
                f"Perplexity = {boxed(root)} ≈ {perplexity:.2f}",
            ]
        ),
        [
            Solution.number("a", "probability", probability),
            Solution("b", "perplexity", f"({quotient(1 / probability)})^(1 ÷ {n})", perplexity),
        ],
    )


def _blanks(names: Iterable[str]) -> str:
    return html_list(f"{name} = {BLANK}" for name in names)


def _worked(model: ExactModel, ngram: Ngram, last: Callable[[Fraction | int], str] = result) -> str:
    lines = []
    for ending, expression in model.steps(ngram):
        value = (last if ending == ngram else fraction)(expression.value)
        if model.method.divides_by_total and not model.counts.totals[ending[:-1]]:
            line = f"{tokens(ending[:-1])} has no counts, so {_conditional(ending)} = {value}"
        else:
            line = f"{_conditional(ending)} = {expression.html} = {value}"
        lines.append(f"<p>{line}</p>")
    return "".join(lines)


def _solutions(model: ExactModel, ngrams: Iterable[Ngram], parts: str) -> list[Solution]:
    return [
        Solution.number(part, _plain_conditional(ngram), model.probability(ngram))
        for part, ngram in zip(parts, ngrams, strict=False)
    ]


def _conditional(ngram: Ngram) -> str:
    given = f" | {tokens(ngram[:-1])}" if len(ngram) > 1 else ""
    return f"<i>P</i>({token(ngram[-1])}{given})"


def _plain_conditional(ngram: Ngram) -> str:
    return f"P({ngram[-1]} | {_plain(ngram[:-1])})" if len(ngram) > 1 else f"P({ngram[0]})"


def _plain(ngram: Ngram) -> str:
    return " ".join(map(str, ngram))
