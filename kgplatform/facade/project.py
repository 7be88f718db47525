"""What all parts of the API share: the home, and the connection that they open when they need it."""

from pathlib import Path
from typing import Self

from kgplatform.runtime.context import Context
from kgplatform.runtime.home import Home
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import Reading

type Place = str | Path
READING = Reading()


class Project:
    def __init__(
        self, home: Place | None = None, progress: Progress | None = None, ray_address: str | None = None
    ) -> None:
        self._context = Context(Home.at(home), progress or Progress(), ray_address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def home(self) -> Path:
        return self._context.home.path

    def close(self) -> None:
        """Close the connection. The server stays up until `stop`."""
        self._context.close()
