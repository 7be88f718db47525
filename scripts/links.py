"""The links that `predict` considers in the home that the scorer is fitted on, and their labels.

    python scripts/links.py HOME COUNT

prints those of the first COUNT that lack a label.

`links.csv` has the labels, by a digest of sentence and statement. They are model-labelled: 1 if the sentence supports
the statement, and that says something of its two ends.
"""

import csv
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from kgplatform import Platform
from kgplatform.answers import predict
from kgplatform.answers.settings import PredictSettings
from kgplatform.answers.support import link_features
from kgplatform.runtime.ids import content_digest
from kgplatform.store.runs import current_run

LABELS = Path(__file__).with_name("links.csv")


def considered(platform):
    """Each link with its features, by its digest and in that order."""
    context, settings = platform._context, PredictSettings()
    runs = current_run(context.store, "links", settings.model), current_run(context.store, "graphs")
    with patch.object(predict, "support", wraps=predict.support) as support:
        predict._links(context, *runs, None, np.empty(0, np.int64), settings)
    links = support.call_args.args[2]
    digests = (content_digest(link.evidence.text, link.statement(context.lexicon))[:10] for link in links)
    found = dict(zip(digests, zip(links, link_features(context, settings.nli, links), strict=True), strict=True))
    return {digest: found[digest] for digest in sorted(found)}


def labels():
    with LABELS.open() as file:
        return {row["digest"]: int(row["right"]) for row in csv.DictReader(file)}


if __name__ == "__main__":
    with Platform(sys.argv[1]) as platform:
        known = labels()
        for digest, (link, features) in list(considered(platform).items())[: int(sys.argv[2])]:
            if digest not in known:
                print(
                    digest,
                    f"{features['nli:sure']:.2f}",
                    link.statement(platform._context.lexicon),
                    "|",
                    link.evidence.text,
                )
