"""One relation's neighbourhood in an entailment graph."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.corpus.records import TypedRelation
from kgplatform.language.phrases import normal_form
from kgplatform.models.entailment.structure import Paraphrases, clusters
from kgplatform.runtime.context import Context
from kgplatform.store import entailments
from kgplatform.store.naming import unknown_relation


class Neighbour(NamedTuple):
    """A relation near the one asked about. Those with one `cluster` number entail each other."""

    relation: str
    reversed: bool
    direction: str  # paraphrase, entails (the one asked about entails it) or entailed by
    score: float | None
    cluster: int
    parent: int | None  # the cluster one step nearer; 0 is that of the relation asked about


@dataclass(frozen=True)
class Neighbourhood:
    relation: TypedRelation | None
    rows: list[Neighbour] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def show_graph(
    context: Context,
    relation: str,
    types: tuple[str, str] | None = None,
    method: str | None = None,
    depth: int = 2,
    threshold: float = 0.0,
) -> Neighbourhood:
    """A relation's paraphrases, and the transitive reduction of what it entails and what entails it.

    Under the given types, or else under the commonest that have an edge.
    """
    store = context.store
    run, (text, _) = entailments.graph_run(store, method), normal_form(relation, context.lexicon)
    found = entailments.relations_with_edges(store, run.id, [relation, text])
    wanted = [typed for typed in found if not types or typed.types == tuple(type_.lower() for type_ in types)]
    others = "; ".join(" ".join(typed.types) for typed in found if typed not in wanted[:1])
    if not wanted:
        missing = f"{text} has no edge{' between those types' if found else ''}."
        notes = (
            [f"{missing} It has some under: {others}."]
            if found
            else unknown_relation(store, relation, text) or [missing]
        )
        return Neighbourhood(None, notes=notes)
    relations, edges = entailments.read_around(store, run.id, wanted[0].id, depth + 1, threshold)
    onward, backward = clusters(edges, wanted[0].id, depth)
    names = {typed.id: typed.text for typed in (wanted[0], *relations)}
    rows = [Neighbour(names[id_], turned, "paraphrase", None, 0, None) for id_, turned in onward.members[1:]]
    numbers = iter(range(1, 1 << 30))
    rows += [*_rows(onward, 0, "entails", names, numbers), *_rows(backward, 0, "entailed by", names, numbers)]
    return Neighbourhood(wanted[0], rows, [f"--types chooses among: {others}."] if others and not types else [])


def _rows(
    parent: Paraphrases, number: int, direction: str, names: Mapping[int, str], numbers: Iterator[int]
) -> Iterator[Neighbour]:
    for cluster, own in zip(parent.further, numbers, strict=False):
        yield from (
            Neighbour(names[id_], turned, direction, cluster.score, own, number) for id_, turned in cluster.members
        )
        yield from _rows(cluster, own, direction, names, numbers)
