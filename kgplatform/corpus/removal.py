"""Removing documents: by id, or with the last of their origins."""

from collections.abc import Collection, Sequence
from pathlib import Path

from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import Place
from kgplatform.runtime.streams import batches
from kgplatform.store import documents, projection
from kgplatform.store.connection import Address
from kgplatform.store.origins import Origin, delete_origins, origins_within, provenance


def remove(context: Context, *names: Place) -> list[str]:
    """Retract documents by id, or those of a file, a table or a folder, and whatever only they supported.

    If one name is unknown, nothing is removed. Returns the ids of the documents that went.
    """
    with context.writing() as store:
        paths = {str(name): _paths(name) for name in names}
        found = {
            row.document: row for row in provenance(store, {*paths, *(p for some in paths.values() for p in some)})
        }
        named, origins, unknown = [], set[Origin](), []
        for name, spellings in paths.items():
            ids = [name] if name in found else [path for path in spellings if path in found]
            is_id = name in found and name not in spellings
            within = {origin for path in ([] if is_id else spellings) for origin in origins_within(store, path)}
            named += ids
            origins |= within.union(*(found[id_].origins for id_ in ids))
            unknown += [] if ids or within else [name]
        if unknown:
            projection.settle(store)  # this may be a second try at a removal that was interrupted
            raise InputError(
                f"No document has the id {', '.join(unknown)}, or came from such a path. Nothing was removed. "
                "A table that an earlier release ingested is known by its path once it is ingested again."
            )
        removed = forget(context, origins, named)
        projection.settle(store, context.progress)
    return removed


def forget(context: Context, origins: Collection[Origin], named: Sequence[str] = ()) -> list[str]:
    """Delete origins, the documents that have no other, and the named ones. Returns the ids of all that went."""
    store, going = context.store, {origin.key for origin in origins}
    held = list(provenance(store, sorted({origin.document for origin in origins})))
    others = {row.document: other for row in held for other in row.origins if other.key not in going}
    ids = list(dict.fromkeys([*named, *(row.document for row in held if row.document not in others)]))
    sentences = sum(
        state.sentences for some in batches(ids) for state in documents.stored_documents(store, some).values()
    )
    with context.progress.step("Removing", sentences, "sentences") as advance:
        for some in batches(ids):
            documents.delete_documents(store, some, advance)
    delete_origins(store, origins)  # last, so that an interrupted removal finds its documents again
    if others:
        example = next(iter(others.values())).file
        context.progress.warn(f"{len(others):,} documents stay, since another file holds them too, such as {example}.")
    if ids and Address.from_environment():
        context.progress.warn("Your server's files and dumps keep removed text, until you copy it into a new database.")
    elif ids:
        context.progress.warn("The database's files keep removed text until you run `kgp db compact`.")
    return ids


def _paths(name: str | Path) -> set[str]:
    """As an ingest knows a file: a link that lies in a folder goes by its own name."""
    path = Path(name)
    return {str(path.resolve()), str(path.parent.resolve() / path.name)} if name and "\0" not in str(name) else set()
