"""ENTAILS edges, and the relations that only an imported graph has."""

from collections.abc import Iterable

from kgplatform.corpus.records import TypedRelation
from kgplatform.entailment.records import Entailment
from kgplatform.entailment.settings import IMPORTED
from kgplatform.language.relation import parse_relation
from kgplatform.runtime.errors import NotTrainedError
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection
from kgplatform.store.runs import Run, current_run


def graph_run(connection: Connection, method: str | None) -> Run:
    """The current run of a method, or the one that answers questions."""
    if run := current_run(connection, "graphs", method):
        return run
    command = "ingest graph" if method == IMPORTED else f"graphs build --method {method}" if method else "graphs build"
    raise NotTrainedError(f"No such entailment graph is stored. Run `kgp {command}`.")


def write_entailments(connection: Connection, run: Run, edges: Iterable[Entailment], advance: Advance) -> None:
    for rows in batches(edges):
        connection.value("entailments.create", rows=[*map(tuple, rows)], run=run.id, method=run.method)
        advance(len(rows))


def read_entailments(connection: Connection, run: str) -> tuple[list[TypedRelation], list[Entailment]]:
    """A run's edges, and the relations at their ends."""
    return _with_relations(connection, [Entailment(*row) for row in connection.value("entailments.of_run", run=run)])


def read_around(
    connection: Connection, run: str, relation: int, steps: int, threshold: float
) -> tuple[list[TypedRelation], list[Entailment]]:
    """The same for the edges on paths of so many steps from a relation, or to it."""
    edges: set[Entailment] = set()
    for end, statement in (("hypothesis", "entailments.onward"), ("premise", "entailments.backward")):
        reached = frontier = {relation}
        for _ in range(steps):
            found = {Entailment(*row) for row in connection.value(statement, ids=[*frontier], run=run, least=threshold)}
            frontier = {getattr(edge, end) for edge in found} - reached
            reached, edges = reached | frontier, edges | found
    return _with_relations(connection, sorted(edges))


def relations_with_edges(connection: Connection, run: str, texts: list[str]) -> list[TypedRelation]:
    """Those with one of the texts, commonest first."""
    return [TypedRelation(*row) for row in connection.value("entailments.with_edges", run=run, texts=texts)]


def _with_relations(connection: Connection, edges: list[Entailment]) -> tuple[list[TypedRelation], list[Entailment]]:
    rows = connection.value(
        "entailments.relations", ids=list({id_ for edge in edges for id_ in (edge.premise, edge.hypothesis)})
    )
    return [TypedRelation(*row) for row in rows], edges


def import_relations(connection: Connection, relations: Iterable[TypedRelation]) -> None:
    """Store relations so that they stay whether or not a sentence mentions them."""
    for some in batches(relations):
        connection.value("entailments.import", rows=[(*row, *parse_relation(row.text)) for row in some])


def read_examples(connection: Connection, relations: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The subject and object of each relation's most-mentioned fact."""
    rows = connection.value("entailments.examples", ids=list(relations))
    return {id_: (subject, object_) for id_, subject, object_ in rows}


def entity_types(connection: Connection, names: Iterable[str]) -> dict[str, str]:
    """Of those names that an entity has."""
    return dict(row for some in batches(names) for row in connection.value("entailments.entity_types", names=some))
