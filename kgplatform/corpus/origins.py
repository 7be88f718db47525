"""What an ingest may replace, and what it does with the documents that their files have lost.

An ingest never deletes what the user did not ask to delete, and never leaves stale text unmentioned. So the files are
read through and compared with the store before anything is written.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kgplatform.loaders.files import STDIN, Source
from kgplatform.runtime.errors import InputError
from kgplatform.store.connection import Connection
from kgplatform.store.origins import EARLIER, KEPT, Origin, Provenance, origins_within, provenance


@dataclass(frozen=True)
class Policy:
    """The user's word on what would otherwise be refused."""

    sync: bool = False  # remove the documents that their files have lost
    keep: bool = False  # keep them
    replace: bool = False  # let a record take an id that another file holds with other text

    def __post_init__(self) -> None:
        if self.sync and self.keep:
            raise InputError("--sync removes lost documents and --keep keeps them. Give one of them.")


class Record(NamedTuple):
    """A document as a file has it now."""

    id: str
    text: int  # a content id
    digest: str  # that a release with no origins stored it with


@dataclass
class Survey:
    """What some files hold now."""

    kind: str
    records: dict[str, dict[str, Record]] = field(default_factory=dict)  # by file, then by id
    files: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by the path that was given
    whole: bool = False  # whether every file could be read to its end

    @classmethod
    def of(cls, kind: str, sources: Iterable[Source], read: Callable[[Source], Iterable[Record]]) -> Survey:
        survey = cls(kind)
        with suppress(InputError):  # the reading that follows reports it, and stores what came before
            for source in sources:
                survey.files[source.origin].append(source.file)
                found = survey.records.setdefault(source.file, {})
                for record in read(source.quietly()):
                    found.setdefault(record.id, record)
            survey.whole = True
        return survey


@dataclass
class Changes:
    """What is to be done to the origins, before any document is stored."""

    written: dict[tuple[str, str], Origin] = field(default_factory=dict)
    dropped: list[Origin] = field(default_factory=list)  # their documents stay
    lost: list[Origin] = field(default_factory=list)  # their documents go, unless another file holds them
    kept: int = 0  # documents that their files have lost, and that stay
    notes: list[str] = field(default_factory=list)
    contested: bool = False  # whether two of the files give one id different texts


def reconcile(store: Connection, survey: Survey, policy: Policy) -> Changes:
    """Raises if the ingest would delete or leave behind what the policy does not cover. Writes nothing."""
    changes = Changes()
    holders = _holders(survey, policy, changes)
    in_folder = {file for path, files in survey.files.items() for file in files if file != path}
    for id_, file in holders.items():
        text = survey.records[file][id_].text
        changes.written[id_, file] = Origin(id_, file, survey.kind, text, file in in_folder)
    for file, records in survey.records.items():  # copies
        for id_, text, _ in records.values():
            if holders[id_] != file and text == survey.records[holders[id_]][id_].text:
                changes.written[id_, file] = Origin(id_, file, survey.kind, text, file in in_folder)
    _compare(list(provenance(store, holders)), survey, holders, policy, changes)
    if survey.whole and holders:
        for path in survey.files.keys() - {STDIN}:
            _find_lost(store, path, survey, holders, policy, changes)
    return changes


def _holders(survey: Survey, policy: Policy, changes: Changes) -> dict[str, str]:
    """The file whose text each id gets. With `replace` that is the last, as if the files were ingested in turn."""
    holders: dict[str, str] = {}
    clashes = []
    for file, records in survey.records.items():
        for id_, text, _ in records.values():
            if (other := holders.get(id_)) and survey.records[other][id_].text != text:
                clashes.append((id_, file, other))
            holders[id_] = file
    changes.contested = bool(clashes)
    _refuse(clashes, policy)
    return holders


def _compare(
    stored: Sequence[Provenance], survey: Survey, holders: dict[str, str], policy: Policy, changes: Changes
) -> None:
    """With the stored documents of the same ids."""
    clashes, unplaced, same = [], [], Counter[str]()
    for id_, digest, origins in stored:
        file = holders[id_]
        record = survey.records[file][id_]
        if not origins and digest == record.digest:
            same[file] += 1
        elif not origins and id_ != file and file != STDIN:
            unplaced.append((id_, file, "a document that an earlier release stored"))
        for old in origins:
            if new := changes.written.get(old.key):
                changes.written[old.key] = new = new._replace(in_folder=new.in_folder or old.in_folder)
                if new == old:
                    del changes.written[old.key]
            elif old.text != record.text:
                changes.dropped.append(old)
                if Path(old.file).resolve() != Path(id_):  # or else it is this very file, under a link's name
                    clashes.append((id_, file, old.file))
            elif old.file != STDIN and not Path(old.file).exists():
                changes.dropped.append(old)  # the file was only moved
    # A file that has at least as many of such documents unchanged is the one that they came from.
    changed = Counter(file for _, file, _ in unplaced)
    _refuse(clashes + [clash for clash in unplaced if changed[clash[1]] > same[clash[1]]], policy)


def _refuse(clashes: Sequence[tuple[str, str, str]], policy: Policy) -> None:
    """Each is an id, the file that brings it, and what else holds it."""
    if clashes and not policy.replace:
        id_, file, other = clashes[0]
        more = f" So it is with {len(clashes) - 1:,} more ids." if len(clashes) > 1 else ""
        raise InputError(
            f"{file} has the id {id_}, which {other} has with other text.{more} Nothing was stored. "
            "--replace gives up the earlier text; --prefix-ids keeps both, by putting the file's path before its ids."
        )


def _find_lost(
    store: Connection, path: str, survey: Survey, holders: dict[str, str], policy: Policy, changes: Changes
) -> None:
    """Among the earlier documents of one given file or folder."""
    present, absent = 0, []
    for old, stored in origins_within(store, path).items():
        read = survey.records.get(old.file)
        if old.kind not in (None, survey.kind) or (read is None and (not old.in_folder or Path(old.file).exists())):
            continue  # another ingest's
        if old.document not in holders and stored:
            absent.append(old)
            continue
        present += stored and old.state != EARLIER
        if old.document not in (read or ()):
            changes.dropped.append(old)
    lost = [old for old in absent if old.state != EARLIER]
    undecided = [old for old in lost if not old.state]
    if policy.sync:
        changes.lost += lost
        absent = [old for old in absent if old.state == EARLIER]
    elif undecided and present and not policy.keep:
        raise InputError(
            f"{path} has lost {_count(lost)} of its stored documents, such as {_named(undecided[0])}. "
            "Nothing was stored. --sync removes them from the store, and --keep keeps them."
        )
    elif undecided:
        state = KEPT if present else EARLIER
        absent = [old._replace(state=state) if old.state != EARLIER else old for old in absent]
        changes.written |= {old.key: old for old in absent}
    changes.kept += len({old.document for old in absent})
    if kept := [old for old in absent if old.state == KEPT]:
        changes.notes.append(f"Kept {_count(kept)} documents that {path} has lost. --sync removes them.")
    if earlier := [old for old in absent if old.state == EARLIER]:
        changes.notes.append(
            f"{path} is a new batch under an old name, so its {_count(earlier)} earlier documents are kept too. "
            "To have the new ones alone, `kgp remove` the path and ingest it again."
        )


def _count(origins: Iterable[Origin]) -> str:
    return f"{len({origin.document for origin in origins}):,}"


def _named(origin: Origin) -> str:
    return origin.file if origin.document == origin.file else f"{origin.document} of {origin.file}"
