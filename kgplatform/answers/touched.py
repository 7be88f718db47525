"""Which entity pairs have changed since their links were predicted."""

from pathlib import Path

import numpy as np

from kgplatform.corpus.records import pair_ids
from kgplatform.runtime.arrays import Array, mix
from kgplatform.runtime.context import Context
from kgplatform.runtime.files import replacing
from kgplatform.runtime.ids import content_id
from kgplatform.store.edges import Selection, read_links
from kgplatform.store.runs import Run


def remember(context: Context, run: Run) -> None:
    """Note every pair as it is now, which the run has just brought up to date."""
    with replacing(_path(context)) as scratch:
        np.save(scratch, _digests(context, run)[1])


def touched_pairs(context: Context, run: Run) -> Selection | None:
    """The pairs whose mentions or links are not as they were noted. None is all, as with no note of this run."""
    ends, digests = _digests(context, run)
    same = np.isin(digests, np.load(_path(context)) if _path(context).exists() else [], assume_unique=True)
    return Selection(*ends[:, ~same].tolist()) if same.any() else None


def _digests(context: Context, run: Run) -> tuple[Array, Array]:
    """[2, pairs] of entity ids, and a hash of each pair's mentions and links."""
    corpus, links = context.corpus(), read_links(context.store, run.id)
    ends = np.hstack([[corpus.subject, corpus.object], [links.subjects, links.objects]])
    pairs, firsts, pair = np.unique(pair_ids(*ends), return_index=True, return_inverse=True)
    digests = mix(pairs, content_id(run.id))
    np.add.at(digests, pair, np.concatenate([mix(corpus.fact, corpus.wording, corpus.sentence), mix(*links)]))
    return ends[:, firsts], digests


def _path(context: Context) -> Path:
    return context.home.folder("cache") / "predicted.npy"
