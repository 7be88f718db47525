"""How jobs tell their caller what they are doing."""

import contextlib
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from kgplatform.runtime.errors import KgpWarning
from kgplatform.runtime.reading import Skipped

type Advance = Callable[[int], None]

# A warning names the caller's line. In a clone, loaders/ lies beside the package and not in it.
_PACKAGE = Path(__file__).parent.parent
_OURS = (
    *(f"{folder}{os.sep}" for folder in (_PACKAGE, _PACKAGE.parent / "loaders", _PACKAGE.parent / "models")),
    contextlib.__file__.removesuffix(".py"),
)


class Progress:
    """Shows nothing, and raises Python warnings. Subclass it to show progress, as the CLI does."""

    def note(self, message: str) -> None:
        """Something that the user would want to know, and that is no result."""

    def warn(self, message: str) -> None:
        """A note that bears on the result. It is a `KgpWarning` too."""
        self.note(message)
        warn(message)

    def skipped(self, skipped: Skipped) -> None:
        for line in skipped.lines():
            self.warn(f"Skipped {line}")

    @contextlib.contextmanager
    def step(self, description: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        """One stretch of work. Yields a function that takes the number of units just done."""
        yield lambda units: None


def warn(message: str) -> None:
    """Alone, for what the result itself says too."""
    warnings.warn(message, KgpWarning, stacklevel=2, skip_file_prefixes=_OURS)
