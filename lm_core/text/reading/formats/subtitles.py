"""This module reads SRT and WebVTT subtitles."""

import re

from lm_core.text.reading.content import Rows

TIMING = r"[\d:]+[.,]\d+ *--> *[\d:]+[.,]\d+"
_CUE = re.compile(rf"(?m)^ *{TIMING}.*\n((?:(?!\d+ *\n *{TIMING}| *{TIMING}).+\n?)*)")
_STYLE = re.compile(r"</?(?:[a-zA-Z]|\d\d:)[^<>\n]*>|\{\\[^{}\n]*\}")
_NEW_SPEAKER = re.compile(r"(?m)^[-–]\s?(?![-\d])|(?=<v[ .])")
_VOICE = re.compile(r"<v[.\w-]* ([^<>\n]+)>")
_NAME = re.compile(r"([^:\n]{1,40}): ")


def read_subtitles(data: bytes) -> Rows:
    """Return a text for each subtitle, or for each speaker within it."""
    text = data.decode()
    cues = _CUE.findall(text)
    if re.search(r"<\d\d:[\d:.]+><c>", text):
        # Automatic captions scroll, so each cue repeats the one before above its own last line.
        lines = [_STYLE.sub("", cue).strip().rpartition("\n")[2] for cue in cues]
        cues = [line for before, line in zip(["", *lines], lines, strict=False) if line != before]
    turns = [
        (voice[1].strip() if (voice := _VOICE.match(turn)) else None, said)
        for cue in cues
        for turn in _NEW_SPEAKER.split(re.sub(r"</?i>", "", cue))
        if (said := " ".join(_STYLE.sub("", turn).split()))
    ]
    # The transcript of a video call names the speaker before every line.
    names = [name for _, said in turns if (name := _NAME.match(said))]
    if len(names) == len(turns) > 1:
        turns = [(name[1], name.string[name.end() :]) for name in names]
    return Rows.of_turns(turns, "subtitle")
