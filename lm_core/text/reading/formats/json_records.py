"""This module finds the records in JSON and JSON Lines, and reads them as a table."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lm_core.base.errors import CorpusError
from lm_core.text.reading.arrow_strings import strings
from lm_core.text.reading.content import MisreadError, Rows
from lm_core.text.reading.formats.chats import read_telegram_json
from lm_core.text.reading.limits import (
    MAX_ITEMS,
    MAX_JSON_CONTAINERS,
    MAX_JSON_DEPTH,
    check_count,
    check_size,
)
from lm_core.text.reading.options import Options
from lm_core.text.reading.tables.columns import Table, choose_texts, read_grid, to_columns
from lm_core.text.reading.tables.headers import has_known_name

Record = dict[str, str]

_TOO_DEEP = f"This JSON is nested too deeply: the limit is {MAX_JSON_DEPTH} levels. Flatten it."
_NON_SPACE = re.compile(r"\S")
_INHERITED = "\0"
_LONGEST_LABEL = 100


class InvalidJsonError(MisreadError):
    """The text is not JSON at all, as opposed to JSON that cannot be used."""


def read_json(data: bytes, options: Options) -> Rows:
    containers = data.count(b"[") + data.count(b"{")
    check_count(containers + data.count(b",") + data.count(b"\n"), MAX_ITEMS, "JSON values")
    check_count(containers, MAX_JSON_CONTAINERS, "JSON lists and objects")
    values = list(_values(data.decode()))
    root = values[0] if len(values) == 1 else values
    if isinstance(root, dict) and {"columns", "data"} <= root.keys():
        table = [root["columns"], *root["data"]] if _is_grid(root["data"]) else None
        root = table if _is_grid(table) else root
    try:
        if options.column in (None, "text") and (chat := read_telegram_json(root)):
            return chat
        if not _is_grid(root):
            return read_nested(root, options.column)
        rows = [list(map(_cell, row)) for row in root]
        if len(set(map(len, rows))) > 1 and not any(" " in cell for row in rows for cell in row):
            return Rows(strings(map(" ".join, rows)))  # Sentences, each a list of its words.
        return read_grid(to_columns(rows), options)
    except UnicodeError as error:
        raise CorpusError(
            "This JSON holds half of a character, such as a cut-off emoji. Export it again."
        ) from error


def read_nested(root: Any, column: str | None) -> Rows:
    """Read lists and dictionaries of strings, nested in any way."""
    return _read_records(_records(root, "", 0), column)


def _read_records(records: list[Record], column: str | None) -> Rows:
    paths = dict.fromkeys(path for record in records for path in record)
    spellings = {path.casefold(): path for path in reversed(paths)}
    if len(spellings) < len(paths):
        records = [{spellings[p.casefold()]: cell for p, cell in r.items()} for r in records]
        return _read_records(records, column)
    check_size(len(records), len(paths))
    names = _short_names([path for path in paths if not path.startswith(_INHERITED)])
    table = {name: strings(record.get(path) or "" for record in records) for path, name in names}
    rows = choose_texts(Table(table), column)
    inheriting = {
        name: strings(record.get(path) or record.get(_INHERITED + path, "") for record in records)
        for path, name in names
        if _INHERITED + path in paths and name != rows.column
    }
    if not inheriting:
        return rows
    return replace(rows, labels=choose_texts(Table(table | inheriting), rows.column).labels)


def _values(text: str) -> Iterator[Any]:
    """Yield each top-level value: one for JSON, many for JSON Lines.

    Numbers keep their spelling.
    """
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
    position = 0
    while start := _NON_SPACE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InvalidJsonError(
                f"This is not valid JSON at line {error.lineno}, column {error.colno} "
                f"({error.msg}). Correct it there, or export it again."
            ) from error
        except RecursionError as error:
            raise CorpusError(_TOO_DEEP) from error
        yield value


def _records(value: Any, path: str, depth: int) -> list[Record]:
    """Flatten a value. A list gives a record for each item, beside its parent's other fields."""
    if depth > MAX_JSON_DEPTH:
        raise CorpusError(_TOO_DEEP)
    if isinstance(value, list):
        return [record for item in value for record in _records(item, path, depth + 1)]
    if not isinstance(value, dict):
        return [{path or "text": _cell(value)}]
    if _is_keyed_list(value, is_root=not depth):
        return _records(list(value.values()), path, depth)
    groups = _groups(value)
    fields: Record = {}
    lists: list[list[Record]] = []
    for key, item in value.items():
        name = f"{path}.{key}" if path else key
        if key in groups:
            records = _records(item, f"{path}.item" if path or depth else "", depth + 1)
            lists.append([record | {f"{path}.group": key} for record in records])
        elif not isinstance(item, list | dict):
            fields[name] = _cell(item)
        elif len(records := _records(item, name, depth + 1)) == 1:
            fields |= records[0]
        elif records:
            lists.append(records)
    if not lists:
        return [fields]
    if _are_columns(lists):
        lists = [[_merged(row) for row in zip(*lists, strict=True)]]
    first, *others = (record for records in lists for record in records)
    # A parent's field is a text only once, but can be the label of every item.
    labels = {
        _INHERITED + name: cell for name, cell in fields.items() if len(cell) <= _LONGEST_LABEL
    }
    check_size(len(others), len(labels))
    return [fields | first, *(labels | record for record in others)]


def _is_keyed_list(value: dict[str, Any], is_root: bool = False) -> bool:
    """Say whether the keys are identifiers, as in `{"1": …, "2": …}`, and not names of fields."""
    if len(value) < 2:
        return False
    items = list(value.values())
    if all(map(str.isdigit, value)):
        return True
    if all(isinstance(item, str) for item in items):
        return is_root and not has_known_name(list(value), None)
    return all(
        isinstance(item, dict) and item.keys() == items[0].keys() and not _is_keyed_list(item)
        for item in items
    )


def _groups(value: dict[str, Any]) -> set[str]:
    """Return the keys of lists of one kind, as in `{"train": […], "test": […]}`."""
    firsts = {key: item[0] for key, item in value.items() if isinstance(item, list) and item}
    if len(firsts) < 2:
        return set()
    kinds = {frozenset(first) if isinstance(first, dict) else None for first in firsts.values()}
    are_columns = kinds == {None} and has_known_name(list(firsts), None)
    return set(firsts) if len(kinds) == 1 and not are_columns else set()


def _are_columns(lists: list[list[Record]]) -> bool:
    """Say whether the lists run in parallel, as in `{"text": […], "label": […]}`."""
    is_one_field_each = all(len(record) == 1 for records in lists for record in records)
    return is_one_field_each and len(set(map(len, lists))) == 1


def _merged(records: tuple[Record, ...]) -> Record:
    return {name: cell for record in records for name, cell in record.items()}


def _is_grid(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row)
        for row in value
    )


def _cell(value: str | bool | None) -> str:
    return json.dumps(value) if isinstance(value, bool) else value or ""


def _short_names(paths: list[str]) -> list[tuple[str, str]]:
    """Pair each path with a name: `text` for `data.reviews.text`, unless another ends the same."""
    endings = [path.rpartition(".")[2] or "item" for path in paths]
    counts = Counter(endings)
    return [
        (path, ending if counts[ending] == 1 else path)
        for path, ending in zip(paths, endings, strict=True)
    ]
