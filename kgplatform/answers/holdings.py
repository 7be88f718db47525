"""What is stated of an entity, by relation. A hub has so many facts that this is kept between questions."""

import threading
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import normal_form, stems_of
from kgplatform.runtime.memory import rare_collection
from kgplatform.store import answers
from kgplatform.store.answers import Side
from kgplatform.store.connection import Connection
from kgplatform.store.runs import corpus_state

_HUB = 300  # relations
_HUBS_KEPT = 200
_WORTH_A_SCAN = 25_000  # facts
_normal_form = lru_cache(maxsize=1 << 17)(normal_form)
_lock = threading.Lock()
_hubs: dict[tuple[Connection, tuple[int, int, bool], Side], Holdings] = {}


class Holdings(NamedTuple):
    facts: dict[str, list[int]]  # their ids, by relation text
    spellings: dict[tuple[str, bool], list[str]]  # those texts by normal form: a user's own triples may be inflected
    commonest: list[tuple[int, str, tuple[str, str]]]  # in order: each text's negated count, and its commonest types


def holdings(store: Connection, side: Side, lexicon: Lexicon, needed: str | None) -> tuple[Holdings, Holdings]:
    """Of the side, and of the side turned. Where the spellings of one relation are `needed`, others may be left out."""
    state, turned = corpus_state(store), side.turned()
    kept = any((store, state, way) in _hubs for way in (side, turned))
    if needed and not kept and answers.degree(store, side) < _WORTH_A_SCAN:
        stems = stems_of(needed, lexicon)
        return _read(store, side, lexicon, stems), _read(store, turned, lexicon, stems)
    return _whole(store, state, side, lexicon), _whole(store, state, turned, lexicon)


def _whole(store: Connection, state: tuple[int, int, bool], side: Side, lexicon: Lexicon) -> Holdings:
    key = (store, state, side)
    found = _hubs.get(key) or _read(store, side, lexicon, None)
    if len(found.facts) >= _HUB:
        with _lock:
            _hubs[key] = _hubs.pop(key, found)  # which makes it the newest
            if len(_hubs) > _HUBS_KEPT:
                del _hubs[next(iter(_hubs))]
    return found


@rare_collection()
def _read(store: Connection, side: Side, lexicon: Lexicon, stems: list[str] | None) -> Holdings:
    found, held = Holdings({}, defaultdict(list), []), answers.held(store, side, stems)
    for relation in sorted(held, key=lambda relation: (-len(held[relation]), relation.text, relation.id)):
        ids = held[relation]
        if relation.text not in found.facts:
            found.spellings[_normal_form(relation.text, lexicon)].append(relation.text)
            found.commonest.append((-len(ids), relation.text, relation.types))
        found.facts.setdefault(relation.text, []).extend(ids)
    return found
