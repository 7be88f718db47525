"""Where independent pieces of work are done."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Workers:
    """This process alone. A subclass hands the pieces to other processes, so `work` must survive pickling."""

    count = 1

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """The results in the order of the items, which are taken only as they are needed."""
        return map(work, items)


HERE = Workers()
