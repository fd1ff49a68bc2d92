"""Stop words are tokens hidden from a table. Hiding one changes no count, rank or score."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.analysis.matching.case_folding import folded
from lm_core.base.arrays import Flags, Ints
from lm_core.base.strings import lowered
from lm_core.tokens import FIRST_TOKEN, Words

FUNCTION_WORDS = (
    "a an the this that these those some any no each every all both either neither such other "
    "another much many more most few i me my mine myself you your yours yourself he him his "
    "himself she her hers herself it its itself we us our ours ourselves they them their theirs "
    "themselves one who whom whose which what am is are was were be been being have has had having "
    "do does did will would shall should can could may might must 's 't 'll 're 've 'd 'm don didn "
    "doesn isn wasn couldn wouldn about above after against among at before below between by down "
    "during for from in into of off on onto out over through to towards under until up upon with "
    "within without and but or nor so yet if because as than though although while when where why "
    "how not very too also only just then there here now again ever never"
)


@dataclass(frozen=True)
class Stopwords:
    """These options choose the stop words. A word is hidden in any letter case."""

    punctuation: bool = False  # with symbols, spaces and the markers
    commonest: int = 0  # words
    typed: str = ""  # words, with spaces or commas between them

    def shown(self, spellings: pa.Array, frequencies: Ints) -> Flags:
        """Say, for each id, whether its token is shown rather than hidden as a stop word."""
        shown = np.ones(len(spellings), bool)
        if self == NO_STOPWORDS:
            return shown
        # A subword holds the space before it.
        in_lower_case, word_of, is_word = folded(pc.utf8_ltrim(spellings, " "))
        counts = np.bincount(word_of, frequencies * is_word, len(spellings))
        shown[np.argsort(-counts, kind="stable")[: self.commonest]] = False
        shown = shown[word_of] | ~is_word
        is_listed = pc.is_in(in_lower_case[FIRST_TOKEN:], self._listed())
        shown[FIRST_TOKEN:] &= ~np.asarray(is_listed)
        return shown & is_word if self.punctuation else shown

    def _listed(self) -> pa.Array:
        """List each typed entry and its words, so that “don't” hides “don” and “'t” too."""
        entries = re.findall(r"[^\s,;]+", lowered(self.typed))
        words = (t for t in Words().tokenize(" ".join(entries)) if any(map(str.isalnum, t)))
        return pa.array([*entries, *words], pa.large_string())


NO_STOPWORDS = Stopwords()
