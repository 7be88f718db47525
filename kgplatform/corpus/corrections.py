"""Correcting what was derived from the text: rejecting a fact, merging two names, and splitting one off."""

from collections.abc import Iterable

from kgplatform.language.entities import Alias, Resolver
from kgplatform.language.names import NAME, tidy
from kgplatform.language.phrases import normal_form
from kgplatform.loaders.columns import cells
from kgplatform.loaders.files import is_text, sources
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import READING, Data, Reading, Skipped
from kgplatform.runtime.tabular import Rows
from kgplatform.store.corrections import ACTIONS, MERGE, REJECT, SPLIT, Amendment, change_corrections, read_corrections
from kgplatform.store.naming import find_entities, unknown_entity
from kgplatform.store.passages import has_phrase
from kgplatform.store.projection import settle

_LONGEST = 1_000  # characters of a name


def reject(context: Context, subject: str, relation: str, object: str, undo: bool = False) -> Amendment:
    """Let a fact give no answer, be it stated, read or predicted; or with `undo`, let it again.

    The fact is returned as it is stored: in the active voice, under its entities' names.
    """
    with context.writing() as store:
        subject, relation, object = map(_tidied, (subject, relation, object))
        text, turned = normal_form(relation, context.lexicon)
        given = (subject, object)[:: -1 if turned else 1]
        found = [find_entities(store, name, lambda: context.lexicon) for name in given]
        own = {id_: name for id_, name, _ in store.value("entities.by_id", ids=[*found[0], *found[1]])}
        stated = store.value("corrections.stated", subjects=found[0], objects=found[1], texts=[text, relation])
        first, second = (own[ids[0]] if ids else name for ids, name in zip(found, given, strict=True))
        facts = [Amendment(REJECT, *row) for row in stated] or [Amendment(REJECT, first, text, second)]
        if undo:
            ends = [
                {name.casefold(), *(own[id_].casefold() for id_ in ids)} for name, ids in zip(given, found, strict=True)
            ]
            facts = [
                row
                for row in read_corrections(store)
                if row.relation in (text, relation)
                and row.subject.casefold() in ends[0]
                and str(row.object).casefold() in ends[1]
            ]
            if not facts:
                raise InputError(f"{subject} {relation} {object} was not rejected. `kgp corrections` lists what was.")
        elif missing := [
            name for name, ids in zip(given, found, strict=True) if not ids and not (own and _is_written(context, name))
        ]:
            raise InputError(unknown_entity(store, missing[0]))
        _change(context, [] if undo else facts, facts if undo else [])
    return facts[0]


def merge(context: Context, name: str, other: str) -> Amendment:
    """Make two names one entity, under the first. `split` of the second undoes it."""
    with context.writing():
        row = Amendment(MERGE, _stored_name(context, name), None, _stored_name(context, other))
        if row.subject == row.object:
            raise InputError(f"{name} and {other} are one entity already: {row.subject}.")
        splits = [Amendment(SPLIT, name) for name in (row.subject, str(row.object))]
        _change(context, [row], splits)
    return row


def split(context: Context, name: str) -> Amendment:
    """Undo the merges of a name; or if it has none, make this exact spelling an entity of its own."""
    with context.writing() as store:
        row, merges = Amendment(SPLIT, name := _tidied(name)), [c for c in read_corrections(store) if c.action == MERGE]
        ids = find_entities(store, name, lambda: context.lexicon)

        def is_named(stored: str | None) -> bool:
            return Resolver().key(str(stored), NAME) == Resolver().key(name, NAME)

        undone = [c for c in merges if is_named(c.object)] or [c for c in merges if is_named(c.subject)]
        if not undone and not ids:
            raise InputError(unknown_entity(store, name))
        if not undone and row not in read_corrections(store):
            spellings = store.value("corrections.spellings", entities=ids)
            if name not in spellings or len(spellings) < 2:
                raise InputError(
                    f"Give one of several spellings of an entity. This one has: {'; '.join(sorted(spellings)[:20])}."
                )
        _change(context, [] if undone else [row], undone)
    return row


def corrections(context: Context) -> Rows[Amendment]:
    """The stored corrections, oldest first. `export` writes them as the table "corrections"."""
    return Rows(read_corrections(context.store))


def ingest_corrections(context: Context, *paths: Data, reading: Reading = READING) -> Rows[Amendment]:
    """Add tables of `action`, `subject`, `relation` and `object`, and return the new rows.

    Their names need not be stored yet.
    """
    found = []
    with sources(paths, reading, Skipped(), context.progress, Amendment._fields) as files:
        for file, line, given in ((f, *row) for f in files for row in read_table(f, Amendment._fields[:2])):
            if values := cells(file, line, given, Amendment._fields[:2], Amendment._fields[2:]):
                row = Amendment(values[0].lower(), *(value and _tidied(value) for value in values[1:]))
                if row.action not in ACTIONS:
                    raise InputError(f"{file.place(line)}: the action is one of {', '.join(ACTIONS)}, not {values[0]}.")
                if (bool(row.relation), bool(row.object)) != (row.action == REJECT, row.action != SPLIT):
                    raise InputError(
                        f"{file.place(line)}: a rejection has a relation and an object, a merge an object alone."
                        " A split has neither."
                    )
                if (
                    row.relation
                    and row.object
                    and (form := normal_form(row.relation, context.lexicon))[0] != row.relation
                ):
                    first, second = (row.subject, row.object)[:: -1 if form[1] else 1]
                    found.append(Amendment(REJECT, first, form[0], second))
                else:
                    found.append(row)
    with context.writing():
        return _change(context, found, [])


def _change(context: Context, added: Iterable[Amendment], removed: Iterable[Amendment]) -> Rows[Amendment]:
    stored = read_corrections(context.store)
    new, old = Rows(row for row in dict.fromkeys(added) if row not in stored), [row for row in removed if row in stored]
    renaming = [row for row in (*new, *old) if row.action != REJECT]
    names = [name for row in renaming for name in (row.subject, row.object) if name]
    ids = [id_ for name in names for id_ in find_entities(context.store, name, None)]
    families = {family for row in renaming for family in Resolver.families_named(Alias(row.subject, row.object))}
    if new or old:
        change_corrections(context.store, new, old, families | {*context.store.value("entities.families", ids=ids)})
    settle(context.store, context.progress)
    return new


def _tidied(text: str) -> str:
    if not is_text(text) or not 0 < len(tidied := " ".join(tidy(text).split())) <= _LONGEST or tidied == "?":
        raise InputError(f"A correction names things with text of 1 to {_LONGEST:,} characters, and has no ?.")
    return tidied


def _stored_name(context: Context, name: str) -> str:
    ids = find_entities(context.store, name := _tidied(name), lambda: context.lexicon)
    names = [stored for _, stored, _ in context.store.value("entities.by_id", ids=ids)]
    if not names:
        raise InputError(unknown_entity(context.store, name))
    if name not in names and len({*names}) > 1:
        raise InputError(f"{name} may be {' or '.join(sorted({*names}))}. Give the whole name.")
    return name if name in names else str(names[0])


def _is_written(context: Context, words: str) -> bool:
    """An answer that was read may be a phrase, and no entity."""
    return has_phrase(context.store, words)
