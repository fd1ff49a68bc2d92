"""This module extracts the English prose of the reference manual that comes with Python."""

import re

_CODE = re.compile(r">>>|::=|^\s*[+|#]|\S {3,}\S|^[ *=~^-]+$", re.MULTILINE)
_BULLET = re.compile(r"^(\*|\d+\.) ")
_FEWEST_WORDS = 8


def python_docs() -> str:
    """Return each distinct paragraph on a line of its own, without code, tables and headings."""
    from pydoc_data.topics import topics

    blocks = (block for topic in topics.values() for block in re.split(r"\n\s*\n", topic))
    prose = (
        _BULLET.sub("", " ".join(block.split())) for block in blocks if not _CODE.search(block)
    )
    # The manual marks code with straight quotes and emphasis with stars.
    plain = (re.sub(r"\*+(\w[\w -]*)\*+", r"\1", text).replace('"', "") for text in prose)
    return "\n\n".join(dict.fromkeys(filter(_is_prose, plain))) + "\n"


def _is_prose(text: str) -> bool:
    words = text.split()
    plain_words = sum(word.strip(".,;:()").isalpha() for word in words)
    is_sentence = text[:1].isupper() and text.endswith((".", ".)"))
    return is_sentence and len(words) >= _FEWEST_WORDS and plain_words >= 0.75 * len(words)
