"""What every format is read into: running text, or a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa


@dataclass(frozen=True)
class Prose:
    """Lines of running text, untrimmed. Blank ones are kept, since they can mark paragraphs."""

    lines: pa.Array
    removed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rows:
    """The texts of one column of a table, and the labels beside them."""

    texts: pa.Array
    column: str | None = None
    columns: tuple[str, ...] = ()
    labels: Mapping[str, pa.Array] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
