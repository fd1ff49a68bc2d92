"""JSON and JSON Lines: find the records, and read them as a table."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lm_core.errors import CorpusError
from lm_core.reading.arrays import strings
from lm_core.reading.content import Rows
from lm_core.reading.limits import MAX_ITEMS, MAX_JSON_DEPTH, check_count
from lm_core.reading.tables import check_size, choose_texts, read_grid, to_columns

Record = dict[str, str]

_TOO_DEEP = f"This JSON is nested too deeply: the limit is {MAX_JSON_DEPTH} levels. Flatten it."
_NON_SPACE = re.compile(r"\S")
_UNNAMED = "text"


class InvalidJsonError(CorpusError):
    """The text is not JSON at all, as opposed to JSON that cannot be used."""


def read_json(data: bytes, column: str | None) -> Rows:
    check_count(sum(map(data.count, (b",", b"[", b"{", b"\n"))), MAX_ITEMS, "JSON values")
    values = list(_values(data.decode()))
    root = values[0] if len(values) == 1 else values
    try:
        if _is_grid(root):
            return read_grid(to_columns([list(map(_cell, row)) for row in root]), column)
        records = _records(root, "", 0)
        names = dict.fromkeys(name for record in records for name in record)
        check_size(len(records), len(names))
        table = {name: strings([record.get(name, "") for record in records]) for name in names}
    except UnicodeError as error:
        raise CorpusError(
            "This JSON holds half of a character, such as a cut-off emoji. Export it again."
        ) from error
    rows = choose_texts({_short_name(name, names): cells for name, cells in table.items()}, column)
    return rows if list(names) != [""] else replace(rows, column=None, columns=())


def _values(text: str) -> Iterator[Any]:
    """Each top-level value: one for JSON, many for JSON Lines. Numbers keep their spelling."""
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
        return [{path: _cell(value)}]
    if _is_keyed_list(value):
        return _records(list(value.values()), path, depth)
    fields: Record = {}
    lists: list[list[Record]] = []
    for key, item in value.items():
        name = f"{path}.{key}" if path else key
        if not isinstance(item, list | dict):
            fields[name] = _cell(item)
        elif len(records := _records(item, name, depth + 1)) == 1:
            fields |= records[0]
        elif records:
            lists.append(records)
    if not lists:
        return [fields]
    if not fields and len({len(records) for records in lists}) == 1 and _are_columns(lists):
        return [_merged(row) for row in zip(*lists, strict=True)]
    # Only the first record takes the parent's fields: a text beside a list of tags counts once.
    first, *others = (record for records in lists for record in records)
    return [fields | first, *others]


def _is_keyed_list(value: dict[str, Any]) -> bool:
    """Whether the keys are identifiers, as in `{"1": …, "2": …}`, and not names of fields."""
    if len(value) < 2:
        return False
    if all(any(map(str.isdigit, key)) for key in value):
        return all(key.isdigit() for key in value) or len(value) > 2
    items = list(value.values())
    return all(
        isinstance(item, dict) and item.keys() == items[0].keys() and not _is_keyed_list(item)
        for item in items
    )


def _are_columns(lists: list[list[Record]]) -> bool:
    return all(len(record) == 1 for records in lists for record in records)


def _merged(records: tuple[Record, ...]) -> Record:
    return {name: cell for record in records for name, cell in record.items()}


def _is_grid(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row)
        for row in value
    )


def _cell(value: str | bool | None) -> str:
    return json.dumps(value) if isinstance(value, bool) else value or ""


def _short_name(path: str, paths: dict[str, None]) -> str:
    """`text` for `data.reviews.text`, unless another field ends the same way."""
    name = path.rpartition(".")[2]
    is_unique = sum(other.rpartition(".")[2] == name for other in paths) == 1
    return (name if is_unique else path) or _UNNAMED
