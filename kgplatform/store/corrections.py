"""The user's corrections. They hold names, so they outlive all that is derived from the text."""

from collections.abc import Iterable
from typing import NamedTuple

from kgplatform.store.connection import Connection

REJECT, MERGE, SPLIT = ACTIONS = ("reject", "merge", "split")


class Amendment(NamedTuple):
    """A correction. A merge keeps the name in `subject`, and has the other in `object`."""

    action: str
    subject: str
    relation: str | None = None
    object: str | None = None


class Rejection(NamedTuple):
    """A rejected fact, with what its names stand for now."""

    subject: str
    relation: str
    object: str
    subjects: list[int]
    objects: list[int]
    sentences: list[int]  # that state it


def read_corrections(connection: Connection) -> list[Amendment]:
    return [Amendment(*row) for row in connection.value("corrections.all")]


def read_rejections(connection: Connection) -> list[Rejection]:
    return [Rejection(*row) for row in connection.value("corrections.rejections")]


def change_corrections(
    connection: Connection, added: Iterable[Amendment], removed: Iterable[Amendment], families: Iterable[str]
) -> None:
    """In one transaction, which leaves the store to be settled. The `families` are then resolved again."""
    with connection.transaction() as transaction:
        transaction.run("store.changed" if (families := list(families)) else "corrections.unsettle")
        transaction.run("corrections.remove", rows=[row._asdict() for row in removed])
        transaction.run("corrections.add", rows=[row._asdict() for row in added])
        transaction.run("entities.mark_families", families=families)
