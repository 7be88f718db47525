"""Downloads that start before they are needed."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread


def fetch_ahead(*fetches: Callable[[], object]) -> None:
    """Each must take a lock on what it fetches. Whoever needs that then waits for it, or tries again and tells why."""

    def quietly(fetch: Callable[[], object]) -> None:
        with suppress(Exception):
            fetch()

    for fetch in fetches:
        Thread(target=quietly, args=(fetch,), daemon=True).start()
