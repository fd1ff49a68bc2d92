"""This module searches for the conventions under which a student's answer is right."""

import math
from dataclasses import dataclass

from lm_core.base.errors import CorpusError, SettingsError, check_choice
from lm_core.models.ngram.model import Model, trained
from lm_core.models.ngram.settings import Settings
from lm_core.teaching.diagnosis.arithmetic_mistakes import arithmetic_variants
from lm_core.teaching.diagnosis.chain_rule_mistakes import NO_FIRST, NO_LAST, factor_variants
from lm_core.teaching.diagnosis.differences import Difference, Differences
from lm_core.teaching.diagnosis.model_mistakes import model_variants
from lm_core.teaching.diagnosis.student_answers import StudentAnswer, read_answer
from lm_core.text.corpus import Corpus

MEASURES = ("perplexity", "probability", "entropy")
MAX_CORPUS_CHARACTERS = 20_000
MAX_SENTENCES, MAX_SENTENCE_CHARACTERS = 10, 2_000
# Among thousands of combinations, one of many differences fits almost any short answer.
MAX_DIFFERENCES = 4


@dataclass(frozen=True)
class Explanation:
    differences: tuple[str, ...]  # a Markdown sentence each, with markers as code
    value: float  # what they give together
    vocab_size: int  # the V that goes with them


@dataclass(frozen=True)
class Diagnosis:
    measure: str
    value: float  # ours; entropy is in bits per token
    vocab_size: int
    agrees: bool
    explanations: tuple[Explanation, ...]  # fewest differences first; none if the answer agrees


def diagnose(
    corpus: Corpus, sentences: list[str], settings: Settings, answer: str, measure: str
) -> Diagnosis:
    """Compare the answer, to the precision typed, with our value and with other conventions'."""
    check_choice("The measure", measure, MEASURES)
    given = read_answer(answer)
    sentences = [sentence for sentence in sentences if sentence.strip()]
    _check_size(corpus, sentences)
    model = trained(corpus, settings)
    texts = model.typed(sentences)
    (_, surprisals), *_ = factor_variants(model, texts)
    ((_, value),) = arithmetic_variants(surprisals, settings.markers, measure, max_differences=0)
    if math.isnan(value):
        raise SettingsError(
            f"The {measure} of this text is too extreme to write as a number. "
            "Shorten the text, or compare the entropy."
        )
    agrees = given.matches(value)
    explanations = () if agrees else _simplest(_matches(model, texts, given, measure))
    return Diagnosis(measure, value, model.vocab_size, agrees, explanations)


def _check_size(corpus: Corpus, sentences: list[str]) -> None:
    # A character takes at most 4 bytes and a text 8 more, so a huge corpus is refused unread.
    too_many_bytes = corpus.texts.nbytes > 16 * MAX_CORPUS_CHARACTERS
    if too_many_bytes or sum(map(len, corpus)) > MAX_CORPUS_CHARACTERS:
        raise CorpusError(
            f"This check is for corpora of up to {MAX_CORPUS_CHARACTERS:,} characters. "
            "Give only the training sentences of your exercise."
        )
    if len(sentences) > MAX_SENTENCES or sum(map(len, sentences)) > MAX_SENTENCE_CHARACTERS:
        raise CorpusError(
            f"This check scores up to {MAX_SENTENCES} sentences, of {MAX_SENTENCE_CHARACTERS:,} "
            "characters in all. Give only those that your exercise scores."
        )


def _matches(
    ours: Model, texts: Corpus, given: StudentAnswer, measure: str
) -> dict[Differences, Explanation]:
    matches = {}
    for in_model, model in model_variants(ours):
        for in_factors, surprisals in factor_variants(model, texts):
            earlier = in_model + in_factors
            markers = "none" if NO_LAST in in_factors else model.settings.markers
            max_differences = MAX_DIFFERENCES - len(earlier)
            for in_arithmetic, value in arithmetic_variants(
                surprisals, markers, measure, max_differences
            ):
                if given.matches(value):
                    differences = earlier + in_arithmetic
                    matches[differences] = Explanation(
                        _messages(differences), value, model.vocab_size
                    )
    return matches


def _messages(differences: Differences) -> tuple[str, ...]:
    no_markers = {Difference("markers", "none", ""), NO_FIRST}
    if not no_markers.issubset(differences):
        return tuple(difference.message for difference in differences)
    others = (difference.message for difference in differences if difference not in no_markers)
    return "You used no markers at all: no `</s>`, and no factor for the first token.", *others


def _simplest(matches: dict[Differences, Explanation]) -> tuple[Explanation, ...]:
    """Return the matches that need all of their differences, each under one name for its V."""
    needed: list[set[object]] = []
    distinct: dict[object, Explanation] = {}
    for differences in sorted(matches, key=len):
        if not any(fewer.issubset(differences) for fewer in needed):
            needed.append(set(differences))
            match = matches[differences]
            others = tuple(other for other in differences if other.topic != "vocab_size")
            distinct.setdefault((others, match.vocab_size), match)
    return tuple(sorted(distinct.values(), key=lambda match: len(match.differences)))
