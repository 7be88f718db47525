"""Bringing entities, relations and facts back to what the mentions give, for the names that a change touched."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kgplatform.language.entities import Alias, Entity, Resolver, Spelling
from kgplatform.language.names import family_of
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.streams import batches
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
        if set(old) - set(aliases):
            transaction.run("store.residue", residue=True)
        transaction.run("entities.set_aliases", rows=[row._asdict() for row in aliases])
        transaction.run("entities.mark_families", families=list(families))


def settle(connection: Connection, progress: Progress = _SILENT) -> None:
    """Finish every change. The marks are stored, so this also finishes what an interrupted job left."""
    if connection.value("store.marker")["settled"]:
        return
    resolver = stored_resolver(connection)
    with progress.step("Counting facts", connection.value("facts.marked"), "facts") as advance:
        _recount(connection, advance)
    with progress.step("Merging entities", connection.value("entities.marked"), "entities") as advance:
        while families := set(connection.value("entities.marked_families", limit=_ENTITIES)):
            advance(_resolve_again(connection, families, resolver))
    with connection.session() as session:
        session.run("mentions.delete_unused_relations")
        session.run("store.settled")


def _recount(connection: Connection, advance: Advance = lambda _: None) -> None:
    while done := connection.value("facts.recount", limit=_FACTS):
        advance(done)


def _resolve_again(connection: Connection, families: set[str], resolver: Resolver) -> int:
    """Returns the number of marks that this cleared.

    A hub's mentions move in many transactions. Its mark goes last, and moving changes no count, so an interrupted
    move is found again.
    """
    hosts: dict[int, Entity] = {}
    hosted: dict[int, set[tuple[Spelling, str]]] = defaultdict(set)
    counts: Counter[Spelling] = Counter()
    read: set[str] = set()
    while unread := families - read:  # a new alias can lead a spelling into another family
        read |= unread
        for id_, name, type_, keys, spellings in connection.value("entities.spellings", families=list(unread)):
            hosts[id_] = Entity(id_, name, type_, tuple(keys))
            for *fields, hung, count in spellings:
                spelling = Spelling(*fields)
                counts[spelling] += count
                hosted[id_].add((spelling, hung))
                families.add(family_of(resolver.key(spelling.text, spelling.kind)))
    found = resolver.resolve(counts)
    entities = {entity.id: entity for entity in found.values()}
    changed = [entity_row(entity, dirty=True) for entity in entities.values() if entity != hosts.get(entity.id)]
    misplaced = [
        {"id": id_, "texts": list(texts)}
        for id_, spellings in hosted.items()
        if (texts := {s.text for s, hung in spellings if (found[s].id, found[s].type) != (id_, hung)})
    ]
    with connection.transaction() as transaction:
        transaction.run("entities.update", rows=changed)
        transaction.run("entities.mark", ids=[host["id"] for host in misplaced])
    for places in batches(connection.value("mentions.spelling", hosts=misplaced)):
        with connection.transaction() as transaction:
            _move(transaction, places, found)
    _recount(connection)
    with connection.transaction() as transaction:
        cleared: int = transaction.value("entities.unmark_families", families=list(read))
        transaction.run("entities.delete", ids=list(hosts.keys() - entities.keys()))
    return cleared


def _move(transaction: Statements, places: list[int], found: dict[Spelling, Entity]) -> None:
    """Take out the mentions that hang on the wrong entity, or on a relation of the wrong types, and write them anew."""
    placed = []
    for fields, *hosts in transaction.value("mentions.take", places=places):
        row = MentionRow(*fields)
        row = row._replace(subject=Spelling(*row.subject), object=Spelling(*row.object))
        subject, object_ = (
            found.get(spelling) or Entity(id_, name, type_, ())
            for spelling, (id_, name, type_) in zip((row.subject, row.object), hosts, strict=True)
        )
        placed.append((row, subject, object_))
    write_mentions(transaction, placed)
