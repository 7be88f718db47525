"""A user's premise and hypothesis, with its place in their table."""

from collections.abc import Sequence
from typing import Self


class Given(tuple[str, str]):
    """A pair like any other. One with an `error` holds the place of a row that cannot be used."""

    line: int | None
    id: str | None
    error: str | None

    def __new__(
        cls, pair: Sequence[str], line: int | None = None, id: str | None = None, error: str | None = None
    ) -> Self:
        premise, hypothesis = pair
        given = super().__new__(cls, (premise, hypothesis))
        given.line, given.id, given.error = line, id, error
        return given

    @classmethod
    def of(cls, pair: Sequence[str]) -> Self:
        return pair if isinstance(pair, cls) else cls(pair)

    def refused(self, error: str) -> Self:
        return type(self)(self, self.line, self.id, error)
