"""Bringing entities, relations and facts back to what the mentions give, for the names that a change touched."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kgplatform.corpus.records import Naming
from kgplatform.language.entities import Alias, Entity, Resolver, Spelling, entity_id
from kgplatform.language.names import family_of, written_otherwise
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection, Statements
from kgplatform.store.corrections import REJECT, read_corrections
from kgplatform.store.mentions import MentionRow, entity_row, write_mentions, write_names
from kgplatform.store.naming import find_entities, stored_resolver

_ENTITIES = 1_000
_FACTS = 20_000
_SILENT = Progress()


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
    apply_rejections(connection)
    with connection.session() as session:
        session.run("mentions.delete_unused_relations")
        session.run("passages.indexed")
        session.run("store.settled")


def apply_rejections(connection: Connection) -> None:
    """Mark the facts that the user's rejections name now, and no others."""
    rows = []
    for row in read_corrections(connection):
        if row.action == REJECT:
            subjects, objects = (find_entities(connection, name or "", None) for name in (row.subject, row.object))
            rows.append(row._asdict() | {"subjects": subjects, "objects": objects})
    with connection.transaction() as transaction:
        transaction.run("corrections.pardon")
        while transaction.value("facts.recount", limit=_FACTS):
            pass
        transaction.run("corrections.reject", rows=rows)


def _recount(connection: Connection, advance: Advance = lambda _: None) -> None:
    while done := connection.value("facts.recount", limit=_FACTS):
        advance(done)


class _Families:
    """Some families as they are stored, with every other that their spellings can join."""

    def __init__(self, connection: Connection, families: set[str], resolver: Resolver) -> None:
        self._connection, self._resolver = connection, resolver
        self.hosts: dict[int, Entity] = {}
        self.hosted: dict[int, list[tuple[Spelling, str | None]]] = {}  # with the type that a mention hangs under
        self.counts: Counter[Spelling] = Counter()
        self.expansions: dict[str, set[str]] = defaultdict(set)
        self.read: set[str] = set()
        followed: set[str] = set()
        while families := families - self.read:
            self.read |= families
            keys = self._read(families) - followed
            followed |= keys
            families = set(map(family_of, keys)) | self._linked([key for key in keys if key.startswith("name:")])

    def _read(self, families: set[str]) -> set[str]:
        """Returns the keys that were met."""
        keys = set()
        for id_, name, type_, own, spellings, shorts in self._connection.value(
            "entities.spellings", families=list(families)
        ):
            self.hosts[id_], self.hosted[id_] = Entity(id_, name, type_, tuple(own)), []
            for *fields, hung, count in spellings:
                spelling = Spelling(*fields)
                self.counts[spelling] += count
                self.hosted[id_].append((spelling, hung))
                keys.add(self._resolver.key(spelling.text, spelling.kind))
            keys.update(short for full, some in shorts for short in some if self._resolver.expands(short, full))
        return keys

    def _linked(self, keys: list[str]) -> set[str]:
        if not keys:
            return set()
        ids = [entity_id(other) for key in keys for other in written_otherwise(key)]
        families = set(self._connection.value("entities.families", ids=ids))
        words = [key for key in keys if " " not in key]
        for short, name, holder in self._connection.value("names.expansions", keys=words):
            if key := self._resolver.expands(short, name):
                self.expansions[short].add(key)
                families.update(filter(None, [holder]))
        return families | {family_of(min(some)) for key in words if len(some := self.expansions.get(key, ())) == 1}


def _resolve_again(connection: Connection, families: set[str], resolver: Resolver) -> int:
    """Returns the number of marks that this cleared.

    A hub's mentions move in many transactions. Its mark goes last, and moving changes no count, so an interrupted
    move is found again.
    """
    stored = _Families(connection, families, resolver)
    found = resolver.resolve(stored.counts, stored.expansions)
    entities = {entity.id: entity for entity in found.values()}
    changed = [entity_row(entity, dirty=True) for entity in entities.values() if entity != stored.hosts.get(entity.id)]
    mentioning, naming = [], []
    for id_, spellings in stored.hosted.items():
        if texts := {s.text for s, hung in spellings if hung and (found[s].id, found[s].type) != (id_, hung)}:
            mentioning.append({"id": id_, "texts": list(texts)})
        if strays := [list(s) for s, hung in spellings if not hung and found[s].id != id_]:
            naming.append({"id": id_, "spellings": strays})
    with connection.transaction() as transaction:
        transaction.run("entities.update", rows=changed)
        transaction.run("entities.mark", ids=[host["id"] for host in mentioning + naming])
    for places in batches(connection.value("mentions.spelling", hosts=mentioning)):
        with connection.transaction() as transaction:
            _move(transaction, places, found)
    for places in batches(connection.value("names.spelling", hosts=naming) if naming else []):
        with connection.transaction() as transaction:
            taken = transaction.value("names.take", places=places)
            names = ((sentence, Naming(Spelling(*name), span, short)) for sentence, name, span, short in taken)
            write_names(transaction, ((sentence, naming, found[naming.name]) for sentence, naming in names))
    _recount(connection)
    with connection.transaction() as transaction:
        cleared: int = transaction.value("entities.unmark_families", families=list(stored.read))
        transaction.run("entities.delete", ids=list(stored.hosts.keys() - entities.keys()))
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
