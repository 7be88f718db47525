"""What the store knows of the words of a batch of sentences. Each distinct concept is fetched once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

from kgplatform.knowledge.records import Fact, Partners, Reach
from kgplatform.store.connection import Connection

_MOST_PARTS, _ROWS_A_PART = 4, 1_000
_LEAST_SCORE = 0.5  # of an ENTAILS edge
_LONGEST_CHAIN = 12
_WIDEST_CHAIN = 64  # concepts reached from one word, nearest first


def concepts_from(connection: Connection, words: Collection[str]) -> set[str]:
    """The concepts that are one of these words, or start with one."""
    phrases = _in_parts(connection, "lookup.phrases", [f"{word} " for word in words])
    return {*concepts_among(connection, words), *phrases}


def concepts_among(connection: Connection, words: Collection[str]) -> set[str]:
    return set(_in_parts(connection, "lookup.concepts", list(words)))


def relations_from(connection: Connection, words: Collection[str]) -> set[str]:
    """The same for the texts of Relation nodes."""
    return set(connection.value("lookup.relations", words=list(words)))


def facts_between(connection: Connection, partners: Partners) -> list[Fact]:
    return [Fact(*row) for row in _in_parts(connection, "lookup.facts", _rows(partners))]


def entailments_between(connection: Connection, partners: Partners, run: str) -> list[tuple[str, str, bool, float]]:
    """Premise, hypothesis, whether the arguments change places, and the best score under any types."""
    return list(map(tuple, connection.value("lookup.entailments", rows=_rows(partners), run=run, least=_LEAST_SCORE)))


def taught_chains(connection: Connection, words: Collection[str]) -> dict[str, Reach]:
    """Where the user's own IsA and Synonym rows lead from each word."""
    edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    reach: dict[str, Reach] = {word: {word: ("Synonym", 0)} for word in words}
    ends, fetched = [(word, word) for word in words], set[str]()
    for steps in range(1, _LONGEST_CHAIN + 1):
        if wanted := {end for _, end in ends} - fetched:
            for text, relation, other in sorted(connection.value("lookup.taught", texts=list(wanted))):
                edges[text].append((relation, other))
            fetched |= wanted
        last, ends = ends, []
        for word, end in last:
            for relation, other in edges[end]:
                if other not in reach[word] and len(reach[word]) <= _WIDEST_CHAIN:
                    same = relation == reach[word][end][0] == "Synonym"
                    reach[word][other] = ("Synonym" if same else "IsA", steps)
                    ends.append((word, other))
    return {word: found for word, found in reach.items() if len(found) > 1}


def synonyms_of(connection: Connection, text: str) -> list[tuple[str, str]]:
    """By the user's own rows: each with the row, as text."""
    rows = connection.value("lookup.taught_around", texts=[text])
    return [(row[2] if row[0] == text else row[0], " ".join(row)) for row in rows if row[1] == "Synonym"]


def taught_around(connection: Connection, texts: Collection[str]) -> set[str]:
    """The concepts that one of the user's Synonym or IsA rows links to one of these, either way."""
    return {end for row in connection.value("lookup.taught_around", texts=list(texts)) for end in row[::2]} - {*texts}


def senses_of(connection: Connection, words: Iterable[str]) -> dict[str, dict[str, float]]:
    senses: dict[str, dict[str, float]] = {}
    for word, sense, share in _in_parts(connection, "lookup.senses", list(words)):
        senses.setdefault(word, {})[sense] = share
    return senses


def parents_above(connection: Connection, senses: set[str]) -> dict[str, list[str]]:
    """The parents of these senses, and theirs, up to the root."""
    parents: dict[str, list[str]] = {}
    while senses:
        parents |= {sense: [] for sense in senses}
        rows = connection.value("lookup.parents", ids=list(senses))
        for sense, parent in rows:
            parents[sense].append(parent)
        senses = {parent for _, parent in rows} - parents.keys()
    return parents


def _rows(partners: Partners) -> list[tuple[str, str]]:
    return [(text, "\t".join(others)) for text, others in partners.items() if others]


def _in_parts(connection: Connection, name: str, rows: Sequence[Any]) -> list[Any]:
    """The server runs a query on one core, so a large one is sent in several parts at once."""
    count = min(len(rows) // _ROWS_A_PART + 1, _MOST_PARTS)
    with ThreadPoolExecutor(count) as pool:
        parts = pool.map(lambda i: connection.value(name, rows=rows[i::count]), range(count))
        return list(chain.from_iterable(parts))
