"""A worksheet as two printable pages: the questions, and the worked answers."""

from collections.abc import Callable
from html import escape

from lm_core.teaching.typesetting import (
    boxed,
    fraction,
    html_list,
    over,
    page,
    result,
    section,
    table,
    token,
    tokens,
)
from lm_core.teaching.worksheet import Bigram, Marker, Worksheet, with_markers

TITLES = (
    "1. Count the bigrams",
    "2. Add one",
    "3. Interpolate",
    "4. A sentence’s probability and perplexity",
)
H, W, N, T = (f"<i>{symbol}</i>" for symbol in "hwNT")
PAIR_COUNT, HISTORY_COUNT = f"<i>c</i>({H}, {W})", f"<i>c</i>({H})"
LAMBDA_1, LAMBDA_2 = "λ<sub>1</sub>", "λ<sub>2</sub>"
BLANK = '<span class="blank"></span>'


def questions_html(sheet: Worksheet) -> str:
    def asked(bigrams: tuple[Bigram, ...]) -> str:
        return html_list(f"{_conditional(bigram)} = {BLANK}" for bigram in bigrams)

    general, unsmoothed = f"<i>P</i>({W} | {H})", over(PAIR_COUNT, HISTORY_COUNT)
    unigram = _mixture(LAMBDA_1, over(f"<i>c</i>({W})", T), over(1, N))
    exercises = (
        f"<p>Fill in {PAIR_COUNT} for the history {H} of each row and the token {W} of each "
        f"column. {HISTORY_COUNT} counts every token after {H}, with or without a column.</p>"
        + _count_table(sheet, lambda count: "")
        + f"<p>Now fill in the maximum-likelihood probabilities, {general} = {unsmoothed}.</p>"
        + _probability_table(sheet, lambda bigram: ""),
        "<p>Find these probabilities with add-one smoothing.</p>"
        + _formula(f"{general} = {over(f'{PAIR_COUNT} + 1', f'{HISTORY_COUNT} + {N}')}")
        + asked(sheet.add_one_bigrams),
        f"<p>Mix the bigram with the unigram, using {_weights(sheet)}. Here <i>c</i>({W}) is how "
        f"often {W} occurs, and {T} is the number of counted tokens in the corpus.</p>"
        + _formula(f"<i>P</i>({W}) = {unigram}")
        + _formula(f"{general} = {_mixture(LAMBDA_2, unsmoothed, f'<i>P</i>({W})')}")
        + asked(sheet.interpolated_bigrams),
        _sentence(sheet)
        + "<p>Perplexity is the <i>n</i>th root of 1 over the probability, where <i>n</i> is the "
        "number of scored tokens. Give it as a root, and to two decimal places.</p>"
        + html_list([f"Probability = {BLANK}", f"Perplexity = {BLANK}"])
        + '<div class="working"></div>',
    )
    return _page(sheet, "Bigram models: worksheet", f"<span>Name {BLANK}</span>", exercises)


def answers_html(sheet: Worksheet) -> str:
    exercises = (
        f"<p>The counts {PAIR_COUNT}:</p>"
        + _count_table(sheet, str)
        + f"<p>Each count divided by its row’s {HISTORY_COUNT}:</p>"
        + _probability_table(sheet, lambda bigram: fraction(sheet.maximum_likelihood(bigram))),
        html_list(_worked_add_one(sheet, bigram) for bigram in sheet.add_one_bigrams),
        f"<p>{_weights(sheet)}. The corpus has {T} = {sheet.counts.tokens.total()} counted tokens, "
        f"including one {token(Marker.CLOSING)} for each text.</p>"
        + html_list(_worked_interpolation(sheet, bigram) for bigram in sheet.interpolated_bigrams),
        _sentence(sheet) + _worked_sentence(sheet),
    )
    return _page(sheet, "Bigram models: answer key", "", exercises)


def _page(sheet: Worksheet, title: str, name_line: str, exercises: tuple[str, ...]) -> str:
    origin = f"<span>Sheet {sheet.seed}, from <bdi>{escape(sheet.source)}</bdi></span>"
    body = "".join(map(section, TITLES, exercises))
    return page(title, origin + name_line, _corpus(sheet) + body)


def _corpus(sheet: Worksheet) -> str:
    unit = sheet.unit
    lines = "".join(f"<div>{tokens(with_markers(text))}</div>" for text in sheet.counts.texts)
    conventions = (
        f"Each line is one text, already cut into {unit} tokens, in lower case and without "
        "punctuation. A space separates the tokens. No bigram crosses from one line to the next.",
        f"{token(Marker.OPENING)} is only a history: it is never counted as a token or scored. "
        f"{token(Marker.CLOSING)} is counted and scored like any {unit}.",
        f"The vocabulary size is <b>{N} = {sheet.vocab_size}</b>. It includes "
        f"{token(Marker.CLOSING)} and leaves room for unseen {unit}s.",
        "Give probabilities as exact fractions.",
    )
    return section("The corpus", f'<div class="corpus">{lines}</div>', html_list(conventions, "ul"))


def _count_table(sheet: Worksheet, cell: Callable[[int], str]) -> str:
    counts = sheet.counts
    rows = (
        (token(h), map(cell, [*(counts.bigrams[h, w] for w in sheet.columns), counts.histories[h]]))
        for h in sheet.rows
    )
    return table([*_headings(sheet), HISTORY_COUNT], rows)


def _probability_table(sheet: Worksheet, cell: Callable[[Bigram], str]) -> str:
    rows = ((token(h), [cell((h, w)) for w in sheet.columns]) for h in sheet.rows)
    return table(_headings(sheet), rows)


def _headings(sheet: Worksheet) -> list[str]:
    return [f"{H}&nbsp;↓&ensp;{W}&nbsp;→", *map(token, sheet.columns)]


def _formula(content: str) -> str:
    return f'<p class="formula">{content}</p>'


def _conditional(bigram: Bigram) -> str:
    return f"<i>P</i>({token(bigram[1])} | {token(bigram[0])})"


def _mixture(weight: str, own: str, lower: str) -> str:
    return f"{weight} × {own} + (1 − {weight}) × {lower}"


def _weights(sheet: Worksheet) -> str:
    unigram, bigram = fraction(sheet.unigram_weight), fraction(sheet.bigram_weight)
    return f"{LAMBDA_1} = {unigram} and {LAMBDA_2} = {bigram}"


def _sentence(sheet: Worksheet) -> str:
    return "<p>Score this text with the add-one bigram model of exercise 2.</p>" + _formula(
        tokens(with_markers(sheet.sentence))
    )


def _add_one_counts(sheet: Worksheet, bigram: Bigram) -> str:
    count, total = sheet.counts.bigrams[bigram], sheet.counts.histories[bigram[0]]
    return over(f"{count} + 1", f"{total} + {sheet.vocab_size}")


def _worked_add_one(sheet: Worksheet, bigram: Bigram) -> str:
    steps = _conditional(bigram), _add_one_counts(sheet, bigram), result(sheet.add_one(bigram))
    return " = ".join(steps)


def _worked_interpolation(sheet: Worksheet, bigram: Bigram) -> str:
    counts, (history, word) = sheet.counts, bigram
    unigram = fraction(sheet.unigram(word))
    share = over(counts.tokens[word], counts.tokens.total())
    unsmoothed = over(counts.bigrams[bigram], counts.histories[history])
    first = _mixture(fraction(sheet.unigram_weight), share, over(1, sheet.vocab_size))
    second = _mixture(fraction(sheet.bigram_weight), unsmoothed, unigram)
    return (
        f"<p><i>P</i>({token(word)}) = {first} = {unigram}</p>"
        f"<p>{_conditional(bigram)} = {second} = {result(sheet.interpolated(bigram))}</p>"
    )


def _worked_sentence(sheet: Worksheet) -> str:
    bigrams, probability = sheet.sentence_bigrams, sheet.sentence_probability
    factors = [fraction(sheet.add_one(bigram)) for bigram in bigrams]
    steps = [("counts", [_add_one_counts(sheet, bigram) for bigram in bigrams]), ("value", factors)]
    root = f"({fraction(1 / probability)})<sup>1/{len(bigrams)}</sup>"
    return table(["", *map(_conditional, bigrams)], steps) + html_list(
        [
            f"Probability = {' × '.join(factors)} = {result(probability)}",
            f"With {token(Marker.CLOSING)}, <i>n</i> = {len(bigrams)} tokens are scored. "
            f"Perplexity = {boxed(root)} ≈ {sheet.sentence_perplexity:.2f}",
        ]
    )
