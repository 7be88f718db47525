"""Writing the store's content to files."""

from pathlib import Path

import numpy as np

from kgplatform.core.errors import InputError
from kgplatform.core.settings import LinkSettings
from kgplatform.jobs.context import Context
from kgplatform.loaders.mentions import write_mentions
from kgplatform.models.links.dataset import SPLITS, split_of
from kgplatform.models.links.labels import pair_ids
from kgplatform.store.runs import current_run


def export_mentions(context: Context, path: Path) -> int:
    """The paper's data set, split as the current default model splits it. Returns the number of mentions."""
    if path.suffix != ".parquet" or path.exists():
        raise InputError(f"{path} must be a new file whose name ends in .parquet.")
    corpus, run = context.corpus(), current_run(context.store, "links", "default")
    splits = split_of(pair_ids(corpus.subject, corpus.object), LinkSettings(**run.settings if run else {}))
    with context.progress.step("Exporting mentions"):
        write_mentions(corpus, np.array(SPLITS)[splits].tolist(), path)
    return len(splits)
