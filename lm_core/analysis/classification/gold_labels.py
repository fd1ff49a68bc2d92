"""A held-out text's gold label comes from its label columns or from the name of its file."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from lm_core.analysis.by_file import FILE, file_of_each
from lm_core.text import Corpus, same_name

Aliases = Mapping[str, Collection[str]]  # for each model, what its texts may be called

_ROLE = r"train(?:ing)?|test(?:ing)?|dev(?:elopment)?|valid(?:ation)?|held[\W_]?out"
_ENDING = r"(?:\.(?:txt|text|md|csv|tsv|jsonl?|xlsx|docx|pdf|epub|html?|gz))+$"
_SAYS_NOTHING = re.compile(rf"(?<![^\W_])(?:{_ROLE})(?![^\W_])|{_ENDING}")


def _essence(name: str) -> str:
    """Reduce a name like `English.txt`, `english-test.txt` or `test/english.csv` to `english`."""
    return " ".join(re.sub(r"[-_./]", " ", _SAYS_NOTHING.sub("", name.casefold())).split())


def _model_called(value: str, aliases: Aliases) -> str | None:
    """Return the one model with that very alias or, failing that, with one like it."""
    words = (
        {word for alias in own for word in _essence(alias).split()} for own in aliases.values()
    )
    shared = set.intersection(*words)  # such as `langid` in LangId.English and LangId.French

    def own_words(name: str) -> str:
        return " ".join(word for word in _essence(name).split() if word not in shared)

    for simplified in (str, _essence, own_words):
        wanted = simplified(value)
        if found := [name for name, own in aliases.items() if wanted in map(simplified, own)]:
            return found[0] if wanted and len(found) == 1 else None
    return None


def named_in(texts: Corpus, column: str, aliases: Aliases) -> pd.Series:
    """Return, for each text, the model that its label names, if any."""
    if column == FILE and FILE not in texts.labels and texts.readings:
        labels = file_of_each(texts)
    else:
        texts.label_values(column)  # refuses a column that is not there
        labels = texts.labels[column].to_pandas()
    called = {value: _model_called(value, aliases) for value in labels.dropna().unique()}
    return labels.map(called).astype("str")


def gold_label_column(texts: Corpus, aliases: Aliases, usual: str | None = None) -> str | None:
    """Pick the gold-label column: `usual` if it names any model, else the one that does so most."""
    columns = list(dict.fromkeys([*texts.labels, *[FILE] * bool(texts.readings)]))
    named = {column: named_in(texts, column, aliases).count() for column in columns}
    telling = [column for column in columns if named[column]]
    own = [column for column in telling if usual and same_name(column, usual)]
    return max(own or telling, key=named.__getitem__, default=None)
