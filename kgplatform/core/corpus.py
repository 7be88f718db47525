"""A corpus of mentions as columns, which is how models see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplatform.core.ids import content_digest

type Array = NDArray[Any]

MENTION_COLUMNS = ("fact", "subject", "relation", "object", "sentence", "wording", "start", "end")


class TypedRelation(NamedTuple):
    id: int
    text: str
    subject_type: str
    object_type: str


@dataclass(frozen=True)
class Corpus:
    """Every column has a row for each mention, and holds ids, except `start` and `end` (-1 with no sentence)."""

    relations: dict[int, TypedRelation]
    fact: Array
    subject: Array
    relation: Array
    object: Array
    sentence: Array
    wording: Array
    start: Array
    end: Array
    sentence_texts: Callable[[Sequence[int]], list[str | None]]  # fetched on demand: most are never needed
    entity_names: Callable[[Sequence[int]], list[str]]

    @classmethod
    def of(
        cls,
        relations: dict[int, TypedRelation],
        columns: dict[str, Array],
        sentence_texts: Callable[[Sequence[int]], list[str | None]],
        entity_names: Callable[[Sequence[int]], list[str]],
    ) -> Corpus:
        """Sort by content, so that the order of loading changes nothing, and count copies of a sentence once."""
        order = np.lexsort([columns[name] for name in ("sentence", "start", "wording", "fact")])
        fact, wording = columns["fact"][order], columns["wording"][order]
        first = np.ones(len(order), bool)
        first[1:] = (fact[1:] != fact[:-1]) | (wording[1:] != wording[:-1])
        kept = {name: columns[name][order[first]] for name in MENTION_COLUMNS}
        return cls(relations, **kept, sentence_texts=sentence_texts, entity_names=entity_names)

    @property
    def fingerprint(self) -> str:
        return content_digest(len(self.fact), mix(self.fact, self.wording, self.start, self.end).sum())

    def contexts(self, mentions: Array) -> list[tuple[str, int, int]]:
        """Each mention's sentence and the span of its relation. A bare triple is read as a sentence of its own."""
        ids, where = np.unique(self.sentence[mentions], return_inverse=True)
        texts = self.sentence_texts(ids.tolist())
        bare = mentions[self.start[mentions] < 0]
        entities = np.unique([self.subject[bare], self.object[bare]]).tolist()
        names = dict(zip(entities, self.entity_names(entities), strict=True))
        found = []
        for i, j in zip(mentions.tolist(), where.tolist(), strict=True):
            if (text := texts[j]) and self.start[i] >= 0:
                found.append((text, int(self.start[i]), int(self.end[i])))
            else:
                subject, relation = names[self.subject[i]], self.relations[self.relation[i]].text
                text = f"{subject} {relation} {names[self.object[i]]}"
                found.append((text, len(subject) + 1, len(subject) + 1 + len(relation)))
        return found


def mix(*columns: Array | int) -> Array:
    """A 64-bit hash of each row of the columns (SplitMix64's finaliser, chained)."""
    state = np.zeros(1, np.uint64)
    for column in columns:
        state = (state ^ np.asarray(column, np.int64).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state.view(np.int64)


def split_between(values: Array, keys: Array, size: int) -> list[Array]:
    """The values in pieces of about that size, cut only where their sorted, non-negative keys change."""
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return np.split(values, starts[1:][np.diff(starts // size) > 0])


def positions(keys: Array, wanted: Array) -> Array:
    """Where each wanted value stands among the distinct `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order, by_value, found = np.argsort(keys), np.argsort(wanted), np.empty(len(wanted), np.int64)
    found[by_value] = order[np.minimum(keys[order].searchsorted(wanted[by_value]), len(keys) - 1)]  # sorted is quicker
    return np.where(keys[found] == wanted, found, -1)
