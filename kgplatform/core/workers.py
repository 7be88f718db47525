"""Where independent pieces of work are done."""

from collections import deque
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


def ahead(started: Iterable[_Item], count: int) -> Iterator[_Item]:
    """The same items, each given only once so many later ones have been started too."""
    waiting: deque[_Item] = deque()
    for item in started:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting
