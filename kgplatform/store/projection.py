"""Bringing entities, relations and facts back to what the mentions give, for the names that a change touched."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from kgplatform.core.entities import Alias, Entity, Resolver, Spelling
from kgplatform.core.names import family_of
from kgplatform.core.progress import Progress
from kgplatform.store.connection import Connection, Statements
from kgplatform.store.mentions import MentionRow, entity_row, write_mentions

_ENTITIES = 1_000
_FACTS = 20_000
_SILENT = Progress()


def stored_resolver(connection: Connection) -> Resolver:
    return Resolver([Alias(**row) for row in connection.rows("entities.aliases")])


def set_aliases(connection: Connection, aliases: Sequence[Alias]) -> None:
    """Replace the user's aliases and types, and mark the entities that the old or the new ones name."""
    old = stored_resolver(connection).aliases
    if set(old) == set(aliases):
        return
    families = {family for row in {*old, *aliases} for family in Resolver.families_named(row)}
    with connection.transaction() as transaction:
        transaction.run("store.changed")
        transaction.run("entities.set_aliases", rows=[row._asdict() for row in aliases])
        transaction.run("entities.mark_families", families=list(families))


def settle(connection: Connection, progress: Progress = _SILENT) -> None:
    """Finish every change. The marks are stored, so this also finishes what an interrupted job left."""
    if connection.value("store.marker")["settled"]:
        return
    resolver = stored_resolver(connection)

    def merge(transaction: Statements) -> int:
        families = set(transaction.value("entities.marked_families", limit=_ENTITIES))
        return _resolve_again(transaction, families, resolver) if families else 0

    def recount(transaction: Statements) -> int:
        return int(transaction.value("facts.recount", limit=_FACTS))

    for description, marked, work in (("Merging", "entities", merge), ("Counting", "facts", recount)):
        with progress.step(f"{description} {marked}", connection.value(f"{marked}.marked"), marked) as advance:
            while done := _in_turn(connection, work):
                advance(done)
    with connection.session() as session:
        session.run("mentions.delete_unused_relations")
        session.run("store.settled")


def _in_turn(connection: Connection, work: Callable[[Statements], int]) -> int:
    with connection.transaction() as transaction:
        transaction.run("store.lock")
        return work(transaction)


def _resolve_again(transaction: Statements, families: set[str], resolver: Resolver) -> int:
    """Returns the number of marks that this cleared, which is at least 1."""
    hosts: dict[int, Entity] = {}
    hosted: dict[int, set[Spelling]] = defaultdict(set)
    counts: Counter[Spelling] = Counter()
    read: set[str] = set()
    while unread := families - read:  # a new alias can lead a spelling into another family
        read |= unread
        for id_, name, type_, keys, spellings in transaction.value("entities.spellings", families=list(unread)):
            hosts[id_] = Entity(id_, name, type_, tuple(keys))
            for *fields, count in spellings:
                spelling = Spelling(*fields)
                counts[spelling] += count
                hosted[id_].add(spelling)
                families.add(family_of(resolver.key(spelling.text, spelling.kind)))
    found = resolver.resolve(counts)
    entities = {entity.id: entity for entity in found.values()}
    changed = [entity_row(entity) for entity in entities.values() if entity != hosts.get(entity.id)]
    misplaced = [
        {"id": id_, "texts": list(texts)}
        for id_, host in hosts.items()
        if (texts := {s.text for s in hosted[id_] if (found[s].id, found[s].type) != (id_, host.type)})
    ]
    transaction.run("entities.update", rows=changed)
    _move(transaction, misplaced, found)
    cleared: int = transaction.value("entities.unmark_families", families=list(read))
    transaction.run("entities.delete", ids=list(hosts.keys() - entities.keys()))
    return cleared


def _move(transaction: Statements, misplaced: list[dict[str, object]], found: dict[Spelling, Entity]) -> None:
    """Take out the mentions that hang on the wrong entity, or on a relation of the wrong types, and write them anew."""
    placed = []
    for taken in transaction.value("mentions.take", hosts=misplaced):
        subject, object_ = Spelling(*taken.pop("subject")), Spelling(*taken.pop("object"))
        ends = [
            found.get(spelling) or Entity(id_, name, type_, ())
            for spelling, (id_, name, type_) in zip((subject, object_), taken.pop("entities"), strict=True)
        ]
        placed.append((MentionRow(subject=subject, object=object_, **taken), ends[0], ends[1]))
    write_mentions(transaction, placed)
