"""This module reads treebanks in CoNLL-U."""

import re

from lm_core.text.reading.content import Rows

TREEBANK_WORD = r"\d[-.\d]*(?:\t[^\t\n]*){9}$"


def read_treebank(data: bytes) -> Rows:
    """Return each sentence as its `# text` comment has it, or else its words."""
    turns = []
    for block in re.split(r"\n\s*\n", data.decode()):
        comments = dict(re.findall(r"(?m)^# *(\w+) *= *(.*)", block))
        words = re.findall(r"(?m)^\d+\t([^\t\n]*)", block)
        speaker = comments.get("speaker") or comments.get("speaker_id")
        turns.append((speaker, comments.get("text") or " ".join(words)))
    return Rows.of_turns(turns, "sentence")
