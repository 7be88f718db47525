"""Where independent pieces of work are done."""

from collections.abc import Callable, Iterable, Iterator


class Workers:
    """This process alone. A subclass hands the pieces to other processes, so `work` must survive pickling."""

    count = 1

    def map[Item, Result](self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in the order of the items, which are taken only as they are needed."""
        return map(work, items)


HERE = Workers()
