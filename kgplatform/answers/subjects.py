"""The entities of each document, with the cheap cues that a relation holds of them there."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kgplatform.answers.records import Named, Passage
from kgplatform.language.phrases import normal_form
from kgplatform.models.answers.likeness import Likeness
from kgplatform.runtime.context import Context
from kgplatform.runtime.ids import content_id
from kgplatform.store import answers, passages

_VALUES = ("time", "finance", "people")  # dates, amounts and nationalities are objects only
_FOLLOWING, _START = 60, 25  # characters


class Subject(NamedTuple):
    key: int  # changes with the document's text and entities
    document: str
    entity: int
    name: str
    type: str
    cues: tuple[float, ...]  # the more of each, the likelier


def subjects_of(context: Context, likeness: Likeness, wording: str) -> Iterator[Subject]:
    store, asked, (text, turned) = context.store, likeness.lemmas(wording), normal_form(wording, context.lexicon)
    led = answers.holders(store, text, turned)
    with context.progress.step("Choosing passages", store.rows("store.counts")[0]["documents"], "documents") as advance:
        for documents in passages.documents(store):
            every = [passage for sentences in documents for passage in sentences]
            places = [(passage, named) for passage in every for named in passage.names if named.type not in _VALUES]
            near = dict(zip((p.id for p in every), likeness.of(asked, (p.text for p in every)).tolist(), strict=True))
            after = likeness.of(asked, (p.text[named.end : named.end + _FOLLOWING] for p, named in places)).tolist()
            following = {(passage.id, named): value for (passage, named), value in zip(places, after, strict=True)}
            for sentences in documents:
                yield from _subjects(sentences, near, following, led)
            advance(len(documents))


def _subjects(
    sentences: list[Passage],
    near: dict[int, float],
    following: dict[tuple[int, Named], float],
    led: set[tuple[int, int]],
) -> Iterator[Subject]:
    places: dict[int, list[tuple[Passage, Named]]] = defaultdict(list)
    for passage in sentences:
        for named in passage.names:
            if named.type not in _VALUES:
                places[named.entity].append((passage, named))
    state, best = content_id(*((p.id, p.text, p.names) for p in sentences)), max(near[p.id] for p in sentences)
    if len({named.entity for passage in sentences for named in passage.names}) < 2:
        return
    for rank, (entity, some) in enumerate(places.items()):
        paired = [near[p.id] for p, _ in some if any(named.entity != entity for named in p.names)]
        cues = (
            4 * max(paired, default=0),
            3 * max(following[passage.id, named] for passage, named in some),
            2 * any((passage.id, entity) in led for passage, _ in some),
            rank == 0,
            best * (rank == 0),
            any(named.start < _START for _, named in some),
            math.log(len(some)) / 2,
            -math.log1p(rank) / 4,
        )
        named = some[0][1]
        yield Subject(content_id(state, entity), sentences[0].document, entity, named.name, named.type, cues)
