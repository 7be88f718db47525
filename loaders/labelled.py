"""Tokens with labels of coreference or of factuality, as JSON Lines."""

from collections.abc import Iterator
from typing import Any

from kgplatform.loaders.columns import Row
from kgplatform.loaders.files import Source, is_text
from kgplatform.loaders.tables import read_table


def read_labelled(source: Source) -> Iterator[Row]:
    """`tokens`, with `clusters` of [first, last] tokens or with `events` of [token, score]."""
    for line, row in read_table(source, ["tokens", "clusters|events"]):
        tokens, clusters = row.get("tokens"), row.get("clusters", [])
        if not isinstance(tokens, list) or not all(isinstance(token, str) and is_text(token) for token in tokens):
            source.skip("tokens that are not a list of words", line)
        elif not (
            _are_pairs(row.get("events", []), int | float)
            and isinstance(clusters, list)
            and all(_are_pairs(cluster, int) for cluster in clusters)
        ):
            source.skip("labels that are not pairs of numbers", line)
        else:
            yield row


def _are_pairs(pairs: Any, kind: Any) -> bool:
    return isinstance(pairs, list) and all(
        isinstance(pair, list) and len(pair) == 2 and all(isinstance(number, kind) for number in pair) for pair in pairs
    )
