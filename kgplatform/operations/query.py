"""Running the user's Cypher, or a saved query."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.tabular import Rows
from kgplatform.store.naming import find_entities, unknown_entity
from kgplatform.store.runs import current_run
from kgplatform.store.saved import ENTITY_PARAMETERS, saved_query

_MAKERS = {"graphs": "graphs build", "predict": "predict"}


def query(
    context: Context, cypher: str, parameters: Mapping[str, Any] | None = None, write: bool = False
) -> Rows[dict[str, Any]]:
    """Run Cypher, or the saved query of that name. The server keeps it read-only unless `write` is set."""
    given = dict(parameters or {})
    if not cypher.strip():
        raise InputError("The query is empty. Give Cypher, or the name of a saved query.")
    if re.fullmatch(r"[\w-]+", cypher):  # no Cypher query is one word
        saved = saved_query(cypher)
        cypher, given = saved.cypher, saved.arguments(given)
        for kind in _MAKERS:
            if cypher.startswith(f"MATCH (run:Run {{kind: '{kind}'"):
                note_if_unbuilt(context, kind)
        given |= {key: _name(context, given[key]) for key in ENTITY_PARAMETERS if key in given}
    with context.writing() if write else nullcontext():
        return Rows(context.store.query(cypher, given, write))


def note_if_unbuilt(context: Context, kind: str) -> None:
    """Says why there are no rows."""
    if not current_run(context.store, kind):
        context.progress.warn(f"None are stored yet. `kgp build` or `kgp {_MAKERS[kind]}` makes them.")


def _name(context: Context, spelling: str) -> str:
    """The stored name of an entity, which may be given in any spelling, as for `ask`."""
    store = context.store
    ids = find_entities(store, spelling, lambda: context.lexicon)
    found = {id_: name for id_, name, _ in store.value("entities.by_id", ids=ids)}
    names = [found[id_] for id_ in ids]
    if not names:
        context.progress.warn(unknown_entity(store, spelling))
    return names[0] if names and spelling not in names else spelling
