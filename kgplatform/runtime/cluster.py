"""Workers on a Ray cluster. Ray runs a piece again if its worker dies; only this process writes to the store."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kgplatform.runtime.errors import KgpError, first_line
from kgplatform.runtime.streams import ahead
from kgplatform.runtime.workers import Workers

_AHEAD = 4  # pieces for each worker


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise KgpError(
                "--ray-address needs Python 3.14, and `pip install '.[ray]'` in kgplatform's folder."
            ) from None
        try:
            ray.init(
                address,
                ignore_reinit_error=True,
                runtime_env={"env_vars": {"KGP_DEVICE": "cpu"}},
                log_to_driver=False,
                logging_level=logging.ERROR,
            )
        except (ConnectionError, ValueError) as error:
            raise KgpError(f"Cannot reach a Ray cluster at {address}: {first_line(error)}") from error
        self._ray: Any = ray
        self.count = max(int(ray.cluster_resources().get("CPU", 1)), 1)

    def map[Item, Result](self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        ray = self._ray
        shared, task = ray.put(work), ray.remote(max_retries=5)(_apply)
        try:
            for result in ahead((task.remote(shared, item) for item in items), _AHEAD * self.count):
                yield ray.get(result)
        except KgpError as error:
            raise getattr(error, "cause", error) from None
        except ray.exceptions.RayError as error:
            raise KgpError(f"The Ray cluster failed: {str(error).strip().splitlines()[-1]}") from error


def _apply[Item, Result](work: Callable[[Item], Result], item: Item) -> Result:
    return work(item)
