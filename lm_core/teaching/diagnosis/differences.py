"""A departure from our conventions, in plain words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Difference:
    """Known by its topic and choice: the words may quote an V that other differences change."""

    topic: str
    choice: object
    message: str = field(compare=False)


Differences = tuple[Difference, ...]
