"""Makes the home that `format-N.zip` backs up. Run it once for each new format, and never replace an older file.

python -m tests.stored.make HOME && kgp --home HOME db backup tests/stored/format-N.zip
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kgplatform import Platform
from kgplatform.models.training.trainer import Trainer

from ..news import write_news

PAIRS = 120
SETTINGS = {"preset": "cpu", "width": 8}
INTERRUPTED = {**SETTINGS, "seed": 1}  # this run is stopped at its first checkpoint


def make(home):
    save = Trainer._save

    def save_then_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with Platform(home) as platform, TemporaryDirectory() as folder:
        platform.build(write_news(Path(folder, "news.jsonl"), PAIRS), **SETTINGS)
        with patch.object(Trainer, "_save", save_then_stop), suppress(KeyboardInterrupt):
            platform.train_links("default", **INTERRUPTED)
        platform.stop()


if __name__ == "__main__":
    make(sys.argv[1])
