"""Results that become data frames, and show as tables in a notebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from functools import wraps
from itertools import chain
from typing import TYPE_CHECKING, Any

from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    import pandas


class Tabular:
    """A result that is one row, unless it says otherwise."""

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame([_cells(row) for row in self._table()], columns=self._columns())

    def _table(self) -> Iterable[Any]:
        return [self]

    def _columns(self) -> list[str] | None:
        """For a table with no rows."""
        return None

    def _repr_html_(self) -> str:
        import pandas

        with pandas.option_context("display.max_colwidth", None):
            return self.to_frame().to_html(max_rows=60, notebook=True, classes="tex2jax_ignore mathjax_ignore")


class Rows[Row](list[Row], Tabular):
    def _table(self) -> Iterable[Any]:
        return chain.from_iterable(map(_flat, self))


class Stream[Row](Iterator[Row], Tabular):
    """Rows that are made as they are asked for. A table has those that are left, and keeps them."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = iter(rows)

    def __next__(self) -> Row:
        return next(self._rows)

    def close(self) -> None:
        getattr(self._rows, "close", lambda: None)()

    def _table(self) -> Iterable[Any]:
        self._rows = iter(left := Rows(self._rows))
        return left._table()


def streamed[**Arguments, Row](make: Callable[Arguments, Iterable[Row]]) -> Callable[Arguments, Stream[Row]]:
    @wraps(make)
    def stream(*arguments: Arguments.args, **options: Arguments.kwargs) -> Stream[Row]:
        return Stream(make(*arguments, **options))

    return stream


def _flat(row: Any) -> Iterable[Any]:
    return row._table() if isinstance(row, Tabular) else [row]


def _cells(row: Any) -> Any:
    return row if isinstance(row, Mapping) else as_dict(row) if is_dataclass(row) or hasattr(row, "_asdict") else row
