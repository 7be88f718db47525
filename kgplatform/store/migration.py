"""Bringing a store of an earlier format up to this one. No id changes, so models and derived edges stay valid."""

from kgplatform.language.names import family_of, unaccented
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection


def migrate_from_1(connection: Connection) -> None:
    """Documents of text become due for `reread`, and the keys of names lose their accents.

    Such an entity is marked, but the store stays settled: it meets its namesakes at the next change of the corpus.
    """
    with connection.session() as session:
        session.run("migration.rules")
    rows = [
        {"id": id_, "keys": plain, "family": family_of(plain[0]), "dirty": True}
        for ((id_, keys),) in connection.stream("migration.accented")
        if (plain := list(map(unaccented, keys))) != keys
    ]
    for some in batches(rows):
        connection.value("entities.update", rows=some)
    connection.value("migration.done", format=2)
