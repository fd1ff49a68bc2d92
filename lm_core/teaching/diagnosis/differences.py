"""This module describes a departure from our conventions in plain words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Difference:
    """A difference is identified by its topic and choice.

    Its message is not compared, as it may quote a V that other differences change.
    """

    topic: str
    choice: object
    message: str = field(compare=False)


Differences = tuple[Difference, ...]
