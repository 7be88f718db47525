"""How long jobs tell their caller what they are doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

type Advance = Callable[[int], None]


class Progress:
    """Says nothing. Subclass it to show progress, as the CLI does."""

    def note(self, message: str) -> None:
        """Something that the user would want to know, and that is no result."""

    @contextmanager
    def step(self, description: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        """One stretch of work. Yields a function that takes the number of units just done."""
        yield lambda units: None
