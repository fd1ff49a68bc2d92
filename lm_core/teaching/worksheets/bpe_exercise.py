"""This module writes the exercise on byte-pair encoding, answered by the tokenizer's own code."""

from collections.abc import Sequence
from itertools import groupby, islice

import numpy as np
import pyarrow as pa

from lm_core.teaching.worksheets.exercise import BLANK, Exercise, Solution
from lm_core.teaching.worksheets.typesetting import boxed, html_list, table, token, tokens
from lm_core.tokens.bpe.chain import GAP
from lm_core.tokens.bpe.learning import learn
from lm_core.tokens.bpe.merges import Merges
from lm_core.tokens.bpe.pieces import CountedPieces

PARTS = "abcd"  # a merge each
SHORT_BLANK = '<span class="blank short"></span>'
RULES = (
    "Each word starts as its letters, with no mark for its end. A merge joins the commonest pair "
    "of neighbouring tokens into one token, wherever it occurs within a word.",
    "A pair’s count is how often it occurs, with each word taken as often as its count says. "
    f"Overlapping pairs all count, and are joined from the left: {tokens('aaa')} counts 2 and "
    f"becomes {tokens(['aa', 'a'])}.",
    "In a tie, the pair whose left token comes first wins, and then the one whose right token "
    "does. The letters come first, from a to z, and then merged tokens, oldest first.",
    "To cut a new word, make the same merges in the same order.",
)


def bpe_exercise(words: dict[str, int], new_words: Sequence[str]) -> Exercise:
    spelt = pa.array([*words, *new_words], pa.large_string())
    pieces = CountedPieces(spelt[: len(words)], np.array(list(words.values())))
    learnt = tuple(islice(learn(pieces), len(PARTS)))
    merges = Merges(learnt)
    names, joins = merges.spellings.to_pylist(), merges.apply(spelt)

    def cut_after(number: int) -> list[list[str]]:
        runs = groupby(joins.tokens_after(number).tolist(), lambda each: each == GAP)
        return [[names[each] for each in run] for is_gap, run in runs if not is_gap]

    asked, worked, solutions = [], [], []
    for number, (part, merge) in enumerate(zip(PARTS, learnt, strict=True), start=1):
        left, right, count = names[merge.left], names[merge.right], merge.occurrences
        known = cut_after(number)[: len(words)]
        asked.append(f"Merge {number} joins {SHORT_BLANK} + {SHORT_BLANK}, count {SHORT_BLANK}")
        worked.append(
            f"Merge {number} joins {boxed(f'{token(left)} + {token(right)}')}, count "
            f"{boxed(str(count))}<p>{',&emsp;'.join(map(tokens, known))}</p>"
        )
        solutions.append(Solution(part, f"merge {number}", f"{left} + {right}"))
        solutions.append(Solution.number(part, f"count of merge {number}", count))
    # Of the new words, the one that the merges change most.
    new = max(cut_after(len(PARTS))[len(words) :], key=lambda cut: len("".join(cut)) - len(cut))
    new_word = "".join(new)
    counts = table(["word", *map(token, words)], [("count", words.values())])
    becomes = f"The new word {token(new_word)} is cut into"
    return Exercise(
        "Learn subwords by byte-pair encoding",
        f"<p>Learn {len(PARTS)} merges from these words.</p>{counts}{html_list(RULES, 'ul')}"
        + html_list([*asked, f"{becomes} {BLANK}"]),
        counts + html_list([*worked, f"{becomes} {boxed(tokens(new))}"]),
        [*solutions, Solution("e", f"tokens of {new_word}", " | ".join(new))],
    )
